use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tiltway::playtest::{Collection, Findings, StageFindings, StageLabel, page};
use tiltway::source::{Disk, Files, has_extension};
use tiltway::stage::Stage;

use super::check::stage_files;
use super::{Done, Failure, about, say};
use crate::shipped;

/// Turn a folder of testers' reports and logs into one HTML page, and the same figures as JSON
#[derive(clap::Args)]
pub struct Report {
    /// Where the testers' files are, at any depth
    folder: PathBuf,
    /// Write the page here, and the JSON beside it [default: report.html in the folder]
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Stages to draw, or folders of them, other than the game's own and those in the folder
    #[arg(long, value_name = "PATH")]
    stages: Vec<PathBuf>,
}

impl Report {
    pub fn run(&self, json: bool) -> Done {
        let path = self.output.clone().unwrap_or_else(|| self.folder.join("report.html"));
        if !has_extension(&path, "html") && !has_extension(&path, "htm") {
            return Err(about(&path, "the page's name must end in .html"));
        }
        let collection = Collection::read(&self.folder).map_err(|error| about(&self.folder, error))?;
        for skipped in &collection.skipped {
            warn(format_args!("{}: skipped: {}", self.folder.join(&skipped.file).display(), skipped.cause))?;
        }
        if collection.files == 0 {
            return Err(about(&self.folder, "there is no .playtest or .report file in it that can be read"));
        }
        let findings = Findings::of(&collection);
        let stages = self.stages_of(&findings)?;
        for found in findings.stages.iter().filter(|found| pictured(found, &stages).is_none()) {
            warn(format_args!("\"{}\" has no picture: name its file with --stages", found.label.name))?;
        }
        let figures = serde_json::to_string(&findings)?;
        write(&path, &page(&findings, |found| pictured(found, &stages)))?;
        write(&path.with_extension("json"), &figures)?;
        if json { say(figures) } else { summarise(&findings, &path) }
    }

    /// Every version to be found of the stages that were played, in order of preference.
    fn stages_of(&self, findings: &Findings) -> Result<Vec<Stage>, Failure> {
        let named = stage_files(&self.stages)?;
        let near = stage_files(std::slice::from_ref(&self.folder)).unwrap_or_default();
        let on_disk = named.iter().chain(&near).map(|path| (&Disk as &dyn Files, path.clone()));
        let all: Vec<_> = on_disk.chain(shipped::stage_paths().map(|path| (&shipped::STAGES as _, path))).collect();
        let load = |(index, (files, path)): (usize, (&dyn Files, PathBuf))| match Stage::load(files, &path) {
            Ok(stage) => findings.stage(&stage).is_some().then_some(stage),
            Err(problems) => {
                _ = (index < named.len()).then(|| writeln!(std::io::stderr(), "{problems}"));
                None
            }
        };
        Ok(all.into_par_iter().enumerate().filter_map(load).collect())
    }
}

/// The version that was played last or, failing that, the first.
fn pictured<'a>(found: &StageFindings, stages: &'a [Stage]) -> Option<&'a Stage> {
    let versions = stages.iter().filter(|stage| StageLabel::of(stage).is_same_stage(found.label));
    versions.min_by_key(|stage| StageLabel::of(stage).fingerprint != found.label.fingerprint)
}

fn summarise(findings: &Findings, path: &Path) -> Done {
    let Findings { attempts, simulated, testers, simulated_testers, files, duplicates, .. } = findings;
    say(format_args!(
        "Attempts: {attempts} ({simulated} simulated). Testers: {testers} ({simulated_testers} simulated). \
         Files: {files}. Duplicates: {duplicates}."
    ))?;
    say("  novices  everyone  attempts  notes  stage")?;
    for found in &findings.stages {
        let rates = [found.novices().and_then(|figures| figures.clear_rate), found.all.clear_rate];
        let [novices, all] = rates.map(|rate| rate.map_or("-".into(), |rate| format!("{:.0}%", rate * 100.0)));
        let (attempts, notes, name) = (found.all.attempts, found.notes.len(), printable(&found.label.name));
        say(format_args!("{novices:>9} {all:>9} {attempts:>9} {notes:>6}  {name}"))?;
    }
    say(format_args!("Wrote {} and {}", path.display(), path.with_extension("json").display()))
}

fn warn(message: std::fmt::Arguments) -> Done {
    Ok(writeln!(std::io::stderr(), "warning: {}", printable(&message.to_string()))?)
}

/// A tester's text must not steer the terminal that shows it.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn write(path: &Path, text: &str) -> Done {
    tiltway::home::write_atomically(path, text.as_bytes())
        .map_err(|error| about(path, format!("cannot write this file: {error}")))
}

//! `tiltway report`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tiltway::playtest::{Collection, Findings, page};
use tiltway::source::{Disk, has_extension};
use tiltway::stage::Stage;

use super::check::stage_files;
use super::console::{print_problems, warn};
use super::overwrite::{keep_apart, sources_of, spare_inputs};
use super::{Done, about, say, write_file};
use crate::played_stages::{built_in, pictured};

/// Turn a folder of testers' reports and logs into one HTML page, and the same figures as JSON
#[derive(clap::Args)]
pub struct ReportCommand {
    /// Where the testers' files are, at any depth
    folder: PathBuf,
    /// Write the page here, and the JSON beside it [default: report.html in the folder]
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Stages to draw, or folders of them, other than the game's own and those in the folder
    #[arg(long, value_name = "PATH")]
    stages: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
enum ReportError {
    #[error("the page's name must end in .html")]
    NotHtml,
    #[error("there is no .playtest or .report file in it that can be read")]
    NothingToRead,
}

impl ReportCommand {
    pub fn run(&self, json: bool) -> Done {
        let path = self.output.clone().unwrap_or_else(|| self.folder.join("report.html"));
        if !has_extension(&path, "html") && !has_extension(&path, "htm") {
            return Err(about(&path, ReportError::NotHtml));
        }
        let collection = Collection::read(&self.folder).map_err(|error| about(&self.folder, error))?;
        for skipped in &collection.skipped {
            warn(format_args!("{}: skipped: {}", self.folder.join(&skipped.file).display(), skipped.cause));
        }
        if collection.files == 0 {
            return Err(about(&self.folder, ReportError::NothingToRead));
        }
        let named = stage_files(&self.stages)?;
        let near = stage_files(std::slice::from_ref(&self.folder)).unwrap_or_default();
        let json_path = path.with_extension("json");
        keep_apart(&json_path, &path)?;
        for output in [&path, &json_path] {
            spare_inputs(output, &collection.sources)?;
            spare_inputs(output, named.iter().chain(&near).flat_map(|stage| sources_of(stage)))?;
        }
        let findings = Findings::of(&collection);
        let stages = played_stages(&findings, &named, &near);
        for found in findings.stages.iter().filter(|found| pictured(found, &stages).is_none()) {
            warn(format_args!("\"{}\" has no picture: name its file with --stages", found.label.name));
        }
        let figures = serde_json::to_string(&findings)?;
        let html = page(&findings, |found| pictured(found, &stages));
        write_file(&path, html.as_bytes())?;
        write_file(&json_path, figures.as_bytes())?;
        if json { say(figures) } else { summarise(&findings, &path) }
    }
}

/// Every version to be found of the stages that were played, in order of preference.
fn played_stages(findings: &Findings, named: &[PathBuf], near: &[PathBuf]) -> Vec<Stage> {
    let mut stages = Vec::new();
    let was_played = |stage: &Stage| findings.stage(stage).is_some();
    let load_named = |path: &PathBuf| Stage::load(&Disk, path).inspect_err(print_problems).ok();
    stages.par_extend(named.par_iter().filter_map(load_named).filter(was_played));
    // Nobody asked for these by name, so their mistakes are not printed.
    stages.par_extend(near.par_iter().filter_map(|path| Stage::load(&Disk, path).ok()).filter(was_played));
    stages.extend(built_in(findings));
    stages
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
        let attempts = found.all.attempts;
        let notes = found.notes.len();
        let name = &found.label.name;
        say(format_args!("{novices:>9} {all:>9} {attempts:>9} {notes:>6}  {name}"))?;
    }
    say(format_args!("Wrote {} and {}", path.display(), path.with_extension("json").display()))
}

//! Where playtesters fell, shown in place.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::playtest::Findings;
use tiltway::stage::Stage;

use super::findings::{FallRing, Finding};
use super::jobs::{Jobs, Topic};
use crate::game::palette::{SUN, TANGERINE};
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::game::platform::{Task, files};

const FOLDER: &str = "playtests";
/// Each cross and ring is drawn afresh in every frame.
const MOST_FALLS: usize = 2000;
const MOST_RINGS: usize = 20;

#[derive(Debug, thiserror::Error)]
enum NoPlaytests {
    #[error("Put testers' files in a folder named `{FOLDER}`, beside or above this file.")]
    NoFolder,
    #[error("{}: {cause}.", folder.display())]
    Unreadable { folder: PathBuf, cause: io::Error },
    #[error("Nobody in {} has played this stage.{skipped}", folder.display())]
    NotPlayed { folder: PathBuf, skipped: String },
}

/// The nearest folder of testers' files, beside the stage or above it. It blocks.
pub fn find_folder(stage: &Path) -> Option<PathBuf> {
    if !HAS_FOLDERS {
        return None;
    }
    let stage = files::absolute(stage).ok()?;
    stage.ancestors().skip(1).map(|above| above.join(FOLDER)).find(|path| files::is_folder(path))
}

pub fn read_playtests(jobs: &mut Jobs, path: &Path, stage: &Arc<Stage>) {
    let path = path.to_owned();
    let stage = stage.clone();
    let task = Task::spawn(move || {
        Some(falls(&path, &stage).unwrap_or_else(|why| Finding::new(&stage, TANGERINE, why.to_string())))
    });
    jobs.begin(Topic::Tested, "Reading testers' files", task);
}

fn falls(path: &Path, stage: &Stage) -> Result<Finding, NoPlaytests> {
    let folder = find_folder(path).ok_or(NoPlaytests::NoFolder)?;
    let collection = match files::read_playtests(&folder) {
        Ok(collection) => collection,
        Err(cause) => return Err(NoPlaytests::Unreadable { folder, cause }),
    };
    let findings = Findings::of(&collection);
    let skipped = findings.skipped.first().map_or(String::new(), |first| {
        format!(" Files skipped: {}, such as {}, as {}.", findings.skipped.len(), first.file, first.cause)
    });
    let Some(found) = findings.stage(stage) else { return Err(NoPlaytests::NotPlayed { folder, skipped }) };
    let all = &found.all;
    let words = format!(
        "Playtests: {} of {} attempts finished ({} simulated). Falls: {}, as crosses, ringed where they gather.{skipped}",
        all.clears,
        all.attempts,
        all.simulated,
        all.falls.len()
    );
    // The clusters come largest first.
    let radius = |falls: usize| 1.0 + 2.0 * (falls as f64 / all.clusters[0].falls as f64).sqrt();
    let clusters = all.clusters.iter().take(MOST_RINGS).filter(|cluster| cluster.falls > 1);
    Ok(Finding {
        falls: all.falls.iter().rev().take(MOST_FALLS).copied().collect(),
        rings: clusters.map(|cluster| FallRing { centre: cluster.position, radius: radius(cluster.falls) }).collect(),
        fingerprint: u64::from_str_radix(&found.label.fingerprint, 16).unwrap_or_default(),
        ..Finding::new(stage, SUN, words)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_falls_in_a_folder_above_the_stage_are_found() {
        let top = tempfile::tempdir().unwrap();
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
        let stage = Stage::load(&files::LocalFiles, &kept.join("stage-1.toml")).unwrap();
        let path = top.path().join("world/a.toml");
        std::fs::create_dir(top.path().join(FOLDER)).unwrap();
        assert!(falls(&path, &stage).is_err_and(|why| why.to_string().starts_with("Nobody")));
        std::fs::copy(kept.join("log-1.playtest"), top.path().join(FOLDER).join("log.playtest")).unwrap();
        let finding = falls(&path, &stage).unwrap();
        assert_eq!(finding.falls.len(), 1);
        assert_eq!(finding.fingerprint, stage.fingerprint());
    }
}

//! Where playtesters fell, shown in place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::playtest::{Collection, Findings};
use tiltway::stage::Stage;

use super::jobs::{Finding, Jobs, Topic};
use crate::game::ui::{SUN, TANGERINE};

const FOLDER: &str = "playtests";
/// Of falls, and of clusters. Each is drawn afresh in every frame.
const MOST_MARKS: [usize; 2] = [2000, 20];

/// The nearest folder of testers' files, beside the stage or above it.
pub fn folder(stage: &Path) -> Option<PathBuf> {
    std::path::absolute(stage).ok()?.ancestors().skip(1).map(|above| above.join(FOLDER)).find(|path| path.is_dir())
}

impl Jobs {
    pub fn read_playtests(&mut self, path: &Path, stage: &Arc<Stage>) {
        let (path, stage) = (path.to_owned(), stage.clone());
        self.begin(Topic::Tested, "Reading testers' files", move |_| {
            Some(falls(&path, &stage).unwrap_or_else(|words| Finding::new(&stage, TANGERINE, words)))
        });
    }
}

fn falls(path: &Path, stage: &Stage) -> Result<Finding, String> {
    let folder =
        folder(path).ok_or(format!("Put testers' files in a folder named `{FOLDER}`, beside or above this file."))?;
    let collection = Collection::read(&folder).map_err(|error| format!("{}: {error}.", folder.display()))?;
    let findings = Findings::of(&collection);
    let skipped = findings.skipped.first().map_or(String::new(), |first| {
        format!(" Files skipped: {}, such as {}, as {}.", findings.skipped.len(), first.file, first.cause)
    });
    let found =
        findings.stage(stage).ok_or(format!("Nobody in {} has played this stage.{skipped}", folder.display()))?;
    let (all, [most_falls, most_rings]) = (&found.all, MOST_MARKS);
    let words = format!(
        "Playtests: {} of {} attempts finished ({} simulated). Falls: {}, as crosses, ringed where they gather.{skipped}",
        all.clears,
        all.attempts,
        all.simulated,
        all.falls.len()
    );
    let rings = all.clusters.iter().take(most_rings).filter(|cluster| cluster.falls > 1);
    let radius = |falls: usize| 1.0 + 2.0 * (falls as f64 / all.clusters[0].falls as f64).sqrt();
    Ok(Finding {
        falls: all.falls.iter().rev().take(most_falls).copied().collect(),
        rings: rings.map(|cluster| (cluster.position, radius(cluster.falls))).collect(),
        fingerprint: u64::from_str_radix(&found.label.fingerprint, 16).unwrap_or_default(),
        ..Finding::new(stage, SUN, words)
    })
}

#[cfg(test)]
mod tests {
    use tiltway::source::Disk;

    use super::*;

    #[test]
    fn the_falls_in_a_folder_above_the_stage_are_found() {
        let (top, kept) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats"));
        let (stage, path) = (Stage::load(&Disk, &kept.join("stage-1.toml")).unwrap(), top.path().join("world/a.toml"));
        std::fs::create_dir(top.path().join(FOLDER)).unwrap();
        assert!(falls(&path, &stage).is_err_and(|words| words.starts_with("Nobody")));
        std::fs::copy(kept.join("log-1.playtest"), top.path().join(FOLDER).join("log.playtest")).unwrap();
        let finding = falls(&path, &stage).unwrap();
        assert_eq!((finding.falls.len(), finding.fingerprint), (1, stage.fingerprint()));
    }
}

//! Finds the stages whose maps a page of testers' reports draws.

use rayon::prelude::*;
use tiltway::playtest::{Findings, StageFindings, StageLabel};
use tiltway::stage::Stage;

use crate::shipped;

/// Every built-in version of the stages that were played.
pub fn built_in(findings: &Findings) -> Vec<Stage> {
    let shipped: Vec<_> = shipped::every_version().collect();
    let stages = shipped.par_iter().filter_map(|(files, path)| Stage::load(*files, path).ok());
    stages.filter(|stage| findings.stage(stage).is_some()).collect()
}

/// The version that was played last or, failing that, the first.
pub fn pictured<'a>(found: &StageFindings, stages: &'a [Stage]) -> Option<&'a Stage> {
    let versions = stages.iter().filter(|stage| StageLabel::of(stage).is_same_stage(found.label));
    versions.min_by_key(|stage| StageLabel::of(stage).fingerprint != found.label.fingerprint)
}

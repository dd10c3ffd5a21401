//! Checks a tester's file, and writes the page that `tiltway report` makes of many.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tiltway::playtest::{ArchiveError, Collection, Findings, Log, Report, page};
use tiltway::stage::Stage;

use super::stages::StageFile;
use crate::online::api::InboxKind;
use crate::played_stages;

/// No more of a file's stages than this are noted.
const MOST_FINGERPRINTS: usize = 50;

#[derive(Serialize, Deserialize)]
pub struct CheckedReport {
    pub kind: InboxKind,
    /// Those of the stages that it is about.
    pub fingerprints: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct NamedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn check(bytes: &[u8]) -> Result<CheckedReport, String> {
    let read = match Log::import(bytes) {
        Ok(entries) => Ok((InboxKind::Log, Vec::from_iter(entries.into_iter().map(|entry| entry.stage)))),
        Err(ArchiveError::Foreign) => {
            Report::from_bytes(bytes).map(|report| (InboxKind::Report, Vec::from_iter(report.stage())))
        }
        Err(error) => Err(error),
    };
    let (kind, stages) = read.map_err(|error| format!("the file is refused: {error}"))?;
    let fingerprints: BTreeSet<_> =
        stages.iter().filter_map(|stage| u64::from_str_radix(&stage.fingerprint, 16).ok()).collect();
    Ok(CheckedReport { kind, fingerprints: fingerprints.into_iter().take(MOST_FINGERPRINTS).collect() })
}

pub fn write_page(files: &[NamedFile], published: &[StageFile]) -> String {
    let mut collection = Collection::default();
    for file in files {
        collection.add(&file.name, &file.bytes);
    }
    let findings = Findings::of(&collection);
    let mut stages: Vec<Stage> = published.iter().filter_map(|file| Some(file.load().ok()?.stage)).collect();
    stages.extend(played_stages::built_in(&findings));
    page(&findings, |found| played_stages::pictured(found, &stages))
}

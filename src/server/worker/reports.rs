//! Checks a tester's file, and writes the page that `tiltway report` makes of many.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tiltway::playtest::{ArchiveError, Collection, Entry, Findings, Log, Report, StageLabel, page};
use tiltway::stage::Stage;

use super::stages::StageFile;
use crate::online::api::InboxKind;
use crate::played_stages;

/// No more of a file's stages than this are noted.
const MOST_FINGERPRINTS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct CheckedReport {
    pub kind: InboxKind,
    /// Those of the stages that it is about.
    pub fingerprints: Vec<u64>,
    /// What to store.
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct NamedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn check(file: Vec<u8>, earlier_log: Option<&[u8]>) -> Result<CheckedReport, String> {
    let checked = match Log::import(&file) {
        Ok(entries) => merge_logs(earlier_log, entries),
        Err(ArchiveError::Foreign) => {
            Report::from_bytes(&file).map(|report| CheckedReport::new(InboxKind::Report, report.stage(), file))
        }
        Err(error) => Err(error),
    };
    checked.map_err(|error| format!("the file is refused: {error}"))
}

/// A batch that is sent twice adds nothing.
fn merge_logs(earlier: Option<&[u8]>, batch: Vec<Entry>) -> Result<CheckedReport, ArchiveError> {
    let mut entries = earlier.map(Log::import).transpose()?.unwrap_or_default();
    entries.extend(batch);
    let mut seen = BTreeSet::new();
    entries.retain(|entry| seen.insert(entry.id.clone()));
    let bytes = Log::to_bytes(&entries)?;
    Ok(CheckedReport::new(InboxKind::Log, entries.into_iter().map(|entry| entry.stage), bytes))
}

impl CheckedReport {
    fn new(kind: InboxKind, stages: impl IntoIterator<Item = StageLabel>, bytes: Vec<u8>) -> Self {
        let fingerprints = stages.into_iter().filter_map(|stage| u64::from_str_radix(&stage.fingerprint, 16).ok());
        let fingerprints = BTreeSet::from_iter(fingerprints).into_iter().take(MOST_FINGERPRINTS).collect();
        Self { kind, fingerprints, bytes }
    }
}

pub fn write_page(files: &[NamedFile], published: &[StageFile]) -> String {
    let mut collection = Collection::default();
    for file in files {
        collection.add(&file.name, &file.bytes);
    }
    let findings = Findings::of(&collection);
    let mut stages: Vec<Stage> = published.iter().filter_map(|file| Some(file.load()?.stage)).collect();
    stages.extend(played_stages::built_in(&findings));
    page(&findings, |found| played_stages::pictured(found, &stages))
}

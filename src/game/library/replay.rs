//! Finds the stage that a replay was made on.

use std::path::Path;
use std::sync::Arc;

use tiltway::playtest::Details;
use tiltway::replay::Replay;
use tiltway::stage::Stage;

use super::catalogue::Library;
use super::entry::{StageEntry, record_key};
use crate::game::platform::files::{self, ReadRunError};

/// A replay together with its stage.
#[derive(Clone)]
pub struct StagedReplay {
    pub entry: Arc<StageEntry>,
    pub stage: Arc<Stage>,
    pub replay: Arc<Replay>,
    /// What was said of it, if it came in a report.
    pub report: Option<Arc<Details>>,
}

#[derive(Debug, thiserror::Error)]
pub enum FindReplayError {
    #[error(transparent)]
    Unreadable(#[from] ReadRunError),
    #[error("its stage, \"{}\", was not found: put it in your stages folder, or use `watch --stage`", .0.escape_debug())]
    NoStage(String),
}

impl StagedReplay {
    /// Reads a replay or a report, and looks for its stage in the library, beside the file and where it was recorded.
    ///
    /// If the stage has been edited since, the edited one serves.
    pub async fn find(file: &Path, library: &Library) -> Result<Self, FindReplayError> {
        let run = files::read_run(file)?;
        let header = &run.replay.header;
        let key = record_key(header.stage_id.as_deref(), &header.stage_name);
        let nearby = files::stage_paths(file, header).into_iter().map(|path| StageEntry::on_disk(&path));
        let namesakes = library.stages().cloned().chain(nearby).filter(|entry| entry.key == key);
        let mut found = None;
        for entry in namesakes {
            let Ok(stage) = entry.load_pausing().await else { continue };
            if run.replay.is_of(&stage) {
                found = Some((stage, entry));
                break;
            }
            found.get_or_insert((stage, entry));
        }
        let Some((stage, entry)) = found else {
            return Err(FindReplayError::NoStage(files::stage_name(header)));
        };
        Ok(Self { entry, stage, replay: Arc::new(run.replay), report: run.report.map(Arc::new) })
    }
}

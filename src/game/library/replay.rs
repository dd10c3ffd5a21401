//! Finds the stage that a replay was made on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::pack;
use tiltway::playtest::Details;
use tiltway::replay::Replay;
use tiltway::source::{Embedded, has_extension};
use tiltway::stage::Stage;

use super::catalogue::Library;
use super::entry::{StageEntry, StageSource, record_key};
use crate::game::platform::files::{self, ReadRunError};
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::shipped;

const NO_STAGE_ADVICE: &str = if HAS_FOLDERS {
    "put it in your stages folder, or use `watch --stage`"
} else {
    "open the replay together with its stage or its pack"
};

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
    #[error("its stage, \"{}\", was not found: {NO_STAGE_ADVICE}", .0.escape_debug())]
    NoStage(String),
}

impl StagedReplay {
    /// Reads a replay or a report, and looks for its stage in the library, beside the file and where it was recorded.
    ///
    /// If the stage has been edited since, the edited one serves.
    pub async fn find(file: &Path, library: &Library) -> Result<Self, FindReplayError> {
        Self::find_with(file, &[], library).await
    }

    /// Like [`find`](Self::find), but it also looks in the stages and packs that came with the file.
    pub async fn find_with(file: &Path, companions: &[PathBuf], library: &Library) -> Result<Self, FindReplayError> {
        let run = files::read_run(file)?;
        let header = &run.replay.header;
        let key = record_key(header.stage_id.as_deref(), &header.stage_name);
        let nearby = files::stage_paths(file, header).into_iter().map(|path| StageEntry::on_disk(&path));
        let given: Vec<_> = companions.iter().flat_map(|path| stages_in(path)).collect();
        let everywhere = library.stages().cloned().chain(nearby).chain(given.clone()).chain(retired_stages());
        let namesakes = everywhere.filter(|entry| entry.key == key);
        // A new version of a pack may have renamed a stage and kept its board.
        let renamed = given.into_iter().filter(|entry| entry.key != key);
        let mut found = None;
        for entry in namesakes.chain(renamed) {
            let Ok(stage) = entry.load_pausing().await else { continue };
            if run.replay.is_of(&stage) {
                found = Some((stage, entry));
                break;
            }
            if entry.key == key {
                found.get_or_insert((stage, entry));
            }
        }
        let Some((stage, entry)) = found else {
            return Err(FindReplayError::NoStage(files::stage_name(header)));
        };
        Ok(Self { entry, stage, replay: Arc::new(run.replay), report: run.report.map(Arc::new) })
    }
}

fn retired_stages() -> impl Iterator<Item = Arc<StageEntry>> {
    let source = StageSource {
        name: String::new(),
        files: Arc::new(Embedded(shipped::RETIRED_STAGES.0)),
        root: PathBuf::new(),
        is_on_disk: false,
        is_built_in: false,
    };
    shipped::retired_paths().map(move |path| StageEntry::new(&source, path))
}

/// A stage's file gives itself, and a pack gives its stages.
fn stages_in(path: &Path) -> Vec<Arc<StageEntry>> {
    if !has_extension(path, pack::EXTENSION) {
        return vec![StageEntry::on_disk(path)];
    }
    let mut library = Library::default();
    if let Ok(pack) = files::read_pack(path) {
        library.add(StageSource::of_pack(pack));
    }
    library.stages().cloned().collect()
}

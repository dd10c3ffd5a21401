//! Finds the stage that a replay or a match was made on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::pack;
use tiltway::party::MatchReplay;
use tiltway::playtest::Details;
use tiltway::replay::Replay;
use tiltway::source::{Embedded, has_extension};
use tiltway::stage::Stage;

use super::catalogue::Library;
use super::entry::{StageEntry, StageSource, record_key};
use crate::game::platform::files::{self, ReadRunError, StageClues};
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

/// A match's replay together with its stage.
pub struct StagedMatch {
    pub stage: Arc<Stage>,
    pub replay: Arc<MatchReplay>,
}

/// Anything that can be watched.
pub enum StagedRecording {
    Run(StagedReplay),
    Match(StagedMatch),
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
        let is_its_stage = |stage: &Stage| run.replay.is_of(stage);
        let (stage, entry) = find_stage(file, (&run.replay.header).into(), companions, library, is_its_stage).await?;
        Ok(Self { entry, stage, replay: Arc::new(run.replay), report: run.report.map(Arc::new) })
    }
}

impl StagedRecording {
    /// Like [`StagedReplay::find_with`], for a file that may hold a match.
    pub async fn find(file: &Path, companions: &[PathBuf], library: &Library) -> Result<Self, FindReplayError> {
        let Some(replay) = files::read_match(file).map_err(ReadRunError::from)? else {
            return Ok(Self::Run(StagedReplay::find_with(file, companions, library).await?));
        };
        let is_its_stage = |stage: &Stage| replay.is_of(stage);
        let (stage, _) = find_stage(file, (&replay.header).into(), companions, library, is_its_stage).await?;
        Ok(Self::Match(StagedMatch { stage, replay: Arc::new(replay) }))
    }
}

/// The very stage of the recording in `file`, or else the first that has its key.
async fn find_stage(
    file: &Path,
    clues: StageClues<'_>,
    companions: &[PathBuf],
    library: &Library,
    is_its_stage: impl Fn(&Stage) -> bool,
) -> Result<(Arc<Stage>, Arc<StageEntry>), FindReplayError> {
    let key = record_key(clues.id, clues.name);
    let nearby = files::stage_paths(file, clues).into_iter().map(|path| StageEntry::on_disk(&path));
    let given: Vec<_> = companions.iter().flat_map(|path| stages_in(path)).collect();
    let everywhere = library.stages().cloned().chain(nearby).chain(given.clone()).chain(retired_stages());
    let namesakes = everywhere.filter(|entry| entry.key == key);
    // A new version of a pack may have renamed a stage and kept its board.
    let renamed = given.into_iter().filter(|entry| entry.key != key);
    let mut edited = None;
    for entry in namesakes.chain(renamed) {
        let Ok(stage) = entry.load_pausing().await else { continue };
        if is_its_stage(&stage) {
            return Ok((stage, entry));
        }
        if entry.key == key {
            edited.get_or_insert((stage, entry));
        }
    }
    edited.ok_or_else(|| FindReplayError::NoStage(files::stage_name(clues)))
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
    files::read_pack(path).map(Library::of_pack).unwrap_or_default().stages().cloned().collect()
}

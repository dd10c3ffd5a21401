use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::pausing::run_through;

use super::{Done, Failure, about};
use crate::game::launch::WindowOptions;
use crate::game::library::{Library, StageEntry, StagedMatch, StagedRecording, StagedReplay};
use crate::game::platform::{Storage, files};
use crate::game::{self, Opening};
use crate::runs;

/// Watch a replay or a match: pause, scrub and step
#[derive(clap::Args)]
pub struct WatchCommand {
    /// A replay, a match, or a tester's report, which opens at its moment
    replay: PathBuf,
    /// Its stage, if that is not beside it, where it was recorded, or in the game's menus
    #[arg(long)]
    stage: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl WatchCommand {
    pub fn run(&self) -> Done {
        let storage = Storage::standard();
        let staged = match &self.stage {
            Some(stage) => self.on_stage(stage)?,
            None => run_through(StagedRecording::find(&self.replay, &[], &Library::standard(&storage)))
                .map_err(|cause| about(&self.replay, cause))?,
        };
        if let StagedRecording::Match(staged) = &staged {
            staged.replay.verify(&staged.stage).map_err(|cause| about(&self.replay, cause))?;
        }
        game::start(&self.window, storage, Opening::Watch(staged)).map_err(Failure::game)
    }

    fn on_stage(&self, stage: &Path) -> Result<StagedRecording, Failure> {
        let entry = StageEntry::on_disk(stage);
        if let Some(replay) = files::read_match(&self.replay).map_err(|cause| about(&self.replay, cause))? {
            return Ok(StagedRecording::Match(StagedMatch { stage: entry.load()?, replay: Arc::new(replay) }));
        }
        let run = runs::read(&self.replay).map_err(|cause| about(&self.replay, cause))?;
        let stage = entry.load()?;
        let staged = StagedReplay { entry, stage, replay: Arc::new(run.replay), report: run.report.map(Arc::new) };
        Ok(StagedRecording::Run(staged))
    }
}

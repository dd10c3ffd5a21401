use std::path::PathBuf;

use tiltway::home;

use super::{Done, Failure, about};
use crate::game::launch::WindowOptions;
use crate::game::library::{Entry, Library};
use crate::game::screens::Found;
use crate::game::{self, Opening};
use crate::runs::{self, RunFile};

/// Watch a replay: pause, scrub, step, fly the camera, or take over
#[derive(clap::Args)]
pub struct Watch {
    /// A replay, or a tester's report, which opens at its moment
    replay: PathBuf,
    /// Its stage, if that is not beside it, where it was recorded, or in the game's menus
    #[arg(long)]
    stage: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl Watch {
    pub fn run(&self) -> Done {
        let RunFile { replay, report } = runs::read(&self.replay).map_err(|cause| about(&self.replay, cause))?;
        let found = match self.stage.as_deref().map(Entry::on_disk) {
            Some(entry) => Found { stage: entry.load()?, entry, replay: replay.into(), report: None },
            None => {
                let listed = Library::standard(&home::folder()).stages().cloned().collect();
                Found::search(replay, &self.replay, listed).map_err(|cause| about(&self.replay, cause))?
            }
        };
        game::start(&self.window, Opening::Watch(Found { report: report.map(Into::into), ..found }))
            .map_err(Failure::game)
    }
}

use std::path::PathBuf;
use std::sync::Arc;

use tiltway::pack::{self, Pack};
use tiltway::source::has_extension;

use super::{Done, Failure, about, read_replay};
use crate::game::launch::WindowOptions;
use crate::game::library::{Library, StageEntry};
use crate::game::platform::Storage;
use crate::game::{self, Opening};

/// Play one stage, and load it again whenever its files are saved
#[derive(clap::Args)]
pub struct PlayCommand {
    /// A stage, or a pack, whose first stage is played. An arena is played in its first mode, against bots
    stage: PathBuf,
    /// Race the run in this file
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl PlayCommand {
    pub fn run(&self, json: bool) -> Done {
        let entry = self.entry()?;
        let stage = entry.load()?;
        let ghost = self.ghost.as_deref().map(read_replay).transpose()?.map(Arc::new);
        let opening = Opening::Play { entry, stage, ghost, prints_events: json };
        game::start(&self.window, Storage::standard(), opening).map_err(Failure::game)
    }

    fn entry(&self) -> Result<Arc<StageEntry>, Failure> {
        if !has_extension(&self.stage, pack::EXTENSION) {
            return Ok(StageEntry::on_disk(&self.stage));
        }
        let library = Library::of_pack(Pack::read(&self.stage)?);
        library.stages().next().cloned().ok_or_else(|| about(&self.stage, "it has no stage that can be played"))
    }
}

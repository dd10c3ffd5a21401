use std::path::PathBuf;
use std::sync::Arc;

use tiltway::pack::{self, Pack};
use tiltway::source::has_extension;

use super::{Done, Failure, about, read_replay};
use crate::game::launch::WindowOptions;
use crate::game::library::{Entry, Library, Source};
use crate::game::{self, Opening};

/// Play one stage, and load it again whenever its files are saved
#[derive(clap::Args)]
pub struct Play {
    /// A stage, or a pack, whose first stage is played
    stage: PathBuf,
    /// Race the run in this file
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl Play {
    pub fn run(&self, json: bool) -> Done {
        let entry = self.entry()?;
        let (stage, ghost) = (entry.load()?, self.ghost.as_deref().map(read_replay).transpose()?.map(Into::into));
        game::start(&self.window, Opening::Play { entry, stage, ghost, prints_events: json }).map_err(Failure::game)
    }

    fn entry(&self) -> Result<Arc<Entry>, Failure> {
        if !has_extension(&self.stage, pack::EXTENSION) {
            return Ok(Entry::on_disk(&self.stage));
        }
        let mut library = Library::default();
        library.add(Source::of_pack(Pack::read(&self.stage)?));
        library.stages().next().cloned().ok_or_else(|| about(&self.stage, "it has no stage that can be played"))
    }
}

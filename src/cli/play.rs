use std::path::PathBuf;

use super::{Done, read_replay};
use crate::game::launch::WindowOptions;
use crate::game::library::Entry;
use crate::game::{self, Opening};

/// Play one stage, and load it again whenever its files are saved
#[derive(clap::Args)]
pub struct Play {
    stage: PathBuf,
    /// Race the run in this file
    #[arg(long, value_name = "REPLAY")]
    ghost: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl Play {
    pub fn run(&self, json: bool) -> Done {
        let entry = Entry::on_disk(&self.stage);
        let (stage, ghost) = (entry.load()?, self.ghost.as_deref().map(read_replay).transpose()?.map(Into::into));
        Ok(game::start(&self.window, Opening::Play { entry, stage, ghost, prints_events: json })?)
    }
}

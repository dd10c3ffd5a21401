use std::path::PathBuf;

use super::new::with_toml;
use super::{Done, Failure};
use crate::game::editor::OpenFile;
use crate::game::launch::WindowOptions;
use crate::game::platform::Storage;
use crate::game::{self, Opening};

/// Open a stage in the editor
#[derive(clap::Args)]
pub struct EditCommand {
    /// If there is no such file, a new stage is begun, which is written when it is saved
    stage: PathBuf,
    /// Print events as --json does, and also where each button and handle is, for a program that moves the mouse
    #[arg(long)]
    controls: bool,
    #[command(flatten)]
    window: WindowOptions,
}

impl EditCommand {
    pub fn run(&self, json: bool) -> Done {
        let path = if self.stage.exists() { self.stage.clone() } else { with_toml(&self.stage) };
        let storage = Storage::standard();
        let file = Box::new(OpenFile::open(&path, &storage).map_err(Failure::game)?);
        let opening = Opening::Edit { file, prints_events: json || self.controls, prints_controls: self.controls };
        game::start(&self.window, storage, opening).map_err(Failure::game)
    }
}

use std::path::PathBuf;

use super::new::with_toml;
use super::{Done, Failure};
use crate::game::editor::Desk;
use crate::game::launch::WindowOptions;
use crate::game::{self, Opening};

/// Open a stage in the editor
#[derive(clap::Args)]
pub struct Edit {
    /// If there is no such file, a new stage is begun, which is written when it is saved
    stage: PathBuf,
    #[command(flatten)]
    window: WindowOptions,
}

impl Edit {
    pub fn run(&self, json: bool) -> Done {
        let path = if self.stage.exists() { self.stage.clone() } else { with_toml(&self.stage) };
        let desk = Box::new(Desk::open(&path, &tiltway::home::folder()).map_err(Failure::game)?);
        game::start(&self.window, Opening::Edit { desk, prints_events: json }).map_err(Failure::game)
    }
}

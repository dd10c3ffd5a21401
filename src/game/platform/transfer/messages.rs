//! How the game asks for files, and how it is given them.

use std::path::PathBuf;

use bevy::prelude::*;

/// Asks for the system's file chooser. What the player picks comes as [`FilesArrived`].
#[derive(Message, Clone, Copy)]
pub enum ChooseFiles {
    Any,
    Saves,
    /// A stage or a course to edit, or files to import to a stage.
    ForEditor,
}

/// Files that came together, such as a stage and its meshes.
#[derive(Event, Default)]
pub struct FilesArrived {
    pub paths: Vec<PathBuf>,
    /// The id of the stage that a link asks for.
    pub stage_id: Option<String>,
}

//! All that a key or a button can ask the editor to do.

use bevy::gizmos::transform_gizmo::TransformGizmoMode;
use tiltway::stage::edit::Side;

use super::camera::Viewpoint;
use super::file_command::FileCommand;

/// What the handles do: move, turn or scale.
pub type Tool = TransformGizmoMode;

#[derive(Clone, Copy, PartialEq)]
pub enum EditorCommand {
    Save,
    Pack,
    Download,
    File(FileCommand),
    Leave,
    Undo,
    Redo,
    Add,
    Copy,
    Cut,
    Paste,
    SelectAll,
    Arrange(Arrangement),
    Duplicate,
    Delete,
    Deselect,
    Use(Tool),
    Look(Viewpoint),
    FrameSelection,
    FrameStage,
    Play,
    PlayHere,
    Solve,
    SolveLonger,
    Rate,
    ReadPlaytests,
}

/// An axis is 0 for X, 1 for Y and 2 for Z.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrangement {
    Mirror(usize),
    Align(usize, Side),
    Spread(usize),
    Drop,
    MakePart,
}

impl EditorCommand {
    /// Whether it plays the stage, and so needs one with no errors.
    pub fn plays_stage(self) -> bool {
        matches!(self, Self::Play | Self::PlayHere | Self::Solve | Self::SolveLonger | Self::Rate)
    }

    /// Whether it must wait for the stage that the latest edit makes.
    pub fn needs_current_stage(self) -> bool {
        self.plays_stage()
            || matches!(
                self,
                Self::FrameSelection | Self::Add | Self::Copy | Self::Cut | Self::Delete | Self::Arrange(_)
            )
    }
}

//! All that a key or a button can ask the editor to do.

use bevy::gizmos::transform_gizmo::TransformGizmoMode;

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

impl EditorCommand {
    /// Whether it plays the stage, and so needs one with no errors.
    pub fn plays_stage(self) -> bool {
        matches!(self, Self::Play | Self::PlayHere | Self::Solve | Self::SolveLonger | Self::Rate)
    }

    /// Whether it must wait for the stage that the latest edit makes.
    pub fn needs_current_stage(self) -> bool {
        self.plays_stage() || matches!(self, Self::FrameSelection | Self::Add)
    }
}

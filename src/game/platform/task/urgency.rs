//! Where tasks share the frame's thread, how much of it they get depends on what the player is looking at.

use bevy::prelude::*;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum TaskUrgency {
    /// The picture is moving.
    #[default]
    Low,
    /// The picture stands still until the next is made, under a menu that is in use.
    Medium,
    /// The player can only wait.
    High,
}

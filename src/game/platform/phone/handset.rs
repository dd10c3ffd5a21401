//! What is known of the thing that the player is holding.

use bevy::prelude::*;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Handset {
    /// Whether the player's main pointer is a finger.
    pub is_handheld: bool,
    /// In logical pixels.
    pub insets: Insets,
}

/// How much of each edge of the window is under a notch, a rounded corner or the system's own bar.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Insets {
    pub top_left: Vec2,
    pub bottom_right: Vec2,
}

impl Insets {
    pub const fn new(top: f32, right: f32, bottom: f32, left: f32) -> Self {
        Self { top_left: Vec2::new(left, top), bottom_right: Vec2::new(right, bottom) }
    }

    /// Those of a common phone with a notch, whose window has this size.
    #[cfg(not(web))]
    pub fn of_a_notched_phone(window: Vec2) -> Self {
        if window.x < window.y { Self::new(47.0, 0.0, 34.0, 0.0) } else { Self::new(0.0, 47.0, 21.0, 47.0) }
    }
}

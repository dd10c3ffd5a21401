//! Something that the player must be told, whatever screen is up.

use bevy::prelude::*;

/// Trigger it from anywhere. The `ui` module shows it for as long as it takes to read.
#[derive(Event)]
pub struct Toast {
    pub text: String,
}

impl Toast {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }
}

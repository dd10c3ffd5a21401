//! Two tabs have written one file.

use bevy::prelude::*;

/// Another tab has stored a file in place of one that this tab could not store. What the game knows must be saved again.
#[derive(Event)]
pub struct SavesOverwritten;

//! The events that `play --json` and `edit --json` print, one to a line.

use bevy::prelude::*;

use crate::game::platform::{Storage, console};

/// By default it prints nothing.
#[derive(Resource, Default)]
pub struct JsonEvents(Option<Storage>);

impl JsonEvents {
    pub fn printing(storage: Storage) -> Self {
        Self(Some(storage))
    }

    /// An event waits in the write queue, so that a replay that it names is already there to read.
    pub fn print(&self, event: serde_json::Value) {
        if let Some(storage) = &self.0 {
            storage.queue(move |_, _| console::print(event));
        }
    }
}

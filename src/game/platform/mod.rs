//! The one seam to the platform: storage, background work and the clock.
//!
//! No other part of the game touches a file, starts a thread or asks the time, and a test holds it to that.

pub mod clock;
pub mod console;
pub mod files;
mod pacing;
mod queue;
mod shared;
mod storage;
mod task;
mod watcher;

use bevy::prelude::*;

pub use clock::{FrameClock, Instant};
pub use pacing::FrameCap;
pub use queue::Replies;
pub use shared::Shared;
pub use storage::Storage;
pub use task::Task;
pub use watcher::FileWatcher;

use crate::game::FrameSystems;

pub fn plugin(app: &mut App) {
    app.add_plugins(pacing::plugin);
    app.add_systems(Update, storage::deliver_replies.in_set(FrameSystems::Receive));
    app.add_systems(Last, storage::flush.run_if(on_message::<AppExit>).in_set(FrameSystems::Flush));
}

//! The one seam to the platform: storage, background work, the network, sound and the clock.
//!
//! No other part of the game touches a file, starts a thread or asks the time, and a test holds it to that.
//! Where a browser differs, a folder has `desktop.rs` and `web.rs`, and the second calls the page in `src/web`.

pub mod awake;
mod clipboard;
pub mod clock;
pub mod console;
mod crash;
pub mod deferred;
pub mod display;
pub mod files;
#[cfg(windows)]
mod icon;
mod keyboard;
mod last_job;
#[cfg(web)]
mod leaving;
pub mod network;
mod pacing;
#[cfg(web)]
pub mod page;
pub mod phone;
mod prepared;
mod queue;
#[cfg(not(web))]
pub mod quit;
mod replies;
pub mod screenshot;
mod shared;
mod speaker;
mod storage;
mod task;
pub mod tilt;
pub mod transfer;
mod watcher;
#[cfg(not(web))]
pub mod window_size;
#[cfg(web)]
pub mod worker;

use bevy::prelude::*;

pub use awake::KeepAwake;
pub use clipboard::Clipboard;
pub use clock::{FrameClock, Instant};
pub use crash::announce_crash;
pub use keyboard::LayoutQuery;
pub use last_job::LastJob;
pub use pacing::FrameCap;
pub use queue::SavesOverwritten;
pub use replies::Replies;
pub use shared::Shared;
pub use speaker::Speaker;
pub use storage::Storage;
pub use task::{Task, TaskUrgency};
pub use watcher::FileWatcher;

use crate::game::FrameSystems;

/// A page is closed by its browser, and never by the game.
pub const CAN_QUIT: bool = cfg!(not(web));

pub fn plugin(app: &mut App) {
    app.init_resource::<KeepAwake>();
    app.init_resource::<Clipboard>();
    app.add_plugins((pacing::plugin, phone::plugin, task::plugin, tilt::plugin, transfer::plugin));
    #[cfg(web)]
    app.add_plugins(leaving::plugin);
    #[cfg(windows)]
    app.add_plugins(icon::plugin);
    app.add_systems(Update, storage::deliver_replies.in_set(FrameSystems::Receive));
    app.add_systems(Last, storage::flush.run_if(on_message::<AppExit>).in_set(FrameSystems::Flush));
}

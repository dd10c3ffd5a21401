//! The game's side of a server: the account, what is waiting to be sent, and the ranks that come back.
//!
//! Nothing here waits in a frame, and nothing makes a request until the account names a server.

mod account;
mod ranks;
mod sending;
mod spooling;
mod stages;

use bevy::prelude::*;

pub use account::Online;
pub use ranks::{Ranks, RunStatus};
pub use sending::{HoldsSending, ItemSpooled, Sender};
pub use spooling::SendRecords;
pub use stages::{Ghosts, course_digest, install};

pub fn plugin(app: &mut App) {
    app.init_resource::<Ranks>();
    app.add_plugins((account::plugin, spooling::plugin, sending::plugin));
}

//! Keeps the screen on. A system does not count a pad or a tilted phone as someone being there.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

use bevy::prelude::*;

#[cfg(not(web))]
use desktop::WakeLock;
#[cfg(not(web))]
pub use desktop::is_wake_lock_thread;
#[cfg(web)]
use web::WakeLock;
#[cfg(web)]
pub use web::is_wake_lock_thread;

use crate::game::FrameSystems;

/// Whether the screen is to stay on. The system may refuse, and nothing is said if it does.
#[derive(Resource, Default, PartialEq)]
pub struct KeepAwake(pub bool);

pub fn plugin(app: &mut App) {
    app.add_systems(Last, apply.run_if(resource_changed::<KeepAwake>).in_set(FrameSystems::End));
}

fn apply(wanted: Res<KeepAwake>, mut lock: Local<WakeLock>) {
    lock.set(wanted.0);
}

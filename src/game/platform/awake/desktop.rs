//! The lock has a thread of its own: Linux may be slow to answer, and Windows ties a lock to the thread that took it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

const THREAD_NAME: &str = "Wake lock";

pub struct WakeLock(Sender<bool>);

impl Default for WakeLock {
    fn default() -> Self {
        let (sender, wishes) = mpsc::channel();
        _ = thread::Builder::new().name(THREAD_NAME.into()).spawn(move || follow(wishes));
        Self(sender)
    }
}

impl WakeLock {
    pub fn set(&mut self, is_held: bool) {
        _ = self.0.send(is_held);
    }
}

/// `keepawake` panics as it lets go if the desktop's service has gone meanwhile, which is no fault of the game's.
pub fn is_wake_lock_thread() -> bool {
    thread::current().name() == Some(THREAD_NAME)
}

fn follow(wishes: Receiver<bool>) {
    let mut held = Vec::new();
    for is_wanted in wishes {
        if !is_wanted {
            _ = catch_unwind(AssertUnwindSafe(|| held.clear()));
        } else if held.is_empty() {
            // The screen and the computer's sleep are asked for apart, since a desktop may grant only one.
            held.extend(request().display(true).create());
            held.extend(request().idle(true).create());
        }
    }
}

fn request() -> keepawake::Builder {
    let mut request = keepawake::Builder::default();
    request.app_name("Tiltway").app_reverse_domain("Tiltway").reason("Playing a game");
    request
}

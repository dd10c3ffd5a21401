//! Signals.

use std::ffi::c_int;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::requests::REQUESTS;

/// C's `SIG_IGN`.
const IGNORE: usize = 1;

unsafe extern "C" {
    fn signal(number: c_int, handler: usize) -> usize;
}

/// A signal that the game was started ignoring, as by `nohup`, stays ignored.
pub fn catch_signals() {
    for (number, flag) in [(SIGINT, &REQUESTS.interrupt), (SIGTERM, &REQUESTS.terminate), (SIGHUP, &REQUESTS.terminate)]
    {
        // SAFETY: Ignoring a signal runs no code. It is done to learn the earlier handler, which `signal_hook` hides.
        let was_ignored = unsafe { signal(number, IGNORE) } == IGNORE;
        if !was_ignored {
            // It fails only for a signal that cannot be caught.
            _ = signal_hook::flag::register(number, flag.0.clone());
        }
    }
}

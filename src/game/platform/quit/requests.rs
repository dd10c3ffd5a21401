//! What the system has asked for. Its handlers can do little more than raise a flag.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

pub static REQUESTS: LazyLock<Requests> = LazyLock::new(Requests::default);

#[derive(Default)]
pub struct Requests {
    /// Quit, in the system's own menu. It is the same as the window's close button.
    pub close: Flag,
    pub interrupt: Flag,
    pub terminate: Flag,
}

#[derive(Default)]
pub struct Flag(pub Arc<AtomicBool>);

impl Flag {
    #[cfg(any(windows, target_os = "macos"))]
    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Lowers the flag, and says whether it was raised.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::SeqCst)
    }
}

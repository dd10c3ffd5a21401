//! What kind of display there is, and what the player may choose of it.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::{can_fill_screen, fill_screen, is_handheld};
#[cfg(web)]
pub use web::{can_fill_screen, fill_screen, fills_screen, is_handheld};

/// A browser always waits for the display.
pub const CAN_SKIP_VSYNC: bool = !cfg!(web);
pub const USES_WEBGL: bool = cfg!(web);

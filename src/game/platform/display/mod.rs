//! What the player may choose of the display.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::{can_fill_screen, fill_screen};
#[cfg(web)]
pub use web::{can_fill_screen, fill_screen, fills_screen};

/// A browser always waits for the display.
pub const CAN_SKIP_VSYNC: bool = !cfg!(web);

//! Keeps to the frame cap.

mod cap;
#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

pub use cap::FrameCap;
#[cfg(not(web))]
pub use desktop::plugin;
#[cfg(web)]
pub use web::plugin;

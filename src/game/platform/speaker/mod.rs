//! Makes the game's effects, loops and music in the background, and plays them. A gain of 1 is a sound's own level.

#[cfg(not(web))]
mod desktop;
#[cfg(not(web))]
mod device;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::Speaker;
#[cfg(web)]
pub use web::Speaker;

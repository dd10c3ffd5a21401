//! Tells the player of a crash, and where its report is.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::announce_crash;
#[cfg(web)]
pub use web::announce_crash;

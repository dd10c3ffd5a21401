//! Jobs that run off the frame, one at a time and in order, so that a replay is stored before the record that names it.

#[cfg(not(web))]
mod desktop;
mod overwritten;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::WriteQueue;
pub use overwritten::SavesOverwritten;
#[cfg(web)]
pub use web::WriteQueue;

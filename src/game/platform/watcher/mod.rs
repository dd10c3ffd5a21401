//! Notices when files are saved.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::FileWatcher;
#[cfg(web)]
pub use web::FileWatcher;

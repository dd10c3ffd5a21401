//! Asks the system what each key types with no modifier held. A system that cannot say gives no keys, or no answer.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(web))]
pub use desktop::LayoutQuery;
#[cfg(web)]
pub use web::LayoutQuery;

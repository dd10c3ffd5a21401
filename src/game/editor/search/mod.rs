//! Solving, rating and proving, which take minutes. The desktop has a thread for them, and a browser has a worker.

#[cfg(not(web))]
mod desktop;
mod kind;
#[cfg(any(web, test))]
mod messages;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::run;
pub use kind::{Search, SpentPercent};
#[cfg(web)]
pub use web::run;

//! The system's clipboard, for text. Reading it can take a while, so the answer comes in a later frame.
//!
//! If the system has no clipboard, or refuses it, the answer is the text that the game last wrote.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::Clipboard;
#[cfg(web)]
pub use web::Clipboard;

//! Whether the game is on a phone, where its notch is, and its keyboard.

#[cfg(not(web))]
mod desktop;
mod handset;
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::{CAN_ASK_FOR_TEXT, ask_for_text, plugin};
pub use handset::{Handset, Insets};
#[cfg(web)]
pub use web::{CAN_ASK_FOR_TEXT, ask_for_text, plugin};

//! The modes. Each is a screen that wraps a `Session`.

mod arcade;
mod cards;
mod hud;
mod race;
mod rival;
mod session;
mod tally;
mod trial;

pub use arcade::Arcade;
pub use hud::{marks, outcome_words, speedometer, stick_dial};
pub use race::{Race, Racer};
pub use session::Session;
pub use trial::Trial;

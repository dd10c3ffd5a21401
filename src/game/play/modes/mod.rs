//! A file for each mode, and for the parts that only it has.

pub mod arcade;
pub mod demo;
mod free_camera;
mod gap;
pub mod party;
pub mod race;
mod reloader;
pub mod replay_viewer;
pub mod rival;
mod rivals;
pub mod time_trial;

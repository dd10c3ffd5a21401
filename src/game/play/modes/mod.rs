//! A file for each mode, and for the parts that only it has.

pub mod arcade;
pub mod demo;
mod free_camera;
pub mod race;
mod reloader;
pub mod replay_viewer;
mod rival;
pub mod time_trial;

//! The integration tests. They are one binary, so that the game is linked once.

mod allocation;
mod camera;
mod campaign;
mod commands;
mod common;
mod determinism;
mod docs;
mod editing;
mod examples;
mod formats;
mod game_layers;
mod golden;
mod layers;
mod limits;
mod magnets;
mod mistakes;
mod motion;
mod numbers;
mod old_names;
mod packs;
mod physics;
mod probes;
mod promises;
mod replays;
mod rules;
mod solver;
mod stage_files;
mod surfaces;
mod typed_mechanics;
mod volumes;
#[cfg(feature = "game")]
mod window;

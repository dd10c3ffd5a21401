//! The integration tests. They are one binary, so that the game is linked once.

mod allocation;
mod arithmetic;
mod camera;
mod campaign;
mod commands;
mod common;
mod curves;
mod determinism;
mod docs;
mod editing;
mod examples;
mod formats;
mod game_layers;
mod golden;
mod gravity_floors;
mod joining;
mod layers;
mod limits;
mod machines;
mod magnets;
mod mesh_file;
mod mistakes;
mod motion;
mod mutations;
mod numbers;
mod old_names;
#[cfg(all(unix, feature = "online"))]
mod online;
mod packs;
mod physics;
mod probes;
mod promises;
mod replays;
mod rules;
mod solids;
mod solver;
mod stage_files;
mod surfaces;
mod switches;
mod tiles;
mod typed_mechanics;
mod volumes;
#[cfg(feature = "game")]
mod window;
mod work_limits;
mod worlds;

//! What is built into the binary, so that it runs alone from any folder.

use std::path::{Path, PathBuf};

use tiltway::source::{Embedded, Files, has_extension};
use tiltway::stage::FileKind;

#[cfg(not(web))]
pub static STAGES: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/stages"));
/// The copy that `build.rs` makes, in which pictures and proofs are empty. They are fetched when they are needed.
#[cfg(web)]
pub static STAGES: Embedded = Embedded(&include_dir::include_dir!("$OUT_DIR/stages"));

/// The earlier versions of stages that were rebuilt. No menu lists them, but replays that were made on them need them.
pub static RETIRED_STAGES: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets/retired"));

/// The version, channel and commit.
pub const BUILD: &str = env!("TILTWAY_BUILD");

/// The folder of [`STAGES`] that has the party's arenas.
#[cfg(not(web))]
const ARENAS: &str = "party";

/// The paths in [`STAGES`] of all its stages for one ball.
#[cfg(not(web))]
pub fn stage_paths() -> impl Iterator<Item = PathBuf> {
    stage_paths_in(&STAGES).filter(|path| !path.starts_with(ARENAS))
}

/// The paths in [`STAGES`] of all its arenas.
#[cfg(not(web))]
pub fn arena_paths() -> impl Iterator<Item = PathBuf> {
    stage_paths_in(&STAGES).filter(|path| path.starts_with(ARENAS))
}

/// The paths in [`RETIRED_STAGES`] of all its stages.
pub fn retired_paths() -> impl Iterator<Item = PathBuf> {
    stage_paths_in(&RETIRED_STAGES)
}

/// Every built-in stage and arena, and then every retired one.
#[cfg(not(web))]
pub fn every_version() -> impl Iterator<Item = (&'static Embedded, PathBuf)> {
    let present = stage_paths().chain(arena_paths()).map(|path| (&STAGES, path));
    present.chain(retired_paths().map(|path| (&RETIRED_STAGES, path)))
}

fn stage_paths_in(files: &'static Embedded) -> impl Iterator<Item = PathBuf> {
    let mut paths = Vec::new();
    for folder in files.list(Path::new("")) {
        let folder = Path::new(&folder);
        paths.extend(files.list(folder).into_iter().map(|name| folder.join(name)));
    }
    paths.into_iter().filter(|path| has_extension(path, "toml") && FileKind::of(files, path) == FileKind::Stage)
}

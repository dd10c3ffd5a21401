//! What is built into the binary, so that it runs alone from any folder.

use std::path::{Path, PathBuf};

use tiltway::source::{Embedded, Files, has_extension};
use tiltway::stage::FileKind;

pub static STAGES: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/stages"));

/// The version, channel and commit.
pub const BUILD: &str = env!("TILTWAY_BUILD");

/// The paths in [`STAGES`] of all its stages.
pub fn stage_paths() -> impl Iterator<Item = PathBuf> {
    let in_folder =
        |folder: String| STAGES.list(Path::new(&folder)).into_iter().map(move |name| Path::new(&folder).join(name));
    let files = STAGES.list(Path::new("")).into_iter().flat_map(in_folder);
    files.filter(|path| has_extension(path, "toml") && FileKind::of(&STAGES, path) == FileKind::Stage)
}

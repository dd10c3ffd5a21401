//! What is built into the binary, so that it runs alone from any folder.

use tiltway::source::Embedded;

#[cfg(not(web))]
pub static STAGES: Embedded = Embedded(&include_dir::include_dir!("$CARGO_MANIFEST_DIR/stages"));
/// The copy that `build.rs` makes, which has no pictures of the stages. They are fetched when they are shown.
#[cfg(web)]
pub static STAGES: Embedded = Embedded(&include_dir::include_dir!("$OUT_DIR/stages"));

/// The version, channel and commit.
pub const BUILD: &str = env!("TILTWAY_BUILD");

/// The paths in [`STAGES`] of all its stages.
#[cfg(not(web))]
pub fn stage_paths() -> impl Iterator<Item = std::path::PathBuf> {
    use std::path::Path;

    use tiltway::source::{Files, has_extension};
    use tiltway::stage::FileKind;

    let mut files = Vec::new();
    for folder in STAGES.list(Path::new("")) {
        let folder = Path::new(&folder);
        files.extend(STAGES.list(folder).into_iter().map(|name| folder.join(name)));
    }
    files.into_iter().filter(|path| has_extension(path, "toml") && FileKind::of(&STAGES, path) == FileKind::Stage)
}

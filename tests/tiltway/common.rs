//! What the tests share.

use std::path::{Path, PathBuf};

use tiltway::source::Disk;
use tiltway::stage::{FileKind, Stage};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files in a folder of the repository, at any depth, that have this extension.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(repository().join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    assert!(!files.is_empty(), "{folder} has no {extension} files");
    files
}

/// The stages in a folder of the repository.
pub fn stages_in(folder: &str) -> impl Iterator<Item = Stage> {
    let paths = files_in(folder, "toml").into_iter().filter(|path| FileKind::of(&Disk, path) == FileKind::Stage);
    paths.map(|path| Stage::load(&Disk, &path).unwrap_or_else(|problems| panic!("{problems}")))
}

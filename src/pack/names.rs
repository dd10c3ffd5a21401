//! The names of a pack's files, which each system and each zip tool writes in its own way.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::error::PackError;

pub(super) const MAX_NAME_BYTES: usize = 1024;
/// The files and folders that macOS and Windows add for themselves.
const SYSTEM_FILES: [&str; 5] = ["__MACOSX", ".DS_Store", "Icon\r", "Thumbs.db", "desktop.ini"];
const SLASHES: [char; 2] = ['/', '\\'];

/// Unicode's form NFC. A keyboard types `é` as one character, and macOS names files with `e` and an accent.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

pub(super) fn member_name(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A member's path, if on every platform it stays inside the pack.
pub(super) fn member_path(name: &str) -> Result<PathBuf, PackError> {
    if name.len() > MAX_NAME_BYTES {
        return Err(PackError::LongPath);
    }
    if name.starts_with(SLASHES) || name.contains(':') {
        return Err(PackError::AbsolutePath(name.into()));
    }
    if name.split(SLASHES).any(|part| part == "..") {
        return Err(PackError::ParentPath(name.into()));
    }
    Ok(composed(name).split(SLASHES).filter(|part| !matches!(*part, "" | ".")).collect())
}

/// Whether a member that would be refused for its name is only a by-product of zipping.
pub(super) fn is_by_product(name: &str) -> bool {
    // Some tools list the zip's own root. Windows' mark on a download becomes a file when it is copied to Linux.
    name == "/" || name.ends_with(":Zone.Identifier")
}

pub(super) fn is_system_file(path: &Path) -> bool {
    // macOS keeps a file's attributes in one of the same name with `._` in front.
    path.iter().any(|part| {
        part.as_encoded_bytes().starts_with(b"._") || SYSTEM_FILES.iter().any(|name| part.eq_ignore_ascii_case(name))
    })
}

/// The deepest folder that holds all these files.
pub(super) fn common_folder<'a>(files: impl Iterator<Item = &'a PathBuf>) -> PathBuf {
    let folders = files.filter_map(|file| file.parent()).map(Path::to_owned);
    let shared = |one: PathBuf, other: PathBuf| {
        one.components().zip(other.components()).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
    };
    folders.reduce(shared).unwrap_or_default()
}

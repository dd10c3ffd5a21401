//! Finds places in a folder for a file and all that it names, so that no other file is replaced.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::error::{CopyError, MOST_BYTES, MOST_FILES};
use super::names::{named_by, rewrite_names};
use crate::disk::first_free_name;
use crate::source::{Files, has_extension};
use crate::stage::edit::Document;

/// A file that is not there yet, with its bytes.
pub type NewFile = (PathBuf, Vec<u8>);

/// Where a file's copy will be, and what must be written for it.
pub(super) struct Copied {
    pub path: PathBuf,
    pub new_files: Vec<NewFile>,
}

/// A file and all that it names at any depth, with their bytes.
pub fn with_named_files(files: &dyn Files, first: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>, CopyError> {
    let mut found = BTreeMap::new();
    let mut bytes_left = MOST_BYTES;
    let mut waiting = vec![first.to_owned()];
    while let Some(path) = waiting.pop() {
        if found.contains_key(&path) {
            continue;
        }
        let bytes = match files.read(&path, bytes_left) {
            _ if found.len() == MOST_FILES => return Err(CopyError::TooLarge),
            Ok(bytes) => bytes.into_owned(),
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => return Err(CopyError::TooLarge),
            Err(cause) => return Err(CopyError::Unreadable { path, cause }),
        };
        bytes_left -= bytes.len() as u64;
        waiting.extend(named_by(files, &path, &bytes));
        found.insert(path, bytes);
    }
    Ok(found)
}

/// Copies `source` into `folder`, under its own name or a numbered one that `may_be_called` allows.
///
/// What it names keeps its place beside it if it can, and otherwise goes into a new folder. A file that is already
/// there with the same bytes serves as the copy.
pub(super) fn copy_into(
    files: &dyn Files,
    source: &Path,
    folder: &Path,
    may_be_called: impl Fn(&str) -> bool,
) -> Result<Copied, CopyError> {
    let home = source.parent().unwrap_or(source);
    if home == folder {
        return Ok(Copied { path: source.to_owned(), new_files: Vec::new() });
    }
    let mut named = with_named_files(files, source)?;
    let mut bytes = named.remove(source).unwrap_or_default();
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    // A name with `#` in it could not be told from a kit and its part.
    let stem = stem.replace('#', "-");

    let fits_beside = |(path, bytes): (&PathBuf, &Vec<u8>)| {
        path.strip_prefix(home).is_ok_and(|within| can_hold(files, &folder.join(within), bytes))
    };
    let (old_top, new_top) = if named.iter().all(fits_beside) {
        (home, folder.to_owned())
    } else {
        let holds_all = |above: &&Path| named.keys().all(|path| path.starts_with(above));
        let taken = files.list(folder);
        let is_free = |name: &str| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
        let new_folder = folder.join(first_free_name(&format!("{stem}-files"), "", is_free));
        (home.ancestors().find(holds_all).ok_or(CopyError::TooLarge)?, new_folder)
    };
    let place_of = |path: &Path| new_top.join(path.strip_prefix(old_top).unwrap_or(path));

    // Only a TOML file's names can be rewritten. A mesh goes with what it names.
    let mut own_folder = place_of(home);
    if has_extension(source, "toml") {
        own_folder = folder.to_owned();
        let mut document = Document::from_bytes(&bytes)?;
        rewrite_names(files, &mut document, [source, &folder.join("copy")], place_of)?;
        bytes = document.to_bytes();
    }
    let mut new_files: Vec<_> = named.into_iter().map(|(path, bytes)| (place_of(&path), bytes)).collect();
    let ending = format!(".{}", source.extension().unwrap_or_default().display());
    let is_free = |name: &str| {
        let path = own_folder.join(name);
        may_be_called(name) && can_hold(files, &path, &bytes) && new_files.iter().all(|(other, _)| *other != path)
    };
    let path = own_folder.join(first_free_name(&stem, &ending, is_free));
    new_files.push((path.clone(), bytes));
    new_files.retain(|(path, bytes)| !holds(files, path, bytes));
    Ok(Copied { path, new_files })
}

/// Whether there is no such file, or one with just these bytes.
pub(super) fn can_hold(files: &dyn Files, path: &Path, bytes: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default();
    // The listing finds what cannot be read too, such as a folder or a link that leads nowhere.
    let taken = files.list(path.parent().unwrap_or(path));
    holds(files, path, bytes) || !taken.iter().any(|other| name.eq_ignore_ascii_case(other))
}

fn holds(files: &dyn Files, path: &Path, bytes: &[u8]) -> bool {
    files.read(path, bytes.len() as u64).is_ok_and(|there| *there == *bytes)
}

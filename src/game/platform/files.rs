//! Files anywhere on this computer. Every call here blocks, so make it from a task or from the write queue.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use jiff::Timestamp;
use tiltway::disk;
use tiltway::pack::Pack;
use tiltway::party::MatchReplay;
use tiltway::replay::ReadError;
use tiltway::save::{SaveArchive, SaveArchiveError};
use tiltway::source::{Problems, beside};

use super::transfer;

pub use tiltway::disk::{absolute, first_free_name, is_folder, numbered_names, remove, write_atomically as write};
pub use tiltway::source::Disk as LocalFiles;

pub use crate::runs::{ReadRunError, StageClues, read as read_run, stage_name, stage_paths};

const FILE_MANAGER: &str = cfg_select! {
    windows => "explorer",
    target_os = "macos" => "open",
    _ => "xdg-open",
};

/// Changes whenever its file is saved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileStamp {
    modified: SystemTime,
    bytes: u64,
}

pub fn stamp(path: &Path) -> Option<FileStamp> {
    let metadata = disk::metadata(path).ok()?;
    Some(FileStamp { modified: metadata.modified?, bytes: metadata.bytes })
}

pub fn modified(path: &Path) -> Option<Timestamp> {
    Timestamp::try_from(stamp(path)?.modified).ok()
}

/// The files and folders in `folder`, down to `depth` levels, but for hidden ones.
pub fn find(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut found = disk::walk(folder, depth);
    found.retain(|path| !path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"."));
    found
}

pub fn read_pack(path: &Path) -> Result<Pack, Problems> {
    Pack::read(path)
}

/// None if the file is of another kind, whatever its name.
pub fn read_match(path: &Path) -> Result<Option<MatchReplay>, ReadError> {
    crate::runs::read_match(path)
}

pub fn read_saves(path: &Path) -> Result<SaveArchive, SaveArchiveError> {
    SaveArchive::read(path)
}

/// Frees the memory of a file that came into a browser. A file of the player's own is left alone.
pub fn discard_if_temporary(path: &Path) {
    if transfer::is_temporary(path) {
        _ = remove(path);
    }
}

/// Shows a folder in the desktop's file manager. It makes the folder if it is missing.
pub fn reveal(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    // Explorer takes no forward slashes, and this turns them round.
    let folder = absolute(folder)?;
    let mut manager = Command::new(FILE_MANAGER).arg(folder).stdin(Stdio::null()).stdout(Stdio::null()).spawn()?;
    // A child that nobody waits for stays in the process table. It may live for hours, so it does not hold a `Task`.
    std::thread::spawn(move || manager.wait());
    Ok(())
}

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    disk::exists(path) || path.is_symlink()
}

/// The path from the top of the file system, with no `.` or `..` in it. It reads no file, so a frame may call it.
pub fn whole_path(path: &Path) -> PathBuf {
    let path = absolute(path).unwrap_or_else(|_| path.to_owned());
    beside(&path, &path.file_name().unwrap_or_default().to_string_lossy())
}

/// Makes a pack of a stage or a course, and all that it names. The problems that come with the pack are warnings.
pub fn gather_pack(file: &Path) -> Result<(Pack, Problems), Problems> {
    Pack::gather(&[file.to_owned()])
}

pub fn write_pack(path: &Path, pack: &Pack) -> io::Result<()> {
    pack.write(path)
}

/// The reports and logs that testers sent, from one folder.
pub fn read_playtests(folder: &Path) -> io::Result<tiltway::playtest::Collection> {
    tiltway::playtest::Collection::read(folder)
}

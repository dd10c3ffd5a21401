//! A browser has no files, so they are held in memory. The game copies them to and from the browser's storage.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::memory::{self, MemoryDisk};
pub use super::memory::{Change, StoredFile};
use super::metadata::Metadata;

static DISK: Mutex<MemoryDisk> = Mutex::new(MemoryDisk::new());

fn disk() -> MutexGuard<'static, MemoryDisk> {
    DISK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + web_time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub fn metadata(path: &Path) -> io::Result<Metadata> {
    disk().metadata(path)
}

/// The start of a file, up to `length` bytes.
pub(crate) fn read(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let disk = disk();
    let bytes = disk.read(path)?;
    Ok(bytes[..bytes.len().min(length as usize)].to_vec())
}

/// The files and folders in `folder`, down to `depth` levels.
pub fn walk(folder: &Path, depth: usize) -> Vec<PathBuf> {
    disk().walk(folder, depth)
}

/// The tree in memory has no links.
pub(crate) fn walk_through_links(folder: &Path, depth: usize) -> Vec<PathBuf> {
    walk(folder, depth)
}

/// Writes a whole file or leaves the old one as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    disk().write(path, bytes.to_vec(), now())
}

/// A site's storage is its own already.
pub fn make_private_folder(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Adds a line, with its line feed, to a file that need not be there yet.
pub(crate) fn append_line(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut disk = disk();
    let bytes = [disk.read(path).unwrap_or_default(), line].concat();
    disk.write(path, bytes, now())
}

pub fn remove(path: &Path) -> io::Result<()> {
    disk().remove(path)
}

/// The path from the top of the tree. The file need not exist.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(memory::absolute(path))
}

/// No lock is needed: the game saves within a transaction of the browser's storage, and tabs take turns at those.
pub(crate) fn while_locked<T>(_path: &Path, work: impl FnOnce() -> T) -> io::Result<T> {
    Ok(work())
}

/// Takes in a file from the browser's storage.
pub fn receive(change: Change) {
    disk().receive(change);
}

pub fn has_changes() -> bool {
    disk().has_changes()
}

/// What has been written or removed since the last call.
pub fn take_changes() -> Vec<Change> {
    disk().take_changes()
}

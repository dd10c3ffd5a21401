//! The operating system's files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use super::metadata::{Kind, Metadata};

/// How long to wait for another copy of the game to let go of a lock.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const REPLACE_TIMEOUT: Duration = Duration::from_secs(1);

pub fn metadata(path: &Path) -> io::Result<Metadata> {
    let metadata = fs::metadata(path)?;
    let kind = if metadata.is_file() {
        Kind::File
    } else if metadata.is_dir() {
        Kind::Folder
    } else {
        Kind::Other
    };
    Ok(Metadata { kind, bytes: metadata.len(), modified: metadata.modified().ok() })
}

/// The start of a file, up to `length` bytes.
pub(crate) fn read(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files and folders in `folder`, down to `depth` levels. What cannot be listed is left out.
pub fn walk(folder: &Path, depth: usize) -> Vec<PathBuf> {
    paths_within(WalkDir::new(folder).max_depth(depth))
}

/// Like [`walk`], and it also enters a linked folder, unless that leads in a circle.
pub(crate) fn walk_through_links(folder: &Path, depth: usize) -> Vec<PathBuf> {
    paths_within(WalkDir::new(folder).max_depth(depth).follow_links(true))
}

fn paths_within(walk: WalkDir) -> Vec<PathBuf> {
    walk.min_depth(1).into_iter().flatten().map(DirEntry::into_path).collect()
}

/// Writes a whole file or leaves the old one as it was. It makes any missing folders.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    replace(file.into_temp_path(), &path)
}

/// Windows refuses to replace a file while another program has it open, as a virus scanner does for a moment.
fn replace(mut new: tempfile::TempPath, path: &Path) -> io::Result<()> {
    let asked = Instant::now();
    while let Err(refusal) = new.persist(path) {
        if !cfg!(windows) || asked.elapsed() > REPLACE_TIMEOUT {
            return Err(refusal.error);
        }
        new = refusal.path;
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Makes a folder, if it is missing, that other users of the computer cannot look into.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut builder = fs::DirBuilder::new();
    builder.recursive(true);
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(path)
}

/// Adds a line, with its line feed, to a file that need not be there yet.
pub(crate) fn append_line(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut file = open_to_append(path)?;
    // A line that a crash cut short must not spoil this one.
    let is_cut_short = file.metadata()?.len() > 0 && last_byte(&mut file)? != b'\n';
    let ending: &[u8] = if is_cut_short { b"\n" } else { b"" };
    file.write_all(&[ending, line].concat())
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}

pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// The path from the top of the file system. The file need not exist.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}

/// Does some work while no other copy of the game holds the lock at `path`.
///
/// The system lets go of a lock when its holder dies, so a killed game never leaves one behind.
pub(crate) fn while_locked<T>(path: &Path, work: impl FnOnce() -> T) -> io::Result<T> {
    let file = open_to_append(path)?;
    let asked = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(work()),
            Err(fs::TryLockError::Error(error)) => return Err(error),
            Err(_) if asked.elapsed() < LOCK_TIMEOUT => thread::sleep(Duration::from_millis(2)),
            Err(_) => return Err(io::Error::other("another copy of the game is holding it")),
        }
    }
}

fn open_to_append(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options().read(true).append(true).create(true).open(path)
}

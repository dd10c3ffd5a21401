//! Where files are read from: the disk, the binary itself, or memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::disk;

/// Somewhere to read a stage and the files that it names.
pub trait Files: Send + Sync {
    /// The bytes of a file. One of more than `limit` bytes is refused unread.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>>;

    /// The names of the files and folders directly in `folder`, sorted.
    fn list(&self, folder: &Path) -> Vec<String>;

    /// A name as [`list`](Self::list) would spell it. Unicode has two spellings of most accented letters.
    fn spelling(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// The computer's own files.
pub struct Disk;

/// A folder built into the binary.
pub struct Embedded(pub &'static include_dir::Dir<'static>);

/// Files held in memory, by relative path.
#[derive(Clone, Default)]
pub struct Memory(pub BTreeMap<PathBuf, Vec<u8>>);

impl Files for Disk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        let metadata = disk::metadata(path)?;
        // Reading a pipe or a device may never end.
        if metadata.kind != disk::Kind::File {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        check_size(metadata.bytes, limit)?;
        // Some of the system's files claim to be empty, and then never end.
        Ok(disk::read(path, metadata.bytes)?.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        names(disk::walk(&Path::new(".").join(folder), 1).into_iter())
    }
}

impl Files for Embedded {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        borrowed(self.0.get_file(normalised(path)).map(|file| file.contents()), limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = normalised(folder);
        let found = if folder.as_os_str().is_empty() { Some(self.0) } else { self.0.get_dir(folder) };
        let Some(folder) = found else { return Vec::new() };
        names(folder.entries().iter().map(|entry| entry.path().to_owned()))
    }
}

impl Files for Memory {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        borrowed(self.0.get(&normalised(path)).map(Vec::as_slice), limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = normalised(folder);
        names(self.0.keys().filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.into())))
    }
}

fn borrowed(bytes: Option<&[u8]>, limit: u64) -> io::Result<Cow<'_, [u8]>> {
    let bytes = bytes.ok_or(ErrorKind::NotFound)?;
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes.into())
}

fn check_size(size: u64, limit: u64) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(io::Error::new(
        ErrorKind::FileTooLarge,
        format!("its {size} bytes are past the size limit of {} MB", limit >> 20),
    ))
}

fn names(paths: impl Iterator<Item = PathBuf>) -> Vec<String> {
    let mut names: Vec<_> = paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
    names.sort();
    names.dedup();
    names
}

/// The path with every `.` and `folder/..` taken out.
fn normalised(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalised.file_name().is_some() => {
                normalised.pop();
            }
            other => normalised.push(other),
        }
    }
    normalised
}

/// The file that `file` means by `name`, which may be written with either kind of slash.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    normalised(&file.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/")))
}

/// Whether the path ends in this extension, in any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Text from UTF-8, or from UTF-16 with a byte order mark. The flag says that some bytes were neither.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, malformed)
}

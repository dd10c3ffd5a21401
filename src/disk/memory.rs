//! A tree of files in memory, which notes what has changed. A folder exists while it holds a file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::metadata::{Kind, Metadata};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredFile {
    pub bytes: Vec<u8>,
    pub modified: SystemTime,
}

/// A file as it now is, or None if it was removed.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub path: PathBuf,
    pub file: Option<StoredFile>,
}

pub(super) struct MemoryDisk {
    files: BTreeMap<PathBuf, StoredFile>,
    changed: BTreeSet<PathBuf>,
}

impl MemoryDisk {
    pub const fn new() -> Self {
        Self { files: BTreeMap::new(), changed: BTreeSet::new() }
    }

    pub fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let path = absolute(path);
        if let Some(file) = self.files.get(&path) {
            return Ok(Metadata { kind: Kind::File, bytes: file.bytes.len() as u64, modified: Some(file.modified) });
        }
        self.files_under(&path).next().ok_or(ErrorKind::NotFound)?;
        Ok(Metadata { kind: Kind::Folder, bytes: 0, modified: None })
    }

    pub fn read(&self, path: &Path) -> io::Result<&[u8]> {
        let file = self.files.get(&absolute(path)).ok_or(ErrorKind::NotFound)?;
        Ok(&file.bytes)
    }

    pub fn walk(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let top = absolute(folder);
        let mut found = BTreeSet::new();
        for inside in self.files_under(&top) {
            let mut path = folder.to_owned();
            for part in inside.iter().take(depth) {
                path.push(part);
                found.insert(path.clone());
            }
        }
        found.into_iter().collect()
    }

    pub fn write(&mut self, path: &Path, bytes: Vec<u8>, now: SystemTime) -> io::Result<()> {
        let path = absolute(path);
        if self.metadata(&path).is_ok_and(|old| old.kind == Kind::Folder) {
            return Err(ErrorKind::IsADirectory.into());
        }
        if path.ancestors().skip(1).any(|folder| self.files.contains_key(folder)) {
            return Err(ErrorKind::NotADirectory.into());
        }
        // A browser's clock is coarse, and each save must give a new time.
        let earliest = self.files.get(&path).map_or(now, |old| old.modified + Duration::from_millis(1));
        self.files.insert(path.clone(), StoredFile { bytes, modified: now.max(earliest) });
        self.changed.insert(path);
        Ok(())
    }

    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        let path = absolute(path);
        self.files.remove(&path).ok_or(ErrorKind::NotFound)?;
        self.changed.insert(path);
        Ok(())
    }

    /// Takes in a change that was made elsewhere, which is not noted as one of its own.
    pub fn receive(&mut self, change: Change) {
        let path = absolute(&change.path);
        self.changed.remove(&path);
        match change.file {
            Some(file) => self.files.insert(path, file),
            None => self.files.remove(&path),
        };
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        let paths = std::mem::take(&mut self.changed);
        paths.into_iter().map(|path| Change { file: self.files.get(&path).cloned(), path }).collect()
    }

    /// Their paths from `folder`. Paths sort part by part, so these come straight after the folder's own.
    fn files_under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.files.range(folder.to_owned()..).map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

/// The one spelling of a path. The current folder is the top one.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let mut absolute = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => absolute.push(name),
            Component::ParentDir => _ = absolute.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    absolute
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: SystemTime = SystemTime::UNIX_EPOCH;

    fn disk_with(paths: &[&str]) -> MemoryDisk {
        let mut disk = MemoryDisk::new();
        for path in paths {
            disk.write(path.as_ref(), path.as_bytes().to_vec(), NOW).unwrap();
        }
        disk
    }

    #[test]
    fn every_spelling_of_a_path_reads_the_same_file() {
        let disk = disk_with(&["/a/b.toml"]);
        for path in ["/a/b.toml", "a/b.toml", "./a/../a//b.toml", "/../a/b.toml"] {
            assert_eq!(disk.read(path.as_ref()).unwrap(), b"/a/b.toml");
        }
        assert_eq!(disk.read("/a".as_ref()).unwrap_err().kind(), ErrorKind::NotFound);
    }

    #[test]
    fn a_walk_gives_files_and_folders_to_its_depth_and_none_of_a_neighbour_s() {
        let disk = disk_with(&["/a/one", "/a/deep/deeper/two", "/a.b/three", "/ab/four"]);
        let expected = ["/a/deep", "/a/deep/deeper", "/a/one"].map(PathBuf::from);
        assert_eq!(disk.walk("/a".as_ref(), 2), expected);
        assert!(disk.walk("/a/one".as_ref(), 2).is_empty());
    }

    #[test]
    fn no_name_is_both_a_file_and_a_folder() {
        let mut disk = disk_with(&["/a/one"]);
        assert_eq!(disk.metadata("/a".as_ref()).unwrap().kind, Kind::Folder);
        assert_eq!(disk.write("/a".as_ref(), Vec::new(), NOW).unwrap_err().kind(), ErrorKind::IsADirectory);
        assert_eq!(disk.write("/a/one/two".as_ref(), Vec::new(), NOW).unwrap_err().kind(), ErrorKind::NotADirectory);
    }

    #[test]
    fn two_saves_at_one_moment_have_different_times() {
        let disk = disk_with(&["/a", "/a"]);
        assert!(disk.metadata("/a".as_ref()).unwrap().modified > Some(NOW));
    }

    #[test]
    fn its_own_changes_are_given_once_and_those_from_elsewhere_never() {
        let mut disk = disk_with(&["/kept", "/removed"]);
        disk.remove("/removed".as_ref()).unwrap();
        let theirs = StoredFile { bytes: vec![1], modified: NOW };
        disk.receive(Change { path: "/theirs".into(), file: Some(theirs) });

        let kept = StoredFile { bytes: b"/kept".to_vec(), modified: NOW };
        let expected =
            [Change { path: "/kept".into(), file: Some(kept) }, Change { path: "/removed".into(), file: None }];
        assert_eq!(disk.take_changes(), expected);
        assert!(!disk.has_changes());
        assert_eq!(disk.read("/theirs".as_ref()).unwrap(), [1]);
    }
}

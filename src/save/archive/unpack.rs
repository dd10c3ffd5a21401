//! Adds an archive's replays and stages to a home folder, and replaces nothing there.

use std::collections::BTreeMap;
use std::path::Path;

use super::error::SaveArchiveError;
use super::names::split_extensions;
use super::{REPLAYS, SaveArchive};
use crate::disk;
use crate::source::{Disk, Files};

/// How many files were new to the home folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unpacked {
    pub replays: usize,
    /// Stages, packs and all else in the stages folder.
    pub stage_files: usize,
    /// Those of both kinds that were given a number, since a different file had their name.
    pub renamed: usize,
}

impl SaveArchive {
    /// Afterwards the archive's documents name each replay as it is called in `home`.
    pub fn unpack_into(&mut self, home: &Path) -> Result<Unpacked, SaveArchiveError> {
        let mut files = std::mem::take(&mut self.files);
        // Those that can keep their names go first, so that no renamed file takes one.
        files.sort_by_cached_key(|file| disk::exists(&home.join(&file.name)));
        let mut unpacked = Unpacked::default();
        let mut new_names = BTreeMap::new();
        for file in files {
            let name = name_in(home, &file.name, &file.bytes);
            let path = home.join(&name);
            if !disk::exists(&path) {
                disk::write_atomically(&path, &file.bytes).map_err(|cause| SaveArchiveError::File { path, cause })?;
                if name.starts_with(REPLAYS) {
                    unpacked.replays += 1;
                } else {
                    unpacked.stage_files += 1;
                }
                unpacked.renamed += usize::from(name != file.name);
            }
            new_names.insert(file.name, name);
        }
        for replay in self.replay_names() {
            if let Some((_, new_name)) = new_names.get(&format!("{REPLAYS}/{replay}")).and_then(|it| it.split_once('/'))
            {
                *replay = new_name.into();
            }
        }
        Ok(unpacked)
    }
}

/// The first of `NAME`, `NAME-2` and so on that is free, or that already has these bytes.
fn name_in(home: &Path, wanted: &str, bytes: &[u8]) -> String {
    let is_free = |name: &str| {
        let path = home.join(name);
        !disk::exists(&path) || Disk.read(&path, bytes.len() as u64).is_ok_and(|there| *there == *bytes)
    };
    let (stem, extensions) = split_extensions(wanted);
    disk::first_free_name(stem, extensions, is_free)
}

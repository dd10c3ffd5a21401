//! The packs in the player's stages folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::pack::{EXTENSION, Pack};
use tiltway::source::has_extension;

use super::Source;
use super::shelf::{DEEPEST, Scan};
use crate::game::run::{Stamp, stamp};

/// Each is unpacked once, and again only if its file changes.
#[derive(Default)]
pub(super) struct Packs(BTreeMap<PathBuf, (Stamp, Scan)>);

impl Source {
    pub fn of_pack(pack: Pack) -> Self {
        Self { name: pack.name.clone(), files: Arc::new(pack), root: PathBuf::new(), is_on_disk: false }
    }
}

impl Packs {
    pub fn rescan<'a>(&mut self, folders: impl Iterator<Item = &'a Path>) {
        let files = folders.flat_map(|folder| walkdir::WalkDir::new(folder).max_depth(DEEPEST + 1)).flatten();
        let files =
            files.filter(|file| !file.file_name().as_encoded_bytes().starts_with(b".")).map(|file| file.into_path());
        let mut known = std::mem::take(&mut self.0);
        for path in files.filter(|path| has_extension(path, EXTENSION)) {
            let now = stamp(&path);
            let kept = known.remove(&path).filter(|(then, _)| *then == now);
            self.0.insert(path.clone(), kept.unwrap_or_else(|| (now, scan(&path))));
        }
    }

    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.0.values().map(|(_, scan)| scan)
    }
}

fn scan(path: &Path) -> Scan {
    Pack::read(path)
        .map_or_else(|problems| Scan { problems: vec![problems], ..default() }, |pack| Scan::of(&Source::of_pack(pack)))
}

//! The packs in the player's stages folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::pack::{EXTENSION, Pack};
use tiltway::pausing::pause;
use tiltway::source::has_extension;

use super::entry::StageSource;
use super::list::{DEEPEST, Scan};
use crate::game::platform::files::{self, FileStamp};

/// Each is unpacked once, and again only if its file changes.
#[derive(Clone, Default)]
pub(super) struct Packs(BTreeMap<PathBuf, ScannedPack>);

#[derive(Clone)]
struct ScannedPack {
    stamp: Option<FileStamp>,
    scan: Scan,
}

impl StageSource {
    pub fn of_pack(pack: Pack) -> Self {
        Self {
            name: pack.name.clone(),
            files: Arc::new(pack),
            root: PathBuf::new(),
            is_on_disk: false,
            is_built_in: false,
        }
    }
}

impl Packs {
    pub async fn rescan<'a>(&mut self, folders: impl Iterator<Item = &'a Path>) {
        let mut known = std::mem::take(&mut self.0);
        let paths = folders.flat_map(|folder| files::find(folder, DEEPEST + 1));
        for path in paths.filter(|path| has_extension(path, EXTENSION)) {
            let stamp = files::stamp(&path);
            let unchanged = known.remove(&path).filter(|pack| pack.stamp == stamp);
            let pack = match unchanged {
                Some(pack) => pack,
                None => ScannedPack { stamp, scan: scan(&path).await },
            };
            self.0.insert(path, pack);
        }
    }

    pub fn scan_of(&self, path: &Path) -> Option<&Scan> {
        self.0.get(path).map(|pack| &pack.scan)
    }

    pub fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.0.values().map(|pack| &pack.scan)
    }
}

async fn scan(path: &Path) -> Scan {
    pause().await;
    match files::read_pack(path) {
        Ok(pack) => Scan::of(&StageSource::of_pack(pack)).await,
        Err(problems) => Scan { problems: vec![problems], ..Scan::default() },
    }
}

//! In a browser the files are in memory, so their stamps are compared. One changes when it is opened again.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use crate::game::platform::files::{self, FileStamp};
use crate::game::platform::shared::Shared;

/// The files, watching each one from just before it is read. Clones are handles to one watcher.
#[derive(Clone, Default)]
pub struct FileWatcher(Shared<BTreeMap<PathBuf, Stamps>>);

/// Those of a file, or of all that is directly in a folder.
type Stamps = Vec<FileStamp>;

fn stamps(path: &Path) -> Stamps {
    let mut paths = files::find(path, 1);
    paths.push(path.to_owned());
    paths.iter().filter_map(|path| files::stamp(path)).collect()
}

impl FileWatcher {
    pub fn watch_file(&self, file: &Path) {
        self.0.lock().entry(file.to_owned()).or_insert_with(|| stamps(file));
    }

    /// Watches every file that is directly in a folder, or is put there later.
    pub fn watch_folder(&self, folder: &Path) {
        self.watch_file(folder);
    }

    /// Stops watching everything.
    pub fn clear(&self) {
        self.0.lock().clear();
    }

    /// Says, once, that a watched file has changed.
    pub fn take_change(&self) -> bool {
        let mut has_changed = false;
        for (path, known) in self.0.lock().iter_mut() {
            let current = stamps(path);
            has_changed |= current != *known;
            *known = current;
        }
        has_changed
    }

    pub fn take_error(&self) -> Option<Infallible> {
        None
    }
}

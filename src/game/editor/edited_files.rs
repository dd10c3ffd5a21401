//! The files that the editor loads its stage from.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use tiltway::source::Files;

use crate::game::platform::FileWatcher;
use crate::game::platform::files::LocalFiles;

/// The computer's files, with the edits in place of the stage's own file.
pub(super) struct EditedFiles {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// None if what is read need not be watched.
    pub watcher: Option<FileWatcher>,
}

impl Files for EditedFiles {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        match &self.watcher {
            _ if path == self.path => Ok(Cow::Borrowed(&self.bytes)),
            Some(watcher) => watcher.read(path, limit),
            None => LocalFiles.read(path, limit),
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        // A stage finds its goal models by listing their folder, so making the folder or a file in it may mend it.
        if let Some(watcher) = &self.watcher {
            watcher.watch_file(folder);
            watcher.watch_folder(folder);
        }
        LocalFiles.list(folder)
    }
}

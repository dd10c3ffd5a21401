//! Notices when files are saved.

#[cfg(not(web))]
mod desktop;
#[cfg(web)]
mod web;

use std::borrow::Cow;
use std::io;
use std::path::Path;

use tiltway::source::{Disk, Files};

#[cfg(not(web))]
pub use desktop::FileWatcher;
#[cfg(web)]
pub use web::FileWatcher;

impl Files for FileWatcher {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Cow<'_, [u8]>> {
        self.watch_file(path);
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}

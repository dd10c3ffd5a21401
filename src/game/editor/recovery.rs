//! Keeps a stage's unsaved edits against a crash. Every call here blocks.
//!
//! Two copies of the game may edit one stage. Each replaces or removes only a file that it has read or written.

use std::io;
use std::path::{Path, PathBuf};

use tiltway::math::Hasher;
use tiltway::source::{Files, MAX_TOML_BYTES};

use crate::game::platform::files::{self, LocalFiles};

/// How many sets of edits a stage may have at once.
const MOST_FILES: usize = 16;

pub struct Recovery {
    /// Where edits to this stage may be, in order.
    paths: Vec<PathBuf>,
    /// The file that this editor last read or wrote, and what it then held.
    own: Option<(PathBuf, Vec<u8>)>,
}

impl Recovery {
    pub fn new(stage: &Path, home: &Path) -> io::Result<Self> {
        let mut hasher = Hasher::default();
        hasher.text(&files::absolute(stage)?.to_string_lossy());
        let stem = format!("recovery/{:016x}", hasher.finish());
        let paths = files::numbered_names(&stem, ".toml").take(MOST_FILES).map(|name| home.join(name)).collect();
        Ok(Self { paths, own: None })
    }

    /// The first set of edits that was left. Any other is offered once this one is saved or discarded.
    pub fn read(&mut self) -> Option<Vec<u8>> {
        let (path, bytes) = self.paths.iter().find_map(|path| Some((path.clone(), contents(path)?)))?;
        self.own = Some((path, bytes.clone()));
        Some(bytes)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let free = || self.paths.iter().find(|path| !files::is_taken(path)).cloned();
        let too_many = || io::Error::other(format!("this stage already has {MOST_FILES} sets of them"));
        let path = self.own_path().or_else(free).ok_or_else(too_many)?;
        files::write(&path, bytes)?;
        self.own = Some((path, bytes.to_vec()));
        Ok(())
    }

    pub fn remove(&mut self) {
        if let Some(path) = self.own_path() {
            _ = files::remove(&path);
        }
        self.own = None;
    }

    /// None if another copy has changed the file since.
    fn own_path(&self) -> Option<PathBuf> {
        let (path, bytes) = self.own.as_ref()?;
        (contents(path)? == *bytes).then(|| path.clone())
    }
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    LocalFiles.read(path, MAX_TOML_BYTES).ok().map(Vec::from)
}

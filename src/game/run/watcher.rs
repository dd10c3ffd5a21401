//! Loads a stage again whenever one of its files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use tiltway::source::{Disk, Files, Problems};
use tiltway::stage::Stage;

const POLL_EVERY: Duration = Duration::from_millis(100);

type Loaded = Result<Stage, Problems>;
pub type Stamp = Option<(SystemTime, u64)>;

/// Its thread ends when it is dropped.
pub struct Watcher(Arc<Mutex<Receiver<Loaded>>>);

impl Watcher {
    pub fn new(stage: &Stage) -> Self {
        let (sender, receiver) = mpsc::channel();
        let watcher = Arc::new(Mutex::new(receiver));
        let alive = Arc::downgrade(&watcher);
        let path = stage.path.clone();
        let mut seen = stamps(stage.sources.iter().cloned());
        thread::spawn(move || {
            while wait_for_save(&seen, &alive) {
                let noting = Noting::default();
                let loaded = Stage::load(&noting, &path);
                seen = noting.0.into_inner().unwrap_or_default();
                _ = sender.send(loaded);
            }
        });
        Self(watcher)
    }

    /// What came of the latest save, once.
    pub fn poll(&self) -> Option<Loaded> {
        self.0.lock().ok()?.try_iter().last()
    }
}

/// Waits until the files have changed and then been still for a moment, so that none is read half written.
fn wait_for_save<T>(seen: &[(PathBuf, Stamp)], alive: &Weak<T>) -> bool {
    let look = || seen.iter().map(|(path, _)| stamp(path)).collect::<Vec<_>>();
    let mut before = look();
    while alive.strong_count() > 0 {
        thread::sleep(POLL_EVERY);
        let now = look();
        if now == before && !now.iter().eq(seen.iter().map(|(_, stamp)| stamp)) {
            return true;
        }
        before = now;
    }
    false
}

fn stamps(paths: impl Iterator<Item = PathBuf>) -> Vec<(PathBuf, Stamp)> {
    paths.collect::<BTreeSet<_>>().into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The disk, noting every file asked for. A stage that fails has no `sources`, but may be mended by a missing file.
#[derive(Default)]
struct Noting(Mutex<Vec<(PathBuf, Stamp)>>);

impl Files for Noting {
    fn read(&self, path: &Path, limit: u64) -> io::Result<std::borrow::Cow<'_, [u8]>> {
        if let Ok(mut noted) = self.0.lock() {
            noted.push((path.to_owned(), stamp(path)));
        }
        Disk.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}

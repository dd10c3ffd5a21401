//! The system says when a file changes. `notify` is met only here.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::game::platform::clock::Instant;
use crate::game::platform::shared::Shared;

/// A change is given out once the files have been still for this long, so that none is read half written.
const SETTLING_TIME: Duration = Duration::from_millis(100);

/// The computer's files, watching each one from just before it is read, so that no save is missed.
///
/// A file that is missing is watched too: making it may mend a stage. Clones are handles to one watcher.
#[derive(Clone)]
pub struct FileWatcher {
    /// None if the system refused to start one.
    backend: Shared<Option<RecommendedWatcher>>,
    watched: Shared<Watched>,
}

#[derive(Debug, thiserror::Error)]
#[error("Saved files will not be noticed: {0}.")]
pub struct WatchError(notify::Error);

/// All of its paths are canonical, as are those in the system's events.
#[derive(Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    /// Those in which a change to any file counts.
    folders: BTreeSet<PathBuf>,
    changed_at: Option<Instant>,
    error: Option<WatchError>,
}

impl Watched {
    fn hear(&mut self, event: &notify::Event) {
        // Loading a stage opens its files, which must not count as a change.
        if event.kind.is_access() {
            return;
        }
        if event.need_rescan() || event.paths.iter().any(|path| self.is_affected_by(path)) {
            self.changed_at = Some(Instant::now());
        }
    }

    fn is_affected_by(&self, path: &Path) -> bool {
        let is_file_or_its_folder = self.files.iter().any(|file| file.starts_with(path));
        let is_in_folder = path.parent().is_some_and(|folder| self.folders.contains(folder));
        is_file_or_its_folder || is_in_folder
    }
}

impl Default for FileWatcher {
    fn default() -> Self {
        let watched = Shared::<Watched>::default();
        let listener = watched.clone();
        let started = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) => listener.lock().hear(&event),
            Err(error) => listener.lock().error = Some(WatchError(error)),
        });
        let backend = match started {
            Ok(backend) => Some(backend),
            Err(error) => {
                watched.lock().error = Some(WatchError(error));
                None
            }
        };
        Self { backend: Shared::new(backend), watched }
    }
}

impl FileWatcher {
    /// Watches a file, and what it points at if it is a link.
    pub fn watch_file(&self, file: &Path) {
        self.watch_name(file);
        if let Ok(target) = file.canonicalize() {
            self.watch_name(&target);
        }
    }

    /// Watches every file that is directly in a folder, or is put there later.
    pub fn watch_folder(&self, folder: &Path) {
        if let Ok(folder) = Path::new(".").join(folder).canonicalize() {
            self.watched.lock().folders.insert(folder.clone());
            self.subscribe(&folder);
        }
    }

    /// Stops watching everything.
    pub fn clear(&self) {
        let mut watched = self.watched.lock();
        watched.files.clear();
        watched.folders.clear();
    }

    /// Says, once, that a watched file has changed and is now still.
    pub fn take_change(&self) -> bool {
        self.watched.lock().changed_at.take_if(|changed_at| changed_at.elapsed() >= SETTLING_TIME).is_some()
    }

    pub fn take_error(&self) -> Option<WatchError> {
        self.watched.lock().error.take()
    }

    /// Text editors save by replacing a file, so it is the nearest folder that exists that is subscribed to.
    fn watch_name(&self, file: &Path) {
        let Ok(file) = std::path::absolute(file) else { return };
        for folder in file.ancestors().skip(1) {
            if let Ok(canonical) = folder.canonicalize()
                && let Ok(rest) = file.strip_prefix(folder)
            {
                self.watched.lock().files.insert(canonical.join(rest));
                self.subscribe(&canonical);
                return;
            }
        }
    }

    fn subscribe(&self, folder: &Path) {
        // The backend's thread takes the lock on `watched`, and this call waits for that thread.
        let subscribed = self.backend.lock().as_mut().map(|backend| backend.watch(folder, RecursiveMode::NonRecursive));
        if let Some(Err(error)) = subscribed {
            self.watched.lock().error = Some(WatchError(error));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tiltway::source::Files;

    use super::*;

    /// The deadline only ends a test that has failed.
    fn wait_for_change(watcher: &FileWatcher) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !watcher.take_change() {
            assert!(Instant::now() < deadline, "no change was noticed");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[test]
    fn a_file_is_noticed_however_it_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.toml");
        fs::write(&file, "first").unwrap();
        let watcher = FileWatcher::default();
        watcher.read(&file, 100).unwrap();

        fs::write(&file, "in place").unwrap();
        wait_for_change(&watcher);
        tiltway::home::write_atomically(&file, b"by renaming").unwrap();
        wait_for_change(&watcher);
        fs::remove_file(&file).unwrap();
        wait_for_change(&watcher);
    }

    #[test]
    fn a_missing_file_is_noticed_when_its_folder_is_made() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("meshes/a.glb");
        let watcher = FileWatcher::default();
        assert!(watcher.read(&file, 100).is_err());
        tiltway::home::write_atomically(&file, b"made").unwrap();
        wait_for_change(&watcher);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("elsewhere/a.toml");
        let link = folder.path().join("link.toml");
        tiltway::home::write_atomically(&target, b"first").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        let watcher = FileWatcher::default();
        watcher.read(&link, 100).unwrap();
        fs::write(&target, "second").unwrap();
        wait_for_change(&watcher);
    }

    #[test]
    fn reading_a_file_or_saving_its_neighbour_is_no_change() {
        use notify::event::{AccessKind, EventKind, ModifyKind};
        let event = |kind, path: &str| notify::Event::new(kind).add_path(path.into());
        let mut watched = Watched { files: ["/stages/a.toml".into()].into(), ..Watched::default() };
        watched.hear(&event(EventKind::Access(AccessKind::Any), "/stages/a.toml"));
        watched.hear(&event(EventKind::Modify(ModifyKind::Any), "/stages/a.toml.swp"));
        assert!(watched.changed_at.is_none());
        watched.hear(&event(EventKind::Modify(ModifyKind::Any), "/stages/a.toml"));
        assert!(watched.changed_at.is_some());
    }
}

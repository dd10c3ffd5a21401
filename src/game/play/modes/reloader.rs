//! Loads a stage again, in the background, whenever one of its files is saved.

use std::path::PathBuf;
use std::sync::Arc;

use tiltway::source::Problems;
use tiltway::stage::Stage;

use crate::game::platform::{FileWatcher, Task};
use crate::game::play::session::NewSession;

/// A session on the stage as it is now. It has no mode, since the mode carries on.
type Reloaded = Result<NewSession<()>, Problems>;

pub(super) struct StageReloader {
    pub watcher: FileWatcher,
    path: PathBuf,
    loading: Option<Task<Reloaded>>,
}

impl StageReloader {
    pub fn new(stage: &Stage) -> Self {
        let watcher = FileWatcher::default();
        for source in &stage.sources {
            watcher.watch_file(source);
        }
        Self { watcher, path: stage.path.clone(), loading: None }
    }

    /// What came of the latest save, once.
    pub fn poll(&mut self, more_time: bool) -> Option<Reloaded> {
        if self.loading.is_none() && self.watcher.take_change() {
            let watcher = self.watcher.clone();
            let path = self.path.clone();
            self.loading = Some(Task::pausing(async move || {
                // The stage may name other files now. Reading them through the watcher watches those.
                watcher.clear();
                let stage = Stage::load_pausing(&watcher, &path).await?;
                Ok(NewSession::new((), Arc::new(stage), more_time, [None]))
            }));
        }
        Task::take_result(&mut self.loading)?.ok()
    }
}

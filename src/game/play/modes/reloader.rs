//! Loads a stage again, in the background, whenever one of its files is saved.

use std::path::PathBuf;
use std::sync::Arc;

use tiltway::source::Problems;
use tiltway::stage::Stage;

use crate::game::platform::{FileWatcher, Task};

/// `T` is what the mode makes of the stage as it is now.
pub(super) struct StageReloader<T> {
    pub watcher: FileWatcher,
    path: PathBuf,
    loading: Option<Task<Result<T, Problems>>>,
}

impl<T: Send + 'static> StageReloader<T> {
    pub fn new(stage: &Stage) -> Self {
        let watcher = FileWatcher::default();
        for source in &stage.sources {
            watcher.watch_file(source);
        }
        Self { watcher, path: stage.path.clone(), loading: None }
    }

    /// Says, once, that a file was saved. It waits while an earlier save is loading.
    pub fn take_change(&mut self) -> bool {
        self.loading.is_none() && self.watcher.take_change()
    }

    /// `prepare` runs in the background too.
    pub fn reload(&mut self, prepare: impl AsyncFnOnce(Arc<Stage>) -> T + Send + 'static) {
        let watcher = self.watcher.clone();
        let path = self.path.clone();
        self.loading = Some(Task::pausing(async move || {
            // The stage may name other files now. Reading them through the watcher watches those.
            watcher.clear();
            let stage = Stage::load_pausing(&watcher, &path).await?;
            Ok(prepare(Arc::new(stage)).await)
        }));
    }

    /// What came of the latest save, once.
    pub fn poll(&mut self) -> Option<Result<T, Problems>> {
        Task::take_result(&mut self.loading)?.ok()
    }
}

//! Jobs run between frames, within a transaction of the browser's storage.
//!
//! The transaction first brings in what other tabs have stored. So a job merges with that, as it does on the desktop.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use tiltway::disk::{self, Change, StoredFile};
use tiltway::source::{Disk, Files};
use wasm_bindgen::prelude::*;

use super::overwritten::SavesOverwritten;
use crate::game::platform::replies::Replies;
use crate::game::platform::shared::Shared;

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = connect)]
    fn connect_storage(on_file: JsValue, on_conflict: JsValue, on_turn: JsValue);
    #[wasm_bindgen(js_name = requestTurn)]
    fn request_turn();
    fn keep(path: &str, bytes: Option<Vec<u8>>, modified: f64);
}

type Job = Box<dyn FnOnce(&mut Replies) + Send>;

#[derive(Clone, Default)]
pub struct WriteQueue {
    jobs: Shared<VecDeque<Job>>,
    replies: Shared<Replies>,
}

impl WriteQueue {
    /// Fills the folder `home` from the browser's storage, and from then on stores what changes in it.
    pub fn connect(&self, home: &Path) {
        let top = home.to_owned();
        let on_file = move |path: String, bytes, modified| receive(top.join(path), bytes, modified);
        let on_file = Closure::<dyn Fn(String, Option<Vec<u8>>, f64)>::new(on_file);

        let replies = self.replies.clone();
        let top = home.to_owned();
        let on_conflict = Closure::<dyn Fn(String)>::new(move |path: String| {
            set_aside_if_stage(&top, &path);
            replies.lock().trigger(SavesOverwritten);
        });

        let queue = self.clone();
        let top = home.to_owned();
        let on_turn = Closure::<dyn Fn()>::new(move || {
            queue.run_jobs();
            keep_changes(&top);
        });
        connect_storage(on_file.into_js_value(), on_conflict.into_js_value(), on_turn.into_js_value());
    }

    pub fn push(&self, job: impl FnOnce(&mut Replies) + Send + 'static) {
        self.jobs.lock().push_back(Box::new(job));
        request_turn();
    }

    pub fn has_waiting_jobs(&self) -> bool {
        !self.jobs.lock().is_empty()
    }

    /// A page cannot wait, so the jobs before this one run now. What they write is stored in the next transaction.
    pub fn run_in_turn<T>(&self, job: impl FnOnce() -> T) -> T {
        self.run_jobs();
        job()
    }

    /// A page cannot wait, but its storage goes on after the game has stopped.
    pub fn flush(&self) {
        request_turn();
    }

    /// It also has a file stored that was written outside a job.
    pub fn deliver_replies(&self, commands: &mut Commands) {
        self.replies.lock().deliver(commands);
        if disk::has_changes() {
            request_turn();
        }
    }

    fn run_jobs(&self) {
        loop {
            let Some(job) = self.jobs.lock().pop_front() else { return };
            let mut replies = Replies::default();
            job(&mut replies);
            self.replies.lock().append(replies);
        }
    }
}

/// `modified` is in milliseconds since 1970.
fn receive(path: PathBuf, bytes: Option<Vec<u8>>, modified: f64) {
    let modified = SystemTime::UNIX_EPOCH + Duration::from_millis(modified as u64);
    let file = bytes.map(|bytes| StoredFile { bytes, modified });
    disk::receive(Change { path, file });
}

/// Documents are merged, but a stage's file cannot be. So this tab's is kept under a numbered name.
fn set_aside_if_stage(home: &Path, path: &str) {
    let Some(stem) = path.strip_suffix(".toml").filter(|stem| stem.starts_with("stages/")) else { return };
    if let Ok(bytes) = Disk.read(&home.join(path), u64::MAX) {
        let name = disk::first_free_name(stem, ".toml", |name| !disk::exists(&home.join(name)));
        _ = disk::write_atomically(&home.join(name), &bytes);
    }
}

/// A file outside `home` lasts only until the page is closed.
fn keep_changes(home: &Path) {
    for change in disk::take_changes() {
        let Ok(path) = change.path.strip_prefix(home) else { continue };
        let path = path.to_string_lossy();
        match change.file {
            Some(StoredFile { bytes, modified }) => {
                let since_1970 = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
                keep(&path, Some(bytes), since_1970.as_millis() as f64);
            }
            None => keep(&path, None, 0.0),
        }
    }
}

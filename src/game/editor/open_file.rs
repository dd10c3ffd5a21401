//! The open file: saving it, noticing when something else does, and keeping unsaved edits against a crash.
//!
//! All work on the disk goes through the write queue. So it is done in the order in which it was asked for, and it is
//! finished before the game quits. What came of it is given by [`OpenFile::next_event`] in a later frame.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tiltway::replay::{Replay, proofs};
use tiltway::stage::FileKind;
use tiltway::stage::edit::{Document, Refusal, name_for, starter};

use super::disk_file::{DiskFile, FileVersion, SaveFailure};
use super::edited_files::EditedFiles;
use super::packing::write_pack;
use crate::game::platform::files::LocalFiles;
use crate::game::platform::{FileWatcher, Instant, Shared, Storage};

/// During a drag the text changes in every frame, and the recovery file is written only this often.
const RECOVERY_INTERVAL: Duration = Duration::from_millis(250);

pub struct OpenFile {
    pub(super) document: Document,
    path: PathBuf,
    storage: Storage,
    watcher: FileWatcher,
    /// Only the queue's jobs lock it.
    disk: Shared<DiskFile>,
    /// What those jobs have done, the oldest first.
    results: Shared<VecDeque<DiskResult>>,
    /// The disk's [`known_text`](DiskFile::known_text), as of the last result that was taken. A new stage has none.
    saved_text: Option<String>,
    saves_under_way: usize,
    /// The edits that an earlier editor left unsaved.
    recovered: Option<Vec<u8>>,
    /// The revision that the recovery file was last brought up to, and when.
    recovery_revision: u64,
    recovery_updated: Instant,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct OpenFileError {
    path: PathBuf,
    cause: ReadFailure,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadFailure {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] Refusal),
    #[error("this is a course, a kit or a goal model, and the editor opens only stages")]
    NotAStage,
    #[error("the file is gone")]
    Gone,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AfterSave {
    Nothing,
    Pack,
    Download,
}

/// What a queued job found.
enum DiskResult {
    Saved {
        text: String,
        proofs: Vec<PathBuf>,
    },
    NotSaved(SaveFailure),
    ChangedOutside(FileVersion),
    /// The file was read because the designer chose it over their edits.
    Reread(Result<FileVersion, ReadFailure>),
    /// The designer chose their edits, so the next save will replace this text.
    Overruled(String),
    Event(FileEvent),
}

#[derive(Debug, PartialEq)]
pub(super) enum FileEvent {
    /// It names the proofs that are beside the stage.
    Saved { proofs: Vec<PathBuf> },
    /// It holds the words to show.
    NotSaved(String),
    /// The file changed on the disk, and the document is now that.
    Reloaded,
    /// The file changed on the disk, and there are unsaved edits too. A save that found this wrote nothing.
    Clash,
    /// A file that the stage names may have changed.
    SourcesChanged,
    /// Words for the status line.
    Status(String),
}

impl OpenFile {
    /// Opens a stage, and blocks. If there is no such file it begins a new one, which is written when it is saved.
    pub fn open(path: &Path, storage: &Storage) -> Result<Self, OpenFileError> {
        Self::open_or_begin(path, storage, &starter(&name_for(path)))
    }

    /// The same, with the text that a new one begins from.
    pub(super) fn open_or_begin(path: &Path, storage: &Storage, first_text: &str) -> Result<Self, OpenFileError> {
        Self::read(path, storage, first_text).map_err(|cause| OpenFileError { path: path.to_owned(), cause })
    }

    fn read(path: &Path, storage: &Storage, first_text: &str) -> Result<Self, ReadFailure> {
        let watcher = FileWatcher::default();
        let mut disk = DiskFile::new(path, storage.home(), watcher.clone())?;
        let contents = disk.read()?;
        if FileKind::of(&LocalFiles, path) != FileKind::Stage {
            return Err(ReadFailure::NotAStage);
        }
        let document = match &contents {
            Some(contents) => Document::from_bytes(&contents.bytes)?,
            None => Document::from_bytes(first_text.as_bytes())?,
        };
        disk.known_text = contents.map(|contents| contents.text);
        Ok(Self {
            path: path.to_owned(),
            storage: storage.clone(),
            watcher,
            results: Shared::default(),
            saved_text: disk.known_text.clone(),
            saves_under_way: 0,
            recovered: disk.recovery.read().filter(|bytes| *bytes != document.to_bytes()),
            recovery_revision: document.revision(),
            recovery_updated: Instant::now(),
            disk: Shared::new(disk),
            document,
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn file_name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    /// It stays true until a save is known to have worked.
    pub(super) fn is_unsaved(&self) -> bool {
        self.saved_text.as_deref() != Some(self.document.text())
    }

    pub(super) fn is_saving(&self) -> bool {
        self.saves_under_way > 0
    }

    pub(super) fn files(&self) -> EditedFiles {
        EditedFiles { path: self.path.clone(), bytes: self.document.to_bytes(), watcher: None }
    }

    /// A later change to any file that is read through these gives [`FileEvent::SourcesChanged`].
    pub(super) fn watched_files(&self) -> EditedFiles {
        EditedFiles { watcher: Some(self.watcher.clone()), ..self.files() }
    }

    /// The edits that an earlier editor left unsaved, once.
    pub(super) fn take_recovered(&mut self) -> Option<Vec<u8>> {
        self.recovered.take()
    }

    /// Saves the text as it is now. An edit that is made meanwhile stays unsaved.
    pub(super) fn save(&mut self, after: AfterSave) {
        self.saves_under_way += 1;
        let contents = FileVersion::of(&self.document);
        let path = self.path.clone();
        let storage = self.storage.clone();
        self.queue(move |disk, report| {
            if let Err(failure) = disk.save(&contents) {
                report(DiskResult::NotSaved(failure));
                return;
            }
            report(DiskResult::Saved { text: contents.text, proofs: proofs(&LocalFiles, &path) });
            match after {
                AfterSave::Nothing => {}
                AfterSave::Pack => {
                    report(status(write_pack(&path).unwrap_or_else(|failure| format!("Not packed: {failure}."))));
                }
                AfterSave::Download => report(status(match storage.export_copy(&path) {
                    Ok(place) => format!("The stage is {place}."),
                    Err(error) => format!("Not downloaded: {error}."),
                })),
            }
        });
    }

    /// Takes what is on the disk, as a step that can be undone.
    pub(super) fn reread(&self) {
        self.queue(|disk, report| {
            let read = disk.read().map_err(ReadFailure::Io);
            report(DiskResult::Reread(read.and_then(|contents| contents.ok_or(ReadFailure::Gone))));
        });
    }

    /// Carries on with the edits, knowing that saving will replace what is on the disk.
    pub(super) fn keep_own(&self) {
        self.queue(|disk, report| {
            if let Some(contents) = disk.read_if_changed() {
                disk.known_text = Some(contents.text.clone());
                report(DiskResult::Overruled(contents.text));
            }
        });
    }

    /// Writes a winning run beside the stage.
    pub(super) fn keep_proof(&self, proof: Replay) {
        let path = self.path.with_extension("replay");
        let storage = self.storage.clone();
        self.queue(move |_, report| match storage.write_replay(&path, &proof) {
            Ok(()) => report(status(format!("Wrote {}.", path.display()))),
            Err(error) => report(status(format!("Not kept: {error}."))),
        });
    }

    pub(super) fn discard_recovery(&mut self) {
        self.recovery_revision = self.document.revision();
        self.queue(|disk, _| disk.recovery.remove());
    }

    /// For a file that is about to be closed, and whose edits are safe in another. They no longer count as unsaved.
    pub(super) fn give_up_edits(&mut self) {
        self.saved_text = Some(self.document.text().into());
        self.discard_recovery();
    }

    pub(super) fn update_recovery_if_due(&mut self) {
        if self.recovery_updated.elapsed() >= RECOVERY_INTERVAL {
            self.update_recovery();
        }
    }

    /// Until there is an edit it does nothing, so an earlier editor's recovery file outlasts an unanswered question.
    fn update_recovery(&mut self) {
        if self.recovery_revision == self.document.revision() {
            return;
        }
        self.recovery_revision = self.document.revision();
        self.recovery_updated = Instant::now();
        let contents = FileVersion::of(&self.document);
        self.queue(move |disk, report| {
            if let Err(error) = disk.update_recovery(&contents) {
                report(status(format!("Unsaved edits cannot be kept against a crash: {error}.")));
            }
        });
    }

    /// Keeps any unsaved edits in the recovery file. The player is told if a save that is under way then fails.
    pub(super) fn close(&mut self) {
        self.update_recovery();
        let results = self.results.clone();
        let path = self.path.clone();
        self.storage.queue(move |_, replies| {
            for result in results.lock().drain(..) {
                if let DiskResult::NotSaved(failure) = result {
                    replies.notify(not_saved(&path, &failure));
                }
            }
        });
    }

    /// Call it in each frame until it gives none.
    pub(super) fn next_event(&mut self) -> Option<FileEvent> {
        if self.watcher.take_change() {
            self.check_disk();
        }
        if let Some(error) = self.watcher.take_error() {
            return Some(FileEvent::Status(error.to_string()));
        }
        loop {
            let result = self.results.lock().pop_front()?;
            if let Some(event) = self.take_result(result) {
                return Some(event);
            }
        }
    }

    fn check_disk(&self) {
        self.queue(|disk, report| {
            if let Some(contents) = disk.read_if_changed() {
                report(DiskResult::ChangedOutside(contents));
            }
            // The watcher does not say which of its files changed.
            report(DiskResult::Event(FileEvent::SourcesChanged));
        });
    }

    fn take_result(&mut self, result: DiskResult) -> Option<FileEvent> {
        match result {
            DiskResult::Saved { text, proofs } => {
                self.saves_under_way -= 1;
                self.saved_text = Some(text);
                Some(FileEvent::Saved { proofs })
            }
            DiskResult::NotSaved(failure) => {
                self.saves_under_way -= 1;
                match failure {
                    SaveFailure::Clash => Some(FileEvent::Clash),
                    SaveFailure::Write(_) => Some(FileEvent::NotSaved(not_saved(&self.path, &failure))),
                }
            }
            // Two checks that were queued together have found the same change.
            DiskResult::ChangedOutside(contents) if self.saved_text.as_ref() == Some(&contents.text) => None,
            DiskResult::ChangedOutside(_) if self.is_unsaved() => Some(FileEvent::Clash),
            DiskResult::ChangedOutside(contents) => match self.adopt(contents) {
                Ok(()) => Some(FileEvent::Reloaded),
                Err(failure) => Some(FileEvent::Status(format!("Something else changed the file, but {failure}."))),
            },
            DiskResult::Reread(read) => {
                let failure = read.and_then(|contents| self.adopt(contents)).err()?;
                Some(FileEvent::Status(format!("Not read: {failure}.")))
            }
            DiskResult::Overruled(text) => {
                self.saved_text = Some(text);
                None
            }
            DiskResult::Event(event) => Some(event),
        }
    }

    /// Makes the document what was read from the disk.
    fn adopt(&mut self, contents: FileVersion) -> Result<(), ReadFailure> {
        self.document.replace(&contents.bytes)?;
        self.saved_text = Some(contents.text.clone());
        self.queue(move |disk, _| disk.known_text = Some(contents.text));
        Ok(())
    }

    /// The job is given the file, and a function to report its results with.
    fn queue(&self, job: impl FnOnce(&mut DiskFile, &dyn Fn(DiskResult)) + Send + 'static) {
        let disk = self.disk.clone();
        let results = self.results.clone();
        self.storage.queue(move |_, _| job(&mut disk.lock(), &|result| results.lock().push_back(result)));
    }
}

fn status(words: String) -> DiskResult {
    DiskResult::Event(FileEvent::Status(words))
}

fn not_saved(path: &Path, failure: &SaveFailure) -> String {
    format!("Not saved: {}: {failure}.", path.display())
}

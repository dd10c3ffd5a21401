//! The player's folder: where each thing is kept in it, and how it is read and written.
//!
//! The calls that touch a file block. Read in a task, and write in a job given to [`Storage::queue`].

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::pack::Pack;
use tiltway::party::MatchReplay;
use tiltway::playtest::{self, Log, Report};
use tiltway::replay::{self, Replay};
use tiltway::save::{Opened, SaveArchive, SaveArchiveError, SaveDocument, SaveError, Store, Unpacked};
use tiltway::source::{Files, Problems, has_extension};

use super::files;
use super::queue::WriteQueue;
use super::replies::Replies;
use super::transfer;
use crate::online::{self, Account, AccountError, Spool};

/// Holds the path of a crash's report until the player has been told of it.
const CRASH_MARKER: &str = "last-crash.txt";
const MAX_MARKER_BYTES: u64 = 1 << 16;
/// A match is many times the size of a run, and holds no record.
const MATCHES_KEPT: usize = 100;

/// A handle, which is cheap to clone.
#[derive(Resource, Clone)]
pub struct Storage {
    home: Arc<Path>,
    writes: Arc<WriteQueue>,
}

impl Storage {
    /// The platform's folder for the game's data, or `$TILTWAY_HOME`. In a browser, the site's storage.
    pub fn standard() -> Self {
        let storage = Self::at(&tiltway::home::folder());
        #[cfg(web)]
        storage.writes.connect(storage.home());
        storage
    }

    pub fn at(home: &Path) -> Self {
        Self { home: home.into(), writes: Arc::default() }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn stages_folder(&self) -> PathBuf {
        self.home.join("stages")
    }

    pub fn replays_folder(&self) -> PathBuf {
        self.home.join("replays")
    }

    /// The latest rounds of Party.
    pub fn matches_folder(&self) -> PathBuf {
        self.home.join("matches")
    }

    /// Where reports and exported logs are put for a tester to send.
    pub fn outbox(&self) -> PathBuf {
        self.home.join("to-send")
    }

    /// Runs a job in the background, after every job that was queued before it.
    pub fn queue(&self, job: impl FnOnce(&Self, &mut Replies) + Send + 'static) {
        let storage = self.clone();
        self.writes.push(move |replies| job(&storage, replies));
    }

    /// Queues a job and waits for its result, so call it only from a task. Unlike the task, the job outlasts quitting.
    pub fn run_in_turn<T: Send + 'static>(&self, job: impl FnOnce(&Self) -> T + Send + 'static) -> T {
        let storage = self.clone();
        self.writes.run_in_turn(move || job(&storage))
    }

    #[cfg(web)]
    pub(super) fn has_waiting_jobs(&self) -> bool {
        self.writes.has_waiting_jobs()
    }

    /// Waits for every queued job. It is for quitting.
    pub fn flush(&self) {
        self.writes.flush();
    }

    pub fn open_document<T: SaveDocument>(&self) -> Opened<T> {
        Store::new(self.home()).open()
    }

    /// Gives what the file then holds, with whatever another copy of the game has saved.
    pub fn save_document<T: SaveDocument>(&self, document: &T) -> Result<Opened<T>, SaveError> {
        Store::new(self.home()).save(document)
    }

    /// Changes a document as its file has it, and gives what the file then holds.
    pub fn change_document<T: SaveDocument>(&self, change: impl FnOnce(&mut T)) -> Result<Opened<T>, SaveError> {
        Store::new(self.home()).change(change)
    }

    pub fn open_account(&self) -> Opened<Account> {
        online::open_account(self.home())
    }

    pub fn change_account(&self, change: impl FnOnce(&mut Account)) -> Result<Opened<Account>, AccountError> {
        online::change_account(self.home(), change)
    }

    /// What waits to be sent to a server.
    pub fn spool(&self) -> Spool {
        online::spool_in(self.home())
    }

    /// Adds the replays and stages to an archive, and gives the count of replays that it had no room for.
    pub fn gather_saves(&self, archive: &mut SaveArchive) -> Result<usize, SaveArchiveError> {
        archive.gather(self.home())
    }

    pub fn unpack_saves(&self, archive: &mut SaveArchive) -> Result<Unpacked, SaveArchiveError> {
        archive.unpack_into(self.home())
    }

    /// Gives the player a file, in the `exports` folder or as a download. The result says where it is.
    pub fn export(&self, name: &str, bytes: &[u8]) -> io::Result<String> {
        let path = transfer::output_path(self.home.join("exports").join(name));
        files::write(&path, bytes)?;
        transfer::hand_over(&path)
    }

    pub fn export_copy(&self, file: &Path) -> io::Result<String> {
        self.export(&file.file_name().unwrap_or_default().to_string_lossy(), &files::LocalFiles.read(file, u64::MAX)?)
    }

    /// The newest comes first.
    pub fn list_replays(&self) -> Vec<PathBuf> {
        let mut paths = files::find(&self.replays_folder(), 1);
        paths.retain(|path| has_extension(path, "replay"));
        paths.sort_by_cached_key(|path| Reverse((files::stamp(path), path.clone())));
        paths
    }

    pub fn read_replay(&self, path: &Path) -> Result<Replay, replay::ReadError> {
        Replay::read(path)
    }

    pub fn write_replay(&self, path: &Path, replay: &Replay) -> io::Result<()> {
        replay.write(path)
    }

    /// The latest matches, and those that the player has put with their replays.
    pub fn list_matches(&self) -> Vec<PathBuf> {
        [matches_in(&self.matches_folder()), matches_in(&self.replays_folder())].concat()
    }

    /// Writes a match into the matches folder, and removes the oldest there that are past the limit.
    pub fn write_match(&self, path: &Path, replay: &MatchReplay) -> io::Result<()> {
        replay.write(path)?;
        let mut others = matches_in(&self.matches_folder());
        others.retain(|other| other != path);
        others.sort_by_cached_key(|other| Reverse((files::stamp(other), other.clone())));
        for old in others.iter().skip(MATCHES_KEPT - 1) {
            // Another copy of the game may have removed it.
            _ = files::remove(old);
        }
        Ok(())
    }

    /// Checks a pack and copies it into the stages folder. It gives the pack with its new path.
    pub fn install_pack(&self, file: &Path) -> Result<(Pack, PathBuf), Problems> {
        Pack::install(file, &self.stages_folder())
    }

    pub fn write_report(&self, report: &Report) -> io::Result<PathBuf> {
        report.write_into(&self.outbox())
    }

    /// Reads a report that was written for the tester to send.
    pub fn read_report(&self, name: &Path) -> Result<Report, playtest::ArchiveError> {
        Report::read(&self.outbox().join(name))
    }

    pub fn append_to_log(&self, entry: &playtest::Entry) -> io::Result<()> {
        self.log().append(entry)
    }

    pub fn read_log(&self) -> Result<Vec<playtest::Entry>, playtest::ArchiveError> {
        self.log().entries()
    }

    pub fn export_log(&self, entries: &[playtest::Entry]) -> io::Result<PathBuf> {
        Log::export_into(entries, &self.outbox())
    }

    pub fn erase_log(&self) -> io::Result<()> {
        self.log().erase()
    }

    #[cfg(not(web))]
    pub fn mark_crash(&self, report_path: &str) -> io::Result<()> {
        files::write(&self.home.join(CRASH_MARKER), report_path.as_bytes())
    }

    /// What [`mark_crash`](Self::mark_crash) was given, once.
    pub fn take_crash_mark(&self) -> Option<String> {
        let marker = self.home.join(CRASH_MARKER);
        let report_path = files::LocalFiles.read(&marker, MAX_MARKER_BYTES).ok()?;
        _ = files::remove(&marker);
        Some(String::from_utf8_lossy(&report_path).into_owned())
    }

    fn log(&self) -> Log {
        Log::at(self.home.join("playtest.jsonl"))
    }
}

fn matches_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::find(folder, 1);
    paths.retain(|path| has_extension(path, MatchReplay::EXTENSION));
    paths
}

pub(super) fn deliver_replies(mut commands: Commands, storage: Res<Storage>) {
    storage.writes.deliver_replies(&mut commands);
}

pub(super) fn flush(storage: Res<Storage>) {
    storage.flush();
}

//! What waits on this device to be sent to its server. Each item is a file, so it outlasts the game and a crash.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tiltway::disk;
use tiltway::playtest::{Entry, Log, Report};
use tiltway::replay::{Header, Replay};
use tiltway::source::{Disk, Files, has_extension};

use super::api::{Class, MAX_REPORT_BYTES, Submission};
use super::ids::Subject;

const FORMAT: u32 = 1;
const RUN_EXTENSION: &str = "run";
/// Entries gather here, so that a batch of them is sent as one file.
const UNSENT_LOG: &str = "unsent.jsonl";

#[derive(Clone, Serialize, Deserialize)]
pub struct SpooledRun {
    pub subject: Subject,
    /// What the game's records know this version of the stage or the course by.
    pub fingerprint: u64,
    pub class: Class,
    pub time: f64,
    pub submission: Submission,
}

#[derive(Serialize)]
struct RunFile<'a> {
    format: u32,
    #[serde(flatten)]
    run: &'a SpooledRun,
}

pub enum Spooled {
    Run(SpooledRun),
    /// A report, or an exported log.
    ForInbox {
        bytes: Vec<u8>,
        is_report: bool,
    },
}

/// Every call blocks.
pub struct Spool(PathBuf);

impl SpooledRun {
    pub fn of_stage(subject: Subject, replay: Replay) -> Self {
        let Header { fingerprint, marks, time, .. } = replay.header;
        Self { subject, fingerprint, class: Class::of(marks), time, submission: Submission::new([replay], 0.0) }
    }
}

impl Spool {
    pub(super) fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// Of the runs that wait for one board, only the quickest is kept.
    pub fn add_run(&self, run: &SpooledRun) -> io::Result<()> {
        let board = format!("{}-{}-", run.subject, run.class);
        // The digits are padded, so that names sort by time.
        let path = self.0.join(format!("{board}{:012}.{RUN_EXTENSION}", (run.time * 1000.0).round() as u64));
        let mut rivals = self.items();
        rivals.retain(|item| item.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&board)));
        if rivals.iter().any(|rival| *rival <= path) {
            return Ok(());
        }
        disk::write_atomically(&path, &serde_json::to_vec(&RunFile { format: FORMAT, run })?)?;
        rivals.iter().try_for_each(|slower| disk::remove(slower))
    }

    pub fn add_report(&self, report: &Report) -> io::Result<()> {
        report.write_into(&self.0).map(drop)
    }

    pub fn add_to_log(&self, entry: &Entry) -> io::Result<()> {
        self.unsent_log().append(entry)
    }

    /// Makes an item of the entries that have gathered, and says whether there were any.
    pub fn close_log(&self) -> io::Result<bool> {
        let entries = self.unsent_log().entries().map_err(io::Error::other)?;
        if entries.is_empty() {
            return Ok(false);
        }
        Log::export_into(&entries, &self.0)?;
        self.unsent_log().erase()?;
        Ok(true)
    }

    /// The newest comes first, since its player may be waiting for a rank.
    pub fn items(&self) -> Vec<PathBuf> {
        let mut items = disk::walk(&self.0, 1);
        items.retain(|path| has_extension(path, RUN_EXTENSION) || is_for_inbox(path));
        items.sort_by_cached_key(|path| std::cmp::Reverse(disk::metadata(path).ok().and_then(|file| file.modified)));
        items
    }

    /// An item that a newer Tiltway wrote gives [`Unsupported`](io::ErrorKind::Unsupported), and must be left.
    pub fn read(item: &Path) -> io::Result<Spooled> {
        #[derive(Deserialize)]
        struct FormatField {
            format: u32,
        }
        let bytes = Disk.read(item, MAX_REPORT_BYTES as u64)?.into_owned();
        if is_for_inbox(item) {
            return Ok(Spooled::ForInbox { bytes, is_report: has_extension(item, Report::EXTENSION) });
        }
        if serde_json::from_slice::<FormatField>(&bytes)?.format > FORMAT {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "it is from a newer Tiltway"));
        }
        Ok(Spooled::Run(serde_json::from_slice(&bytes)?))
    }

    pub fn discard_log(&self) {
        _ = self.unsent_log().erase();
        self.discard(Log::EXTENSION);
    }

    pub(super) fn discard_reports_and_log(&self) {
        self.discard_log();
        self.discard(Report::EXTENSION);
    }

    pub(super) fn discard_runs(&self) {
        self.discard(RUN_EXTENSION);
    }

    fn discard(&self, extension: &str) {
        for item in self.items().iter().filter(|item| has_extension(item, extension)) {
            _ = disk::remove(item);
        }
    }

    fn unsent_log(&self) -> Log {
        Log::at(self.0.join(UNSENT_LOG))
    }
}

fn is_for_inbox(path: &Path) -> bool {
    has_extension(path, Report::EXTENSION) || has_extension(path, Log::EXTENSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(spool: &Spool) -> Vec<f64> {
        let time = |item: &PathBuf| match Spool::read(item).unwrap() {
            Spooled::Run(run) => run.time,
            Spooled::ForInbox { .. } => panic!("only runs were added"),
        };
        let mut times: Vec<_> = spool.items().iter().map(time).collect();
        times.sort_by(f64::total_cmp);
        times
    }

    #[test]
    fn only_the_quickest_run_of_each_board_waits() {
        let home = tempfile::tempdir().unwrap();
        let spool = Spool::at(home.path().into());
        for (class, time) in [(Class::Plain, 10.5), (Class::Plain, 9.5), (Class::Plain, 12.0), (Class::Assisted, 30.0)]
        {
            let submission = Submission::new([], 0.0);
            spool
                .add_run(&SpooledRun { subject: Subject::Fingerprint(1), fingerprint: 1, class, time, submission })
                .unwrap();
        }
        assert_eq!(times(&spool), [9.5, 30.0]);
        spool.discard_runs();
        assert!(spool.items().is_empty());
    }

    #[test]
    fn a_waiting_run_of_format_one_still_opens() {
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/spool-1.run");
        let Spooled::Run(run) = Spool::read(&kept).unwrap() else { panic!("it is a run") };
        assert_eq!(
            (run.subject, run.class, run.submission.replays.len()),
            (Subject::Fingerprint(run.fingerprint), Class::Simulated, 1)
        );
    }
}

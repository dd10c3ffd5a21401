//! The playtest log: a line of JSON for each attempt and rating. Lines are only added, so a crash costs one at most.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::archive::{self, ArchiveError, MAX_BYTES, ZipReader};
use super::{Attempt, FORMAT, StageLabel, now, random_id, text};
use crate::disk;
use crate::solver::Skill;
use crate::stage::Stage;

pub(super) const MEMBER: &str = "log.jsonl";

/// Who is playing, as far as a log knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tester {
    /// Random. It only tells one tester's entries from another's.
    pub id: String,
    /// As they rate it themselves.
    pub skill: Skill,
}

/// One line of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    format: u32,
    /// Random. It shows when an entry has been sent twice.
    pub id: String,
    /// Seconds since 1970.
    pub when: u64,
    pub tester: Tester,
    pub build: String,
    pub stage: StageLabel,
    pub deed: Activity,
}

/// What the tester did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Activity {
    Attempt(Attempt),
    /// How much they liked the stage, from 1 to 5.
    Rating(u8),
}

/// A tester's own log, on their own computer.
#[derive(Clone, Debug)]
pub struct Log {
    path: PathBuf,
}

impl Tester {
    pub fn new(skill: Skill) -> Self {
        Self { id: random_id(), skill }
    }
}

impl Entry {
    pub fn new(tester: &Tester, build: &str, stage: &Stage, deed: Activity) -> Self {
        Self {
            format: FORMAT,
            id: random_id(),
            when: now(),
            tester: tester.clone(),
            build: text::label(build),
            stage: StageLabel::of(stage),
            deed,
        }
    }

    pub fn attempt(&self) -> Option<&Attempt> {
        if let Activity::Attempt(attempt) = &self.deed { Some(attempt) } else { None }
    }

    fn to_line(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("plain numbers and text always serialise");
        [&json[..], b"\n"].concat()
    }

    fn from_line(line: &[u8]) -> Result<Self, ArchiveError> {
        let entry: Self = archive::parse(line)?;
        let is_sound = [&entry.id, &entry.tester.id, &entry.build].iter().all(|label| text::is_label(label))
            && entry.stage.is_sound()
            && match &entry.deed {
                Activity::Attempt(attempt) => attempt.is_sound(),
                Activity::Rating(stars) => (1..=5).contains(stars),
            };
        if is_sound { Ok(entry) } else { Err(ArchiveError::Damaged) }
    }
}

impl Log {
    /// The extension of an exported log.
    pub const EXTENSION: &str = "playtest";

    /// The file need not be there yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        let size = disk::metadata(&self.path).map_or(0, |metadata| metadata.bytes);
        let line = entry.to_line();
        if size + line.len() as u64 >= MAX_BYTES {
            let cause = format!("it has reached its limit of {} MB: export it, and then erase it", MAX_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        disk::append_line(&self.path, &line)
    }

    /// All that it holds, but for lines that cannot be read.
    pub fn entries(&self) -> Result<Vec<Entry>, ArchiveError> {
        match archive::read(&self.path) {
            Err(ArchiveError::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => Ok(lines(&read?).filter_map(|line| Entry::from_line(line).ok()).collect()),
        }
    }

    pub fn erase(&self) -> io::Result<()> {
        disk::remove(&self.path).or_else(|error| if disk::exists(&self.path) { Err(error) } else { Ok(()) })
    }

    /// Writes a file to send.
    pub fn export(entries: &[Entry], path: &Path) -> io::Result<()> {
        crate::home::write_atomically(path, &Self::to_bytes(entries).map_err(io::Error::other)?)
    }

    /// The bytes that [`export`](Self::export) writes.
    pub fn to_bytes(entries: &[Entry]) -> Result<Vec<u8>, ArchiveError> {
        let lines: Vec<_> = entries.iter().flat_map(Entry::to_line).collect();
        if lines.len() as u64 > MAX_BYTES {
            return Err(ArchiveError::TooLarge { limit: MAX_BYTES });
        }
        Ok(archive::pack([(MEMBER, &lines[..])]))
    }

    /// Exports entries to a new file in `folder`, and gives its path.
    pub fn export_into(entries: &[Entry], folder: &Path) -> io::Result<PathBuf> {
        let path = folder.join(super::report::file_name("log", now(), &random_id(), Self::EXTENSION));
        Self::export(entries, &path)?;
        Ok(path)
    }

    /// Reads what [`export`](Self::export) wrote.
    pub fn import(bytes: &[u8]) -> Result<Vec<Entry>, ArchiveError> {
        lines(&ZipReader::open(bytes)?.member(MEMBER, MAX_BYTES)?).map(Entry::from_line).collect()
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

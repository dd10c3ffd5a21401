//! All that testers have sent, read from one folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::archive::{self, Archive, ReadError};
use super::attempt::rounded;
use super::{Details, Entry, Log, Report, StageLabel, log};
use crate::math::DVec3;
use crate::scene::TICK;
use crate::source::has_extension;

const MAX_FILES: usize = 5000;
/// Attempts and ratings, with duplicates counted once.
const MAX_ENTRIES: usize = 100_000;
/// How many files are in memory at once.
const BATCH: usize = 8;
const THUMBNAIL_SIDE: u32 = 640;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Collection {
    pub entries: Vec<Entry>,
    pub notes: Vec<Note>,
    /// How many files were read.
    pub files: usize,
    /// How many entries and reports had been seen before.
    pub duplicates: usize,
    pub skipped: Vec<Skipped>,
    seen: HashSet<String>,
}

/// A [`Report`], without its replay.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// Its path within the folder.
    pub file: String,
    #[serde(flatten)]
    pub details: Details,
    #[serde(skip)]
    pub stage: Option<StageLabel>,
    /// Where the ball was.
    pub position: Option<DVec3>,
    /// A small JPEG of the screenshot.
    #[serde(skip)]
    pub(super) thumbnail: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    pub file: String,
    pub cause: String,
}

enum Contents {
    Entries(Vec<Entry>),
    Note(Box<Note>),
}

impl Collection {
    /// Reads the reports and exported logs in a folder, at any depth. One that cannot be read is [`Skipped`].
    pub fn read(folder: &Path) -> io::Result<Self> {
        std::fs::read_dir(folder)?;
        let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let (mut collection, mut paths) = (Self::default(), Vec::new());
        for found in walkdir::WalkDir::new(folder).sort_by_file_name() {
            match found {
                Ok(found) if !found.file_type().is_dir() && is_ours(found.path()) => paths.push(found.into_path()),
                Ok(_) => {}
                Err(error) => collection.skip(name(error.path().unwrap_or(folder)), "it cannot be listed"),
            }
            if paths.len() > MAX_FILES {
                return Err(io::Error::other(format!("it is past the limit of {MAX_FILES} reports and logs")));
            }
        }
        for batch in paths.chunks(BATCH) {
            let read = |path: &PathBuf| match archive::read(path) {
                Ok(bytes) => unbundled(&name(path), &bytes),
                Err(error) => vec![(name(path), Err(error))],
            };
            let files: Vec<_> = batch.par_iter().flat_map(read).collect();
            files.into_iter().for_each(|(file, contents)| collection.take(file, contents));
        }
        Ok(collection)
    }

    /// Adds one file, as [`read`](Self::read) does.
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        unbundled(name, bytes).into_iter().for_each(|(file, contents)| self.take(file, contents));
    }

    fn take(&mut self, file: String, contents: Result<Contents, ReadError>) {
        match contents {
            Ok(_) if self.files == MAX_FILES => {
                return self.skip(file, format!("it would pass the limit of {MAX_FILES} reports and logs"));
            }
            Err(error) => return self.skip(file, error),
            Ok(Contents::Note(note)) => {
                if self.is_new(&note.details.id) {
                    self.notes.push(*note);
                }
            }
            Ok(Contents::Entries(mut entries)) => {
                if self.entries.len() + entries.iter().filter(|new| !self.seen.contains(&new.id)).count() > MAX_ENTRIES
                {
                    return self.skip(file, format!("it would pass the limit of {MAX_ENTRIES} attempts and ratings"));
                }
                entries.retain(|entry| self.is_new(&entry.id));
                self.entries.append(&mut entries);
            }
        }
        self.files += 1;
    }

    fn is_new(&mut self, id: &str) -> bool {
        let is_new = self.seen.insert(id.into());
        self.duplicates += usize::from(!is_new);
        is_new
    }

    fn skip(&mut self, file: String, cause: impl ToString) {
        self.skipped.push(Skipped { file, cause: cause.to_string() });
    }
}

impl Contents {
    fn of(file: &str, bytes: &[u8]) -> Result<Self, ReadError> {
        if Archive::open(bytes)?.has(log::MEMBER) {
            return Log::import(bytes).map(Self::Entries);
        }
        let report = Report::from_bytes(bytes)?;
        let (stage, thumbnail) = (report.stage(), report.thumbnail(THUMBNAIL_SIDE));
        let position = report.replay.map(|replay| rounded(replay.position_at(f64::from(report.details.tick) * TICK)));
        Ok(Self::Note(Box::new(Note { file: file.into(), details: report.details, stage, position, thumbnail })))
    }
}

/// What a file holds or, if a tester zipped several to send them, what each of those does.
fn unbundled(file: &str, bytes: &[u8]) -> Vec<(String, Result<Contents, ReadError>)> {
    let members =
        Archive::open(bytes).and_then(|mut archive| archive.members(|name| is_ours(Path::new(name)), MAX_FILES));
    let read = |(member, bytes): (String, Result<Vec<u8>, _>)| {
        let file = format!("{file}/{member}");
        let contents = bytes.and_then(|bytes| Contents::of(&file, &bytes));
        (file, contents)
    };
    match members {
        Ok(members) if members.is_empty() => vec![(file.into(), Contents::of(file, bytes))],
        Ok(members) => members.into_iter().map(read).collect(),
        Err(error) => vec![(file.into(), Err(error))],
    }
}

fn is_ours(path: &Path) -> bool {
    // macOS leaves a `._` file of its own beside each one that it copies.
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    // Some mail and chat programs see that a file is a zip, and rename it.
    !is_resource_fork && [Log::EXTENSION, Report::EXTENSION, "zip"].iter().any(|own| has_extension(path, own))
}

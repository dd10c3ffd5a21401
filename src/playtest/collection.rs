//! All that testers have sent, read from one folder.

use std::collections::HashSet;
use std::io;
use std::path::Path;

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
            let read = |path: &Path| archive::read(path).and_then(|bytes| Contents::of(&name(path), &bytes));
            let contents: Vec<_> = batch.par_iter().map(|path| read(path)).collect();
            batch.iter().zip(contents).for_each(|(path, contents)| collection.take(name(path), contents));
        }
        Ok(collection)
    }

    /// Adds one file, as [`read`](Self::read) does.
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        self.take(name.into(), Contents::of(name, bytes));
    }

    fn take(&mut self, file: String, contents: Result<Contents, ReadError>) {
        match contents {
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

fn is_ours(path: &Path) -> bool {
    // macOS leaves a `._` file of its own beside each one that it copies.
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    // Some mail and chat programs see that a file is a zip, and rename it.
    !is_resource_fork && [Log::EXTENSION, Report::EXTENSION, "zip"].iter().any(|own| has_extension(path, own))
}

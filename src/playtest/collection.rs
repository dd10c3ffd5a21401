//! All that testers have sent, read from one folder.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::archive::{self, ArchiveError, ZipMember, ZipReader};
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

/// The logs and reports in a folder, with duplicates left out.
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
    /// Every file in the folder that was opened, skipped or not.
    pub sources: Vec<PathBuf>,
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

/// A file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    pub file: String,
    pub cause: String,
}

/// A log or a report that has been parsed, or the reason why it could not be.
struct ParsedFile {
    name: String,
    contents: Result<FileContents, ArchiveError>,
}

enum FileContents {
    Entries(Vec<Entry>),
    Note(Box<Note>),
}

impl Collection {
    /// Reads the reports and exported logs in a folder, at any depth. One that cannot be read is [`Skipped`].
    pub fn read(folder: &Path) -> io::Result<Self> {
        std::fs::read_dir(folder)?;
        let name = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let mut collection = Self::default();
        let mut paths = Vec::new();
        for found in walkdir::WalkDir::new(folder).sort_by_file_name() {
            match found {
                Ok(found) if !found.file_type().is_dir() && is_playtest_file(found.path()) => {
                    paths.push(found.into_path())
                }
                Ok(_) => {}
                Err(error) => collection.skip(name(error.path().unwrap_or(folder)), "it cannot be listed"),
            }
            if paths.len() > MAX_FILES {
                return Err(io::Error::other(format!("it is past the limit of {MAX_FILES} reports and logs")));
            }
        }
        for batch in paths.chunks(BATCH) {
            let read = |path: &PathBuf| match archive::read(path) {
                Ok(bytes) => parse_all(&name(path), &bytes),
                Err(error) => vec![ParsedFile { name: name(path), contents: Err(error) }],
            };
            let files: Vec<_> = batch.par_iter().flat_map(read).collect();
            for file in files {
                collection.take(file);
            }
        }
        collection.sources = paths;
        Ok(collection)
    }

    /// Adds one file, as [`read`](Self::read) does.
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        for file in parse_all(name, bytes) {
            self.take(file);
        }
    }

    fn take(&mut self, file: ParsedFile) {
        match file.contents {
            Ok(_) if self.files == MAX_FILES => {
                return self.skip(file.name, format!("it would pass the limit of {MAX_FILES} reports and logs"));
            }
            Err(error) => return self.skip(file.name, error),
            Ok(FileContents::Note(note)) => {
                if self.see(&note.details.id) {
                    self.notes.push(*note);
                }
            }
            Ok(FileContents::Entries(mut entries)) => {
                let unseen = entries.iter().filter(|entry| !self.seen.contains(&entry.id)).count();
                if self.entries.len() + unseen > MAX_ENTRIES {
                    return self
                        .skip(file.name, format!("it would pass the limit of {MAX_ENTRIES} attempts and ratings"));
                }
                entries.retain(|entry| self.see(&entry.id));
                self.entries.append(&mut entries);
            }
        }
        self.files += 1;
    }

    /// Notes that an id has been seen, and says whether this is the first time.
    fn see(&mut self, id: &str) -> bool {
        let is_new = self.seen.insert(id.into());
        if !is_new {
            self.duplicates += 1;
        }
        is_new
    }

    fn skip(&mut self, file: String, cause: impl ToString) {
        self.skipped.push(Skipped { file, cause: cause.to_string() });
    }
}

impl FileContents {
    fn of(file: &str, bytes: &[u8]) -> Result<Self, ArchiveError> {
        if ZipReader::open(bytes)?.has(log::MEMBER) {
            return Log::import(bytes).map(Self::Entries);
        }
        let report = Report::from_bytes(bytes)?;
        let stage = report.stage();
        let thumbnail = report.thumbnail(THUMBNAIL_SIDE);
        let position = report.replay.map(|replay| rounded(replay.position_at(f64::from(report.details.tick) * TICK)));
        Ok(Self::Note(Box::new(Note { file: file.into(), details: report.details, stage, position, thumbnail })))
    }
}

/// Parses a log or a report. If the file is a zip of several, as a tester may send, it parses each of those.
fn parse_all(file: &str, bytes: &[u8]) -> Vec<ParsedFile> {
    let is_wanted = |name: &str| is_playtest_file(Path::new(name));
    let members = ZipReader::open(bytes).and_then(|mut zip| zip.members(is_wanted, MAX_FILES));
    let parse_member = |member: ZipMember| {
        let name = format!("{file}/{}", member.name);
        let contents = member.bytes.and_then(|bytes| FileContents::of(&name, &bytes));
        ParsedFile { name, contents }
    };
    let contents = match members {
        Ok(members) if !members.is_empty() => return members.into_iter().map(parse_member).collect(),
        Ok(_) => FileContents::of(file, bytes),
        Err(error) => Err(error),
    };
    vec![ParsedFile { name: file.into(), contents }]
}

fn is_playtest_file(path: &Path) -> bool {
    // macOS leaves a `._` file of its own beside each one that it copies.
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    // Some mail and chat programs see that a file is a zip, and rename it.
    !is_resource_fork && [Log::EXTENSION, Report::EXTENSION, "zip"].iter().any(|own| has_extension(path, own))
}

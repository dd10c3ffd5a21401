//! A player's saves in one file, to carry to another computer or browser. See `docs/saves.md`.

mod error;
mod names;
#[cfg(test)]
mod tests;
mod unpack;
mod zipped;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use error::SaveArchiveError;
use serde_json::Value;
pub use unpack::Unpacked;

use super::store::{SaveDocument, SaveFile};
use crate::disk;
use crate::source::{Disk, Files, has_extension};

const FORMAT: u32 = 1;
const MANIFEST: &str = "tiltway-saves.json";
const REPLAYS: &str = "replays";
const STAGES: &str = "stages";
const MAX_FILES: usize = 30_000;
/// How many files of an import may have one name, once it is made portable.
const MAX_NAMESAKES: usize = 8;
/// For all the documents together.
const MAX_DOCUMENT_BYTES: u64 = 64 << 20;
/// What the replays and stages of an export may come to. The rest is for the documents and the zip's own records.
const ROOM_FOR_FILES: u64 = SaveArchive::MAX_BYTES - 2 * MAX_DOCUMENT_BYTES;
/// How many folders deep the stages folder is gathered.
const DEEPEST: usize = 16;

/// Save documents, replays, and all that is in the stages folder.
#[derive(Debug, Default, PartialEq)]
pub struct SaveArchive {
    /// By the name of each one's file. Each has its own `format`.
    documents: BTreeMap<String, Value>,
    files: Vec<ArchivedFile>,
}

#[derive(Debug, PartialEq)]
struct ArchivedFile {
    /// Its path from the home folder, with `/` between the parts.
    name: String,
    bytes: Vec<u8>,
}

impl SaveArchive {
    /// The end of its file's name.
    pub const EXTENSION: &str = "tiltsaves";
    /// For the file, and for all that it unpacks to.
    pub const MAX_BYTES: u64 = 512 << 20;

    pub fn put<T: SaveDocument>(&mut self, document: &T) -> Result<(), SaveArchiveError> {
        let name = format!("{}.json", T::NAME);
        match serde_json::to_value(SaveFile { format: T::FORMAT, document }) {
            Ok(value) => self.documents.insert(name, value),
            Err(_) => return Err(SaveArchiveError::DamagedMember(name)),
        };
        Ok(())
    }

    /// The document in its present format, or the default if the archive has none.
    pub fn document<T: SaveDocument>(&self) -> Result<T, SaveArchiveError> {
        let name = format!("{}.json", T::NAME);
        let Some(value) = self.documents.get(&name) else { return Ok(T::default()) };
        let damaged = || SaveArchiveError::DamagedMember(name.clone());
        let format = value["format"].as_u64().ok_or_else(damaged)?;
        if format > T::FORMAT.into() {
            return Err(SaveArchiveError::Newer);
        }
        let mut document = T::deserialize(value).map_err(|_| damaged())?;
        if format < T::FORMAT.into() {
            document.migrate(format as u32);
        }
        Ok(document)
    }

    /// Takes in the stages and replays of a home folder. [`put`](Self::put) the documents first.
    ///
    /// Past the limits it leaves out the oldest replays that no document names, and gives their count.
    pub fn gather(&mut self, home: &Path) -> Result<usize, SaveArchiveError> {
        self.gather_within(home, MAX_FILES, ROOM_FOR_FILES)
    }

    fn gather_within(&mut self, home: &Path, most_files: usize, most_bytes: u64) -> Result<usize, SaveArchiveError> {
        let named: BTreeSet<_> = self.replay_names().into_iter().map(|name| format!("{REPLAYS}/{name}")).collect();
        let mut replays = list(home, REPLAYS, 1);
        replays.retain(|(name, _)| has_extension(Path::new(name), "replay"));
        // A replay's name begins with its time.
        replays.reverse();
        let (named, spare): (Vec<_>, Vec<_>) = replays.into_iter().partition(|(name, _)| named.contains(name));
        let needed = [list(home, STAGES, DEEPEST), named].concat();

        let count = needed.len() + spare.len();
        let mut size = 0;
        for (index, (name, length)) in needed.iter().chain(&spare).enumerate() {
            size += length;
            if index >= most_files || size > most_bytes {
                if index < needed.len() {
                    return Err(SaveArchiveError::TooMuchToExport);
                }
                return Ok(count - index);
            }
            let path = home.join(name);
            let bytes = Disk.read(&path, most_bytes).map_err(|cause| SaveArchiveError::File { path, cause })?;
            self.files.push(ArchivedFile { name: name.clone(), bytes: bytes.into() });
        }
        Ok(0)
    }

    /// Reads an archive, and checks that it is within the limits and that no path in it leads outside the home folder.
    pub fn read(path: &Path) -> Result<Self, SaveArchiveError> {
        Self::from_bytes(&Disk.read(path, Self::MAX_BYTES).map_err(SaveArchiveError::Unreadable)?)
    }

    /// Each place where a document names a file of the replays folder.
    fn replay_names(&mut self) -> Vec<&mut String> {
        let mut names = Vec::new();
        let mut waiting: Vec<&mut Value> = self.documents.values_mut().collect();
        while let Some(value) = waiting.pop() {
            match value {
                Value::Array(items) => waiting.extend(items),
                Value::Object(fields) => {
                    for (key, field) in fields {
                        match field {
                            Value::String(name) => names.extend((key == "replay").then_some(name)),
                            other => waiting.push(other),
                        }
                    }
                }
                _ => {}
            }
        }
        names
    }
}

/// The name and size of each file in a folder of `home`, in order of name. Hidden files and folders are left out.
fn list(home: &Path, folder: &str, depth: usize) -> Vec<(String, u64)> {
    let mut files = Vec::new();
    for path in disk::walk_through_links(&home.join(folder), depth) {
        let parts: Vec<_> =
            path.strip_prefix(home).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");
        if let Ok(metadata) = disk::metadata(&path)
            && metadata.kind == disk::Kind::File
            && !names::is_hidden(&name)
        {
            files.push((name, metadata.bytes));
        }
    }
    files.sort();
    files
}

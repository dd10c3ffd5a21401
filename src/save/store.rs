//! One versioned JSON file, with a backup and a lock.

use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::disk::{while_locked, write_atomically};
use crate::source::{Disk, Files, decode, printable};

const MAX_BYTES: u64 = 64 << 20;
/// The cause of a damaged file may quote a value of any length, and the notice must fit the screen.
const MAX_CAUSE_CHARACTERS: usize = 160;

/// Something that is saved as one versioned JSON file.
pub trait SaveDocument: Serialize + DeserializeOwned + Default {
    /// The file's name, with no extension.
    const NAME: &'static str;
    const FORMAT: u32;

    /// Merges in what the running game knows. `self` is what the file held, which another copy may have written.
    fn absorb(&mut self, newer: &Self);

    /// Brings up to date a document that was just read from a file of an earlier format.
    fn migrate(&mut self, _from_format: u32) {}
}

/// Why a file could not be read or written. Its text is meant for the player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file is from a later version of the game, and is left as it is.
    #[error("{} is from a newer Tiltway. It is left alone, so changes are not saved.", .0.display())]
    Newer(PathBuf),
    #[error("Cannot use {path}: {1}. Changes are not saved.", path = .0.display())]
    Disk(PathBuf, io::Error),
}

/// A document, and a notice for the player if its file was damaged or could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened<T> {
    pub document: T,
    pub notice: Option<String>,
}

/// The file of one [`SaveDocument`] in a folder, with its backup and its lock.
pub struct Store<T> {
    folder: PathBuf,
    document: PhantomData<fn() -> T>,
}

#[derive(Serialize)]
pub(super) struct SaveFile<'a, T> {
    pub format: u32,
    #[serde(flatten)]
    pub document: &'a T,
}

#[derive(Deserialize)]
struct SaveFileHeader {
    format: u32,
}

enum FileState<T> {
    Missing,
    Damaged { bytes: Vec<u8>, cause: serde_json::Error },
    Good(T),
}

impl<T: SaveDocument> Store<T> {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), document: PhantomData }
    }

    pub fn path(&self) -> PathBuf {
        self.file("json")
    }

    /// Reads the document, mending a damaged file. What cannot be read gives the default, and a notice.
    pub fn open(&self) -> Opened<T> {
        let with_notice = |document, error: SaveError| Opened { document, notice: Some(error.to_string()) };
        match read(&self.path()) {
            Ok(FileState::Good(document)) => Opened { document, notice: None },
            Ok(FileState::Missing) => Opened { document: T::default(), notice: None },
            Ok(FileState::Damaged { .. }) => {
                // Any change mends the file first, so an empty one only mends it.
                let mended = self.change(|_| ());
                mended.unwrap_or_else(|error| with_notice(self.backup().ok().flatten().unwrap_or_default(), error))
            }
            Err(error) => with_notice(T::default(), error),
        }
    }

    /// Merges `document` into the file, and gives what the file then holds. It blocks until that is on the disk.
    pub fn save(&self, document: &T) -> Result<Opened<T>, SaveError> {
        self.change(|stored| stored.absorb(document))
    }

    /// Changes what the file holds, while no other copy of the game can. It blocks until that is on the disk.
    pub fn change(&self, change: impl FnOnce(&mut T)) -> Result<Opened<T>, SaveError> {
        let changed = while_locked(&self.file("lock"), || self.change_in_lock(change));
        changed.map_err(|error| SaveError::Disk(self.path(), error))?
    }

    fn change_in_lock(&self, change: impl FnOnce(&mut T)) -> Result<Opened<T>, SaveError> {
        let failed = |error| SaveError::Disk(self.path(), error);
        let mut opened = match read(&self.path())? {
            FileState::Good(document) => Opened { document, notice: None },
            FileState::Missing => Opened { document: T::default(), notice: None },
            FileState::Damaged { bytes, cause } => self.recover(&bytes, &cause)?,
        };
        change(&mut opened.document);
        let versioned = SaveFile { format: T::FORMAT, document: &opened.document };
        let bytes = serde_json::to_vec_pretty(&versioned).map_err(|error| failed(error.into()))?;
        write_atomically(&self.path(), &bytes).map_err(failed)?;
        write_atomically(&self.file("backup.json"), &bytes).map_err(failed)?;
        Ok(opened)
    }

    fn recover(&self, damaged: &[u8], cause: &serde_json::Error) -> Result<Opened<T>, SaveError> {
        let backup = self.backup()?;
        let aside = self.file(&format!("damaged-{:08x}.json", crc32fast::hash(damaged)));
        write_atomically(&aside, damaged).map_err(|error| SaveError::Disk(aside.clone(), error))?;
        let remedy = if backup.is_some() { "The last good copy is in use" } else { "There was no good copy" };
        let cause: String = printable(&cause.to_string()).chars().take(MAX_CAUSE_CHARACTERS).collect();
        let notice =
            format!("Your {} file was damaged: {cause}. {remedy}. It is kept as {}.", T::NAME, aside.display());
        Ok(Opened { document: backup.unwrap_or_default(), notice: Some(notice) })
    }

    fn backup(&self) -> Result<Option<T>, SaveError> {
        match read(&self.file("backup.json"))? {
            FileState::Good(document) => Ok(Some(document)),
            FileState::Missing | FileState::Damaged { .. } => Ok(None),
        }
    }

    fn file(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", T::NAME))
    }
}

fn read<T: SaveDocument>(path: &Path) -> Result<FileState<T>, SaveError> {
    let bytes = match Disk.read(path, MAX_BYTES) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(FileState::Missing),
        Err(error) => return Err(SaveError::Disk(path.to_owned(), error)),
    };
    let (text, _) = decode(&bytes);
    let damaged = |cause| FileState::Damaged { bytes: bytes.to_vec(), cause };
    let format = match serde_json::from_str(&text) {
        Ok(SaveFileHeader { format }) => format,
        Err(cause) => return Ok(damaged(cause)),
    };
    if format > T::FORMAT {
        return Err(SaveError::Newer(path.to_owned()));
    }
    let mut document: T = match serde_json::from_str(&text) {
        Ok(document) => document,
        Err(cause) => return Ok(damaged(cause)),
    };
    if format < T::FORMAT {
        document.migrate(format);
    }
    Ok(FileState::Good(document))
}

//! The stage's file and its recovery file, as the disk has them. Every call here blocks.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tiltway::source::{Files, MAX_TOML_BYTES, decode};
use tiltway::stage::edit::Document;

use super::recovery::Recovery;
use crate::game::platform::{FileWatcher, files};

/// One version of a file, in its own encoding and as text.
#[derive(Debug)]
pub struct FileVersion {
    pub bytes: Vec<u8>,
    pub text: String,
}

impl FileVersion {
    pub fn of(document: &Document) -> Self {
        Self { bytes: document.to_bytes(), text: document.text().into() }
    }

    fn decoded(bytes: Vec<u8>) -> Self {
        let (text, _) = decode(&bytes);
        let text = text.into_owned();
        Self { bytes, text }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SaveFailure {
    #[error("something else changed the file")]
    Clash,
    #[error(transparent)]
    Write(#[from] io::Error),
}

pub struct DiskFile {
    path: PathBuf,
    pub recovery: Recovery,
    watcher: FileWatcher,
    /// The text that a save may replace: what the editor last took from the file or wrote to it.
    pub known_text: Option<String>,
}

impl DiskFile {
    pub fn new(path: &Path, home: &Path, watcher: FileWatcher) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), recovery: Recovery::new(path, home)?, watcher, known_text: None })
    }

    /// None if there is no such file. It is watched from then on.
    pub fn read(&self) -> io::Result<Option<FileVersion>> {
        Ok(read_if_present(&self.watcher, &self.path)?.map(FileVersion::decoded))
    }

    /// The file, if something else has changed it.
    pub fn read_if_changed(&self) -> Option<FileVersion> {
        self.read().ok()?.filter(|contents| self.known_text.as_ref() != Some(&contents.text))
    }

    /// It writes nothing if something else has changed the file.
    pub fn save(&mut self, contents: &FileVersion) -> Result<(), SaveFailure> {
        if self.read_if_changed().is_some() {
            return Err(SaveFailure::Clash);
        }
        files::write(&self.path, &contents.bytes)?;
        self.known_text = Some(contents.text.clone());
        self.recovery.remove();
        Ok(())
    }

    /// There is a recovery file only while the stage's own file lacks the edits.
    pub fn update_recovery(&mut self, contents: &FileVersion) -> io::Result<()> {
        if self.known_text.as_ref() == Some(&contents.text) {
            self.recovery.remove();
            return Ok(());
        }
        self.recovery.write(&contents.bytes)
    }
}

fn read_if_present(source: &dyn Files, path: &Path) -> io::Result<Option<Vec<u8>>> {
    match source.read(path, MAX_TOML_BYTES) {
        Ok(bytes) => Ok(Some(bytes.into())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

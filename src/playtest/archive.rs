//! Reports and exported logs are zip files, so that a tester can look at what they send.

use std::fmt;
use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::FORMAT;
use crate::source::{Disk, Files};

/// For a file, and for what each of its members inflates to.
pub(super) const MAX_BYTES: u64 = 64 << 20;

/// Why a report or a log cannot be read.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    Unreadable(io::Error),
    /// It is some other kind of file.
    Foreign,
    Newer {
        format: u32,
    },
    Damaged,
    /// It inflates to more than this many bytes.
    TooLarge {
        limit: u64,
    },
    /// It is a zip of more reports and logs than this.
    TooMany {
        limit: usize,
    },
}

pub(super) type Member = (String, Result<Vec<u8>, ReadError>);

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let cut_or_other =
            if bytes.iter().zip(b"PK").all(|(a, b)| a == b) { ReadError::Damaged } else { ReadError::Foreign };
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(|_| cut_or_other)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub fn has_only(&self, names: &[&str]) -> bool {
        self.0.file_names().all(|name| names.contains(&name))
    }

    /// The members that are `wanted`, by name. There may be `most` of them, which share one limit of size.
    pub fn members(&mut self, wanted: impl Fn(&str) -> bool, most: usize) -> Result<Vec<Member>, ReadError> {
        let mut names: Vec<_> = self.0.file_names().filter(|name| wanted(name)).map(String::from).collect();
        names.sort();
        let sizes = names.iter().filter_map(|name| Some(self.0.by_name(name).ok()?.size()));
        match sizes.fold(0, u64::saturating_add) {
            _ if names.len() > most => Err(ReadError::TooMany { limit: most }),
            size if size > MAX_BYTES => Err(ReadError::TooLarge { limit: MAX_BYTES }),
            _ => Ok(names.into_iter().map(|name| (name.clone(), self.member(&name, MAX_BYTES))).collect()),
        }
    }

    pub fn member(&mut self, name: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let member = self.0.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => ReadError::Foreign,
            _ => ReadError::Damaged,
        })?;
        let (size, mut bytes) = (member.size(), Vec::new());
        if size > limit {
            return Err(ReadError::TooLarge { limit });
        }
        // One byte more shows a size that lies, and reaches the end, where the checksum is tested.
        let read = member.take(size + 1).read_to_end(&mut bytes);
        if read.is_ok_and(|read| read as u64 == size) { Ok(bytes) } else { Err(ReadError::Damaged) }
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, ReadError> {
    Ok(Disk.read(path, MAX_BYTES).map_err(ReadError::Unreadable)?.into_owned())
}

pub(super) fn pack<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let write = || -> ZipResult<_> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in members {
            writer.start_file(name, SimpleFileOptions::default())?;
            writer.write_all(bytes)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    write().expect("a few small members always fit in memory")
}

/// A JSON object, whose `format` is looked at before the rest.
pub(super) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, ReadError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match serde_json::from_slice(json).map_err(|_| ReadError::Damaged)? {
        Versioned { format } if format > FORMAT => Err(ReadError::Newer { format }),
        _ => serde_json::from_slice(json).map_err(|_| ReadError::Damaged),
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(out, "it cannot be read: {error}"),
            Self::Foreign => write!(out, "it is neither a report nor an exported playtest log"),
            Self::Newer { format } => write!(out, "it is in playtest format {format}, which needs a newer Tiltway"),
            Self::Damaged => write!(out, "it is damaged or cut short"),
            Self::TooLarge { limit } => write!(out, "what it holds is past the size limit of {} MB", limit >> 20),
            Self::TooMany { limit } => write!(out, "it is past the limit of {limit} reports and logs"),
        }
    }
}

impl std::error::Error for ReadError {}

//! Reports and exported logs are zip files, so that a tester can look at what they send.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::source::{Metered, open_zip};

use super::FORMAT;
use crate::source::{Disk, Files};

/// For a file, and for what each of its members inflates to.
pub(super) const MAX_BYTES: u64 = 64 << 20;
const SIGNATURE: &[u8] = b"PK";
/// The last record of a zip starts so, and has this many bytes before its comment.
const END_SIGNATURE: &[u8] = b"PK\x05\x06";
const END_BYTES: usize = 22;

/// Why a report or a log cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArchiveError {
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    /// It is some other kind of file.
    #[error("it is neither a report nor an exported playtest log")]
    Foreign,
    #[error("it is in playtest format {format}, which needs a newer Tiltway")]
    Newer { format: u32 },
    #[error("it is damaged or cut short")]
    Damaged,
    /// It inflates to more than this many bytes.
    #[error("what it holds is past the size limit of {} MB", .limit >> 20)]
    TooLarge { limit: u64 },
    /// It is a zip of more reports and logs than this.
    #[error("it is past the limit of {limit} reports and logs")]
    TooMany { limit: usize },
}

/// One file in a zip.
pub(super) struct ZipMember {
    pub name: String,
    pub bytes: Result<Vec<u8>, ArchiveError>,
}

/// Reads a zip that is in memory, within limits of size.
pub(super) struct ZipReader<'a>(ZipArchive<Metered<'a>>);

impl<'a> ZipReader<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ArchiveError> {
        // A file that was cut short may not even have the whole signature.
        let starts_as_zip = bytes.starts_with(SIGNATURE) || SIGNATURE.starts_with(bytes);
        match open_zip(bytes) {
            Ok(zip) => Ok(Self(zip)),
            Err(_) if starts_as_zip => Err(ArchiveError::Damaged),
            Err(_) => Err(ArchiveError::Foreign),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// Whether `bytes`, which it was opened from, go on after the zip's end.
    pub fn has_trailing_bytes(&self, bytes: &[u8]) -> bool {
        let end_record = bytes.len().saturating_sub(END_BYTES + self.0.comment().len());
        !bytes[end_record..].starts_with(END_SIGNATURE)
    }

    pub fn has_only(&self, names: &[&str]) -> bool {
        self.0.file_names().all(|name| names.contains(&name))
    }

    /// The members that are `wanted`, in order of name. There may be `most` of them, of [`MAX_BYTES`] in all.
    pub fn members(&mut self, wanted: impl Fn(&str) -> bool, most: usize) -> Result<Vec<ZipMember>, ArchiveError> {
        let mut names: Vec<_> = self.0.file_names().filter(|name| wanted(name)).map(String::from).collect();
        names.sort();
        if names.len() > most {
            return Err(ArchiveError::TooMany { limit: most });
        }
        let sizes = names.iter().filter_map(|name| Some(self.0.by_name(name).ok()?.size()));
        if sizes.fold(0, u64::saturating_add) > MAX_BYTES {
            return Err(ArchiveError::TooLarge { limit: MAX_BYTES });
        }
        Ok(names.into_iter().map(|name| ZipMember { bytes: self.member(&name, MAX_BYTES), name }).collect())
    }

    pub fn member(&mut self, name: &str, limit: u64) -> Result<Vec<u8>, ArchiveError> {
        let member = self.0.by_name(name).map_err(|error| match error {
            ZipError::FileNotFound => ArchiveError::Foreign,
            _ => ArchiveError::Damaged,
        })?;
        let size = member.size();
        if size > limit {
            return Err(ArchiveError::TooLarge { limit });
        }
        // Asking for one byte more detects a false size. It also reaches the end, where the checksum is tested.
        let mut bytes = Vec::new();
        let read = member.take(size + 1).read_to_end(&mut bytes);
        if read.is_ok_and(|read| read as u64 == size) { Ok(bytes) } else { Err(ArchiveError::Damaged) }
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, ArchiveError> {
    Ok(Disk.read(path, MAX_BYTES).map_err(ArchiveError::Unreadable)?.into_owned())
}

pub(super) fn pack<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let write = || -> ZipResult<_> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in members {
            // Deflating a picture a second time would hold up a browser's frame.
            let method = if name.ends_with(".png") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            writer.start_file(name, SimpleFileOptions::default().compression_method(method))?;
            writer.write_all(bytes)?;
        }
        Ok(writer.finish()?.into_inner())
    };
    write().expect("a few small members always fit in memory")
}

/// Parses a JSON object. Its `format` is checked first, since the rest of a newer one may not parse.
pub(super) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, ArchiveError> {
    #[derive(Deserialize)]
    struct FormatField {
        format: u32,
    }
    let FormatField { format } = serde_json::from_slice(json).map_err(|_| ArchiveError::Damaged)?;
    if format > FORMAT {
        return Err(ArchiveError::Newer { format });
    }
    serde_json::from_slice(json).map_err(|_| ArchiveError::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_stored_as_it_is_and_text_is_deflated() {
        let bytes = pack([("a.png", &b"picture"[..]), ("a.json", &b"{}"[..])]);
        let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
        let methods = ["a.png", "a.json"].map(|name| zip.by_name(name).unwrap().compression());
        assert_eq!(methods, [CompressionMethod::Stored, CompressionMethod::Deflated]);
    }
}

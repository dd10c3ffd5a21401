//! An archive as a zip file.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::error::SaveArchiveError;
use super::names::{check_namesakes, is_hidden, portable_path};
use super::{ArchivedFile, FORMAT, MANIFEST, MAX_DOCUMENT_BYTES, MAX_FILES, REPLAYS, STAGES, SaveArchive};
use crate::source::{Metered, OpenZipError, has_extension, open_zip};

/// The manifest and the documents come on top of [`MAX_FILES`].
const MAX_DOCUMENTS: usize = 100;
const MAX_MANIFEST_BYTES: u64 = 1 << 16;

impl SaveArchive {
    /// Nothing is compressed. Replays and packs already are, and a browser would stall for the rest.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(MANIFEST, options)?;
        serde_json::to_writer(&mut zip, &json!({ "format": FORMAT }))?;
        for (name, document) in &self.documents {
            zip.start_file(name.as_str(), options)?;
            serde_json::to_writer(&mut zip, document)?;
        }
        for file in &self.files {
            zip.start_file(file.name.as_str(), options)?;
            zip.write_all(&file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveArchiveError> {
        let mut zip = open_zip(bytes).map_err(|error| match error {
            OpenZipError::NotAZip => SaveArchiveError::Foreign,
            OpenZipError::LongDirectory => SaveArchiveError::TooLarge,
        })?;
        check_format(&mut zip)?;
        check_limits(&mut zip, bytes.len() as u64)?;

        let mut archive = Self::default();
        let members: Vec<_> = zip.file_names().filter(|name| !name.ends_with('/')).map(String::from).collect();
        for member in members {
            let name = portable_path(&member)?;
            if is_document(&name) {
                let document = read_json(&mut zip, &member, MAX_DOCUMENT_BYTES)?;
                archive.documents.insert(name, document);
            } else if is_to_be_unpacked(&name) {
                archive.files.push(ArchivedFile { name, bytes: read_member(&mut zip, &member, Self::MAX_BYTES)? });
            }
        }
        check_namesakes(archive.files.iter().map(|file| file.name.as_str()))?;
        // The game joins each of these to the path of its replays folder.
        for name in archive.replay_names() {
            if name.contains('/') {
                return Err(SaveArchiveError::UnsafePath(name.clone()));
            }
            *name = portable_path(name)?;
        }
        Ok(archive)
    }
}

fn is_document(name: &str) -> bool {
    name != MANIFEST && name.ends_with(".json") && !name.contains('/')
}

/// Only what an export would take. A hidden file, such as `.git/config`, can make another program run a command.
fn is_to_be_unpacked(path: &str) -> bool {
    let is_in_its_place = match path.split_once('/') {
        Some((REPLAYS, name)) => !name.contains('/') && has_extension(Path::new(name), "replay"),
        Some((STAGES, _)) => true,
        _ => false,
    };
    is_in_its_place && !is_hidden(path)
}

fn check_format(zip: &mut ZipArchive<Metered>) -> Result<(), SaveArchiveError> {
    zip.index_for_name(MANIFEST).ok_or(SaveArchiveError::Foreign)?;
    match read_json(zip, MANIFEST, MAX_MANIFEST_BYTES)?["format"].as_u64() {
        Some(format) if format > FORMAT.into() => Err(SaveArchiveError::Newer),
        Some(_) => Ok(()),
        None => Err(SaveArchiveError::DamagedMember(MANIFEST.into())),
    }
}

/// It goes by the sizes that the members claim, before any is inflated.
fn check_limits(zip: &mut ZipArchive<Metered>, zip_size: u64) -> Result<(), SaveArchiveError> {
    let mut unpacked_size = 0u64;
    let mut document_size = 0u64;
    let mut packed_size = 0u64;
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(|_| SaveArchiveError::Foreign)?;
        unpacked_size = unpacked_size.saturating_add(member.size());
        packed_size = packed_size.saturating_add(member.compressed_size());
        if is_document(member.name()) {
            document_size = document_size.saturating_add(member.size());
        }
    }
    let has_too_many = zip.len() > MAX_FILES + MAX_DOCUMENTS;
    if has_too_many || unpacked_size > SaveArchive::MAX_BYTES || document_size > MAX_DOCUMENT_BYTES {
        return Err(SaveArchiveError::TooLarge);
    }
    // Members that share their data would have it inflated once for each.
    if packed_size > zip_size {
        return Err(SaveArchiveError::Foreign);
    }
    Ok(())
}

fn read_json(zip: &mut ZipArchive<Metered>, name: &str, limit: u64) -> Result<Value, SaveArchiveError> {
    serde_json::from_slice(&read_member(zip, name, limit)?).map_err(|_| SaveArchiveError::DamagedMember(name.into()))
}

fn read_member(zip: &mut ZipArchive<Metered>, name: &str, limit: u64) -> Result<Vec<u8>, SaveArchiveError> {
    let damaged = || SaveArchiveError::DamagedMember(name.into());
    let member = zip.by_name(name).map_err(|_| damaged())?;
    let size = member.size();
    if size > limit {
        return Err(SaveArchiveError::TooLarge);
    }
    let mut bytes = Vec::new();
    // Asking for one byte more detects a false size. It also reaches the end, where the checksum is tested.
    if member.take(size + 1).read_to_end(&mut bytes).ok() != Some(size as usize) {
        return Err(damaged());
    }
    Ok(bytes)
}

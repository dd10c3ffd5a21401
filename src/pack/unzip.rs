//! Reads a zip's files into memory, within a pack's limits.

use std::io::Read;
use std::path::PathBuf;

use zip::CompressionMethod;
use zip::read::ZipFile;

use super::check_limits;
use super::error::PackError;
use super::names::{is_by_product, is_system_file, member_path};
use crate::source::{MAX_DIRECTORY_BYTES, Metered, OpenZipError, open_zip};

/// Each file's path and contents, but for those that a system added for itself.
pub(super) fn unzip(bytes: &[u8]) -> Result<Vec<(PathBuf, Vec<u8>)>, PackError> {
    let mut zip = open_zip(bytes).map_err(|error| match error {
        OpenZipError::NotAZip => PackError::NotAZip,
        OpenZipError::LongDirectory => PackError::LongDirectory { limit: MAX_DIRECTORY_BYTES },
    })?;
    let mut unpacked_size = 0u64;
    let mut packed_size = 0u64;
    let mut wanted = Vec::new();
    for index in 0..zip.len() {
        let member = zip.by_index_raw(index).map_err(PackError::Damaged)?;
        unpacked_size = unpacked_size.saturating_add(member.size());
        packed_size = packed_size.saturating_add(member.compressed_size());
        wanted.extend(path_if_wanted(&member)?.map(|path| (index, path)));
    }
    check_limits(zip.len(), unpacked_size)?;
    // Members that share their data would have it inflated once for each.
    if packed_size > bytes.len() as u64 {
        return Err(PackError::Overlapping);
    }
    let read = |(index, path)| Ok((path, contents(zip.by_index(index).map_err(PackError::Damaged)?)?));
    wanted.into_iter().map(read).collect()
}

/// Refuses a member that a pack may not hold. Folders and system files are not wanted.
fn path_if_wanted(member: &ZipFile<Metered>) -> Result<Option<PathBuf>, PackError> {
    let name = name_of(member);
    if is_by_product(&name) {
        return Ok(None);
    }
    let path = member_path(&name)?;
    if member.is_symlink() {
        return Err(PackError::Link(name));
    }
    if member.is_dir() || is_system_file(&path) {
        return Ok(None);
    }
    if member.encrypted() {
        return Err(PackError::Encrypted(name));
    }
    let method = match member.compression() {
        CompressionMethod::STORE | CompressionMethod::DEFLATE => return Ok(Some(path)),
        CompressionMethod::DEFLATE64 => "Deflate64",
        CompressionMethod::BZIP2 => "BZip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::PPMD => "PPMd",
        CompressionMethod::XZ => "XZ",
        CompressionMethod::ZSTD => "Zstandard",
        _ => "an unknown method",
    };
    Err(PackError::Compression { name, method })
}

/// A name with no UTF-8 flag should be code page 437, and the `zip` crate reads it so. But Finder writes UTF-8 there.
fn name_of(member: &ZipFile<Metered>) -> String {
    str::from_utf8(member.name_raw()).unwrap_or(member.name()).to_owned()
}

fn contents(mut member: ZipFile<Metered>) -> Result<Vec<u8>, PackError> {
    let size = member.size();
    let mut contents = Vec::new();
    // Asking for one byte more detects a false size. It also reaches the end, where the checksum is tested.
    if (&mut member).take(size + 1).read_to_end(&mut contents).ok() != Some(size as usize) {
        return Err(PackError::DamagedMember(name_of(&member)));
    }
    Ok(contents)
}

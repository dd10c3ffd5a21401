//! Opening a zip whose list of members may have been made to be slow.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use zip::ZipArchive;

/// How much may be read to find and list the members. The `zip` crate searches the file again for each false end
/// record, and reads the whole list before it says how long that is.
pub(crate) const MAX_DIRECTORY_BYTES: u64 = 8 << 20;

/// Bytes that cannot be read once `allowance` has run out.
pub(crate) struct Metered<'a> {
    bytes: Cursor<&'a [u8]>,
    allowance: Arc<AtomicU64>,
}

pub(crate) enum OpenZipError {
    NotAZip,
    LongDirectory,
}

pub(crate) fn open_zip(bytes: &[u8]) -> Result<ZipArchive<Metered<'_>>, OpenZipError> {
    let allowance = Arc::new(AtomicU64::new(MAX_DIRECTORY_BYTES));
    let opened = ZipArchive::new(Metered { bytes: Cursor::new(bytes), allowance: allowance.clone() });
    if allowance.swap(u64::MAX, Ordering::Relaxed) == 0 {
        return Err(OpenZipError::LongDirectory);
    }
    opened.map_err(|_| OpenZipError::NotAZip)
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.allowance.load(Ordering::Relaxed);
        if left == 0 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let count = self.bytes.read(buffer)?;
        self.allowance.store(left.saturating_sub(count as u64), Ordering::Relaxed);
        Ok(count)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

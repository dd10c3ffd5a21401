//! How recordings are stored: a signature, the format's version, a checksum, and then a deflated postcard.

use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// For a file, and for what it inflates to. Ten hours of noise come to 40 MB.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// Why a replay cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("it is not a replay, or its start is damaged")]
    NotAReplay,
    #[error("it is in replay format {format}, which needs a newer Tiltway")]
    Newer { format: u8 },
    #[error("it is damaged or cut short")]
    Damaged,
    /// It unpacks to more than 64 MB, or lasts more than ten hours.
    #[error("it is past the limit of {} MB or ten hours", MAX_BYTES >> 20)]
    TooLarge,
}

/// One kind of stored thing.
pub(crate) struct Envelope {
    pub signature: &'static [u8],
    /// The newest version of its format.
    pub format: u8,
}

impl Envelope {
    pub fn seal(&self, contents: &impl Serialize) -> Vec<u8> {
        let plain = postcard::to_allocvec(contents).expect("plain numbers and text always serialise");
        let body = miniz_oxide::deflate::compress_to_vec(&plain, 7);
        [self.signature, &[self.format], &checksum(self.format, &body), &body].concat()
    }

    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, ReadError> {
        let wrong_start = if self.signature.starts_with(bytes) { ReadError::Damaged } else { ReadError::NotAReplay };
        let rest = bytes.strip_prefix(self.signature).ok_or(wrong_start)?;
        let (&[format, ref sum @ ..], body) = rest.split_first_chunk::<5>().ok_or(ReadError::Damaged)?;
        if *sum != checksum(format, body) {
            return Err(ReadError::Damaged);
        }
        if format > self.format {
            return Err(ReadError::Newer { format });
        }
        let plain = inflate(body)?;
        let (contents, rest) = postcard::take_from_bytes(&plain).map_err(|_| ReadError::Damaged)?;
        if format == 0 || !rest.is_empty() { Err(ReadError::Damaged) } else { Ok(contents) }
    }
}

/// Refuses any bytes after the end of the stream.
fn inflate(body: &[u8]) -> Result<Vec<u8>, ReadError> {
    let mut decoder = DeflateDecoder::new(body);
    let mut plain = Vec::new();
    decoder.by_ref().take(MAX_BYTES + 1).read_to_end(&mut plain).map_err(|_| ReadError::Damaged)?;
    if plain.len() as u64 > MAX_BYTES {
        return Err(ReadError::TooLarge);
    }
    if decoder.into_inner().is_empty() { Ok(plain) } else { Err(ReadError::Damaged) }
}

fn checksum(format: u8, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(format.into());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

//! The pages of an Ogg file, and the packets that they hold.
//!
//! `lewton`'s own reader is not used, since it reserves as much memory as a file's comments claim to need.

use super::VorbisError;

pub(in crate::sound) const SIGNATURE: &[u8] = b"OggS";
const HEADER_BYTES: usize = 27;
/// Where these are in a page's header.
const FLAGS: usize = 5;
const POSITION: usize = 6;
const STREAM: usize = 14;
const CHECKSUM: usize = 22;
const ENDS_THE_STREAM: u8 = 4;
/// A segment of this length does not end its packet.
const FULL_SEGMENT: u8 = 255;
/// The longest sound has fewer, even in the shortest blocks.
const MAX_PACKETS: usize = 400_000;

/// The packets of a file's one stream.
pub(super) struct OggStream {
    pub packets: Vec<Vec<u8>>,
    /// How many frames the last page says that there are.
    pub frames: u64,
}

struct Page<'a> {
    header: &'a [u8; HEADER_BYTES],
    segment_lengths: &'a [u8],
    body: &'a [u8],
}

impl OggStream {
    pub fn read(mut bytes: &[u8]) -> Result<Self, VorbisError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(VorbisError::NotOgg);
        }
        let mut packets = Vec::new();
        let mut packet = Vec::new();
        let mut first_stream = None;
        loop {
            let page = Page::take(&mut bytes)?;
            let stream = page.field::<4>(STREAM);
            if *first_stream.get_or_insert(stream) != stream {
                return Err(VorbisError::SeveralStreams);
            }
            let mut body = page.body;
            for &length in page.segment_lengths {
                let (segment, rest) = body.split_at(length.into());
                body = rest;
                packet.extend_from_slice(segment);
                if length < FULL_SEGMENT && !packet.is_empty() {
                    packets.push(std::mem::take(&mut packet));
                }
            }
            if packets.len() > MAX_PACKETS {
                return Err(VorbisError::TooLong);
            }
            if page.header[FLAGS] & ENDS_THE_STREAM == 0 {
                continue;
            }
            // Anything else that follows is a tag, which some programs add.
            if bytes.starts_with(SIGNATURE) {
                return Err(VorbisError::SeveralStreams);
            }
            return Ok(Self { packets, frames: u64::from_le_bytes(page.field(POSITION)) });
        }
    }
}

impl<'a> Page<'a> {
    /// Takes the next page off the front of `bytes`.
    fn take(bytes: &mut &'a [u8]) -> Result<Self, VorbisError> {
        let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(VorbisError::CutShort)?;
        if !header.starts_with(SIGNATURE) {
            return Err(VorbisError::Damaged);
        }
        let segments = usize::from(header[HEADER_BYTES - 1]);
        let (segment_lengths, rest) = rest.split_at_checked(segments).ok_or(VorbisError::CutShort)?;
        let body_bytes = segment_lengths.iter().map(|&length| usize::from(length)).sum();
        let (body, rest) = rest.split_at_checked(body_bytes).ok_or(VorbisError::CutShort)?;
        *bytes = rest;
        let page = Self { header, segment_lengths, body };
        if page.checksum() != u32::from_le_bytes(page.field(CHECKSUM)) {
            return Err(VorbisError::Damaged);
        }
        Ok(page)
    }

    fn field<const N: usize>(&self, start: usize) -> [u8; N] {
        std::array::from_fn(|index| self.header[start + index])
    }

    /// Ogg's checksum is zip's with its bits in the other order, and with nothing inverted before or after.
    fn checksum(&self) -> u32 {
        let mut bytes = [self.header, self.segment_lengths, self.body].concat();
        bytes[CHECKSUM..CHECKSUM + 4].fill(0);
        for byte in &mut bytes {
            *byte = byte.reverse_bits();
        }
        let mut hasher = crc32fast::Hasher::new_with_initial(u32::MAX);
        hasher.update(&bytes);
        (!hasher.finalize()).reverse_bits()
    }
}

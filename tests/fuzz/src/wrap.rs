//! A fuzzer cannot guess a checksum. These put a sound one round whatever it makes, unless that is a whole file already.

use std::io::{Cursor, Write};

use tiltway::replay::FORMAT;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const REPLAY: &[u8] = b"TILTWAY REPLAY\n";
/// What comes before each member's name, which ends its line. tools/run_fuzzers.py writes its seeds so.
const DIVIDER: &[u8] = b"\n>>>";

/// What comes before the first zero byte, and what comes after.
pub fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    cut(bytes, &[0])
}

fn cut<'a>(bytes: &'a [u8], mark: &[u8]) -> (&'a [u8], &'a [u8]) {
    let at = bytes.windows(mark.len()).position(|window| window == mark);
    at.map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + mark.len()..]))
}

pub fn replay(plain: &[u8]) -> Vec<u8> {
    if plain.starts_with(REPLAY) {
        return plain.into();
    }
    let body = miniz_oxide::deflate::compress_to_vec(plain, 0);
    let mut checksum = crc32fast::Hasher::new_with_initial(FORMAT.into());
    checksum.update(&body);
    [REPLAY, &[FORMAT], &checksum.finalize().to_le_bytes(), &body].concat()
}

pub fn zip(members: &[u8]) -> Vec<u8> {
    if members.starts_with(b"PK") {
        return members.into();
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut rest = cut(members, DIVIDER).1;
    while !rest.is_empty() {
        let (member, others) = cut(rest, DIVIDER);
        let (name, bytes) = cut(member, b"\n");
        let bytes = if name.ends_with(b".replay") { replay(bytes) } else { bytes.into() };
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        if zip.start_file(String::from_utf8_lossy(&name[..name.len().min(1000)]), stored).is_ok() {
            zip.write_all(&bytes).expect("writing to memory cannot fail");
        }
        rest = others;
    }
    zip.finish().map(Cursor::into_inner).unwrap_or_default()
}

/// JSON, and after a zero byte a buffer, with the lengths that a `.glb` needs.
pub fn glb(bytes: &[u8]) -> Vec<u8> {
    let (json, buffer) = halves(bytes);
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let body = [chunk(b"JSON", json), chunk(b"BIN\0", buffer)].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

/// An Ogg file, with the right checksum on each page that is whole.
pub fn ogg(bytes: &[u8]) -> Vec<u8> {
    const HEADER: usize = 27;
    let mut file = bytes.to_vec();
    let mut start = 0;
    while let Some(&segments) = file.get(start + HEADER - 1) {
        let body_start = start + HEADER + usize::from(segments);
        let Some(lengths) = file.get(start + HEADER..body_start) else { break };
        let end = body_start + lengths.iter().map(|&length| usize::from(length)).sum::<usize>();
        let Some(page) = file.get_mut(start..end) else { break };
        page[22..26].fill(0);
        let reversed: Vec<_> = page.iter().map(|byte| byte.reverse_bits()).collect();
        let mut checksum = crc32fast::Hasher::new_with_initial(u32::MAX);
        checksum.update(&reversed);
        page[22..26].copy_from_slice(&(!checksum.finalize()).reverse_bits().to_le_bytes());
        start = end;
    }
    file
}

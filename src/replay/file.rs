//! A replay as bytes: a signature, the format's version, a checksum, and then a deflated postcard.

use std::fmt;
use std::io;
use std::path::Path;

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};

use super::track::{Cue, Track};
use super::{FORMAT, Header, Replay};
use crate::scene::TICK_RATE;
use crate::sim::{ENDLESS, Input};
use crate::source::{Disk, Files};

const SIGNATURE: &[u8] = b"TILTWAY REPLAY\n";
/// For the file, and for what it inflates to. Ten hours of noise come to 40 MB.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    Unreadable(io::Error),
    NotAReplay,
    Newer {
        format: u8,
    },
    Damaged,
    /// It unpacks to more than 64 MB, or lasts more than ten hours.
    TooLarge,
}

/// Inputs and poses are stored by column, each number as its change from the last, which deflates well.
#[derive(Serialize, Deserialize)]
struct Stored {
    header: Header,
    stick: [Vec<i8>; 2],
    headings: Vec<i16>,
    checks: Vec<u16>,
    poses: [Vec<i32>; 6],
    cues: Vec<Cue>,
}

fn changes(values: impl Iterator<Item = i32>) -> impl Iterator<Item = i32> {
    values.scan(0, |last, value| Some(value.wrapping_sub(std::mem::replace(last, value))))
}

fn sums<T: Copy + Into<i32>>(changes: &[T]) -> Vec<i32> {
    let add = |sum: &mut i32, &change: &T| {
        *sum = sum.wrapping_add(change.into());
        Some(*sum)
    };
    changes.iter().scan(0, add).collect()
}

impl Replay {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (inputs, poses) = (|| self.inputs.iter(), || self.track.poses.iter());
        let stored = Stored {
            header: self.header.clone(),
            stick: [0, 1]
                .map(|axis| changes(inputs().map(|input| input.stick[axis].into())).map(|n| n as i8).collect()),
            headings: changes(changes(inputs().map(|input| input.heading.into()))).map(|n| n as i16).collect(),
            checks: self.checks.clone(),
            poses: std::array::from_fn(|k| changes(changes(poses().map(|pose| pose[k]))).collect()),
            cues: self.track.cues.clone(),
        };
        let plain = postcard::to_allocvec(&stored).expect("plain numbers and text always serialise");
        let body = miniz_oxide::deflate::compress_to_vec(&plain, 7);
        [SIGNATURE, &[FORMAT], &checksum(FORMAT, &body), &body].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let cut_or_other = if SIGNATURE.starts_with(bytes) { ReadError::Damaged } else { ReadError::NotAReplay };
        let rest = bytes.strip_prefix(SIGNATURE).ok_or(cut_or_other)?;
        let (&[format, ref sum @ ..], body) = rest.split_first_chunk::<5>().ok_or(ReadError::Damaged)?;
        if *sum != checksum(format, body) {
            return Err(ReadError::Damaged);
        }
        if format > FORMAT {
            return Err(ReadError::Newer { format });
        }
        let plain = decompress_to_vec_with_limit(body, MAX_BYTES as usize).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => ReadError::TooLarge,
            _ => ReadError::Damaged,
        })?;
        let stored: Stored = postcard::from_bytes(&plain).map_err(|_| ReadError::Damaged)?;
        if f64::from(stored.header.ticks) > ENDLESS * f64::from(TICK_RATE) {
            return Err(ReadError::TooLarge);
        }
        stored.restore().ok_or(ReadError::Damaged)
    }

    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::read_from(&Disk, path)
    }

    pub fn read_from(files: &dyn Files, path: &Path) -> Result<Self, ReadError> {
        Self::from_bytes(&files.read(path, MAX_BYTES).map_err(ReadError::Unreadable)?)
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        crate::home::write_atomically(path, &self.to_bytes())
    }
}

fn checksum(format: u8, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(format.into());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

impl Stored {
    fn restore(self) -> Option<Replay> {
        let (header, ticks) = (&self.header, self.header.ticks as usize);
        let pose_count = header.ticks.div_ceil(super::track::SPACING) as usize + 1;
        let is_whole = (0.0..=ENDLESS).contains(&header.time)
            && [self.stick[0].len(), self.stick[1].len(), self.headings.len()] == [ticks; 3]
            && self.poses.iter().all(|column| column.len() == pose_count)
            && self.cues.is_sorted_by_key(|cue| cue.tick);
        is_whole.then(|| {
            let (stick, headings) = (self.stick.each_ref().map(|axis| sums(axis)), sums(&sums(&self.headings)));
            let columns = self.poses.each_ref().map(|column| sums(&sums(column)));
            let input = |k: usize| Input { stick: [stick[0][k] as i8, stick[1][k] as i8], heading: headings[k] as u16 };
            let poses = (0..pose_count).map(|k| columns.each_ref().map(|column| column[k])).collect();
            let track = Track { poses, cues: self.cues };
            Replay { header: self.header, inputs: (0..ticks).map(input).collect(), checks: self.checks, track }
        })
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(out, "it cannot be read: {error}"),
            Self::NotAReplay => write!(out, "it is not a replay, or its start is damaged"),
            Self::Newer { format } => write!(out, "it is in replay format {format}, which needs a newer Tiltway"),
            Self::Damaged => write!(out, "it is damaged or cut short"),
            Self::TooLarge => write!(out, "it is past the limit of {} MB or ten hours", MAX_BYTES >> 20),
        }
    }
}

impl std::error::Error for ReadError {}

//! A replay as bytes.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::envelope::{Envelope, MAX_BYTES, ReadError};
use super::track::{Cue, PoseTrack, SPACING};
use super::{FORMAT, Header, Replay};
use crate::scene::TICK_RATE;
use crate::sim::{ENDLESS, Input};
use crate::source::{Disk, Files};

const ENVELOPE: Envelope = Envelope { signature: b"TILTWAY REPLAY\n", format: FORMAT };

/// Inputs and poses are stored by column, each number as its change from the last, which deflates well.
/// Headings and poses change smoothly, so for them it is the change of that change.
#[derive(Serialize, Deserialize)]
struct StoredReplay {
    header: Header,
    stick: [Vec<i8>; 2],
    headings: Vec<i16>,
    checks: Vec<u16>,
    poses: [Vec<i32>; 6],
    cues: Vec<Cue>,
}

/// Each value less the one before it.
fn differences(values: impl Iterator<Item = i32>) -> impl Iterator<Item = i32> {
    let mut previous = 0;
    values.map(move |value| {
        let difference = value.wrapping_sub(previous);
        previous = value;
        difference
    })
}

/// Undoes [`differences`].
fn running_sums<T: Copy + Into<i32>>(differences: &[T]) -> Vec<i32> {
    let mut sums = Vec::with_capacity(differences.len());
    let mut sum = 0i32;
    for &difference in differences {
        sum = sum.wrapping_add(difference.into());
        sums.push(sum);
    }
    sums
}

impl Replay {
    /// The largest file that is read as a replay.
    pub const MAX_BYTES: u64 = MAX_BYTES;

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(&StoredReplay::of(self))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let stored: StoredReplay = ENVELOPE.open(bytes)?;
        if f64::from(stored.header.ticks) > ENDLESS * f64::from(TICK_RATE) {
            return Err(ReadError::TooLarge);
        }
        stored.restore().ok_or(ReadError::Damaged)
    }

    /// Reads a replay from the disk.
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        Self::read_from(&Disk, path)
    }

    pub fn read_from(files: &dyn Files, path: &Path) -> Result<Self, ReadError> {
        Self::from_bytes(&files.read(path, MAX_BYTES).map_err(ReadError::Unreadable)?)
    }

    /// Writes a whole file or leaves the old one as it was.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        crate::home::write_atomically(path, &self.to_bytes())
    }
}

impl StoredReplay {
    fn of(replay: &Replay) -> Self {
        let stick_column = |axis: usize| {
            let values = replay.inputs.iter().map(|input| input.stick[axis].into());
            differences(values).map(|difference| difference as i8).collect()
        };
        let pose_column = |column: usize| {
            let values = replay.track.poses.iter().map(|pose| pose[column]);
            differences(differences(values)).collect()
        };
        let headings = replay.inputs.iter().map(|input| input.heading.into());
        Self {
            header: replay.header.clone(),
            stick: std::array::from_fn(stick_column),
            headings: differences(differences(headings)).map(|difference| difference as i16).collect(),
            checks: replay.checks.clone(),
            poses: std::array::from_fn(pose_column),
            cues: replay.track.cues.clone(),
        }
    }

    /// Gives `None` if the columns do not agree with the header.
    fn restore(self) -> Option<Replay> {
        let ticks = self.header.ticks as usize;
        let pose_count = self.header.ticks.div_ceil(SPACING) as usize + 1;
        let is_whole = (0.0..=ENDLESS).contains(&self.header.time)
            && self.stick.iter().all(|column| column.len() == ticks)
            && self.headings.len() == ticks
            && self.checks.len() == ticks / TICK_RATE as usize
            && self.poses.iter().all(|column| column.len() == pose_count)
            && self.cues.is_sorted_by_key(|cue| cue.tick)
            && self.cues.iter().all(|cue| (1..=self.header.ticks).contains(&cue.tick));
        if !is_whole {
            return None;
        }
        let [stick_x, stick_y] = self.stick.each_ref().map(|column| running_sums(column));
        let headings = running_sums(&running_sums(&self.headings));
        let input =
            |tick: usize| Input { stick: [stick_x[tick] as i8, stick_y[tick] as i8], heading: headings[tick] as u16 };
        let pose_columns = self.poses.each_ref().map(|column| running_sums(&running_sums(column)));
        let pose = |index: usize| pose_columns.each_ref().map(|column| column[index]);
        Some(Replay {
            header: self.header,
            inputs: (0..ticks).map(input).collect(),
            checks: self.checks,
            track: PoseTrack { poses: (0..pose_count).map(pose).collect(), cues: self.cues },
        })
    }
}

//! The sparse record of where the ball went and what it set off.

use serde::{Deserialize, Serialize};

use crate::math::DVec3;
use crate::sim::{EventKind, State};

/// Ticks from one pose to the next.
pub(super) const SPACING: u32 = 6;
/// Positions are in hundredths of a metre, and *down* in hundredths of its length.
const GRAIN: f64 = 100.0;

/// The events that a stage's state depends on. A kind's place in this list is stored, so add only at its end.
pub(super) const CUES: [EventKind; 7] = [
    EventKind::Touch,
    EventKind::Enter,
    EventKind::Exit,
    EventKind::Collect,
    EventKind::Warp,
    EventKind::Checkpoint,
    EventKind::Return,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Track {
    /// Position and *down*, from tick 0. The last is at the run's end, however soon that is.
    pub poses: Vec<[i32; 6]>,
    /// In order of tick.
    pub cues: Vec<Cue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cue {
    pub tick: u32,
    /// The object's place among those that affect play.
    pub player: u32,
    pub kind: u8,
}

pub(super) fn pose_of(state: &State) -> [i32; 6] {
    let both = [state.position().to_array(), state.down().to_array()];
    std::array::from_fn(|k| (both[k / 3][k % 3] * GRAIN).round() as i32)
}

impl Track {
    /// Position and *down*, in a run of `ticks` in all.
    pub fn pose_at(&self, tick: f64, ticks: u32) -> (DVec3, DVec3) {
        let tick = tick.clamp(0.0, ticks.into());
        let index = (tick as u32 / SPACING) as usize;
        let (first, last) = (index as u32 * SPACING, (index as u32 * SPACING + SPACING).min(ticks));
        let [from, to] =
            [index, index + 1].map(|index| self.poses[index.min(self.poses.len() - 1)].map(|n| f64::from(n) / GRAIN));
        let is_jump = |cue: &&Cue| matches!(CUES.get(cue.kind as usize), Some(EventKind::Warp | EventKind::Return));
        let share = match self.cues_in(first + 1, last).iter().find(is_jump) {
            Some(jump) => f64::from(u8::from(tick >= jump.tick.into())),
            None => (tick - f64::from(first)) / f64::from((last - first).max(1)),
        };
        let mix = |at: usize| DVec3::from_slice(&from[at..]).lerp(DVec3::from_slice(&to[at..]), share);
        (mix(0), mix(3).normalize_or(DVec3::NEG_Y))
    }

    /// From tick `first` to tick `last`, both included.
    pub fn cues_in(&self, first: u32, last: u32) -> &[Cue] {
        let rest = &self.cues[self.cues.partition_point(|cue| cue.tick < first)..];
        &rest[..rest.partition_point(|cue| cue.tick <= last)]
    }
}

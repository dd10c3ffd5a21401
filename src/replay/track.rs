//! The sparse record of where the ball went and what it set off.

use serde::{Deserialize, Serialize};

use crate::math::DVec3;
use crate::sim::{Event, EventKind, State};

/// Ticks from one pose to the next.
pub(super) const SPACING: u32 = 6;
/// Positions are in hundredths of a metre, and *down* in hundredths of its length.
pub(super) const UNITS_A_METRE: f64 = 100.0;
/// So many cues between two poses are searched for a teleport. A forged track can have millions.
const MAX_SEARCHED_CUES: usize = 1000;

/// The events that a stage's state depends on. A kind's place in this list is stored, so add only at its end.
pub(super) const CUES: [EventKind; 8] = [
    EventKind::Touch,
    EventKind::Enter,
    EventKind::Exit,
    EventKind::Collect,
    EventKind::Warp,
    EventKind::Checkpoint,
    EventKind::Return,
    EventKind::Release,
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PoseTrack {
    /// Position and *down*, from tick 0. The last is at the run's end, however soon that is.
    pub poses: Vec<[i32; 6]>,
    /// In order of tick.
    pub cues: Vec<Cue>,
}

/// An event that changed the stage, kept so that a posed playback can change it in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cue {
    pub tick: u32,
    /// The object's index among those that affect play.
    pub object: u32,
    /// An index into [`CUES`].
    pub kind: u8,
}

/// Where the ball is, and which way gravity pulls it.
pub(super) struct BallPose {
    pub position: DVec3,
    pub down: DVec3,
}

impl Cue {
    /// `None` for an event that is not one of [`CUES`], or whose object is not among `gameplay_objects`.
    pub fn of(event: &Event, tick: u32, gameplay_objects: &[usize]) -> Option<Self> {
        let kind = CUES.iter().position(|&kind| kind == event.kind)?;
        let object = gameplay_objects.binary_search(&event.object).ok()?;
        Some(Self { tick, object: object as u32, kind: kind as u8 })
    }
}

/// Whether such an event changes nothing unless it sets off a rule. A rough floor gives thousands of touches.
pub(super) fn needs_rule(kind: EventKind) -> bool {
    matches!(kind, EventKind::Touch | EventKind::Release | EventKind::Enter | EventKind::Exit)
}

pub(super) fn stored_pose(state: &State) -> [i32; 6] {
    let position = state.position();
    let down = state.down();
    [position.x, position.y, position.z, down.x, down.y, down.z].map(|number| (number * UNITS_A_METRE).round() as i32)
}

impl PoseTrack {
    /// The pose at any moment of a run that has `ticks` in all.
    pub fn pose_at(&self, tick: f64, ticks: u32) -> BallPose {
        let tick = tick.clamp(0.0, ticks.into());
        let index = (tick as u32 / SPACING) as usize;
        let first = index as u32 * SPACING;
        let last = (first + SPACING).min(ticks);
        let [from, to] = [index, index + 1]
            .map(|index| self.poses[index.min(self.poses.len() - 1)].map(|n| f64::from(n) / UNITS_A_METRE));
        let is_jump = |cue: &&Cue| matches!(CUES.get(cue.kind as usize), Some(EventKind::Warp | EventKind::Return));
        let fraction = match self.cues_in(first + 1, last).iter().take(MAX_SEARCHED_CUES).find(is_jump) {
            // A teleport is shown at once, and not as a slide from one end to the other.
            Some(jump) if tick >= jump.tick.into() => 1.0,
            Some(_) => 0.0,
            None => (tick - f64::from(first)) / f64::from((last - first).max(1)),
        };
        let mix = |at: usize| DVec3::from_slice(&from[at..]).lerp(DVec3::from_slice(&to[at..]), fraction);
        BallPose { position: mix(0), down: mix(3).normalize_or(DVec3::NEG_Y) }
    }

    /// From tick `first` to tick `last`, both included.
    pub fn cues_in(&self, first: u32, last: u32) -> &[Cue] {
        let rest = &self.cues[self.cues.partition_point(|cue| cue.tick < first)..];
        &rest[..rest.partition_point(|cue| cue.tick <= last)]
    }
}

use super::{Bone, Follow, Frame, Leg, Timeline};
use crate::math::Bounds;

/// What carries the frame that an object's position is in.
#[derive(Clone, Debug)]
pub(crate) enum Mount {
    Track(Follow),
    Foot(Box<Leg>),
    Bone(Box<Bone>),
}

impl Mount {
    /// `times` are the readings of the object's own clock at `fraction` and at `side`.
    pub(super) fn frame(&self, timeline: &Timeline, fraction: f64, side: f64, [time, now]: [f64; 2]) -> Frame {
        match self {
            Self::Track(follow) => follow.frame(follow.travelled(time, now), now),
            Self::Foot(leg) => leg.frame(timeline, fraction, side),
            Self::Bone(bone) => bone.frame(timeline, fraction, side),
        }
    }

    pub fn leg(&self) -> Option<&Leg> {
        match self {
            Self::Track(_) => None,
            Self::Foot(leg) => Some(leg),
            Self::Bone(bone) => Some(&bone.leg),
        }
    }

    /// Everywhere that it can carry a box.
    pub(super) fn sweep(&self, bounds: Bounds) -> Bounds {
        match self {
            Self::Track(follow) => follow.sweep(bounds, 0.0),
            Self::Foot(leg) => leg.sweep(bounds),
            Self::Bone(bone) => bone.sweep(bounds),
        }
    }

    /// An upper bound, in degrees per second.
    pub(super) fn turn_rate(&self) -> f64 {
        match self {
            Self::Track(follow) => follow.top_speed() * follow.path.curvature(),
            Self::Foot(leg) => leg.turn_rate(),
            Self::Bone(bone) => bone.turn_rate,
        }
    }

    /// How fast it moves its origin. A bone counts as its foot.
    pub(super) fn top_speed(&self) -> f64 {
        match self {
            Self::Track(follow) => follow.top_speed(),
            Self::Foot(leg) => leg.top_speed(),
            Self::Bone(bone) => bone.leg.top_speed(),
        }
    }
}

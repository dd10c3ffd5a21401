use serde::{Deserialize, Serialize};

use crate::math::DVec3;

/// Something that happened in a tick, for the picture, the sound and a stage's rules.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// An index into the stage's objects.
    pub object: usize,
    pub position: DVec3,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A contact with a hard body began.
    Touch,
    /// The centre crossed into a closed trigger.
    Enter,
    Exit,
    Collect,
    /// The ball struck a body at this many m/s.
    Impact {
        speed: f64,
    },
    /// A spring or a bumper threw the ball.
    Launch,
    /// The ball came out of this wormhole.
    Warp,
    /// *Down* turned sharply.
    Gravity,
    Checkpoint,
    /// A fall brought the ball back to this checkpoint.
    Return,
    /// The score opened this goal.
    Unlock,
    /// One of this object's rules was sent.
    Switch,
    Show,
    Hide,
    Goal,
    /// A contact with a hard body ended. Only an object that has a rule for it has this event.
    Release,
    /// An animation reached its last key, or the end of a cycle. Only an object with a rule for its clock has this.
    AnimationEnd,
    /// A clock that was running back stopped at 0. Only an object with a rule for its clock has this.
    Rewound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Goal,
    Fall,
    Crushed,
    Timeout,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    pub outcome: Outcome,
    /// Seconds, to the millisecond.
    pub time: f64,
    /// The goal's object.
    pub goal: Option<usize>,
    /// How many stages the goal advances, or 0.
    pub warp: u32,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Fall => "fall",
            Self::Crushed => "crushed",
            Self::Timeout => "timeout",
        }
    }
}

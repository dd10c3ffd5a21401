use serde::{Deserialize, Serialize};

use super::Clock;

/// All that decides where a scene's objects are and whether they are there. It covers the whole latest tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timeline {
    pub tick: u32,
    pub clocks: Vec<Clock>,
    pub hinges: Vec<Hinge>,
    pub hidden: Vec<bool>,
    /// For each of `hidden`, the last tick that began with its being shown.
    pub shown_on: Vec<Option<u32>>,
    /// Whether something was reset or shown as the latest tick began.
    pub jolted: bool,
}

impl Timeline {
    /// The time in ticks, `fraction` of the way through the latest tick.
    #[inline]
    pub fn moment(&self, fraction: f64) -> f64 {
        (f64::from(self.tick) - 1.0 + fraction).max(0.0)
    }

    /// Whether it could have come from `start`. One that was read from a file may not have.
    pub fn fits(&self, start: &Self) -> bool {
        self.clocks.len() == start.clocks.len()
            && self.hinges.len() == start.hinges.len()
            && self.hidden.len() == start.hidden.len()
            && self.shown_on.len() == start.shown_on.len()
            && self.clocks.iter().all(Clock::is_sound)
            && self.hinges.iter().all(|hinge| (hinge.before + hinge.angle + hinge.speed).is_finite())
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.tick = other.tick;
        self.jolted = other.jolted;
        self.clocks.clone_from(&other.clocks);
        self.hinges.clone_from(&other.hinges);
        self.hidden.clone_from(&other.hidden);
        self.shown_on.clone_from(&other.shown_on);
    }
}

/// A joint that the ball can turn. Angles are in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hinge {
    pub before: f64,
    pub angle: f64,
    pub speed: f64,
}

impl Hinge {
    pub fn angle_at(&self, fraction: f64) -> f64 {
        self.before * (1.0 - fraction) + self.angle * fraction
    }
}

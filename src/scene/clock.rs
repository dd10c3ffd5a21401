//! The clock that a member of a group moves by, and when its animation ends by that clock.

use serde::{Deserialize, Serialize};

use super::{Motion, PlayMode, TICK_RATE};
use crate::math::DVec3;

/// Rounding can leave a clock just short of an end, so an end counts as reached this many ticks early.
const EARLY: f64 = 1e-6;

/// A group member's clock, in ticks. It is stored as its last change, so that a running one costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    reading: f64,
    since: f64,
    /// Ticks of this clock in one of the stage's. It is negative when the clock runs backwards.
    pub rate: f64,
    /// The least and the greatest reading, until its next change.
    stops: [f64; 2],
    pub end: f64,
    /// The last tick that began with its being put back to 0.
    pub reset_on: Option<u32>,
}

impl Clock {
    pub fn waiting(end: f64) -> Self {
        Self { reading: 0.0, since: 0.0, rate: 0.0, stops: [0.0, end], end, reset_on: None }
    }

    #[inline]
    pub fn read(&self, moment: f64) -> f64 {
        (self.reading + self.rate * (moment - self.since)).clamp(self.stops[0], self.stops[1])
    }

    /// Whether it can be read.
    pub fn is_sound(&self) -> bool {
        (self.reading + self.since + self.rate).is_finite() && self.stops[0] <= self.stops[1] && self.end >= 0.0
    }

    pub fn has_end(&self) -> bool {
        self.end.is_finite()
    }

    pub fn is_at_end(&self, moment: f64) -> bool {
        self.read(moment) >= self.end - EARLY
    }

    pub fn is_moving(&self, moment: f64) -> bool {
        if self.rate > 0.0 {
            self.read(moment) < self.stops[1] && !self.is_at_end(moment)
        } else {
            self.rate < 0.0 && self.read(moment) > self.stops[0]
        }
    }

    /// Backwards, a clock that has no end goes on past 0.
    pub fn run(&mut self, rate: f64, moment: f64) {
        let reading = self.read(moment);
        let may_be_negative = !self.has_end() && (rate < 0.0 || reading < 0.0);
        let least = if may_be_negative { f64::NEG_INFINITY } else { 0.0 };
        *self = Self { reading, since: moment, rate, stops: [least, self.end], ..*self };
    }

    /// Runs it back to 0, from either side, and stops it there.
    pub fn rewind(&mut self, speed: f64, moment: f64) {
        let reading = self.read(moment);
        let (rate, stops) = if reading < 0.0 { (speed, [f64::NEG_INFINITY, 0.0]) } else { (-speed, [0.0, self.end]) };
        *self = Self { reading, since: moment, rate, stops, ..*self };
    }

    /// A clock that has an end turns round. One that has none stops or starts.
    pub fn toggle(&mut self, speed: f64, moment: f64) {
        match self.has_end() {
            true if self.rate > 0.0 || self.is_at_end(moment) => self.rewind(speed.abs(), moment),
            true => self.run(speed.abs(), moment),
            false if self.is_moving(moment) => self.run(0.0, moment),
            false => self.run(speed, moment),
        }
    }

    /// Puts it back to 0, after this tick and before the next.
    pub fn reset(&mut self, tick: u32) {
        let reset_on = if self.read(tick.into()) != 0.0 { Some(tick + 1) } else { self.reset_on };
        *self = Self { reset_on, ..Self::waiting(self.end) };
    }
}

/// The readings of a clock, in ticks, at which an animation ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Laps {
    pub end: f64,
    /// For one that repeats, and so also ends at every multiple of this before and after.
    pub period: Option<f64>,
}

impl Laps {
    /// Whether a clock that went forwards from one reading to the other reached an end.
    pub fn one_ends_between(&self, before: f64, after: f64) -> bool {
        let [before, after] = [before, after].map(|reading| reading + EARLY - self.end);
        match self.period {
            Some(period) => (before / period).floor() < (after / period).floor(),
            None => before < 0.0 && after >= 0.0,
        }
    }
}

impl Motion {
    /// Whether its clock moves it. The ball moves a hinge.
    pub fn is_driven(&self) -> bool {
        let oscillates = self.wave.is_some() || self.swing.is_some();
        self.animation.is_some() || self.spin != DVec3::ZERO || oscillates || self.follow().is_some()
    }

    /// Those of its `follow`, or else of its animation. `None` if that does not end after its clock has started.
    pub fn laps(&self) -> Option<Laps> {
        let (play, cycle, offset) = match self.follow() {
            Some(follow) => (follow.play, follow.cycle(), follow.offset),
            None => {
                let animation = self.animation.as_deref().filter(|animation| animation.lap > 0.0)?;
                (animation.play, animation.cycle(), self.offset)
            }
        };
        let ticks = |seconds: f64| seconds * f64::from(TICK_RATE);
        let end = ticks(cycle - offset);
        let period = (play != PlayMode::Once).then(|| ticks(cycle));
        (period.is_some() || end > 0.0).then_some(Laps { end, period })
    }
}

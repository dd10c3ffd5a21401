use std::sync::Arc;

use super::channel::EARLY;
use super::crossings::crossings;
use super::{Ease, Frame, Path, PlayMode, TICK};
use crate::math::Bounds;

/// Rounding can leave a follower just short of the end of its path, which counts as reached this many laps early.
const EARLY_LAPS: f64 = 1e-12;

/// Movement along a path, in passes. Each pass is a wait, and then `travel` metres.
#[derive(Clone, Debug)]
pub(crate) struct Follow {
    pub path: Arc<Path>,
    /// Metres along the path.
    pub start: f64,
    /// It is negative towards the path's start, and never zero.
    pub travel: f64,
    /// Of a pass, without its wait.
    pub seconds: f64,
    pub wait: f64,
    pub play: PlayMode,
    pub ease: Ease,
    /// Whether each pass of a loop goes on from where the last ended. It then comes round from the path's end to its
    /// start, which is a jump unless the path is closed.
    pub is_endless: bool,
    /// Seconds added to the clock.
    pub offset: f64,
}

impl Follow {
    fn pass(&self) -> f64 {
        self.wait + self.seconds
    }

    /// Seconds until it repeats.
    pub fn cycle(&self) -> f64 {
        if self.play == PlayMode::PingPong { 2.0 * self.pass() } else { self.pass() }
    }

    /// The reading of the clock at which it stops for good.
    pub(super) fn end(&self) -> f64 {
        if self.play == PlayMode::Once { (self.pass() - self.offset).max(0.0) } else { f64::INFINITY }
    }

    /// The metres from `start` at `time`. If a jump lies between `time` and `now`, it is taken from `now`'s side.
    pub(super) fn travelled(&self, time: f64, now: f64) -> f64 {
        let time = time + self.offset;
        let pass = match self.play {
            PlayMode::Once => 0.0,
            PlayMode::Loop if !self.is_endless => ((now + self.offset + EARLY) / self.pass()).floor(),
            PlayMode::Loop | PlayMode::PingPong => (time / self.pass()).floor(),
        };
        let fraction = ((time - pass * self.pass() - self.wait) / self.seconds).clamp(0.0, 1.0);
        let progress = match self.play {
            PlayMode::PingPong if pass % 2.0 != 0.0 => self.ease.progress(1.0 - fraction),
            PlayMode::Loop if self.is_endless => pass + self.ease.progress(fraction),
            _ => self.ease.progress(fraction),
        };
        self.travel * progress
    }

    /// The place that is `travelled` metres from `start`, in the lap of the path that the follower is on at `now`.
    pub(super) fn frame(&self, travelled: f64, now: f64) -> Frame {
        let distance = self.start + travelled;
        if !self.is_endless || self.path.is_closed {
            return self.path.frame(distance);
        }
        let laps = (self.start + self.travelled(now, now)) / self.path.length();
        let lap = if self.travel > 0.0 { (laps + EARLY_LAPS).floor() } else { (laps - EARLY_LAPS).ceil() - 1.0 };
        self.path.frame(distance - lap * self.path.length())
    }

    /// Everywhere that a box can be which is up to `lead` metres ahead of the follower, or behind it.
    pub(super) fn sweep(&self, bounds: Bounds, lead: f64) -> Bounds {
        // The tick of a jump begins short of the path's start.
        let run_up = if self.is_endless { self.top_speed() * TICK } else { 0.0 };
        self.path.sweep(bounds, lead + run_up)
    }

    pub(super) fn top_speed(&self) -> f64 {
        self.travel.abs() / self.seconds * self.ease.top_slope() * self.path.stretch()
    }

    pub(super) fn can_jump(&self) -> bool {
        self.play == PlayMode::Loop && !(self.is_endless && self.path.is_closed)
    }

    /// Visits each fraction of the way between two times at which it sets off or arrives.
    pub(super) fn turning_points(&self, times: [f64; 2], visit: &mut impl FnMut(f64)) {
        let passes = |early: f64| times.map(|time| (time + self.offset - early) / self.pass());
        crossings(passes(0.0), visit);
        if self.wait > 0.0 {
            crossings(passes(self.wait), visit);
        }
    }

    /// All but its path.
    pub(super) fn numbers(&self) -> [f64; 8] {
        let [play, ease, is_endless] = [self.play as u8, self.ease as u8, self.is_endless.into()].map(f64::from);
        [self.start, self.travel, self.seconds, self.wait, self.offset, play, ease, is_endless]
    }
}

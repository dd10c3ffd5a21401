use super::crossings::crossings;
use crate::math::{Bounds, DVec3, sin_cos};

/// A sine: the metres of a wave, or the degrees of a swing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Oscillation {
    /// It is never zero.
    pub amplitude: DVec3,
    /// Seconds.
    pub period: f64,
    /// The cycles by which it is ahead.
    pub phase: f64,
}

impl Oscillation {
    /// From −1 to 1. With no phase, it starts at 0 and rises.
    pub(super) fn sine(&self, time: f64) -> f64 {
        sin_cos(360.0 * (time / self.period + self.phase)).0
    }

    /// Every value that it takes.
    pub(super) fn range(&self) -> Bounds {
        Bounds::of([self.amplitude, -self.amplitude])
    }

    pub(super) fn top_speed(&self) -> f64 {
        self.amplitude.length() * std::f64::consts::TAU / self.period
    }

    /// Visits each fraction of the way between two times at which it turns back.
    pub(super) fn turning_points(&self, times: [f64; 2], visit: &mut impl FnMut(f64)) {
        crossings(times.map(|time| 2.0 * (time / self.period + self.phase) - 0.5), visit);
    }

    pub(super) fn numbers(&self) -> [f64; 5] {
        [self.amplitude.x, self.amplitude.y, self.amplitude.z, self.period, self.phase]
    }
}

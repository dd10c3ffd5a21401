//! Turns the time of frames into whole ticks.

use tiltway::scene::TICK;

/// The most that one frame catches up, in seconds.
const LONGEST_FRAME: f64 = 0.1;

/// Each run and each round has its own rather than use `FixedUpdate`, since each has its own speed and pauses.
#[derive(Default)]
pub(super) struct TickClock {
    fraction: f64,
}

impl TickClock {
    /// How far through the latest tick this frame falls.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// Moves the drawn moment, backwards if `factor` is negative. Gives the count of ticks that must follow it.
    pub fn advance(&mut self, seconds: f64, factor: f64) -> usize {
        let moved = self.fraction + seconds.min(LONGEST_FRAME) * factor / TICK;
        let ticks = moved.floor();
        self.fraction = moved - ticks;
        ticks.abs() as usize
    }
}

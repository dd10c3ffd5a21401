//! How mechanics answer: with effects that are gathered over a tick, and settled at its end.

use super::down::{self, DownRequest};
use super::quicksand::{self, Sinking};
use super::seesaw::HingeLoad;
use super::wind::WindSum;
use super::{Outcome, TickContext};
use crate::math::DVec3;

/// An end of the run that this tick has come upon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PendingEnd {
    /// When, as a fraction of the tick.
    pub fraction: f64,
    pub outcome: Outcome,
    /// The goal's object.
    pub goal: Option<usize>,
    /// How many stages the goal advances, or 0.
    pub warp: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Effects {
    pub end: Option<PendingEnd>,
    pub reached_checkpoint: bool,
    pub(super) down: Option<DownRequest>,
    pub(super) wind: WindSum,
    /// The sum of what has been given to [`accelerate`](Self::accelerate).
    acceleration: Option<DVec3>,
    pub(super) sinking: Option<Sinking>,
    pub(super) hinge_loads: Vec<HingeLoad>,
}

impl Effects {
    pub fn new() -> Self {
        Self { hinge_loads: Vec::with_capacity(32), ..Self::default() }
    }

    /// Forgets the last tick's effects, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        let mut hinge_loads = std::mem::take(&mut self.hinge_loads);
        hinge_loads.clear();
        *self = Self { hinge_loads, ..Self::default() };
    }

    /// Takes over another ball's presses on seesaws, so that each seesaw answers all its balls at once.
    pub fn take_hinge_loads(&mut self, other: &mut Self) {
        self.hinge_loads.append(&mut other.hinge_loads);
    }

    /// Adds to the ball's acceleration in the next tick.
    pub(super) fn accelerate(&mut self, acceleration: DVec3) {
        *self.acceleration.get_or_insert_default() += acceleration;
    }

    /// Ends the run without a goal, `fraction` of the way through the tick.
    pub fn end_run(&mut self, fraction: f64, outcome: Outcome) {
        self.offer_end(PendingEnd { fraction, outcome, goal: None, warp: 0 });
    }

    /// The earliest end counts, and a goal wins a tie.
    pub(super) fn offer_end(&mut self, end: PendingEnd) {
        let rank = |end: &PendingEnd| end.fraction - if end.outcome == Outcome::Goal { 1e-6 } else { 0.0 };
        if self.end.is_none_or(|old| rank(&end) < rank(&old)) {
            self.end = Some(end);
        }
    }
}

impl TickContext<'_> {
    /// Applies the effects that were gathered over the tick.
    #[inline]
    pub fn settle(&mut self) {
        self.ball.field_acceleration = self.effects.wind.acceleration();
        if let Some(acceleration) = self.effects.acceleration {
            self.ball.field_acceleration += acceleration;
        }
        quicksand::settle(self);
        down::settle(self);
    }
}

use serde::{Deserialize, Serialize};

use super::down::EdgeTurn;
use crate::math::{DVec3, sin_cos, turn_between};
use crate::physics::{Ball, Forces};

/// One ball's part of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BallState {
    pub body: Ball,
    pub down: DVec3,
    pub edge_turn: Option<EdgeTurn>,
    /// Where a heading of 0 points.
    pub forward: DVec3,
    pub lean: DVec3,
    pub heading: u16,
    /// The acceleration that the last tick's winds and magnets give to this one.
    pub field_acceleration: DVec3,
    /// Metres into quicksand.
    pub sunk: f64,
    pub checkpoint: Option<usize>,
}

/// The level direction that a `yaw` in degrees faces.
pub(crate) fn forward_of(yaw: f64) -> DVec3 {
    let (sin, cos) = sin_cos(yaw);
    DVec3::new(-sin, 0.0, -cos)
}

impl BallState {
    pub fn new(position: DVec3, velocity: DVec3, yaw: f64) -> Self {
        Self { body: Ball::new(position, velocity), down: DVec3::NEG_Y, forward: forward_of(yaw), ..Self::default() }
    }

    /// Like `clone_from`, but it keeps its memory.
    pub fn copy_from(&mut self, other: &Self) {
        let Self { body, down, edge_turn, forward, lean, heading, field_acceleration, sunk, checkpoint } = other;
        self.body.copy_from(body);
        self.down = *down;
        self.edge_turn = *edge_turn;
        self.forward = *forward;
        self.lean = *lean;
        self.heading = *heading;
        self.field_acceleration = *field_acceleration;
        self.sunk = *sunk;
        self.checkpoint = *checkpoint;
    }

    /// The direction of gravity with the lean, and the ball's acceleration under gravity of this strength.
    #[inline]
    pub fn pull(&self, gravity: f64) -> (DVec3, DVec3) {
        let leaning_down = (self.down + self.lean).normalize();
        (leaning_down, leaning_down * gravity + self.field_acceleration)
    }

    /// What acts on it under gravity of this strength.
    #[inline]
    pub fn forces(&self, gravity: f64) -> Forces {
        let (leaning_down, acceleration) = self.pull(gravity);
        Forces { acceleration, gravity, down: self.down, leaning_down, level_down: self.level_down() }
    }

    /// *Down* as it was before any edge that the ball is rolling round.
    pub fn level_down(&self) -> DVec3 {
        self.edge_turn.map_or(self.down, |turn| turn.level_down)
    }

    /// Turns *down*, and forward and the lean with it.
    pub fn turn_down_to(&mut self, down: DVec3) {
        if down != self.down {
            let turn = turn_between(self.down, down, self.forward);
            self.forward = (turn * self.forward).reject_from_normalized(down).normalize();
            self.lean = (turn * self.lean).reject_from_normalized(down);
            self.down = down;
        }
    }

    /// Teleports it, upright and with nothing acting on it but gravity.
    pub fn stand_at(&mut self, position: DVec3, velocity: DVec3) {
        self.body.put(position, velocity);
        self.turn_down_to(self.level_down());
        self.edge_turn = None;
        self.lean = DVec3::ZERO;
        self.field_acceleration = DVec3::ZERO;
        self.sunk = 0.0;
    }
}

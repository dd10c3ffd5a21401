//! Keeping the world at a checkpoint, and going back to it.

use super::state::Scratch;
use super::{Event, EventKind, State};
use crate::math::DVec3;
use crate::physics::{Arrival, BALL_RADIUS};
use crate::stage::Stage;

/// How many of a world's numbers are copied for one unit of work.
const NUMBERS_A_UNIT: usize = 32;

impl State {
    /// Keeps the world for a fall to return to, with the ball at rest on the checkpoint.
    pub(super) fn save_checkpoint(&mut self, stage: &Stage, scratch: &mut Scratch) {
        let Some(checkpoint) = self.world.checkpoint else { return };
        let Some(saved) = &mut self.at_checkpoint else { return };
        scratch.meter.charge(self.world.size() / NUMBERS_A_UNIT);
        saved.copy_from(&self.world);
        let mut context = scratch.context(stage, saved, &mut self.events);
        // The ball is put above the checkpoint along the checkpoint's own Y, which may not be against *down*.
        let frame = context.space().frame(checkpoint, 1.0);
        let position = frame.origin() + frame.turn.y_axis * BALL_RADIUS;
        let velocity = context.space().velocity_at(checkpoint, position, 1.0);
        saved.ball.put(position, velocity);
        saved.turn_down_to(saved.level_down());
        saved.edge_turn = None;
        saved.lean = DVec3::ZERO;
        saved.field_acceleration = DVec3::ZERO;
        saved.sunk = 0.0;
    }

    /// Gives false if no checkpoint has been passed.
    pub(super) fn return_to_checkpoint(&mut self, stage: &Stage, scratch: &mut Scratch) -> bool {
        let Some(object) = self.world.checkpoint else { return false };
        let Some(saved) = &self.at_checkpoint else { return false };
        self.returned_on = Some(self.tick);
        scratch.meter.charge(saved.size() / NUMBERS_A_UNIT);
        self.world.copy_from(saved);
        scratch.poses.invalidate();
        scratch.stepper(stage, &mut self.world, 0.0).arrive(1.0, Arrival::Standing);
        self.previous_position = self.position();
        self.contact = None;
        self.events.push(Event { object, position: self.previous_position, kind: EventKind::Return });
        true
    }
}

//! Keeping a run at a checkpoint, and going back to it.

use super::state::Scratch;
use super::{Event, EventKind, State};
use crate::math::DVec3;
use crate::mechanics::{BallState, World};
use crate::physics::{Arrival, BALL_RADIUS, Space};
use crate::stage::Stage;

/// How many of a run's numbers are copied for one unit of work.
const NUMBERS_A_UNIT: usize = 32;

/// All of a run that a checkpoint brings back.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Snapshot {
    pub world: World,
    pub ball: BallState,
}

impl Snapshot {
    pub fn copy_from(&mut self, world: &World, ball: &BallState) {
        self.world.copy_from(world);
        self.ball.copy_from(ball);
    }

    /// About how many numbers it holds.
    pub fn size(&self) -> usize {
        self.world.size() + self.ball.body.size()
    }
}

/// The position and the velocity of a ball that stands on a checkpoint.
pub(super) fn stand_on(space: &mut Space, checkpoint: usize) -> (DVec3, DVec3) {
    // The ball is put above the checkpoint along the checkpoint's own Y, which may not be against *down*.
    let frame = space.frame(checkpoint, 1.0);
    let position = frame.origin() + frame.turn.y_axis * BALL_RADIUS;
    (position, space.velocity_at(checkpoint, position, 1.0))
}

impl State {
    /// Keeps the run for a fall to return to, with the ball at rest on the checkpoint.
    pub(super) fn save_checkpoint(&mut self, stage: &Stage, scratch: &mut Scratch) {
        let Some(checkpoint) = self.ball.checkpoint else { return };
        let Some(saved) = &mut self.at_checkpoint else { return };
        saved.copy_from(&self.world, &self.ball);
        scratch.meter.charge(saved.size() / NUMBERS_A_UNIT);
        let mut context = scratch.context(stage, &mut saved.world, &mut saved.ball, &mut self.events);
        let (position, velocity) = stand_on(&mut context.space(), checkpoint);
        saved.ball.stand_at(position, velocity);
    }

    /// Gives false if no checkpoint has been passed.
    pub(super) fn return_to_checkpoint(&mut self, stage: &Stage, scratch: &mut Scratch) -> bool {
        let Some(object) = self.ball.checkpoint else { return false };
        let Some(saved) = &self.at_checkpoint else { return false };
        self.returned_on = Some(self.tick);
        scratch.meter.charge(saved.size() / NUMBERS_A_UNIT);
        self.world.copy_from(&saved.world);
        self.ball.copy_from(&saved.ball);
        scratch.poses.invalidate();
        scratch.stepper(stage, &self.world, &mut self.ball, 0.0).arrive(1.0, Arrival::Standing);
        self.previous_position = self.position();
        self.contact = None;
        self.events.push(Event { object, position: self.previous_position, kind: EventKind::Return });
        true
    }
}

//! The ball's speed along a curve that turns.
//!
//! Each facet of a spinning drum lifts and drops the ball, and the small errors of those pushes add up to a grip that a
//! smooth drum does not have. So the speed is taken from energy instead. Seen from a frame that moves with the body, a
//! surface does no work. With `u` the velocity of that frame at the centre, ½|v − u|² − ½|u|² (the Jacobi integral)
//! changes only by the work of drag and of the fields.

use super::contact::ContactPoint;
use super::mover::blend;
use super::step::{Halt, Stepper};
use super::tolerances::ROUNDING;
use crate::math::{DAffine3, DVec3};
use crate::scene::TICK;

/// In m/s. A ball that is slower than this along the surface stays on one facet, and its energy would give a poor speed.
const SLOWEST: f64 = 0.5;

/// What has happened to the ball's velocity since a substep began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SubstepLog {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The change that drag made, and the velocity halfway through it.
    pub drag: DVec3,
    pub dragged_at: DVec3,
    /// Whether the ball has had an impact that was not at a seam.
    pub was_struck: bool,
    pub has_bounced: bool,
    pub touched: Touched,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Touched {
    #[default]
    Nothing,
    Only(usize),
    Several,
}

impl SubstepLog {
    #[inline]
    pub fn note_touch(&mut self, body: usize) {
        let is_only = self.touched == Touched::Nothing || self.touched == Touched::Only(body);
        self.touched = if is_only { Touched::Only(body) } else { Touched::Several };
    }
}

impl Stepper<'_> {
    /// Sets the ball's speed along a turning body that it has rolled on, and on nothing else, through a substep.
    pub(super) fn keep_energy_on(&mut self, contact: &ContactPoint) -> Result<(), Halt> {
        let log = self.work.log;
        let turns = self.space.service.traits[contact.body].turns;
        if !turns || log.was_struck || log.touched != Touched::Only(contact.body) {
            return Ok(());
        }
        let [start, end] = self.work.substep;
        // The push-out moves the ball across the frame's field of velocity, so it must be in the sum.
        if contact.gap < -ROUNDING {
            self.depenetrate(end)?;
        }
        let seconds = (end - start) * TICK;
        let frame_velocity = self.velocity_field(contact.body);
        let before = frame_velocity.transform_point3(log.position);
        let after = frame_velocity.transform_point3(self.ball.position);
        let mut acceleration = self.forces.acceleration;
        if self.space.service.surface(contact.body).attracts {
            // Gravity that faces the surface does no work along it.
            acceleration -= self.forces.down * self.forces.down.dot(self.forces.leaning_down) * self.forces.gravity;
        }
        let rolled = self.ball.position - log.position - (before + after) / 2.0 * seconds;
        let work = acceleration.dot(rolled) + log.drag.dot(log.dragged_at - before);
        let integral = (log.velocity - before).length_squared() - before.length_squared() + 2.0 * work;
        let relative = self.ball.velocity - after;
        let across = relative.project_onto_normalized(contact.normal);
        let along = relative - across;
        let speed_squared = integral + after.length_squared() - across.length_squared();
        if along.length() > SLOWEST && speed_squared > SLOWEST * SLOWEST {
            self.ball.velocity = after + across + along.normalize() * speed_squared.sqrt();
        }
        Ok(())
    }

    /// The map from a point of the world to the velocity that a body's frame has there, in the middle of the substep.
    fn velocity_field(&mut self, body: usize) -> DAffine3 {
        let [first, last] = self.work.substep;
        let start = self.space.hard_transform(body, first);
        let end = self.space.hard_transform(body, last);
        let per_second = 1.0 / ((last - first) * TICK);
        blend(&start, -per_second, &end, per_second) * blend(&start, 0.5, &end, 0.5).inverse()
    }
}

//! Pushing apart the balls that overlap as a tick ends, as after a wormhole or in a squeeze.

use super::plan::Progress;
use super::{CrowdStepper, Group, Sphere};
use crate::math::DVec3;
use crate::physics::tolerances::{BALL_CRUSH, BALL_OVERLAP, LONGEST_PUSH};
use crate::physics::{BALL_RADIUS, Halt, Leg, MOST_BALLS};

/// Each push may bring a ball to a body or a ball that the one before did not know of.
const MOST_PUSHES: usize = 32;

impl<S: Sphere> CrowdStepper<'_, S> {
    /// Balls that have no room to part are crushed.
    pub(super) fn separate(&mut self) {
        for _ in 0..MOST_PUSHES {
            if self.overlapping(BALL_OVERLAP).count == 0 || self.space.meter.is_exhausted() {
                return;
            }
            self.push_apart();
        }
        for &ball in self.overlapping(BALL_CRUSH).balls() {
            self.work.plans[ball].progress = Progress::Halted(Halt::Crushed(1.0));
        }
    }

    fn push_apart(&mut self) {
        let pile = self.overlapping(0.0);
        for &ball in pile.balls() {
            self.nudge(ball, DVec3::ZERO);
        }
        self.constrain_pairs(&pile, |gap| -gap - BALL_OVERLAP / 2.0);
        self.constrain_surfaces(&pile, |contact| -contact.gap);
        let mut pushes = [DVec3::ZERO; MOST_BALLS];
        self.solve(&mut pushes);
        for &ball in pile.balls() {
            self.nudge(ball, pushes[ball].clamp_length_max(LONGEST_PUSH));
        }
    }

    /// Moves a ball at the tick's end, clears it of the bodies there, and finds its contacts with them.
    fn nudge(&mut self, ball: usize, push: DVec3) {
        if self.work.plans[ball].progress != Progress::Arrived {
            return;
        }
        let mut stepper = self.stepper(ball);
        stepper.work.substep = [0.0, 1.0];
        let pushed = stepper.push_to(stepper.ball.position + push, 1.0, Leg::Ordinary);
        let progress = match pushed.and_then(|()| stepper.depenetrate(1.0)) {
            Ok(overlap) if overlap > BALL_CRUSH => Progress::Halted(Halt::Crushed(1.0)),
            Ok(_) => Progress::Arrived,
            Err(halt) => Progress::Halted(halt),
        };
        self.work.plans[ball].progress = progress;
    }

    /// The balls that are further than `depth` into another.
    fn overlapping(&self, depth: f64) -> Group {
        let position_of = |ball: usize| self.spheres[ball].body().position;
        let has_arrived = |ball: &usize| self.work.plans[*ball].progress == Progress::Arrived;
        let nearest = 2.0 * BALL_RADIUS - depth;
        let mut group = Group::default();
        for ball in (0..self.spheres.len()).filter(has_arrived) {
            for other in (0..ball).filter(has_arrived) {
                if position_of(ball).distance_squared(position_of(other)) < nearest * nearest {
                    group.add(ball);
                    group.add(other);
                }
            }
        }
        group.sort_by_position(position_of);
        group
    }
}

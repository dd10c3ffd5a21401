//! Keeping the ball on adhesive surfaces.

use super::contact::ContactPoint;
use super::footing::Foothold;
use super::step::{Halt, Stepper};
use super::tolerances::SKIN;
use super::{BALL_RADIUS, Leg};
use crate::math::DVec3;

impl Stepper<'_> {
    /// Cancels the part of `velocity` that would leave an adhesive contact, unless it rolls on along another.
    #[inline]
    pub(super) fn cling(&mut self, velocity: DVec3) -> DVec3 {
        let leaving = |contact: &ContactPoint| contact.normal.dot(velocity - contact.velocity);
        let adhesive = self.work.contacts.iter().filter(|contact| self.space.service.surface(contact.body).adhesive);
        let Some(&held) = adhesive.min_by(|a, b| leaving(a).total_cmp(&leaving(b))) else { return velocity };
        self.work.clinging = !self.work.launched;
        if self.work.launched || self.work.contacts.iter().any(|contact| leaving(contact) < 1e-9) {
            return velocity;
        }
        let along = velocity - held.normal * leaving(&held);
        along + self.constrain(along).0.change
    }

    /// Brings a ball that has rolled over a convex bend back to the surface, at the same speed.
    pub(super) fn snap_back(&mut self, travelled: f64) -> Result<(), Halt> {
        let service = self.space.service;
        let centre = self.ball.position;
        let Some((body, point)) = self.space.nearest(centre, BALL_RADIUS + travelled + 0.01, |_| true) else {
            return Ok(());
        };
        if !service.surface(body).adhesive {
            return Ok(());
        }
        let normal = (centre - point).normalize_or_zero();
        let has_lifted = centre.distance(point) > BALL_RADIUS + SKIN / 2.0;
        if has_lifted {
            self.push_to(point + normal * BALL_RADIUS, 1.0, Leg::Ordinary)?;
        }
        // A footing from before the bend would pull the ball ever faster round a gravity floor.
        self.hold_on(body, Foothold { point, normal, fraction: 1.0, on_face: false, is_held: true });

        let carried = self.space.velocity_at(service.bodies[body].owner, point, 1.0);
        let relative = self.ball.velocity - carried;
        if relative.dot(normal) > 0.0 {
            let along = relative.reject_from_normalized(normal);
            // A ball that leaves steeply is not on a bend: the surface has stopped under it. It loses that speed.
            let speed = if along.length() > 0.5 * relative.length() { relative.length() } else { along.length() };
            self.ball.velocity = carried + along.normalize_or_zero() * speed;
        }
        Ok(())
    }
}

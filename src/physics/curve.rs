//! Rolling over the facets of a curve as if it were smooth.
//!
//! A ball that runs into the next facet of any curve is turned along it at the same speed. That is enough where a
//! still curve is finely meshed. On a curve that turns, is stretched, is coarse or attracts, the ball also hops off
//! each facet, and so misses drag or gains speed. Such a body is *followed*: after each substep the ball is put back
//! on it, if a smooth surface would have held the ball too.

use super::contact::ContactPoint;
use super::footing::Foothold;
use super::planes::Solution;
use super::step::{Halt, Stepper};
use super::tolerances::{ROUNDING, SKIN};
use super::{BALL_RADIUS, Leg, Service};
use crate::geometry::FACET_BEND;
use crate::math::{Bounds, DAffine3, DVec3, turn_between};
use crate::scene::TICK;

/// Two normals belong to one surface if their cosine is over this: 60 degrees, which allows for a stretched curve.
const SAME_SURFACE: f64 = 0.5;
/// A ball that parts from a surface more slowly than this, in m/s, is rolling along it.
const TANGENT: f64 = 1e-6;

/// The ball's place on a followed body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Roll {
    body: usize,
    triangle: usize,
    normal: DVec3,
    is_on_edge: bool,
    /// In m/s, the push that the body has given since the last convex seam. A smooth curve would have given less,
    /// and left the rest to turn the ball, so the next seam may take that much back.
    spare_push: f64,
    /// In m/s, the push of the last concave seam. A smooth curve would have spread it over the facet, so a facet
    /// that turns away from under the ball may take that much back.
    seam_push: f64,
    /// In m/s, the push of this substep alone. It is all that a sharp edge may take back.
    latest_push: f64,
}

/// What the ball has come to in a substep.
#[derive(Clone, Copy, PartialEq)]
enum Bend {
    None,
    Smooth,
    Sharp,
}

impl Roll {
    /// Moves a roll on to a contact, or starts one if the contact is with another body.
    fn move_to<'a>(roll: &'a mut Option<Self>, contact: &ContactPoint) -> &'a mut Self {
        let old = roll.filter(|roll| roll.body == contact.body).unwrap_or_default();
        let &ContactPoint { body, index, normal, on_face, .. } = contact;
        roll.insert(Self { body, triangle: index, normal, is_on_edge: !on_face, ..old })
    }
}

impl ContactPoint {
    #[inline]
    fn is_on_followed_floor(&self, service: &Service) -> bool {
        service.traits[self.body].is_followed && !self.is_on_rail(service)
    }
}

impl Stepper<'_> {
    /// Whether an impact of this speed is only the ball's coming to the next facet of a curve.
    #[inline]
    pub(super) fn is_next_facet(&self, contact: &ContactPoint, relative: DVec3, speed: f64) -> bool {
        let Some(mesh) = self.space.service.bodies[contact.body].collider.mesh().filter(|mesh| mesh.curved) else {
            return false;
        };
        if !self.ball.touching().any(|body| body == contact.body) {
            return false;
        }
        let slight = FACET_BEND * relative.length();
        if speed < slight && mesh.is_rounded(contact.index) {
            return true;
        }
        let was_rolling_on = |triangle: usize, normal: DVec3| {
            normal.dot(contact.normal) > SAME_SURFACE
                && relative.dot(normal).abs() < slight
                && mesh.is_smooth_between(triangle, contact.index)
        };
        let mut others = self.work.contacts.iter().filter(|other| other.body == contact.body);
        others.any(|other| other.index != contact.index && was_rolling_on(other.index, other.normal))
            || self
                .ball
                .roll
                .is_some_and(|roll| roll.body == contact.body && was_rolling_on(roll.triangle, roll.normal))
    }

    /// Notes the push with which a concave seam has turned the ball.
    #[inline]
    pub(super) fn note_seam(&mut self, contact: &ContactPoint, push: f64) {
        let service = self.space.service;
        if !contact.is_on_followed_floor(service) {
            return;
        }
        let moves = self.space.scene.moves(service.bodies[contact.body].owner);
        let roll = Roll::move_to(&mut self.ball.roll, contact);
        if moves {
            roll.seam_push = roll.seam_push.max(push);
        }
        self.turn_gravity_to(contact);
    }

    /// Notes which followed body bears the ball in a round, and with what push. `portion` of the round was played.
    #[inline]
    pub(super) fn note_weight(&mut self, weight: &Solution, portion: f64) {
        let service = self.space.service;
        let contacts = &self.work.contacts;
        let is_floor =
            |contact: &ContactPoint| service.traits[contact.body].is_followed && !contact.is_on_rail(service);
        let pushes = weight.pushes().iter().filter(|push| is_floor(&contacts[push.plane]));
        let (contact, push) = match pushes.max_by(|a, b| a.amount.total_cmp(&b.amount)) {
            Some(push) => (&contacts[push.plane], push.amount * portion),
            None => match contacts.iter().find(|contact| is_floor(contact)) {
                Some(contact) => (contact, 0.0),
                None => return,
            },
        };
        let roll = Roll::move_to(&mut self.ball.roll, contact);
        roll.spare_push += push;
        roll.latest_push += push;
    }

    /// At the end of a substep, puts the ball back on the body that it follows, or lets it go.
    pub(super) fn follow_curve(&mut self, mut roll: Roll) -> Result<(), Halt> {
        self.ball.roll = None;
        if self.work.launched || self.work.bounced {
            return Ok(());
        }
        let [start, end] = self.work.substep;
        let Some((contact, place)) = self.nearest_beneath(&roll, (end - start) * TICK) else { return Ok(()) };
        let relative = self.ball.velocity - contact.velocity;
        let parting = relative.dot(contact.normal);
        if parting > TANGENT {
            match self.bend_to(&roll, &contact, &place) {
                Bend::None if parting <= roll.seam_push => roll.seam_push -= parting,
                Bend::Smooth if parting <= roll.spare_push + roll.seam_push => {
                    roll.spare_push = if contact.on_face { 0.0 } else { (roll.spare_push - parting).max(0.0) };
                    roll.seam_push = 0.0;
                }
                Bend::Sharp if parting <= roll.latest_push && self.space.service.surface(roll.body).attracts => {
                    roll.spare_push = 0.0;
                }
                _ => return Ok(()),
            }
            self.press_onto(&contact, relative)?;
        } else if contact.gap > SKIN {
            return Ok(());
        }
        self.ball.roll = Some(Roll { triangle: contact.index, normal: contact.normal, latest_push: 0.0, ..roll });
        let ContactPoint { point, normal, on_face, .. } = contact;
        self.hold_on(roll.body, Foothold { point, normal, fraction: end, on_face, is_held: true });
        self.turn_gravity_to(&contact);
        Ok(())
    }

    /// The nearest point of the followed surface at the end of a substep of `seconds`, and the body's transform.
    fn nearest_beneath(&mut self, roll: &Roll, seconds: f64) -> Option<(ContactPoint, DAffine3)> {
        let service = self.space.service;
        let centre = self.ball.position;
        let lift = (roll.spare_push + roll.seam_push).min(self.ball.velocity.length() + roll.seam_push) * seconds;
        let reach = BALL_RADIUS + SKIN + lift.min(BALL_RADIUS);
        let region = Bounds::around(centre, reach);
        let mover = self.place_mover(roll.body, region, self.work.substep[1])?;
        let mesh = service.bodies[roll.body].collider.mesh()?;
        let mut nearest: Option<ContactPoint> = None;
        let rank = |contact: &ContactPoint| (contact.gap, !contact.on_face, contact.index);
        self.space.triangles_of(roll.body, &mover.now, region, |index, triangle| {
            let contact = ContactPoint::with(triangle, centre, roll.body, index);
            let is_beneath = contact.normal.dot(roll.normal) > SAME_SURFACE && !mesh.is_rail(index);
            if is_beneath && nearest.is_none_or(|nearest| rank(&contact) < rank(&nearest)) {
                nearest = Some(contact);
            }
        });
        let nearest = nearest.filter(|nearest| nearest.gap + BALL_RADIUS <= reach)?;
        let is_shown = self.space.is_shown(roll.body);
        is_shown.then(|| (ContactPoint { velocity: mover.velocity_at(nearest.point), ..nearest }, mover.now))
    }

    fn bend_to(&mut self, roll: &Roll, contact: &ContactPoint, place: &DAffine3) -> Bend {
        let Some(mesh) = self.space.service.bodies[roll.body].collider.mesh() else { return Bend::None };
        if !contact.on_face {
            let is_sharp = self.space.is_sharp_edge(roll.body, place, contact.point, contact.normal);
            if is_sharp { Bend::Sharp } else { Bend::Smooth }
        } else if mesh.is_flat_between(roll.triangle, contact.index) && !roll.is_on_edge {
            Bend::None
        } else if mesh.is_smooth_between(roll.triangle, contact.index) {
            Bend::Smooth
        } else {
            Bend::Sharp
        }
    }

    /// Closes the gap to a surface, and turns the ball along it.
    fn press_onto(&mut self, contact: &ContactPoint, relative: DVec3) -> Result<(), Halt> {
        let end = self.work.substep[1];
        let drop = -contact.normal * contact.gap.max(0.0);
        // Gravity that turns with the surface has not really lifted the ball, so it gives nothing back.
        let attracts = self.space.service.surface(contact.body).attracts;
        let work = if attracts { 0.0 } else { self.forces.acceleration.dot(drop) };
        let speed = (relative.length_squared() + 2.0 * work).max(0.0).sqrt();
        let along = relative.reject_from_normalized(contact.normal);
        // A ball that leaves steeply is not on a bend, and is not turned along one.
        let is_on_bend = along.length() > SAME_SURFACE * relative.length();
        self.ball.velocity = contact.velocity + if is_on_bend { along.normalize_or_zero() * speed } else { along };
        if contact.gap > ROUNDING {
            self.work.pressed = true;
            self.push_to(self.ball.position + drop, end, Leg::Ordinary)?;
        }
        Ok(())
    }

    /// Has the rest of the tick's gravity face an attracting curve, as the next tick's will. Gravity that lags behind
    /// the facets would drive the ball round a convex one, and brake it in a concave one.
    fn turn_gravity_to(&mut self, contact: &ContactPoint) {
        let forces = &mut self.forces;
        if self.space.service.surface(contact.body).attracts && -contact.normal.dot(forces.down) > SAME_SURFACE {
            let turn = turn_between(forces.down, -contact.normal, DVec3::ZERO);
            let gravity = forces.leaning_down * forces.gravity;
            forces.acceleration += turn * gravity - gravity;
            forces.leaning_down = turn * forces.leaning_down;
            forces.down = -contact.normal;
        }
    }
}

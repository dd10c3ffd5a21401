//! Rolling over the facets of a curve as if it were smooth.
//!
//! A ball that runs into the next facet of any curve is turned along it at the same speed. That is enough where a
//! still curve is finely meshed. On a curve that turns, is stretched, is coarse or attracts, the ball also hops off
//! each facet, and so misses drag or gains speed. Such a body is *followed*: after each substep the ball is put back
//! on it, if a smooth surface would have held the ball too.

use serde::{Deserialize, Serialize};

use super::contact::ContactPoint;
use super::footing::Foothold;
use super::planes::Solution;
use super::step::{Halt, Stepper};
use super::tolerances::{PAST_SEAM, ROUNDING, SKIN, SQUARE_ON};
use super::{BALL_RADIUS, Body, Leg, Service};
use crate::geometry::{FACET_BEND, Mesh};
use crate::math::{Bounds, DAffine3, DVec3, turn_between};
use crate::scene::TICK;

/// Two normals belong to one surface if their cosine is over this: 60 degrees, which allows for a stretched curve.
const SAME_SURFACE: f64 = 0.5;
/// *Down* faces a surface if its cosine with the normal is over this: 6 degrees.
const FACING: f64 = 0.995;
/// A ball is going along a facet if it is this many metres from it, and the sine of its angle to it is under [`ALONG`].
const SKIMMING: f64 = 0.01;
const ALONG: f64 = 0.02;
/// A ball that has lifted off by more than this in a substep, in metres, has left the surface.
const HIGHEST_LIFT: f64 = 0.05;
/// A ball that parts from a surface more slowly than this, in m/s, is rolling along it.
const TANGENT: f64 = 1e-6;

/// The ball's place on a followed body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Roll {
    body: usize,
    triangle: usize,
    normal: DVec3,
    /// False while the ball is just off the surface, and this only remembers where it was.
    is_attached: bool,
    /// Whether the last substep ended between two faces.
    is_on_edge: bool,
    /// Whether the surface has bent under the ball. Until it has, it may be only a flat platform.
    has_met_seam: bool,
    /// In m/s, the push that the body has given since the last seam. A smooth curve would have spread it out, so the
    /// body may take that much back to turn the ball.
    spare_push: f64,
    /// In m/s, the most that the last concave seam may have given. A flat facet that the ball is lifting
    /// off keeps no more than this to take back.
    seam_push: f64,
    /// In m/s, the push of this substep alone. It is all that a sharp edge may take back.
    latest_push: f64,
}

/// What the ball has come to in a substep.
#[derive(Clone, Copy, PartialEq)]
enum Bend {
    None,
    /// A seam between two facets.
    Smooth,
    /// A sharp edge or a true sphere. The ball's path round either really is a curve.
    Sharp,
}

impl Roll {
    /// Whether its body and its triangle are among these.
    pub fn fits(&self, bodies: &[Body]) -> bool {
        let triangles = |body: &Body| body.collider.mesh().map_or(1, |mesh| mesh.triangles.len());
        bodies.get(self.body).is_some_and(|body| body.is_hard() && self.triangle < triangles(body))
    }

    pub fn is_faced_by(&self, down: DVec3) -> bool {
        self.is_attached && -self.normal.dot(down) > FACING
    }

    /// Moves a roll on to a contact, or starts one if the contact is with another body.
    fn move_to<'a>(roll: &'a mut Option<Self>, contact: &ContactPoint) -> &'a mut Self {
        let old = roll.filter(|roll| roll.body == contact.body).unwrap_or_default();
        let &ContactPoint { body, index, normal, .. } = contact;
        roll.insert(Self { body, triangle: index, normal, is_attached: true, ..old })
    }

    /// The spare push that is left once a ball that is parting from the surface has been turned along it. Gives `None`
    /// if a smooth surface would have let the ball go.
    fn spare_after(&self, bend: Bend, contact: &ContactPoint, relative: DVec3, attracts: bool) -> Option<f64> {
        let parting = relative.dot(contact.normal);
        let left = self.spare_push - parting;
        // Speed away from the surface that its bending does not explain is real, and the ball keeps it.
        let bending = relative.length() * contact.normal.distance(self.normal);
        if left < 0.0 || parting > bending + self.seam_push + self.latest_push {
            return None;
        }
        match bend {
            Bend::None => (self.seam_push > 0.0).then(|| left.min(self.seam_push)),
            Bend::Smooth if !contact.on_face => Some(left),
            // Here a hop would gain speed, so enough is kept for a larger seam that comes soon after.
            Bend::Smooth if attracts => Some(left.min(FACET_BEND * relative.length())),
            Bend::Smooth => Some(left.min(self.seam_push)),
            Bend::Sharp => (attracts && parting <= self.latest_push).then_some(0.0),
        }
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
    pub(super) fn is_next_facet(&mut self, contact: &ContactPoint, relative: DVec3, speed: f64, fraction: f64) -> bool {
        let body = contact.body;
        let Some(mesh) = self.space.service.bodies[body].collider.mesh().filter(|mesh| mesh.curved) else {
            return false;
        };
        if !self.ball.touching().any(|touched| touched == body) {
            return false;
        }
        let slight = FACET_BEND * relative.length();
        if speed < slight && mesh.is_rounded(contact.index) {
            return true;
        }
        // At a coarser seam, the ball must have come along a facet whose bend to this one explains the impact.
        let is_facet_before = |triangle: usize, normal: DVec3| {
            normal.dot(contact.normal) > SAME_SURFACE
                && relative.dot(normal).abs() < slight
                && !mesh.is_flat_between(triangle, contact.index)
                && mesh.is_smooth_between(triangle, contact.index)
        };
        if self.ball.roll.is_some_and(|roll| roll.body == body && is_facet_before(roll.triangle, roll.normal)) {
            return true;
        }
        let centre = self.ball.position;
        let place = self.space.hard_transform(body, fraction);
        let mut is_found = false;
        self.space.triangles_of(body, &place, Bounds::around(centre, BALL_RADIUS + SKIMMING), |index, triangle| {
            let other = ContactPoint::with(triangle, centre, body, index);
            is_found |= other.gap < SKIMMING
                && relative.dot(other.normal).abs() < ALONG * relative.length()
                && is_facet_before(index, other.normal);
        });
        is_found
    }

    /// Takes from the ball's speed what a push-out at a seam has given it in height, beyond one seam's worth in a tick.
    ///
    /// A sweep sinks a little past each seam, and the ball is lifted out again. Charging for the first lift too would
    /// change nearly every run on a curve, and so outdate its replay.
    pub(super) fn pay_for_lift(&mut self, push: DVec3) {
        let service = self.space.service;
        let is_still_curve = |contact: &ContactPoint| {
            let is_curved = service.bodies[contact.body].collider.mesh().is_some_and(|mesh| mesh.curved);
            is_curved && !contact.moves && !service.surface(contact.body).attracts
        };
        if push.length() > 2.0 * PAST_SEAM || !self.work.contacts.iter().any(is_still_curve) {
            return;
        }
        let free = PAST_SEAM * self.forces.gravity;
        let energy = self.work.seam_energy - self.forces.acceleration.dot(push);
        self.work.seam_energy = energy.min(free);
        let speed_squared = self.ball.velocity.length_squared();
        if energy > free && speed_squared > 2.0 * (energy - free) {
            self.ball.velocity *= (1.0 - 2.0 * (energy - free) / speed_squared).sqrt();
        }
    }

    /// Notes the push with which a facet has turned the ball.
    #[inline]
    pub(super) fn note_facet(&mut self, contact: &ContactPoint, push: f64) {
        let service = self.space.service;
        if !contact.is_on_followed_floor(service) {
            return;
        }
        let body = &service.bodies[contact.body];
        let last = self.ball.roll.filter(|roll| roll.body == contact.body);
        let roll = Roll::move_to(&mut self.ball.roll, contact);
        roll.spare_push += push;
        roll.latest_push += push;
        if let Some((last, mesh)) = last.zip(body.collider.mesh())
            && !mesh.is_flat_between(last.triangle, contact.index)
        {
            let speed = (self.ball.velocity - contact.velocity).length();
            roll.has_met_seam = true;
            roll.seam_push = push.max(FACET_BEND * speed);
            // A ball that has hopped over the seam is owed the push that it would have had there.
            let cosine = mesh.bend_cosine(last.triangle, contact.index);
            let whole_push = speed * (1.0 - cosine * cosine).max(0.0).sqrt();
            roll.spare_push = roll.spare_push.max(whole_push.min(roll.seam_push));
        }
        if contact.on_face {
            self.stand_on(contact, false);
        }
    }

    /// Notes which followed body bears the ball in a round, and with what push. `portion` of the round was played.
    #[inline]
    pub(super) fn note_weight(&mut self, weight: &Solution, portion: f64) {
        let service = self.space.service;
        let contacts = &self.work.contacts;
        let is_floor = |contact: &ContactPoint| contact.is_on_followed_floor(service);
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
    pub(super) fn follow_curve(&mut self, roll: Roll) -> Result<(), Halt> {
        let Roll { body, triangle, normal, .. } = roll;
        let is_near = roll.is_attached || self.ball.touching().any(|touched| touched == body);
        self.ball.roll = is_near.then(|| Roll { body, triangle, normal, ..Roll::default() });
        if !roll.is_attached || self.work.launched || self.work.log.has_bounced {
            return Ok(());
        }
        let [start, end] = self.work.substep;
        let Some((contact, place)) = self.nearest_beneath(&roll, (end - start) * TICK) else { return Ok(()) };
        let relative = self.ball.velocity - contact.velocity;
        let parting = relative.dot(contact.normal);
        let mut spare_push = roll.spare_push;
        let is_sphere = self.space.service.bodies[body].collider.mesh().is_none();
        let mut has_met_seam = roll.has_met_seam || is_sphere;
        if parting > TANGENT {
            let bend = self.bend_to(&roll, &contact, &place);
            let attracts = self.space.service.surface(body).attracts;
            let Some(left) = roll.spare_after(bend, &contact, relative, attracts) else {
                if bend == Bend::Smooth {
                    self.stand_on(&contact, false);
                }
                return Ok(());
            };
            spare_push = left;
            has_met_seam |= bend != Bend::None;
            self.press_onto(&contact, relative)?;
        } else if contact.gap > SKIN {
            // The ball is about to meet the next facet, or it has left the surface.
            if parting < 0.0 && roll.seam_push > 0.0 {
                self.ball.roll = Some(Roll { latest_push: 0.0, ..roll });
                self.keep_energy_on(&contact)?;
            }
            return Ok(());
        }
        if has_met_seam {
            self.keep_energy_on(&contact)?;
        }
        let ContactPoint { index, normal, on_face, .. } = contact;
        let is_on_edge = !on_face;
        self.ball.roll =
            Some(Roll { triangle: index, normal, is_on_edge, has_met_seam, spare_push, latest_push: 0.0, ..roll });
        self.stand_on(&contact, true);
        Ok(())
    }

    /// Makes a surface the ball's foothold for the rest of the substep.
    fn stand_on(&mut self, contact: &ContactPoint, is_held: bool) {
        let &ContactPoint { body, point, normal, on_face, .. } = contact;
        self.hold_on(body, Foothold { point, normal, fraction: self.work.substep[1], on_face, is_held });
        self.turn_gravity_to(contact);
    }

    /// The nearest point of the followed surface at the end of a substep of `seconds`, and the body's transform.
    fn nearest_beneath(&mut self, roll: &Roll, seconds: f64) -> Option<(ContactPoint, DAffine3)> {
        let service = self.space.service;
        let centre = self.ball.position;
        let reach = BALL_RADIUS + SKIN + (roll.spare_push * seconds).min(HIGHEST_LIFT);
        let region = Bounds::around(centre, reach);
        let mover = self.place_mover(roll.body, region, self.work.substep[1])?;
        let collider = &service.bodies[roll.body].collider;
        let nearest = match collider.mesh() {
            Some(mesh) => self.nearest_facet(mesh, roll, &mover.now, region),
            None => Some(ContactPoint::with_sphere(collider, &mover, centre)),
        };
        let nearest = nearest.filter(|nearest| nearest.gap + BALL_RADIUS <= reach)?;
        let is_shown = self.space.is_shown(roll.body);
        is_shown.then(|| (ContactPoint { velocity: mover.velocity_at(nearest.point), ..nearest }, mover.now))
    }

    fn nearest_facet(&mut self, mesh: &Mesh, roll: &Roll, place: &DAffine3, region: Bounds) -> Option<ContactPoint> {
        let centre = self.ball.position;
        let mut nearest: Option<ContactPoint> = None;
        let rank = |contact: &ContactPoint| (contact.gap, !contact.on_face, contact.index);
        self.space.triangles_of(roll.body, place, region, |index, triangle| {
            let mut contact = ContactPoint::with(triangle, centre, roll.body, index);
            contact.on_face |= contact.normal.dot(triangle.normal).abs() > SQUARE_ON;
            let is_beneath = contact.normal.dot(roll.normal) > SAME_SURFACE && !mesh.is_rail(index);
            if is_beneath && nearest.is_none_or(|nearest| rank(&contact) < rank(&nearest)) {
                nearest = Some(contact);
            }
        });
        nearest
    }

    fn bend_to(&mut self, roll: &Roll, contact: &ContactPoint, place: &DAffine3) -> Bend {
        let Some(mesh) = self.space.service.bodies[roll.body].collider.mesh() else { return Bend::Sharp };
        if !contact.on_face {
            let is_sharp = self.space.is_sharp_edge(roll.body, place, contact.point, contact.normal);
            if is_sharp { Bend::Sharp } else { Bend::Smooth }
        } else if mesh.is_flat_between(roll.triangle, contact.index) && !roll.is_on_edge {
            Bend::None
        } else if self.space.service.is_seam(roll.body, roll.triangle, contact.index) {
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
        let attracts = self.space.service.surface(contact.body).attracts;
        if attracts && self.work.faces_floor && -contact.normal.dot(forces.down) > SAME_SURFACE {
            let turn = turn_between(forces.down, -contact.normal, DVec3::ZERO);
            let gravity = forces.leaning_down * forces.gravity;
            forces.acceleration += turn * gravity - gravity;
            forces.leaning_down = turn * forces.leaning_down;
            forces.down = -contact.normal;
        }
    }
}

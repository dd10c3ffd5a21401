//! What the contacts do to the ball's velocity.

use super::Surface;
use super::contact::ContactPoint;
use super::notice::{Happened, post};
use super::planes::{Plane, Solution, solve, solve_one};
use super::step::Stepper;
use super::tolerances::{MOST_ESCAPE_RATIO, RESTITUTION_THRESHOLD};
use crate::geometry::FACET_BEND;
use crate::math::DVec3;

impl Stepper<'_> {
    /// The least change to `velocity` that takes it into none of the contacts, and the speed at which they squeeze
    /// the ball if no change of bounded size would do.
    pub(super) fn constrain(&self, velocity: DVec3) -> (Solution, f64) {
        let contacts = &self.work.contacts;
        if contacts.iter().all(|contact| !contact.moves) {
            return (constrain_by_still(contacts, velocity), 0.0);
        }
        let need = |contact: &ContactPoint| contact.normal.dot(contact.velocity - velocity);
        let solution = solve(contacts.len(), |k| Plane { normal: contacts[k].normal, need: need(&contacts[k]) });
        let fastest = contacts.iter().map(|contact| contact.velocity.length()).fold(0.0, f64::max);
        if let Some(bounded) =
            solution.filter(|bounded| bounded.change.length() <= 2.0 * velocity.length() + MOST_ESCAPE_RATIO * fastest)
        {
            return (bounded, 0.0);
        }
        // The ball goes with the first contact, and the others sink into it.
        let base = contacts.iter().find(|contact| !contact.moves).unwrap_or(&contacts[0]).velocity;
        let held = solve(contacts.len(), |k| Plane {
            normal: contacts[k].normal,
            need: contacts[k].normal.dot(base - velocity),
        });
        let held = held.unwrap_or_else(|| Solution::stopping(velocity - base));
        (held, contacts.iter().map(|contact| need(contact) - contact.normal.dot(held.change)).fold(0.0, f64::max))
    }

    /// Resolves all the contacts' impact as one, and gives the speed of any squeeze.
    pub(super) fn resolve_impact(&mut self, fraction: f64) -> f64 {
        let service = self.space.service;
        for k in 0..self.work.contacts.len() {
            let contact = self.work.contacts[k];
            self.record_contact(&contact, fraction);
            if let Some(launch) = service.surface(contact.body).launch {
                let launch = self.space.frame(service.bodies[contact.body].owner, fraction).turn * launch;
                self.launch(&contact, launch.normalize_or_zero(), launch.length(), fraction);
            }
        }
        let before = self.ball.velocity;
        let (impact, squeeze) = self.constrain(before);
        if !impact.is_nothing() {
            self.ball.velocity += impact.change;
        }
        if let Some(hardest) = impact.hardest() {
            let contact = self.work.contacts[hardest];
            let speed = impact.change.length();
            let relative = before - contact.velocity;
            let surface = service.surface(contact.body);
            let is_facet = self.is_next_facet(&contact, relative, speed, fraction);
            if is_facet {
                let along = (relative + impact.change).normalize_or_zero();
                self.ball.velocity = contact.velocity + along * relative.length();
                self.note_facet(&contact, speed);
            } else if speed > RESTITUTION_THRESHOLD && !surface.adhesive {
                self.ball.velocity += impact.change * (surface.restitution * (speed - RESTITUTION_THRESHOLD) / speed);
                self.work.log.has_bounced |= surface.restitution > 0.0;
            }
            // A ball that goes round with a body meets it afresh in each substep, and that is no blow either.
            self.work.log.was_struck |= !is_facet && speed > FACET_BEND * before.length();
            self.record_pushes(&impact, 1.0, if is_facet { 0.0 } else { speed }, fraction);
        }
        for k in 0..self.work.contacts.len() {
            let contact = self.work.contacts[k];
            let kick = service.surface(contact.body).kick;
            if kick > 0.0 {
                let leaving_speed = (self.ball.velocity - contact.velocity).dot(contact.normal);
                self.launch(&contact, contact.normal, kick.max(leaving_speed), fraction);
            }
        }
        squeeze
    }

    /// Sets the ball's speed along `direction`, relative to the contact, and keeps the rest.
    fn launch(&mut self, contact: &ContactPoint, direction: DVec3, speed: f64, fraction: f64) {
        self.ball.velocity += direction * (speed - (self.ball.velocity - contact.velocity).dot(direction));
        if !self.work.launched {
            self.work.launched = true;
            post(&mut self.work.notices, contact.body, fraction, Happened::Launched);
        }
    }

    /// Once a tick, the contact that bears most of the ball's weight drags it towards its own speed.
    pub(super) fn apply_drag(&mut self, fraction: f64) {
        if self.work.dragged {
            return;
        }
        self.work.dragged = true;
        let Some(&bearer) = bearer(&self.work.contacts, -self.forces.leaning_down) else { return };
        let body = &self.space.service.bodies[bearer.body];
        let surface = self.space.service.surface(bearer.body);
        let mut carried = bearer.velocity;
        if let Some(belt) = surface.belt {
            let frame = self.space.frame(body.owner, fraction);
            let path = body.collider.mesh().and_then(|mesh| mesh.path_frames.get(bearer.index));
            carried += belt.velocity_in(&frame, path.copied());
        }
        let slowing = drag(self.ball.velocity - carried, bearer.normal, surface);
        self.work.log.drag = -slowing;
        self.work.log.dragged_at = self.ball.velocity - slowing / 2.0;
        self.ball.velocity -= slowing;
    }
}

/// The least change to `velocity` that takes it into none of some contacts, which are all with still bodies.
#[inline(always)]
pub(super) fn constrain_by_still(contacts: &[ContactPoint], velocity: DVec3) -> Solution {
    let plane = |contact: &ContactPoint| Plane { normal: contact.normal, need: contact.normal.dot(-velocity) };
    match contacts {
        [only] => solve_one(plane(only)),
        _ => solve(contacts.len(), |k| plane(&contacts[k])).unwrap_or_else(|| Solution::stopping(velocity)),
    }
}

/// The contact that bears most of the ball's weight.
#[inline(always)]
pub(super) fn bearer(contacts: &[ContactPoint], up: DVec3) -> Option<&ContactPoint> {
    let bears_more = |a: &ContactPoint, b: &ContactPoint| {
        let more = (a.normal - b.normal).dot(up);
        if more.abs() < 1e-9 { a.body < b.body } else { more > 0.0 }
    };
    contacts.iter().reduce(|best, other| if bears_more(other, best) { other } else { best })
}

/// What a surface takes, in a tick, from a velocity that is relative to it.
#[inline(always)]
pub(super) fn drag(relative: DVec3, normal: DVec3, surface: &Surface) -> DVec3 {
    relative.reject_from_normalized(normal) * (1.0 - surface.keep)
}

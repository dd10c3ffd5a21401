//! What the contacts do to the ball's velocity.

use super::Form;
use super::contact::Contact;
use super::notice::{Happened, Press, post};
use super::planes::{Plane, Solution, solve};
use super::step::Step;
use super::tolerances::{DEAD_IMPACT, FACET_BEND, SANE_RATIO};
use crate::math::DVec3;

impl Step<'_> {
    /// The least change to `velocity` that takes it into none of the contacts, and the speed at which they squeeze
    /// the ball if no sane change would do.
    #[inline]
    pub(super) fn constrain(&self, velocity: DVec3) -> (Solution, f64) {
        let contacts = &self.work.contacts;
        let need = |contact: &Contact| contact.normal.dot(contact.velocity - velocity);
        let solution = solve(contacts.len(), |k| Plane { normal: contacts[k].normal, need: need(&contacts[k]) });
        if contacts.iter().all(|contact| !contact.moves) {
            return (solution.unwrap_or_else(|| Solution::stopping(velocity)), 0.0);
        }
        let fastest = contacts.iter().map(|contact| contact.velocity.length()).fold(0.0, f64::max);
        if let Some(sane) =
            solution.filter(|sane| sane.change.length() <= 2.0 * velocity.length() + SANE_RATIO * fastest)
        {
            return (sane, 0.0);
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
    pub(super) fn strike(&mut self, share: f64) -> f64 {
        let service = self.space.service;
        for k in 0..self.work.contacts.len() {
            let contact = self.work.contacts[k];
            self.note_contact(&contact, share);
            if let Some(launch) = service.surface(contact.body).launch {
                let launch = self.space.frame(service.bodies[contact.body].owner, share).turn * launch;
                self.launch(&contact, launch.normalize_or_zero(), launch.length(), share);
            }
        }
        let before = self.ball.velocity;
        let (impact, squeeze) = self.constrain(before);
        self.ball.velocity += impact.change;
        if let Some(hardest) = impact.hardest() {
            let (contact, speed) = (self.work.contacts[hardest], impact.change.length());
            let (relative, surface) = (before - contact.velocity, service.surface(contact.body));
            let is_curved = matches!(&service.bodies[contact.body].form, Form::Mesh(mesh) if mesh.curved);
            let is_facet = is_curved
                && speed < FACET_BEND * relative.length()
                && self.ball.touching().any(|body| body == contact.body);
            if is_facet {
                self.ball.velocity = contact.velocity + (relative + impact.change).normalize() * relative.length();
            } else if speed > DEAD_IMPACT && !surface.adhesive {
                self.ball.velocity += impact.change * (surface.restitution * (speed - DEAD_IMPACT) / speed);
            }
            self.note_pushes(&impact, 1.0, if is_facet { 0.0 } else { speed });
        }
        for k in 0..self.work.contacts.len() {
            let contact = self.work.contacts[k];
            let kick = service.surface(contact.body).kick;
            if kick > 0.0 {
                self.launch(
                    &contact,
                    contact.normal,
                    kick.max((self.ball.velocity - contact.velocity).dot(contact.normal)),
                    share,
                );
            }
        }
        squeeze
    }

    /// Sets the ball's speed along `direction`, relative to the contact, and keeps the rest.
    fn launch(&mut self, contact: &Contact, direction: DVec3, speed: f64, share: f64) {
        self.ball.velocity += direction * (speed - (self.ball.velocity - contact.velocity).dot(direction));
        if !std::mem::replace(&mut self.work.launched, true) {
            post(&mut self.work.notices, contact.body, share, Happened::Launched);
        }
    }

    /// Once a tick, the contact that bears most of the ball's weight drags it towards its own speed.
    pub(super) fn drag(&mut self, share: f64) {
        if std::mem::replace(&mut self.work.dragged, true) {
            return;
        }
        let up = -self.forces.leaning_down;
        let bears_more = |a: &Contact, b: &Contact| match (a.normal - b.normal).dot(up) {
            more if more.abs() < 1e-9 => a.body < b.body,
            more => more > 0.0,
        };
        let Some(&bearer) =
            self.work.contacts.iter().reduce(|best, other| if bears_more(other, best) { other } else { best })
        else {
            return;
        };
        let (body, surface) = (&self.space.service.bodies[bearer.body], self.space.service.surface(bearer.body));
        let mut carried = bearer.velocity;
        if let Some(belt) = surface.belt {
            let along_path = match &body.form {
                Form::Mesh(mesh) if belt.follows_path => mesh.path_frames.get(bearer.index),
                _ => None,
            };
            carried += self.space.frame(body.owner, share).turn
                * along_path.map_or(belt.velocity, |path| *path * belt.velocity);
        }
        self.ball.velocity -=
            (self.ball.velocity - carried).reject_from_normalized(bearer.normal) * (1.0 - surface.keep);
    }

    fn note_contact(&mut self, contact: &Contact, share: f64) {
        let footing = contact.footing(self.space.service);
        match self.work.presses.iter_mut().find(|pressed| pressed.body == contact.body) {
            Some(pressed) => pressed.press.footing = pressed.press.footing.or(footing),
            None => {
                let (point, normal, surface_velocity) = (contact.point, contact.normal, contact.velocity);
                let press = Press { point, normal, surface_velocity, footing, impulse: 0.0, impact: 0.0 };
                self.work.presses.push(Pressed { body: contact.body, share, hardest: 0.0, firmest: 0.0, press });
            }
        }
    }

    /// Credits each body with `portion` of its push.
    #[inline]
    pub(super) fn note_pushes(&mut self, solution: &Solution, portion: f64, impact: f64) {
        for &(k, push) in solution.pushes() {
            let (contact, push) = (&self.work.contacts[k], push * portion);
            let Some(pressed) = self.work.presses.iter_mut().find(|pressed| pressed.body == contact.body) else {
                continue;
            };
            pressed.press.impulse += push;
            pressed.press.impact = pressed.press.impact.max(impact.min(push));
            if push > pressed.hardest {
                let (point, normal) = (contact.point, contact.normal);
                (pressed.hardest, pressed.press) =
                    (push, Press { point, normal, surface_velocity: contact.velocity, ..pressed.press });
            }
            if push > pressed.firmest
                && let Some(footing) = contact.footing(self.space.service)
            {
                (pressed.firmest, pressed.press.footing) = (push, Some(footing));
            }
        }
    }
}

/// A tick's contact with one body, as it is gathered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pressed {
    pub body: usize,
    /// When it began.
    pub share: f64,
    hardest: f64,
    /// The hardest push that gave a footing.
    firmest: f64,
    pub press: Press,
}

//! Gathering a tick's contacts with each body into one record, for its owner's notice.

use super::contact::ContactPoint;
use super::footing::Foothold;
use super::notice::ContactSummary;
use super::planes::{PlanePush, Solution};
use super::step::Stepper;

/// A tick's contact with one body, as it is gathered.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactRecord {
    pub body: usize,
    /// When it began.
    pub fraction: f64,
    /// The hardest push so far.
    hardest: f64,
    /// The hardest push that gave a foothold.
    firmest: f64,
    pub foothold: Option<Foothold>,
    pub summary: ContactSummary,
}

impl ContactRecord {
    #[inline(always)]
    pub fn new(contact: &ContactPoint, fraction: f64, foothold: Option<Foothold>) -> Self {
        let &ContactPoint { body, point, normal, velocity, .. } = contact;
        let summary =
            ContactSummary { point, normal, surface_velocity: velocity, footing: None, impulse: 0.0, impact: 0.0 };
        Self { body, fraction, hardest: 0.0, firmest: 0.0, foothold, summary }
    }

    #[inline(always)]
    pub fn add_push(&mut self, contact: &ContactPoint, push: f64, impact: f64) {
        self.summary.impulse += push;
        if impact > 0.0 {
            self.summary.impact = self.summary.impact.max(impact.min(push));
        }
        if push > self.hardest {
            self.hardest = push;
            self.summary.point = contact.point;
            self.summary.normal = contact.normal;
            self.summary.surface_velocity = contact.velocity;
        }
    }
}

impl Stepper<'_> {
    pub(super) fn record_contacts(&mut self, fraction: f64) {
        for k in 0..self.work.contacts.len() {
            let contact = self.work.contacts[k];
            self.record_contact(&contact, fraction);
        }
    }

    pub(super) fn record_contact(&mut self, contact: &ContactPoint, fraction: f64) {
        self.work.log.note_touch(contact.body);
        let foothold = Foothold::at(contact, fraction, self.space.service);
        self.space.meter.charge(self.work.records.len() / 16);
        match self.work.records.iter_mut().find(|record| record.body == contact.body) {
            Some(record) => record.foothold = record.foothold.or(foothold),
            None => self.work.records.push(ContactRecord::new(contact, fraction, foothold)),
        }
    }

    /// Credits each body with `portion` of its push.
    #[inline]
    pub(super) fn record_pushes(&mut self, solution: &Solution, portion: f64, impact: f64, fraction: f64) {
        for &PlanePush { plane, amount } in solution.pushes() {
            let contact = &self.work.contacts[plane];
            let push = amount * portion;
            let Some(record) = self.work.records.iter_mut().find(|record| record.body == contact.body) else {
                continue;
            };
            record.add_push(contact, push, impact);
            // An edge may give no footing, so it does not take the place of a face.
            let is_better =
                push > record.firmest && (contact.on_face || record.foothold.is_none_or(|old| !old.on_face));
            if is_better && let Some(foothold) = Foothold::at(contact, fraction, self.space.service) {
                record.firmest = push;
                record.foothold = Some(foothold);
            }
        }
    }
}

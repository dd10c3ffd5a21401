//! A short way through the commonest tick: one straight leg, in the air or on ground that is still and plain.
//!
//! It gives what the whole step would give, to the bit, and counts the same work. It changes nothing until it knows
//! that the tick is plain, so the whole step can always take over.

use super::notice::ContactSummary;
use super::record::ContactRecord;
use super::response::{bearer, constrain_by_still, drag};
use super::step::Workspace;
use super::substeps::reach_of_tick;
use super::tolerances::{ROUNDING, TOUCH_MEMORY};
use super::{Ball, Leg, Meter, Service, Waypoint};
use crate::math::{Bounds, DVec3};
use crate::scene::TICK;
use crate::source::MAX_SPEED;

/// What a plain tick reads and writes.
pub(crate) struct PlainStepper<'a> {
    pub service: &'a Service,
    pub work: &'a mut Workspace,
    pub meter: &'a mut Meter,
    pub ball: &'a mut Ball,
    pub acceleration: DVec3,
    /// The direction of gravity, with the lean.
    pub leaning_down: DVec3,
}

/// How a plain tick went. No mechanic listens to a plain body, so there are no notices.
#[derive(Debug)]
pub(crate) enum PlainTick {
    InAir,
    Rolled { body: usize, contact: ContactSummary },
}

impl PlainStepper<'_> {
    /// Moves the ball through the tick, if the tick is plain.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<PlainTick> {
        let ball = &*self.ball;
        if !ball.traces.is_empty() || ball.roll.is_some() || ball.shifted_from.is_some() {
            return None;
        }
        if self.service.has_movers {
            self.work.nearby.cover(self.service, reach_of_tick(ball).1, ball.position, ball.velocity);
        }
        if !self.work.nearby.proxies.is_empty() {
            return None;
        }
        let meter = *self.meter;
        let tick = self.try_leg();
        if tick.is_none() {
            *self.meter = meter;
            self.work.nearby.begin_tick();
        }
        tick
    }

    #[inline(always)]
    fn try_leg(&mut self) -> Option<PlainTick> {
        let service = self.service;
        let from = self.ball.position;
        self.work.find_static_contacts(service, self.ball, self.meter);
        self.work.order_contacts(self.meter);
        if !self.work.nearby.proxies.is_empty() {
            return None;
        }
        let (aim, tick) = match self.work.contacts.first() {
            None => (self.ball.velocity + self.acceleration * TICK, PlainTick::InAir),
            Some(first) => self.roll_on(first.body)?,
        };
        let line = aim * TICK;
        let to = from + line;
        let is_plain = aim.length_squared() <= MAX_SPEED * MAX_SPEED
            && self.work.sweep_static(service, self.ball, line, self.meter) == 1.0
            && self.work.nearby.proxies.is_empty()
            && !self.meter.is_exhausted()
            && !service.down_ray_region.holds(Bounds::around(to, 0.0));
        if !is_plain {
            return None;
        }
        self.ball.position = to;
        self.ball.velocity = aim;
        self.work.path.push(Waypoint { position: to, fraction: 1.0, leg: Leg::Ordinary });
        if let PlainTick::InAir = tick {
            for touch in &mut self.ball.touching {
                touch.ticks_ago += 1;
            }
            self.ball.touching.retain(|touch| touch.ticks_ago < TOUCH_MEMORY);
        } else {
            self.ball.touching[0].ticks_ago = 0;
        }
        Some(tick)
    }

    /// The ball's velocity after a tick on a body, if it only goes on rolling there: no touch begins or ends, and there
    /// is no overlap or impact.
    #[inline(always)]
    fn roll_on(&self, body: usize) -> Option<(DVec3, PlainTick)> {
        let contacts = &self.work.contacts[..];
        let velocity = self.ball.velocity;
        let is_plain = self.service.traits[body].is_plain
            && matches!(self.ball.touching[..], [only] if only.body == body)
            && contacts.iter().all(|contact| contact.body == body && -contact.gap < ROUNDING)
            && constrain_by_still(contacts, velocity).is_nothing();
        if !is_plain {
            return None;
        }
        let bearer = bearer(contacts, -self.leaning_down)?;
        let dragged = velocity - drag(velocity, bearer.normal, self.service.surface(body));
        let aim = dragged + self.acceleration * TICK;
        let weight = constrain_by_still(contacts, aim);
        let mut record = ContactRecord::new(&contacts[0], 0.0, None);
        for push in weight.pushes() {
            record.add_push(&contacts[push.plane], push.amount, 0.0);
        }
        Some((aim + weight.change, PlainTick::Rolled { body, contact: record.summary }))
    }
}

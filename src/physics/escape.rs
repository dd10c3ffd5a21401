//! Getting the ball out of a solid that has jumped over it, or that it has been put in.

use super::step::{Halt, Stepper};
use super::{BALL_RADIUS, Leg, SolidSearch, Space, Waypoint};
use crate::math::{Bounds, DVec3};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// At the start or a checkpoint. A place with a floor is preferred, or the ball might fall from it every time.
    Standing,
    /// Out of a wormhole.
    Flying,
}

impl Stepper<'_> {
    /// At the start of a tick, pushes the ball clear of whatever has jumped or appeared over it. Gives whether
    /// it was moved.
    #[inline]
    pub(super) fn escape_jumps(&mut self) -> Result<bool, Halt> {
        if !self.space.service.has_movers || !self.has_met_jump() {
            return Ok(false);
        }
        let centre = self.ball.position;
        let search = &mut self.work.solids;
        // A plain overlap is left to the push-out, which weighs all its contacts together.
        if self.space.settled(0.0, centre, search).is_some() {
            return Ok(false);
        }
        match self.space.room_near(0.0, centre, -self.forces.down, false, search) {
            Some(room) => self.push_to(room, 0.0, Leg::Escape).map(|()| true),
            None if self.space.solid_at(0.0, centre, search).is_some() => Err(Halt::Crushed(0.0)),
            // The rounds judge a squeeze.
            None => Ok(false),
        }
    }

    fn has_met_jump(&mut self) -> bool {
        let region = Bounds::around(self.ball.position, BALL_RADIUS);
        self.work.nearby.proxies.iter().filter(|proxy| proxy.can_jump).any(|proxy| {
            if !self.space.is_hard_and_in(proxy, region) {
                return false;
            }
            let body = &self.space.service.bodies[proxy.body];
            let place = self.space.hard_transform(proxy.body, 0.0);
            if !body.collider.bounds().transformed(&place).meets(region) {
                return false;
            }
            self.space.meter.charge(proxy.depth as usize);
            self.space.scene.jumped(body.owner, self.space.timeline)
        })
    }

    /// Frees a ball that starts inside a solid. A slight overlap, as rounded figures give, is left to the first push-out.
    pub fn arrive_at_start(&mut self) {
        if self.space.is_buried(self.ball.position, &mut self.work.solids) {
            self.arrive(1.0, Arrival::Standing);
        }
    }

    /// Moves a ball that has just been teleported to the nearest place that has room for it. That is part of the
    /// teleport, so it crosses nothing.
    pub fn arrive(&mut self, fraction: f64, arrival: Arrival) {
        let up = -self.forces.down;
        self.ball.position = self.space.room_for(fraction, self.ball.position, up, arrival, &mut self.work.solids);
        self.ball.roll = None;
        self.work.path.push(Waypoint { position: self.ball.position, fraction, leg: Leg::Teleport });
    }
}

impl Space<'_> {
    /// The nearest place that has room for a ball that is put at `centre`.
    pub fn room_for(
        &mut self,
        fraction: f64,
        centre: DVec3,
        up: DVec3,
        arrival: Arrival,
        search: &mut SolidSearch,
    ) -> DVec3 {
        self.settled(fraction, centre, search)
            .or_else(|| (arrival == Arrival::Standing).then(|| self.room_near(fraction, centre, up, true, search))?)
            .or_else(|| self.room_near(fraction, centre, up, false, search))
            .or_else(|| self.room_above(fraction, centre, up, search))
            .unwrap_or(centre)
    }

    /// Where a push would clear a ball of what it overlaps. Gives `None` if it is in a solid, or has no room.
    fn settled(&mut self, fraction: f64, centre: DVec3, search: &mut SolidSearch) -> Option<DVec3> {
        let is_in_solid = self.solid_at(fraction, centre, search).is_some();
        if is_in_solid { None } else { self.settle(fraction, centre) }
    }
}

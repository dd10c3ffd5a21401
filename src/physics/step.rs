//! One tick of the ball, as rounds of: find contacts, push out, strike, drag, add gravity, sweep, advance.

use super::contact::Contact;
use super::nearby::Nearby;
use super::notice::{Happened, Notice, post};
use super::response::Pressed;
use super::tolerances::{CRUSH, MOST_PARTS, MOST_ROUNDS, STRAY_PER_PART, TOUCH_MEMORY, TURN_PER_PART};
use super::{BALL_RADIUS, Ball, Form, Service, Space};
use crate::math::{Bounds, DVec3};
use crate::scene::TICK;
use crate::source::MAX_SPEED;

/// What acts on the ball besides its contacts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forces {
    pub acceleration: DVec3,
    pub down: DVec3,
    /// The direction of gravity, with the lean.
    pub leaning_down: DVec3,
}

/// How far a call of [`Step::advance`] got, as a share of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    Finished,
    Interrupted(f64),
    Crushed(f64),
}

/// Caches and buffers, kept from tick to tick so that a tick allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    /// In order of time. The caller empties it.
    pub notices: Vec<Notice>,
    pub(super) nearby: Nearby,
    pub(super) contacts: Vec<Contact>,
    pub(super) presses: Vec<Pressed>,
    pub(super) triggers: Vec<usize>,
    pub(super) cuts: Vec<f64>,
    /// The part of the tick over which bodies now move in straight lines.
    pub(super) part: [f64; 2],
    pub(super) met_mover: bool,
    pub(super) dragged: bool,
    pub(super) launched: bool,
    pub(super) clinging: bool,
}

impl Workspace {
    pub fn new(service: &Service) -> Self {
        Self {
            notices: Vec::with_capacity(128),
            nearby: Nearby::new(service),
            contacts: Vec::with_capacity(256),
            presses: Vec::with_capacity(32),
            triggers: Vec::with_capacity(128),
            cuts: Vec::with_capacity(128),
            part: [0.0, 1.0],
            met_mover: false,
            dragged: false,
            launched: false,
            clinging: false,
        }
    }

    /// Call this before a tick's first [`Step::advance`].
    pub fn begin_tick(&mut self) {
        (self.met_mover, self.dragged, self.launched, self.clinging) = (false, false, false, false);
    }
}

pub(crate) struct Step<'a> {
    pub space: Space<'a>,
    pub work: &'a mut Workspace,
    pub ball: &'a mut Ball,
    pub forces: Forces,
}

impl Step<'_> {
    /// Moves the ball from `start`, a share of the tick, to the tick's end.
    pub fn advance(&mut self, start: f64) -> Progress {
        let origin = self.ball.position;
        let parts = self.count_parts();
        if start == 0.0 && self.work.nearby.free.iter().any(|free| free.hard) && !self.escape_solids() {
            return Progress::Crushed(0.0);
        }
        let mut progress = Progress::Finished;
        let boundary =
            |part: u32| if part == parts { 1.0 } else { start + (1.0 - start) * f64::from(part) / f64::from(parts) };
        for part in 0..parts {
            self.work.part = [boundary(part), boundary(part + 1)];
            progress = self.rounds();
            if progress != Progress::Finished {
                break;
            }
        }
        if progress == Progress::Finished {
            self.finish(origin);
        }
        self.post_contacts();
        progress
    }

    /// Splits the tick so that nothing within reach turns far in one part.
    fn count_parts(&mut self) -> u32 {
        let (ball, nearby) = (&self.ball, &mut self.work.nearby);
        if self.space.service.free.is_empty() {
            return 1;
        }
        let travel = ball.velocity.abs().element_sum() * TICK;
        let region = Bounds::around(ball.position, BALL_RADIUS + travel);
        nearby.cover(self.space.service, region, ball.position, ball.velocity);
        let turning = nearby.free.iter().filter(|free| free.turn_rate > 0.0 && free.reach.meets(region));
        let Some(turn) = turning.map(|free| free.turn_rate * TICK).reduce(f64::max) else { return 1 };
        (turn / TURN_PER_PART).max((turn.to_radians() * travel / STRAY_PER_PART).sqrt()).clamp(1.0, MOST_PARTS).ceil()
            as u32
    }

    fn rounds(&mut self) -> Progress {
        let [mut share, end] = self.work.part;
        for _ in 0..MOST_ROUNDS {
            let overlap = self.settle(share);
            let seconds = (end - share) * TICK;
            let mut weight = None;
            let mut aim = self.ball.velocity + self.forces.acceleration * seconds;
            if !self.work.contacts.is_empty() {
                let squeeze = self.strike(share);
                let is_pressed = squeeze > 0.0 || self.work.contacts.iter().any(|contact| contact.moves);
                if overlap + squeeze * seconds > CRUSH && (is_pressed || self.space.timeline.jolted) {
                    return Progress::Crushed(share);
                }
                self.drag(share);
                aim = self.ball.velocity + self.forces.acceleration * seconds;
                let borne = weight.insert(self.constrain(aim).0);
                aim = self.cling(aim + borne.change);
            }
            if aim.length_squared() > MAX_SPEED * MAX_SPEED {
                aim = aim.clamp_length_max(MAX_SPEED);
                self.ball.velocity = self.ball.velocity.clamp_length_max(MAX_SPEED);
            }
            let line = aim * seconds;
            let free = self.sweep(line, share);
            let arrival = if free == 1.0 { end } else { share + (end - share) * free };
            let stop = self.travel(self.ball.position + line * free, share, arrival);
            // The ball keeps only the gravity that it had time for.
            let taken = free * stop.unwrap_or(1.0);
            self.ball.velocity = self.ball.velocity * (1.0 - taken) + aim * taken;
            weight.iter().for_each(|weight| self.note_pushes(weight, taken, 0.0));
            if stop.is_some() {
                return Progress::Interrupted(share + (end - share) * taken);
            }
            if free == 1.0 {
                break;
            }
            share = arrival;
        }
        Progress::Finished
    }

    fn finish(&mut self, origin: DVec3) {
        let clings = self.work.clinging && !self.work.launched;
        if clings {
            self.snap_back(origin.distance(self.ball.position));
        }
        if clings || self.work.met_mover {
            self.settle(1.0);
        }
        if !self.ball.traces.is_empty() {
            self.post_overlaps();
        }
        let (centre, (region, reach)) = (self.ball.position, self.space.service.sensed);
        if region.holds(Bounds::around(centre, 0.0))
            && let Some(hit) = self.space.cast_ray(1.0, centre, self.forces.down * reach, |_| true)
        {
            post(
                &mut self.work.notices,
                hit.body,
                1.0,
                Happened::Below { normal: hit.normal, distance: hit.along * reach },
            );
        }
    }

    fn post_contacts(&mut self) {
        let touching = &mut self.ball.touching;
        touching.iter_mut().for_each(|touch| touch.1 += 1);
        for Pressed { body, share, mut press, .. } in self.work.presses.drain(..) {
            match touching.iter_mut().find(|touch| touch.0 == body) {
                Some(touch) => touch.1 = 0,
                None => {
                    touching.push((body, 0));
                    post(&mut self.work.notices, body, share, Happened::Touched);
                }
            }
            let pressed = &self.space.service.bodies[body];
            if let Form::Sphere(_) = pressed.form {
                // A normal from earlier in the tick would pull a ball on a planet ever faster round it.
                press.normal =
                    (self.ball.position - self.space.frame(pressed.owner, 1.0).origin()).normalize_or(press.normal);
                press.footing = Some(press.normal);
            }
            post(&mut self.work.notices, body, share, Happened::Pressed(press));
        }
        touching.retain(|touch| touch.1 < TOUCH_MEMORY);
    }
}

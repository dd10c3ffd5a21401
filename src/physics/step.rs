//! One tick of the ball. A tick is split into substeps, and each substep is a series of rounds: find the contacts,
//! depenetrate, resolve the impact, apply drag, add gravity, sweep to the next hit, and move there.

use super::body::RecentTouch;
use super::contact::ContactPoint;
use super::nearby::NearbyCache;
use super::notice::{Happened, Notice, post};
use super::response::ContactRecord;
use super::tolerances::{CRUSH, MOST_ROUNDS, MOST_SUBSTEPS, STRAY_PER_SUBSTEP, TOUCH_MEMORY, TURN_PER_SUBSTEP};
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
    pub(super) nearby: NearbyCache,
    pub(super) contacts: Vec<ContactPoint>,
    pub(super) records: Vec<ContactRecord>,
    pub(super) triggers: Vec<usize>,
    pub(super) cuts: Vec<f64>,
    /// The start and end of the current substep, over which bodies move in straight lines.
    pub(super) substep: [f64; 2],
    pub(super) met_mover: bool,
    pub(super) dragged: bool,
    pub(super) launched: bool,
    pub(super) clinging: bool,
}

impl Workspace {
    pub fn new(service: &Service) -> Self {
        Self {
            notices: Vec::with_capacity(128),
            nearby: NearbyCache::new(service),
            contacts: Vec::with_capacity(256),
            records: Vec::with_capacity(32),
            triggers: Vec::with_capacity(128),
            cuts: Vec::with_capacity(128),
            substep: [0.0, 1.0],
            met_mover: false,
            dragged: false,
            launched: false,
            clinging: false,
        }
    }

    /// Call this before a tick's first [`Step::advance`].
    pub fn begin_tick(&mut self) {
        self.met_mover = false;
        self.dragged = false;
        self.launched = false;
        self.clinging = false;
    }
}

/// Everything that moving the ball through one tick reads and writes.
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
        let substeps = self.count_substeps();
        if start == 0.0 && self.work.nearby.proxies.iter().any(|proxy| proxy.hard) && !self.escape_solids() {
            return Progress::Crushed(0.0);
        }
        let mut progress = Progress::Finished;
        let boundary = |substep: u32| {
            if substep == substeps { 1.0 } else { start + (1.0 - start) * f64::from(substep) / f64::from(substeps) }
        };
        for substep in 0..substeps {
            self.work.substep = [boundary(substep), boundary(substep + 1)];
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

    /// Splits the tick so that nothing within reach turns far in one substep.
    fn count_substeps(&mut self) -> u32 {
        let ball = &self.ball;
        let nearby = &mut self.work.nearby;
        if self.space.service.proxies.is_empty() {
            return 1;
        }
        let travel = ball.velocity.abs().element_sum() * TICK;
        let region = Bounds::around(ball.position, BALL_RADIUS + travel);
        nearby.cover(self.space.service, region, ball.position, ball.velocity);
        let turning = nearby.proxies.iter().filter(|proxy| proxy.turn_rate > 0.0 && proxy.reach.meets(region));
        let Some(turn) = turning.map(|proxy| proxy.turn_rate * TICK).reduce(f64::max) else { return 1 };
        let for_turn = turn / TURN_PER_SUBSTEP;
        let for_stray = (turn.to_radians() * travel / STRAY_PER_SUBSTEP).sqrt();
        for_turn.max(for_stray).clamp(1.0, MOST_SUBSTEPS).ceil() as u32
    }

    fn rounds(&mut self) -> Progress {
        let [mut share, end] = self.work.substep;
        for _ in 0..MOST_ROUNDS {
            let overlap = self.depenetrate(share);
            let seconds = (end - share) * TICK;
            let mut weight = None;
            let mut aim = self.ball.velocity + self.forces.acceleration * seconds;
            if !self.work.contacts.is_empty() {
                let squeeze = self.resolve_impact(share);
                let is_pressed = squeeze > 0.0 || self.work.contacts.iter().any(|contact| contact.moves);
                if overlap + squeeze * seconds > CRUSH && (is_pressed || self.space.timeline.jolted) {
                    return Progress::Crushed(share);
                }
                self.apply_drag(share);
                aim = self.ball.velocity + self.forces.acceleration * seconds;
                let (borne, _) = self.constrain(aim);
                weight = Some(borne);
                aim = self.cling(aim + borne.change);
            }
            if aim.length_squared() > MAX_SPEED * MAX_SPEED {
                aim = aim.clamp_length_max(MAX_SPEED);
                self.ball.velocity = self.ball.velocity.clamp_length_max(MAX_SPEED);
            }
            let line = aim * seconds;
            let free = self.sweep(line, share);
            let arrival = if free == 1.0 { end } else { share + (end - share) * free };
            let stop = self.move_to(self.ball.position + line * free, share, arrival);
            // The ball keeps only the gravity that it had time for.
            let taken = free * stop.unwrap_or(1.0);
            self.ball.velocity = self.ball.velocity * (1.0 - taken) + aim * taken;
            if let Some(weight) = &weight {
                self.record_pushes(weight, taken, 0.0);
            }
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
            self.depenetrate(1.0);
        }
        if !self.ball.traces.is_empty() {
            self.post_overlaps();
        }
        let centre = self.ball.position;
        let region = self.space.service.down_ray_region;
        let reach = self.space.service.down_ray_length;
        if region.holds(Bounds::around(centre, 0.0))
            && let Some(hit) = self.space.cast_ray(1.0, centre, self.forces.down * reach, |_| true)
        {
            let below = Happened::Below { normal: hit.normal, distance: hit.along * reach };
            post(&mut self.work.notices, hit.body, 1.0, below);
        }
    }

    fn post_contacts(&mut self) {
        let touching = &mut self.ball.touching;
        for touch in touching.iter_mut() {
            touch.ticks_ago += 1;
        }
        for ContactRecord { body, share, mut press, .. } in self.work.records.drain(..) {
            match touching.iter_mut().find(|touch| touch.body == body) {
                Some(touch) => touch.ticks_ago = 0,
                None => {
                    touching.push(RecentTouch { body, ticks_ago: 0 });
                    post(&mut self.work.notices, body, share, Happened::Touched);
                }
            }
            let touched = &self.space.service.bodies[body];
            if let Form::Sphere(_) = touched.form {
                // A normal from earlier in the tick would pull a ball on a planet ever faster round it.
                press.normal =
                    (self.ball.position - self.space.frame(touched.owner, 1.0).origin()).normalize_or(press.normal);
                press.footing = Some(press.normal);
            }
            post(&mut self.work.notices, body, share, Happened::Pressed(press));
        }
        touching.retain(|touch| touch.ticks_ago < TOUCH_MEMORY);
    }
}

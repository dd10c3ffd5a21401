//! One tick of the ball. A tick is split into substeps, and each substep is a series of rounds: find the contacts,
//! depenetrate, resolve the impact, apply drag, add gravity, sweep to the next hit, and move there.

use super::body::RecentTouch;
use super::contact::ContactPoint;
use super::nearby::NearbyCache;
use super::notice::{Happened, Notice, post};
use super::response::ContactRecord;
use super::tolerances::{CRUSH, MOST_ROUNDS, MOST_SUBSTEPS, STRAY_PER_SUBSTEP, TOUCH_MEMORY, TURN_PER_SUBSTEP};
use super::{BALL_RADIUS, Ball, Collider, Service, Space};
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

/// How far a call of [`Stepper::advance`] got, as a fraction of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepOutcome {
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

    /// Call this before a tick's first [`Stepper::advance`].
    pub fn begin_tick(&mut self) {
        self.met_mover = false;
        self.dragged = false;
        self.launched = false;
        self.clinging = false;
    }
}

/// Everything that moving the ball through one tick reads and writes.
pub(crate) struct Stepper<'a> {
    pub space: Space<'a>,
    pub work: &'a mut Workspace,
    pub ball: &'a mut Ball,
    pub forces: Forces,
}

impl Stepper<'_> {
    /// Moves the ball from `start`, a fraction of the tick, to the tick's end.
    pub fn advance(&mut self, start: f64) -> StepOutcome {
        let origin = self.ball.position;
        let substeps = self.count_substeps();
        if start == 0.0 && self.work.nearby.proxies.iter().any(|proxy| proxy.hard) && !self.escape_solids() {
            return StepOutcome::Crushed(0.0);
        }
        let mut outcome = StepOutcome::Finished;
        let boundary = |substep: u32| {
            if substep == substeps { 1.0 } else { start + (1.0 - start) * f64::from(substep) / f64::from(substeps) }
        };
        for substep in 0..substeps {
            self.work.substep = [boundary(substep), boundary(substep + 1)];
            outcome = self.rounds();
            if outcome != StepOutcome::Finished {
                break;
            }
        }
        if outcome == StepOutcome::Finished {
            self.finish(origin);
        }
        self.post_contacts();
        outcome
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

    fn rounds(&mut self) -> StepOutcome {
        let [mut fraction, end] = self.work.substep;
        for _ in 0..MOST_ROUNDS {
            let overlap = self.depenetrate(fraction);
            let seconds = (end - fraction) * TICK;
            let mut weight = None;
            let mut aim = self.ball.velocity + self.forces.acceleration * seconds;
            if !self.work.contacts.is_empty() {
                let squeeze = self.resolve_impact(fraction);
                let is_pressed = squeeze > 0.0 || self.work.contacts.iter().any(|contact| contact.moves);
                if overlap + squeeze * seconds > CRUSH && (is_pressed || self.space.timeline.jolted) {
                    return StepOutcome::Crushed(fraction);
                }
                self.apply_drag(fraction);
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
            let free = self.sweep(line, fraction);
            let arrival = if free == 1.0 { end } else { fraction + (end - fraction) * free };
            let stop = self.move_to(self.ball.position + line * free, fraction, arrival);
            // The ball keeps only the gravity that it had time for.
            let taken = free * stop.unwrap_or(1.0);
            self.ball.velocity = self.ball.velocity * (1.0 - taken) + aim * taken;
            if let Some(weight) = &weight {
                self.record_pushes(weight, taken, 0.0);
            }
            if stop.is_some() {
                return StepOutcome::Interrupted(fraction + (end - fraction) * taken);
            }
            if free == 1.0 {
                break;
            }
            fraction = arrival;
        }
        StepOutcome::Finished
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
        for ContactRecord { body, fraction, mut summary, .. } in self.work.records.drain(..) {
            match touching.iter_mut().find(|touch| touch.body == body) {
                Some(touch) => touch.ticks_ago = 0,
                None => {
                    touching.push(RecentTouch { body, ticks_ago: 0 });
                    post(&mut self.work.notices, body, fraction, Happened::Touched);
                }
            }
            let touched = &self.space.service.bodies[body];
            if let Collider::Sphere(_) = touched.collider {
                // A normal from earlier in the tick would pull a ball on a planet ever faster round it.
                summary.normal =
                    (self.ball.position - self.space.frame(touched.owner, 1.0).origin()).normalize_or(summary.normal);
                summary.footing = Some(summary.normal);
            }
            post(&mut self.work.notices, body, fraction, Happened::Pressed(summary));
        }
        touching.retain(|touch| touch.ticks_ago < TOUCH_MEMORY);
    }
}

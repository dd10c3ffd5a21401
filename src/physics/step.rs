//! One tick of the ball. A tick is split into substeps, and each substep is a series of rounds: find the contacts,
//! depenetrate, resolve the impact, apply drag, add gravity, sweep to the next hit, and move there.

use super::body::RecentTouch;
use super::contact::ContactPoint;
use super::nearby::NearbyCache;
use super::notice::{self, Happened, Notice, post};
use super::record::ContactRecord;
use super::tolerances::{CRUSH, JAMMED_STOPS, MOST_ROUNDS, TOUCH_MEMORY};
use super::turning_curve::SubstepLog;
use super::{Ball, Collider, Leg, Service, SolidSearch, Space, Waypoint};
use crate::math::{Bounds, DVec3};
use crate::scene::TICK;
use crate::source::MAX_SPEED;

/// What acts on the ball besides its contacts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forces {
    /// Gravity and every other field.
    pub acceleration: DVec3,
    /// The strength of gravity alone, in m/s².
    pub gravity: f64,
    pub down: DVec3,
    /// The direction of gravity, with the lean.
    pub leaning_down: DVec3,
    /// *Down* as it was before any edge that the ball is rolling round.
    pub level_down: DVec3,
}

/// Why a call of [`Stepper::advance`] stopped before the tick's end, and at what fraction of the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halt {
    /// A trigger's owner wants to move the ball.
    Interrupted(f64),
    /// The ball has come to the workspace's `pause_at`, and has its contacts there.
    Paused,
    Crushed(f64),
    /// The meter is exhausted.
    OutOfWork,
}

/// Caches and buffers, kept from tick to tick so that a tick allocates nothing.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    /// In order of time. The caller empties it.
    pub notices: Vec<Notice>,
    /// Where the centre has gone in this tick.
    pub path: Vec<Waypoint>,
    pub(super) nearby: NearbyCache,
    pub(super) contacts: Vec<ContactPoint>,
    pub(super) records: Vec<ContactRecord>,
    pub(super) triggers: Vec<usize>,
    pub(super) cuts: Vec<f64>,
    pub(super) solids: SolidSearch,
    /// As fractions of the tick, in order.
    pub(super) substep_ends: Vec<f64>,
    /// The start and end of the current substep, over which bodies move in straight lines.
    pub(super) substep: [f64; 2],
    pub(super) met_mover: bool,
    pub(super) dragged: bool,
    pub(super) launched: bool,
    pub(super) clinging: bool,
    pub(super) log: SubstepLog,
    /// Whether the ball has been pressed onto a curve, and so perhaps into something else.
    pub(super) pressed: bool,
    /// Whether *down* faced a followed surface as the tick began, and so may turn with it.
    pub(super) faces_floor: bool,
    /// In J/kg, the energy that push-outs at the seams of curves have given the ball in this tick, unpaid.
    pub(super) seam_energy: f64,
    /// The fraction of the tick at which the ball meets another. It is infinite but during that meeting.
    pub(super) pause_at: f64,
}

impl Workspace {
    pub fn new(service: &Service) -> Self {
        Self {
            notices: Vec::with_capacity(128),
            path: Vec::with_capacity(512),
            nearby: NearbyCache::new(service),
            contacts: Vec::with_capacity(256),
            records: Vec::with_capacity(32),
            triggers: Vec::with_capacity(128),
            cuts: Vec::with_capacity(128),
            solids: SolidSearch::new(),
            substep_ends: Vec::with_capacity(320),
            substep: [0.0, 1.0],
            met_mover: false,
            dragged: false,
            launched: false,
            clinging: false,
            log: SubstepLog::default(),
            pressed: false,
            faces_floor: false,
            seam_energy: 0.0,
            pause_at: f64::INFINITY,
        }
    }

    /// Call this before a tick's first [`Stepper::advance`].
    pub fn begin_tick(&mut self) {
        self.met_mover = false;
        self.dragged = false;
        self.launched = false;
        self.clinging = false;
        self.pressed = false;
        self.seam_energy = 0.0;
        self.path.clear();
        self.nearby.begin_tick();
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
    pub fn advance(&mut self, start: f64) -> Result<(), Halt> {
        let progress = self.substeps(start);
        if progress == Err(Halt::Paused) {
            return progress;
        }
        self.post_contacts();
        notice::sort(&mut self.work.notices);
        self.check_meter().and(progress)
    }

    #[inline]
    pub(super) fn check_meter(&self) -> Result<(), Halt> {
        if self.space.meter.is_exhausted() { Err(Halt::OutOfWork) } else { Ok(()) }
    }

    fn substeps(&mut self, start: f64) -> Result<(), Halt> {
        if let Some(from) = self.ball.shifted_from.take() {
            let to = std::mem::replace(&mut self.ball.position, from);
            self.push_to(to, start, Leg::Escape)?;
        }
        let origin = self.ball.position;
        self.work.faces_floor = self.ball.roll.is_some_and(|roll| roll.is_faced_by(self.forces.down));
        self.plan_substeps(start);
        if start == 0.0 && self.escape_jumps()? {
            self.plan_substeps(start);
        }
        let mut first = start;
        for substep in 0..self.work.substep_ends.len() {
            let last = self.work.substep_ends[substep];
            self.work.substep = [first, last];
            let Ball { position, velocity, .. } = *self.ball;
            self.work.log = SubstepLog { position, velocity, ..SubstepLog::default() };
            self.rounds()?;
            if let Some(roll) = self.ball.roll {
                self.follow_curve(roll)?;
            }
            first = last;
        }
        self.finish(origin)
    }

    fn rounds(&mut self) -> Result<(), Halt> {
        let [mut fraction, end] = self.work.substep;
        for _ in 0..MOST_ROUNDS {
            let overlap = self.depenetrate(fraction)?;
            let seconds = (end - fraction) * TICK;
            let mut weight = None;
            let mut aim = self.ball.velocity + self.forces.acceleration * seconds;
            if !self.work.contacts.is_empty() {
                let squeeze = self.resolve_impact(fraction);
                let is_pressed = squeeze > 0.0 || self.work.contacts.iter().any(|contact| contact.moves);
                if overlap + squeeze * seconds > CRUSH && (is_pressed || self.space.timeline.jolted) {
                    // A squeeze that is only foreseen may yet slip off the ball.
                    return if overlap > CRUSH { Err(Halt::Crushed(fraction)) } else { self.wait_jammed(fraction) };
                }
                self.apply_drag(fraction);
                aim = self.ball.velocity + self.forces.acceleration * seconds;
                let (borne, _) = self.constrain(aim);
                weight = Some(borne);
                aim = self.cling(aim + borne.change);
            }
            if fraction >= self.work.pause_at {
                return Err(Halt::Paused);
            }
            if aim.length_squared() > MAX_SPEED * MAX_SPEED {
                aim = aim.clamp_length_max(MAX_SPEED);
                self.ball.velocity = self.ball.velocity.clamp_length_max(MAX_SPEED);
            }
            let line = aim * seconds;
            let mut free = self.sweep(line, fraction);
            let mut arrival = if free == 1.0 { end } else { fraction + (end - fraction) * free };
            if arrival > self.work.pause_at {
                arrival = self.work.pause_at;
                free = ((arrival - fraction) / (end - fraction)).min(1.0_f64.next_down());
            }
            let stop = self.move_to(self.ball.position + line * free, fraction, arrival);
            // The ball keeps only the gravity that it had time for.
            let taken = free * stop.unwrap_or(1.0);
            self.ball.velocity = if taken == 1.0 { aim } else { self.ball.velocity * (1.0 - taken) + aim * taken };
            if let Some(weight) = &weight {
                self.record_pushes(weight, taken, 0.0, fraction);
                self.note_weight(weight, taken);
            }
            if stop.is_some() {
                return Err(Halt::Interrupted(fraction + (end - fraction) * taken));
            }
            if free == 1.0 {
                return Ok(());
            }
            fraction = arrival;
        }
        self.wait_jammed(fraction)
    }

    /// A ball that is jammed or squeezed stays where it is for the rest of the substep. What moves meanwhile pushes it
    /// or crushes it, and does not pass through it.
    #[cold]
    fn wait_jammed(&mut self, start: f64) -> Result<(), Halt> {
        let is_paused = self.work.pause_at < self.work.substep[1];
        let end = self.work.substep[1].min(self.work.pause_at);
        let stops = if self.work.met_mover { JAMMED_STOPS } else { 0 };
        for stop in 1..=stops {
            let fraction = start + (end - start) * f64::from(stop) / f64::from(JAMMED_STOPS);
            let overlap = self.depenetrate(fraction)?;
            self.record_contacts(fraction);
            if overlap > CRUSH {
                return Err(Halt::Crushed(fraction));
            }
        }
        if is_paused { Err(Halt::Paused) } else { Ok(()) }
    }

    fn finish(&mut self, origin: DVec3) -> Result<(), Halt> {
        let clings = self.work.clinging && !self.work.launched;
        if clings {
            self.snap_back(origin.distance(self.ball.position))?;
        }
        if clings || self.work.met_mover || self.work.pressed {
            self.depenetrate(1.0)?;
        }
        if !self.ball.traces.is_empty() {
            self.post_overlaps();
        }
        if self.space.service.down_ray_region.holds(Bounds::around(self.ball.position, 0.0)) {
            self.post_floor_below();
        }
        Ok(())
    }

    fn post_contacts(&mut self) {
        for touch in &mut self.ball.touching {
            touch.ticks_ago += 1;
        }
        for index in 0..self.work.records.len() {
            let ContactRecord { body, fraction, foothold, mut summary, .. } = self.work.records[index];
            let touching = &mut self.ball.touching;
            self.space.meter.charge(touching.len() / 16);
            match touching.iter_mut().find(|touch| touch.body == body) {
                Some(touch) => touch.ticks_ago = 0,
                None => {
                    touching.push(RecentTouch { body, ticks_ago: 0 });
                    post(&mut self.work.notices, body, fraction, Happened::Touched);
                }
            }
            summary.footing = foothold.and_then(|foothold| self.footing(body, foothold));
            let touched = &self.space.service.bodies[body];
            if let Collider::Sphere(_) = touched.collider {
                let centre = self.space.frame(touched.owner, 1.0).origin();
                summary.normal = (self.ball.position - centre).normalize_or(summary.normal);
            }
            post(&mut self.work.notices, body, fraction, Happened::Pressed(summary));
        }
        self.work.records.clear();
        self.ball.touching.retain(|touch| touch.ticks_ago < TOUCH_MEMORY);
    }
}

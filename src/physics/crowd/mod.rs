//! Several balls in one tick.
//!
//! Each ball is first moved to the tick's end as if it were alone. That is its *plan*. If two plans bring balls
//! together, those balls go back, are moved as far as their *meeting*, bounce, and plan again from there. Meetings are
//! taken in order of time. So a ball that meets no other keeps its first plan, and rolls as it does alone, to the bit.
//!
//! Wherever an order among balls is needed, it is that of their positions. A ball's number decides nothing.

mod constraints;
mod meeting;
mod plan;
mod separation;

use constraints::Constraint;
use plan::{Plan, Progress};

use super::tolerances::{MEETING_WORK, MOST_MEETINGS};
use super::{Ball, Forces, Halt, MOST_BALLS, PlainStepper, PlainTick, Service, Space, Stepper, Waypoint, Workspace};
use crate::math::DVec3;

/// What the service needs to know of each ball.
pub(crate) trait Sphere {
    fn body(&self) -> &Ball;
    fn body_mut(&mut self) -> &mut Ball;
    fn forces(&self, gravity: f64) -> Forces;
    /// How far yielding bodies are lowered for it.
    fn sunk(&self) -> DVec3;
}

/// A tick's contact between two balls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BallContact {
    pub balls: [usize; 2],
    pub point: DVec3,
    /// The speed at which they closed, at the hardest.
    pub speed: f64,
}

/// Buffers, kept from tick to tick so that a tick allocates nothing.
#[derive(Debug)]
pub(crate) struct CrowdWorkspace {
    plans: Vec<Plan>,
    constraints: Vec<Constraint>,
    /// One for each pair that has touched in this tick. The latest touch comes last.
    pub contacts: Vec<BallContact>,
    meetings: u32,
    /// What the meter read before the balls first moved in this tick.
    spent_before: Option<u64>,
    /// Whether any two balls have come near each other in this tick.
    is_close: bool,
}

impl CrowdWorkspace {
    pub fn new(service: &Service, balls: usize) -> Self {
        Self {
            plans: (0..balls).map(|_| Plan::new(service)).collect(),
            constraints: Vec::with_capacity(constraints::MOST_CONSTRAINTS),
            contacts: Vec::with_capacity(constraints::MOST_PAIRS),
            meetings: 0,
            spent_before: None,
            is_close: false,
        }
    }

    /// Call this before a tick's first [`CrowdStepper::advance`]. Only the balls that are `present` are moved and met.
    pub fn begin_tick(&mut self, present: impl Iterator<Item = bool>) {
        self.contacts.clear();
        self.meetings = 0;
        self.spent_before = None;
        self.is_close = false;
        for (plan, is_present) in self.plans.iter_mut().zip(present) {
            plan.work.begin_tick();
            plan.restart_at(0.0);
            if !is_present {
                plan.progress = Progress::Absent;
            }
        }
    }

    /// A ball's own workspace, which has its notices.
    pub fn of_ball(&mut self, ball: usize) -> &mut Workspace {
        &mut self.plans[ball].work
    }

    pub fn path_of(&self, ball: usize) -> &[Waypoint] {
        &self.plans[ball].work.path
    }

    /// How a ball's tick went, if it was plain.
    pub fn plain_tick(&self, ball: usize) -> Option<&PlainTick> {
        self.plans[ball].plain_tick.as_ref()
    }

    /// The fraction of the tick at which a ball was crushed, if it was.
    pub fn crushed_at(&self, ball: usize) -> Option<f64> {
        match self.plans[ball].progress {
            Progress::Halted(Halt::Crushed(fraction)) => Some(fraction),
            _ => None,
        }
    }

    /// Has a ball that was interrupted go on from this fraction of the tick, from wherever it has been put.
    pub fn resume(&mut self, ball: usize, fraction: f64) {
        self.plans[ball].restart_at(fraction);
    }
}

/// Everything that moving a crowd through one tick reads and writes.
pub(crate) struct CrowdStepper<'a, S> {
    pub space: Space<'a>,
    pub work: &'a mut CrowdWorkspace,
    pub spheres: &'a mut [S],
    pub gravity: f64,
    /// Between two balls.
    pub restitution: f64,
}

/// Some of the balls, in the order of their positions.
#[derive(Clone, Copy, Default)]
struct Group {
    balls: [usize; MOST_BALLS],
    count: usize,
}

impl Group {
    fn balls(&self) -> &[usize] {
        &self.balls[..self.count]
    }

    fn add(&mut self, ball: usize) {
        if !self.balls().contains(&ball) {
            self.balls[self.count] = ball;
            self.count += 1;
        }
    }

    fn sort_by_position(&mut self, position_of: impl Fn(usize) -> DVec3) {
        self.balls[..self.count].sort_unstable_by(|&a, &b| order_of_positions(position_of(a), position_of(b)));
    }
}

/// An order among balls that does not depend on their numbers.
pub(crate) fn order_of_positions(a: DVec3, b: DVec3) -> std::cmp::Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
}

impl<S: Sphere> CrowdStepper<'_, S> {
    /// Moves the balls to the tick's end, or until a trigger interrupts one. It then gives that ball and the fraction
    /// of the tick: answer its notices, [`resume`](CrowdWorkspace::resume) it, and call this again.
    pub fn advance(&mut self) -> Option<(usize, f64)> {
        let spent_before = *self.work.spent_before.get_or_insert(self.space.meter.spent());
        while !self.space.meter.is_exhausted() {
            for ball in 0..self.spheres.len() {
                if self.work.plans[ball].progress == Progress::Unplanned {
                    self.plan(ball);
                }
            }
            let can_meet = self.work.meetings < MOST_MEETINGS && self.space.meter.spent() - spent_before < MEETING_WORK;
            let meeting = self.first_meeting().filter(|_| can_meet);
            let interruption = self.first_interruption();
            match (meeting, interruption) {
                (Some(meeting), Some((_, fraction))) if meeting.fraction < fraction => self.meet(meeting),
                (_, Some(_)) => return interruption,
                (Some(meeting), None) => self.meet(meeting),
                (None, None) => break,
            }
        }
        if !self.work.is_close || self.space.meter.is_exhausted() {
            return None;
        }
        self.separate();
        self.first_interruption()
    }

    /// The service, set to move one ball as if it were alone.
    #[inline]
    pub fn stepper(&mut self, ball: usize) -> Stepper<'_> {
        let sphere = &mut self.spheres[ball];
        let plan = &mut self.work.plans[ball];
        let mut forces = sphere.forces(self.gravity);
        if let Some(support) = plan.support {
            forces.acceleration += support;
        }
        let Space { service, scene, timeline, .. } = self.space;
        let poses = &mut *self.space.poses;
        let space = Space { service, scene, timeline, poses, meter: self.space.meter, sunk: sphere.sunk() };
        Stepper { space, work: &mut plan.work, ball: sphere.body_mut(), forces }
    }

    /// Moves a ball to the tick's end as if it were alone, and keeps what is needed to take that back.
    fn plan(&mut self, ball: usize) {
        let sphere = &mut self.spheres[ball];
        let plan = &mut self.work.plans[ball];
        plan.mark(sphere.body());
        if plan.is_untouched() {
            let Forces { acceleration, leaning_down, .. } = sphere.forces(self.gravity);
            let service = self.space.service;
            let meter = &mut *self.space.meter;
            let body = sphere.body_mut();
            let work = &mut plan.work;
            plan.plain_tick = PlainStepper { service, work, meter, ball: body, acceleration, leaning_down }.advance();
        }
        let since = plan.since;
        let has_arrived = plan.plain_tick.is_some() || since == 1.0;
        let result = if has_arrived { Ok(()) } else { self.stepper(ball).advance(since) };
        self.work.plans[ball].finish(result);
    }

    fn first_interruption(&self) -> Option<(usize, f64)> {
        let interrupted = self.work.plans.iter().enumerate().filter_map(|(ball, plan)| match plan.progress {
            Progress::Halted(Halt::Interrupted(fraction)) => Some((ball, fraction)),
            _ => None,
        });
        let position_of = |ball: usize| self.spheres[ball].body().position;
        interrupted.min_by(|a, b| a.1.total_cmp(&b.1).then(order_of_positions(position_of(a.0), position_of(b.0))))
    }
}

//! One ball's way through the rest of a tick, which can be taken back.

use crate::math::{Bounds, DVec3};
use crate::physics::record::ContactRecord;
use crate::physics::tolerances::BALL_SKIN;
use crate::physics::{BALL_RADIUS, Ball, Halt, PlainTick, Service, Waypoint, Workspace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    /// It is out of play.
    Absent,
    Unplanned,
    /// It has come to the tick's end.
    Arrived,
    Halted(Halt),
}

#[derive(Debug)]
pub(super) struct Plan {
    pub work: Workspace,
    pub progress: Progress,
    /// The fraction of the tick at which it begins.
    pub since: f64,
    /// The acceleration that the balls which it rests against give it.
    pub support: Option<DVec3>,
    /// A bit for each ball whose contact with this one was solved as the plan began.
    pub partners: u8,
    pub plain_tick: Option<PlainTick>,
    /// A box round all that the ball passes near enough to touch.
    pub bounds: Bounds,
    beginning: Beginning,
}

/// All that a plan changes, as it was before.
#[derive(Debug)]
struct Beginning {
    ball: Ball,
    notices: usize,
    waypoints: usize,
    records: Vec<ContactRecord>,
    met_mover: bool,
    dragged: bool,
    launched: bool,
    clinging: bool,
    pressed: bool,
    seam_energy: f64,
}

impl Plan {
    pub fn new(service: &Service) -> Self {
        let work = Workspace::new(service);
        let beginning = Beginning {
            ball: Ball::new(DVec3::ZERO, DVec3::ZERO),
            notices: 0,
            waypoints: 0,
            records: Vec::with_capacity(work.records.capacity()),
            met_mover: false,
            dragged: false,
            launched: false,
            clinging: false,
            pressed: false,
            seam_energy: 0.0,
        };
        Self {
            work,
            progress: Progress::Absent,
            since: 0.0,
            support: None,
            partners: 0,
            plain_tick: None,
            bounds: Bounds::EMPTY,
            beginning,
        }
    }

    /// Asks for a new plan from this fraction of the tick, with no other ball in contact.
    #[inline]
    pub fn restart_at(&mut self, fraction: f64) {
        self.progress = Progress::Unplanned;
        self.since = fraction;
        self.support = None;
        self.partners = 0;
        self.plain_tick = None;
        self.bounds = Bounds::EMPTY;
    }

    /// Whether nothing has happened to the ball in this tick.
    #[inline]
    pub fn is_untouched(&self) -> bool {
        self.since == 0.0 && self.partners == 0 && self.work.path.is_empty() && self.work.records.is_empty()
    }

    /// Remembers the plan's beginning.
    #[inline]
    pub fn mark(&mut self, ball: &Ball) {
        let Self { work, beginning, .. } = self;
        beginning.ball.copy_from(ball);
        beginning.notices = work.notices.len();
        beginning.waypoints = work.path.len();
        beginning.records.clone_from(&work.records);
        beginning.met_mover = work.met_mover;
        beginning.dragged = work.dragged;
        beginning.launched = work.launched;
        beginning.clinging = work.clinging;
        beginning.pressed = work.pressed;
        beginning.seam_energy = work.seam_energy;
    }

    /// Puts the ball and its workspace back to the plan's beginning.
    pub fn take_back(&mut self, ball: &mut Ball) {
        let Self { work, beginning, .. } = self;
        ball.copy_from(&beginning.ball);
        work.notices.retain(|notice| (notice.order as usize) < beginning.notices);
        work.path.truncate(beginning.waypoints);
        work.records.clone_from(&beginning.records);
        work.met_mover = beginning.met_mover;
        work.dragged = beginning.dragged;
        work.launched = beginning.launched;
        work.clinging = beginning.clinging;
        work.pressed = beginning.pressed;
        work.seam_energy = beginning.seam_energy;
        self.plain_tick = None;
    }

    /// Notes how the ball's step came out.
    #[inline]
    pub fn finish(&mut self, result: Result<(), Halt>) {
        self.progress = result.map_or_else(Progress::Halted, |()| Progress::Arrived);
        let start = self.beginning.ball.position;
        let mut bounds = Bounds { min: start, max: start };
        for waypoint in self.waypoints() {
            bounds.min = bounds.min.min(waypoint.position);
            bounds.max = bounds.max.max(waypoint.position);
        }
        self.bounds = bounds.grown(BALL_RADIUS + BALL_SKIN);
    }

    /// The fraction of the tick up to which the ball can be met.
    pub fn until(&self) -> f64 {
        match self.progress {
            Progress::Arrived => 1.0,
            Progress::Halted(Halt::Interrupted(fraction) | Halt::Crushed(fraction)) => fraction,
            Progress::Absent | Progress::Unplanned | Progress::Halted(Halt::Paused | Halt::OutOfWork) => 0.0,
        }
    }

    /// Where the centre is at a fraction of the tick, after any push at that moment.
    pub fn position_at(&self, fraction: f64) -> DVec3 {
        let waypoints = self.waypoints();
        let next = waypoints.partition_point(|waypoint| waypoint.fraction <= fraction);
        let last = next.checked_sub(1).map(|last| &waypoints[last]);
        let from = last.map_or(self.beginning.ball.position, |last| last.position);
        let left_at = last.map_or(self.since, |last| last.fraction);
        let along = |to: &Waypoint| (fraction - left_at) / (to.fraction - left_at);
        waypoints.get(next).map_or(from, |to| from + (to.position - from) * along(to))
    }

    /// The fraction of the tick at which the leg that the ball is on at `fraction` ends.
    pub fn leg_end(&self, fraction: f64) -> f64 {
        let waypoints = self.waypoints();
        let next = waypoints.partition_point(|waypoint| waypoint.fraction <= fraction);
        waypoints.get(next).map_or(1.0, |waypoint| waypoint.fraction)
    }

    #[inline]
    fn waypoints(&self) -> &[Waypoint] {
        &self.work.path[self.beginning.waypoints..]
    }
}

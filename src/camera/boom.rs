//! Keeps the chase camera's eye out of the stage, and the ball in its sight.

use super::{Eye, drawn_tilt};
use crate::math::{DQuat, DVec3, euler};
use crate::mechanics::Quicksand;
use crate::scene::TICK;
use crate::sim::{Hit, Layout, State};
use crate::stage::{BodyKind, Object, Stage};

/// The player chooses how much of the lean is drawn, so the eye is kept clear over the whole range.
const TILT_SHARES: [f64; 4] = [0.0, 0.3, 0.6, 1.0];
/// Degrees by which it tries rising to see over a wall or ducking under a ceiling, the least disturbing first.
const LIFTS: [f64; 9] = [0.0, 10.0, 20.0, -12.0, 32.0, 45.0, -24.0, 60.0, -36.0];
/// The most degrees that it looks down.
const STEEPEST: f64 = 84.0;
/// Metres that the eye keeps from a surface, which is more than the corners of the near plane reach.
pub(super) const CLEARANCE: f64 = 0.25;
/// Metres of room that a lift must leave. It is more than the clearance, so that the eye rises before it has to.
const ROOM: f64 = 0.6;
/// How quickly the lift follows its aim, in radians a second of a critically damped spring.
const LIFT_FREQUENCY: f64 = 11.0;
/// The fraction of the way to its full length that the boom goes in a tick.
const EXTENDING: f64 = 0.03;
/// Metres by which the boom shortens at a time, until the eye has its clearance.
const SHORTENING: f64 = 0.05;
/// A post may pass in front of the ball for this many ticks. To jump in front of each would jerk the view.
const MOST_HIDDEN_TICKS: u32 = 15;
/// A face is a floor if its normal has at least this much along *up*. The eye is never left behind one.
const FLOOR: f64 = 0.25;

/// Where the eye would be with nothing in the way.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    /// Its +Y is up, and its −Z is the way that the eye faces.
    pub level: DQuat,
    /// Degrees.
    pub look_down: f64,
    /// Metres from the ball's centre up to the pivot, and from there back to the eye.
    pub pivot: f64,
    pub length: f64,
}

impl Framing {
    /// The eye with its position measured from the ball, after rising by `lift` degrees.
    pub fn eye(&self, lift: f64) -> Eye {
        let look_down = (self.look_down + lift).min(STEEPEST);
        let rotation = self.level * DQuat::from_mat3(&euler(DVec3::X * -look_down));
        let position = self.level * DVec3::Y * self.pivot + rotation * DVec3::Z * self.length;
        Eye { position, rotation }
    }
}

/// The arm that holds the eye. It rises or ducks to a clear angle, and meanwhile it shortens.
#[derive(Clone, Debug)]
pub(super) struct Boom {
    /// Degrees, and degrees a second.
    lift: f64,
    lift_rate: f64,
    /// The fraction of its length that walls leave.
    reach: f64,
    hidden_ticks: u32,
    /// Where the eye last was with each share of the tilt. It is `None` after a cut.
    last_places: Option<[DVec3; TILT_SHARES.len()]>,
}

impl Boom {
    pub const AFTER_A_CUT: Self = Self { lift: 0.0, lift_rate: 0.0, reach: 1.0, hidden_ticks: 0, last_places: None };

    /// Moves on by a tick, and gives the eye.
    pub fn hold(&mut self, sight: &mut Sight, framing: &Framing) -> Eye {
        let aim = sight.best_lift(framing);
        if self.last_places.is_none() {
            self.lift = aim;
        }
        let pull = LIFT_FREQUENCY * (aim - self.lift) - 2.0 * self.lift_rate;
        self.lift_rate += LIFT_FREQUENCY * pull * TICK;
        self.lift += self.lift_rate * TICK;
        let eye = framing.eye(self.lift);
        self.reach += (1.0 - self.reach) * EXTENDING;
        self.reach *= self.clear_fraction(sight, eye.position * self.reach);
        let offset = eye.position * self.reach;
        self.last_places = Some(sight.places(offset));
        Eye { position: sight.state.position() + offset, ..eye }
    }

    /// How much of `offset` the eye may have in this tick.
    fn clear_fraction(&mut self, sight: &mut Sight, offset: DVec3) -> f64 {
        let fraction = sight.clear_fraction(offset, CLEARANCE);
        if fraction == 1.0 {
            self.hidden_ticks = self.hidden_ticks.saturating_sub(1);
            return 1.0;
        }
        let may_wait = self.hidden_ticks < MOST_HIDDEN_TICKS;
        if may_wait && self.last_places.is_some_and(|last| sight.is_only_screened(last, offset)) {
            self.hidden_ticks += 1;
            return 1.0;
        }
        fraction
    }
}

/// Asks what stands round the ball in one tick. Each offset is from the ball's centre, before the drawn tilt.
pub(super) struct Sight<'a> {
    stage: &'a Stage,
    state: &'a State,
    layout: &'a mut Layout,
    tilts: [DQuat; TILT_SHARES.len()],
}

impl<'a> Sight<'a> {
    pub fn new(stage: &'a Stage, state: &'a State, layout: &'a mut Layout) -> Self {
        Self { stage, state, layout, tilts: TILT_SHARES.map(|share| drawn_tilt(state, share)) }
    }

    /// The fraction of `offset` at which an eye sees the ball, and is `clearance` from every surface.
    pub fn clear_fraction(&mut self, offset: DVec3, clearance: f64) -> f64 {
        let length = offset.length();
        let mut fraction = self.seen_fraction(offset, clearance);
        while fraction > 0.0 && self.is_cramped(offset * fraction, clearance) {
            fraction = (fraction - SHORTENING / length).max(0.0);
        }
        fraction
    }

    /// The first lift that has room, or else the one that sees the ball from farthest.
    pub fn best_lift(&mut self, framing: &Framing) -> f64 {
        let mut best_lift = 0.0;
        let mut best_fraction = 0.0;
        for lift in LIFTS {
            let offset = framing.eye(lift).position;
            let fraction = self.seen_fraction(offset, ROOM);
            if fraction == 1.0 && !self.is_cramped(offset, ROOM) {
                return lift;
            }
            if fraction > best_fraction {
                best_fraction = fraction;
                best_lift = lift;
            }
        }
        best_lift
    }

    /// The fraction of `offset` that stops `margin` short of anything on the line from the ball.
    fn seen_fraction(&mut self, offset: DVec3, margin: f64) -> f64 {
        let centre = self.state.position();
        let length = offset.length();
        let overshoot = offset + offset.normalize_or_zero() * margin;
        let mut fraction = 1.0_f64;
        for place in self.places(overshoot) {
            if let Some(hit) = self.obstacle_between(centre, place) {
                fraction = fraction.min((hit.point.distance(centre) - margin) / length);
            }
        }
        fraction.max(0.0)
    }

    fn is_cramped(&mut self, offset: DVec3, clearance: f64) -> bool {
        let Self { stage, state, .. } = *self;
        let is_wanted = |object: usize| is_obstacle(&stage.objects[object], state);
        let places = self.places(offset);
        places.into_iter().any(|place| self.layout.nearest_of(stage, state, place, clearance, is_wanted).is_some())
    }

    /// Whether the eye can go on from `last_places` through open air, with no floor between it and the ball.
    fn is_only_screened(&mut self, last_places: [DVec3; TILT_SHARES.len()], offset: DVec3) -> bool {
        for (last, place) in last_places.into_iter().zip(self.places(offset)) {
            let screen = self.obstacle_between(self.state.position(), place);
            let is_floor = screen.is_some_and(|hit| -hit.normal.dot(self.state.down()) > FLOOR);
            if is_floor || self.obstacle_between(last, place).is_some() {
                return false;
            }
        }
        !self.is_cramped(offset, CLEARANCE)
    }

    fn obstacle_between(&mut self, from: DVec3, to: DVec3) -> Option<Hit> {
        let Self { stage, state, .. } = *self;
        let is_wanted = |object: usize| is_obstacle(&stage.objects[object], state);
        self.layout.cast_ray_at(stage, state, from, to - from, is_wanted)
    }

    fn places(&self, offset: DVec3) -> [DVec3; TILT_SHARES.len()] {
        self.tilts.map(|tilt| self.state.position() + tilt * offset)
    }
}

/// The eye stays above the quicksand in which a run has ended.
fn is_obstacle(object: &Object, state: &State) -> bool {
    let has_swallowed_the_ball = state.ending().is_some() && state.sunk() > 0.0 && object.has::<Quicksand>();
    is_avoided(object) && !has_swallowed_the_ball
}

/// Whether the camera keeps clear of an object. The picture fades any other that comes between the eye and the ball.
///
/// A goal's posts are hard, but the eye follows the ball between them too closely to avoid them.
pub fn is_avoided(object: &Object) -> bool {
    object.body == BodyKind::Hard && object.part_of.is_none() && !object.is_invisible()
}

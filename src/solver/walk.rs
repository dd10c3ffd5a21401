//! Walking: going slowly from one spot of floor to the next, or staying on one to wait for a machine or to ride it.

use super::objective::Objective;
use super::runner::Runner;
use super::steering::{against_slope, any_direction, is_gentle, level};
use super::surveyor::Surveyor;
use crate::math::{DVec3, Random};
use crate::physics::{BALL_RADIUS, Space};
use crate::sim::State;

/// Metres from its spot at which the ball has arrived.
const ARRIVAL: f64 = 0.7;
/// Moves for which it makes for a spot, before it looks for another.
const RESOLVE: u32 = 8;
/// The controller's gains, per second: from distance to speed, and from speed to acceleration. Higher ones would
/// overshoot at eight moves a second.
const DISTANCE_GAIN: f64 = 2.5;
const SPEED_GAIN: f64 = 5.0;

pub(super) struct Walker {
    /// Where it is going, or staying.
    spot: Option<Spot>,
    /// What is left of [`RESOLVE`].
    resolve: u32,
    /// Whether it leaves its spot only for somewhere new or for another machine.
    is_waiting: bool,
    /// In m/s.
    speed: f64,
    /// Within this many metres, it makes for a machine even across a gap. At 0 or less it never does.
    daring: f64,
}

/// A place for the ball's centre, which moves with the object under it.
#[derive(Clone, Copy)]
struct Spot {
    object: usize,
    /// In that object's frame.
    local: DVec3,
}

impl Walker {
    pub fn new(is_waiting: bool, random: &mut Random) -> Self {
        Self { spot: None, resolve: 0, is_waiting, speed: random.between(2.0, 5.0), daring: random.between(-3.0, 5.0) }
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// `machine` is the origin of the nearest one, and `is_new` says whether no ball has yet been slow at a position.
    pub fn push(
        &mut self,
        objective: &Objective,
        runner: &Runner,
        surveyor: &mut Surveyor,
        machine: Option<DVec3>,
        is_new: impl Fn(DVec3) -> bool,
        random: &mut Random,
    ) -> DVec3 {
        let state = &runner.state;
        let space = &mut surveyor.space(objective.stage, &runner.state);
        if self.spot.is_none() {
            self.spot = state.contact().map(|contact| Spot::new(space, contact.object, state.position()));
        }
        let has_arrived = self.spot.is_none_or(|spot| spot.position(space).distance(state.position()) < ARRIVAL);
        self.resolve = if has_arrived { 0 } else { self.resolve.saturating_sub(1) };
        if self.resolve == 0 {
            let boarding = machine.and_then(|machine| self.spot_on(machine, space, state));
            if let Some(next) = boarding.or_else(|| self.look_round(space, state, is_new, random)) {
                self.spot = Some(next);
                self.resolve = RESOLVE;
            }
        }
        let Some(spot) = self.spot else { return -level(state.velocity(), state) };
        let target = spot.position(space);
        let wanted = (level(target - state.position(), state) * DISTANCE_GAIN).clamp_length_max(self.speed);
        let slip = state.velocity() - space.velocity_at(spot.object, target, 1.0);
        (wanted - slip) * SPEED_GAIN / objective.acceleration + against_slope(objective, state)
    }

    /// The spot over a machine's origin, if the ball is waiting and can get on there.
    fn spot_on(&self, origin: DVec3, space: &mut Space, state: &State) -> Option<Spot> {
        let stride = self.is_waiting.then(|| level(origin - state.position(), state))?;
        let (object, position) = footing(space, state, stride)?;
        let can_board = space.scene.moves(object)
            && !self.is_on(object)
            && (stride.length() < self.daring || is_way_clear(space, state, position, stride));
        can_board.then(|| Spot::new(space, object, position))
    }

    fn is_on(&self, object: usize) -> bool {
        self.spot.is_some_and(|spot| spot.object == object)
    }

    /// A spot nearby that is new. Failing that, a ball that is not waiting takes any.
    fn look_round(
        &self,
        space: &mut Space,
        state: &State,
        is_new: impl Fn(DVec3) -> bool,
        random: &mut Random,
    ) -> Option<Spot> {
        let (looks, lead) = if self.is_waiting { (2, DVec3::ZERO) } else { (8, level(state.velocity(), state) * 0.2) };
        let mut found = None;
        for _ in 0..looks {
            let stride = lead + any_direction(state, random) * random.between(1.0, 3.0);
            let Some((object, position)) = footing(space, state, stride) else { continue };
            // A machine is always taking its own deck to new places.
            let is_wanted =
                if self.is_waiting && space.scene.moves(object) { !self.is_on(object) } else { is_new(position) };
            if (is_wanted || found.is_none() && !self.is_waiting) && is_way_clear(space, state, position, stride) {
                found = Some(Spot::new(space, object, position));
                if is_wanted {
                    break;
                }
            }
        }
        found
    }
}

/// The floor under a point that is `stride` from the ball: its object, and where the ball would rest on it.
fn footing(space: &mut Space, state: &State, stride: DVec3) -> Option<(usize, DVec3)> {
    let rise = 0.3 * stride.length();
    let from = state.position() + stride - state.down() * rise;
    let line = state.down() * (2.0 * rise + 1.0);
    let hit = space.cast_ray(1.0, from, line, |_| true).filter(|hit| is_gentle(hit.normal, state))?;
    Some((space.service.bodies[hit.body].owner, from + line * hit.along + hit.normal * BALL_RADIUS))
}

/// Whether there is floor on the way to `target`, and no wall.
fn is_way_clear(space: &mut Space, state: &State, target: DVec3, stride: DVec3) -> bool {
    let line = target - state.position();
    let low = state.position() + state.down() * 0.5 * BALL_RADIUS;
    space.cast_ray(1.0, low, line + line.normalize_or_zero() * 0.3, |_| true).is_none()
        && [0.35, 0.7].iter().all(|&fraction| footing(space, state, stride * fraction).is_some())
}

impl Spot {
    fn new(space: &mut Space, object: usize, position: DVec3) -> Self {
        Self { object, local: space.frame(object, 1.0).place.inverse().transform_point3(position) }
    }

    fn position(self, space: &mut Space) -> DVec3 {
        space.frame(self.object, 1.0).place.transform_point3(self.local)
    }
}

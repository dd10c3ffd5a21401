use crate::math::{DVec2, sin_cos};
use crate::scene::TICK;
use crate::sim::{EventKind, State};

/// The camera never turns faster than this many degrees a second.
pub const MAX_TURN_RATE: f64 = 150.0;
/// Metres from the ball to the point that trails it.
const LENGTH: f64 = 0.75;
/// The pull towards the direction of travel, per second, and the degrees within which there is none.
const PULL: f64 = 0.5;
const DEAD_ZONE: f64 = 11.0;
/// The pull is at full strength from this speed, in m/s.
const BRISK: f64 = 3.0;
/// A surface is a wall if its normal has less than this along *down*, either way. It is steeper than 45°.
const WALL: f64 = 0.7;
/// A lean goes with the ball if it is at least this long, and this cosine from the ball's way.
const LEAST_LEAN: f64 = 0.05;
const SAME_WAY: f64 = 0.7;

/// The chase camera's heading. It swings like a trailer that the ball tows, so it turns only as the ball moves.
///
/// It is all of the camera that a run depends on, and much cheaper than a [`Chase`](super::Chase).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Leash {
    /// Degrees from the state's forward, which the simulation carries through every change of *down*.
    pub(crate) heading: f64,
    /// Whether a wall has thrown the ball back towards the camera. The leash is slack meanwhile.
    is_rebounding: bool,
}

impl Leash {
    /// Behind the ball, as its latest input had it.
    pub fn new(state: &State) -> Self {
        Self { heading: state.heading(), is_rebounding: false }
    }

    /// Degrees about *up*, for the next tick's input.
    pub fn heading(&self) -> f64 {
        self.heading
    }

    /// Call this once after each tick.
    #[inline]
    pub fn follow(&mut self, state: &State) {
        if state.events().iter().any(|event| event.kind == EventKind::Return) {
            *self = Self::new(state);
            return;
        }
        let velocity = state.velocity();
        let forward = state.forward();
        let (sin, cos) = sin_cos(self.heading);
        // Ahead, and to the left.
        let travel =
            DVec2::new(cos, -sin).rotate(DVec2::new(velocity.dot(forward), velocity.dot(forward.cross(state.down()))));
        self.is_rebounding |= has_struck_a_wall(state);
        if self.is_rebounding {
            if travel.x < 0.0 && !is_steered_its_way(state) {
                return;
            }
            self.is_rebounding = false;
        }
        let mut turn = libm::atan2(travel.y * TICK, LENGTH + travel.x * TICK).to_degrees();
        if travel.y.abs() > 0.19 * travel.x {
            let astray = libm::atan2(travel.y, travel.x).to_degrees();
            let strength = PULL * (travel.length() / BRISK).min(1.0);
            turn += (astray - astray.clamp(-DEAD_ZONE, DEAD_ZONE)) * strength * TICK;
        }
        self.heading = (self.heading + turn.clamp(-MAX_TURN_RATE * TICK, MAX_TURN_RATE * TICK)) % 360.0;
    }
}

fn has_struck_a_wall(state: &State) -> bool {
    let is_blow = |kind| matches!(kind, EventKind::Impact { .. } | EventKind::Launch);
    state.events().iter().any(|event| is_blow(event.kind))
        && state.contact().is_some_and(|contact| contact.normal.dot(state.down()).abs() < WALL)
}

/// Whether the player is pushing the ball the way that it is going.
fn is_steered_its_way(state: &State) -> bool {
    let way = state.velocity().reject_from_normalized(state.down()).normalize_or_zero();
    let lean = state.lean().length();
    lean > LEAST_LEAN && state.lean().dot(way) > SAME_WAY * lean
}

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

/// The chase camera's heading. It swings like a trailer that the ball tows, so it turns only as the ball moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Leash {
    /// Degrees from the state's forward, which the simulation carries through every change of *down*.
    pub heading: f64,
}

impl Leash {
    /// Call this once after each tick.
    #[inline]
    pub fn follow(&mut self, state: &State) {
        if state.events().iter().any(|event| event.kind == EventKind::Return) {
            self.heading = state.heading();
            return;
        }
        let velocity = state.velocity();
        let forward = state.forward();
        let (sin, cos) = sin_cos(self.heading);
        // Ahead, and to the left.
        let travel =
            DVec2::new(cos, -sin).rotate(DVec2::new(velocity.dot(forward), velocity.dot(forward.cross(state.down()))));
        let mut turn = libm::atan2(travel.y * TICK, LENGTH + travel.x * TICK).to_degrees();
        if travel.y.abs() > 0.19 * travel.x {
            let astray = libm::atan2(travel.y, travel.x).to_degrees();
            let strength = PULL * (travel.length() / BRISK).min(1.0);
            turn += (astray - astray.clamp(-DEAD_ZONE, DEAD_ZONE)) * strength * TICK;
        }
        self.heading = (self.heading + turn.clamp(-MAX_TURN_RATE * TICK, MAX_TURN_RATE * TICK)) % 360.0;
    }
}

use super::{Eye, Leash, facing};
use crate::math::{DQuat, DVec3, euler};
use crate::scene::TICK;
use crate::sim::{EventKind, Layout, Outcome, State};
use crate::stage::Stage;

/// Metres from the ball's centre up to the pivot, and from there back to the eye.
const PIVOT: f64 = 0.8;
const BOOM: f64 = 3.2;
/// Degrees that it looks down on the flat, and the most that a climb or a fall adds.
const LOOK_DOWN: f64 = 17.0;
const MOST_PITCH: f64 = 35.0;
/// Metres of travel over which the pitch follows the path. It is longer than the yaw's leash, to ride out bounces.
const PITCH_LEASH: f64 = 3.0;
/// The fraction of the way to a new *down* that it goes in a tick: nearly all of it in a third of a second.
const RIGHTING: f64 = 0.075;
/// Degrees by which it tries rising to see over a wall, and then ducking under a ceiling.
const LIFTS: [f64; 6] = [0.0, 15.0, 32.0, 50.0, -22.0, -36.0];
/// Metres that it keeps from a wall.
const CLEARANCE: f64 = 0.25;

/// The camera that follows the ball, and gives the heading that the stick is read against.
#[derive(Clone, Debug)]
pub struct Chase {
    leash: Leash,
    /// The state's up and forward, eased.
    upright: DQuat,
    /// Degrees up.
    pitch: f64,
    lift: f64,
    /// The fraction of the boom that walls leave.
    reach: f64,
    /// The eye's velocity, with which it coasts after the run's end.
    drift: DVec3,
    /// At the start and the end of the latest tick.
    eyes: [Eye; 2],
    layout: Layout,
}

impl Chase {
    pub fn new(stage: &Stage, state: &State) -> Self {
        let leash = Leash::new(state);
        let eyes = [Eye::default(); 2];
        let layout = Layout::new(stage);
        let mut chase = Self {
            leash,
            upright: upright(state),
            pitch: 0.0,
            lift: 0.0,
            reach: 1.0,
            drift: DVec3::ZERO,
            eyes,
            layout,
        };
        chase.eyes = [chase.place(stage, state, 1.0); 2];
        chase
    }

    /// Call this once after each tick.
    pub fn follow(&mut self, stage: &Stage, state: &State) {
        let last = self.eyes[1];
        if let Some(ending) = state.ending() {
            self.eyes = [last, self.watch(stage, state, ending.outcome)];
            return;
        }
        self.leash.follow(state);
        if state.events().iter().any(|event| matches!(event.kind, EventKind::Warp | EventKind::Return)) {
            self.upright = upright(state);
            let eye = self.place(stage, state, 1.0);
            self.eyes = [Eye { position: eye.position - state.position() + state.position_at(0.0), ..eye }, eye];
            return;
        }
        self.upright = self.upright.lerp(upright(state), RIGHTING);
        let velocity = state.velocity();
        let climb = -state.velocity().dot(state.down());
        let slope = libm::atan2(climb, (velocity + state.down() * climb).length()).to_degrees();
        let aim = slope.clamp(-MOST_PITCH, MOST_PITCH);
        self.pitch += (aim - self.pitch) * (velocity.length() * TICK / PITCH_LEASH).min(0.04) - self.pitch * 0.8 * TICK;
        let eye = self.place(stage, state, 0.04);
        self.eyes = [last, eye];
        self.drift = (eye.position - last.position) / TICK;
    }

    /// Degrees about *up*, for the next tick's input.
    pub fn heading(&self) -> f64 {
        self.leash.heading
    }

    /// The view, `fraction` of the way through the latest tick.
    pub fn eye(&self, fraction: f64) -> Eye {
        self.eyes[0].towards(self.eyes[1], fraction)
    }

    /// Puts the eye behind the ball. If a wall blocks the view, the eye rises `ease` of the way to a clear angle, and
    /// meanwhile the boom shortens so that the eye is in front of the wall.
    fn place(&mut self, stage: &Stage, state: &State, ease: f64) -> Eye {
        let centre = state.position();
        let up = self.upright * DVec3::Y;
        let heading = self.leash.heading;
        let pitch = self.pitch;
        let upright = self.upright;
        let lifted = |lift: f64| {
            let rotation =
                upright * DQuat::from_mat3(&euler(DVec3::new((pitch - LOOK_DOWN - lift).max(-80.0), heading, 0.0)));
            Eye { position: centre + up * PIVOT + rotation * DVec3::Z * BOOM, rotation }
        };
        let clear = LIFTS.into_iter().find(|&lift| self.sight(stage, state, lifted(lift).position) == 1.0);
        self.lift += (clear.unwrap_or(0.0) - self.lift) * ease;
        let eye = lifted(self.lift);
        self.reach = self.sight(stage, state, eye.position).min(self.reach + (1.0 - self.reach) * ease);
        Eye { position: centre.lerp(eye.position, self.reach), ..eye }
    }

    /// The fraction of the way from the ball to `point` that is in the clear.
    fn sight(&mut self, stage: &Stage, state: &State, point: DVec3) -> f64 {
        let centre = state.position();
        let length = state.position().distance(point);
        // Goal models are ignored: their posts pass so quickly that avoiding them would jerk the camera.
        let blocks = |object: usize| stage.objects[object].part_of.is_none() && !stage.objects[object].is_invisible();
        let hit = self.layout.cast_ray_at(stage, state, centre, (point - centre) * (1.0 + CLEARANCE / length), blocks);
        hit.map_or(1.0, |hit| ((hit.point.distance(centre) - CLEARANCE) / length).clamp(0.0, 1.0))
    }

    /// The eye after the run's end: it stops following, coasts to rest, and turns to keep the ball in view.
    fn watch(&mut self, stage: &Stage, state: &State, outcome: Outcome) -> Eye {
        let last = self.eyes[1];
        self.drift = match outcome {
            Outcome::Goal => self.drift.reject_from_normalized(state.down()) * 0.955,
            _ => self.drift * 0.93,
        };
        let mut position = last.position + self.drift * TICK;
        if outcome == Outcome::Goal {
            // It rises with the ball, or it would soon be looking at the underside of the gate.
            position += (state.position() - state.position_at(0.0)).project_onto_normalized(state.down());
        }
        if outcome != Outcome::Fall {
            position = state.position().lerp(position, self.sight(stage, state, position).max(0.95));
        }
        let target = Eye::looking_at(position, state.position(), self.upright * DVec3::Y + last.rotation * DVec3::Y);
        Eye { position, rotation: last.rotation.lerp(target.rotation, 0.06) }
    }
}

fn upright(state: &State) -> DQuat {
    facing(state.forward(), -state.down())
}

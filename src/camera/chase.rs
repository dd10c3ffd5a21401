use super::boom::{Boom, Framing};
use super::sight::{CLEARANCE, Sight};
use super::{Eye, Leash, facing, outlook};
use crate::math::{DQuat, DVec3, euler, smoothstep};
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
/// The most of the way to the path's slope that the pitch goes in a tick, and its pull to the level, per second.
const QUICKEST_PITCHING: f64 = 0.04;
const LEVELLING: f64 = 0.8;
/// The fraction of the way to a new *down* that it goes in a tick: nearly all of it in a third of a second.
const RIGHTING: f64 = 0.075;
/// The fraction of the way to its aim that the rise goes in a tick. It is eased twice, so that it starts gently.
const RISING: f64 = 0.07;
/// After a goal the eye swings round the ball by so many degrees, in so many seconds.
const SWING: f64 = 110.0;
const SWING_TIME: f64 = 1.5;
/// It ends with this pivot, and looking down by these degrees.
const GOAL_PIVOT: f64 = 0.45;
const GOAL_LOOK_DOWN: f64 = 12.0;
/// After a fall, the fraction of its speed that the eye keeps in a tick, and of the way that it turns to the ball.
const COASTING: f64 = 0.93;
const TURNING: f64 = 0.1;

/// The camera that follows the ball, and gives the heading that the stick is read against.
#[derive(Clone, Debug)]
pub struct Chase {
    leash: Leash,
    boom: Boom,
    /// The state's up and forward, eased.
    upright: DQuat,
    /// Degrees up.
    pitch: f64,
    /// Degrees that it looks down to show a landing or a planet, eased once and twice.
    rise: [f64; 2],
    goal_shot: Option<GoalShot>,
    /// The eye's velocity, with which it coasts after a fall.
    drift: DVec3,
    /// At the start and the end of the latest tick.
    eyes: [Eye; 2],
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
struct GoalShot {
    /// Degrees about *up*.
    swing: f64,
    seconds: f64,
}

impl Chase {
    pub fn new(stage: &Stage, state: &State) -> Self {
        let mut chase = Self {
            leash: Leash::new(state),
            boom: Boom::AFTER_A_CUT,
            upright: upright(state),
            pitch: 0.0,
            rise: [0.0; 2],
            goal_shot: None,
            drift: DVec3::ZERO,
            eyes: [Eye::default(); 2],
            layout: Layout::new(stage),
        };
        let ahead = chase.level(0.0) * DVec3::NEG_Z;
        chase.rise = [outlook::rise_for_planet(stage, state, &mut chase.layout, ahead); 2];
        chase.eyes = [chase.hold(stage, state, chase.framing()); 2];
        chase
    }

    /// Call this once after each tick.
    pub fn follow(&mut self, stage: &Stage, state: &State) {
        let outcome = state.ending().map(|ending| ending.outcome);
        if outcome.is_none() {
            self.leash.follow(state);
        }
        if state.events().iter().any(|event| matches!(event.kind, EventKind::Warp | EventKind::Return)) {
            return self.cut(stage, state);
        }
        let last = self.eyes[1];
        self.upright = self.upright.lerp(upright(state), RIGHTING);
        let eye = match outcome {
            None | Some(Outcome::Timeout) => self.trail(stage, state),
            Some(Outcome::Goal) => self.circle(stage, state),
            Some(_) => self.watch(stage, state),
        };
        self.eyes = [last, eye];
    }

    /// Degrees about *up*, for the next tick's input.
    pub fn heading(&self) -> f64 {
        self.leash.heading
    }

    /// The view, `fraction` of the way through the latest tick. It is drawn [tilted](Eye::tilted).
    pub fn eye(&self, fraction: f64) -> Eye {
        self.eyes[0].towards(self.eyes[1], fraction)
    }

    /// Jumps with a ball that has been put somewhere else.
    fn cut(&mut self, stage: &Stage, state: &State) {
        self.upright = upright(state);
        self.boom = Boom::AFTER_A_CUT;
        let eye = self.hold(stage, state, self.framing());
        let before = Eye { position: eye.position - state.position() + state.position_at(0.0), ..eye };
        self.eyes = [before, eye];
    }

    /// The eye behind a ball in play.
    fn trail(&mut self, stage: &Stage, state: &State) -> Eye {
        let landing = outlook::landing(stage, state, &mut self.layout);
        self.follow_slope(state, landing);
        let ahead = self.level(0.0) * DVec3::NEG_Z;
        let mut aim = outlook::rise_for_planet(stage, state, &mut self.layout, ahead);
        if let Some(landing) = landing {
            aim = aim.max(outlook::rise_for_landing(stage, state, &self.usual_framing(), landing));
        }
        self.rise[0] += (aim - self.rise[0]) * RISING;
        self.rise[1] += (self.rise[0] - self.rise[1]) * RISING;
        self.drift = state.velocity();
        self.hold(stage, state, self.framing())
    }

    fn follow_slope(&mut self, state: &State, landing: Option<DVec3>) {
        let velocity = state.velocity();
        let climb = -velocity.dot(state.down());
        let slope = libm::atan2(climb, (velocity + state.down() * climb).length()).to_degrees();
        // To look up along a flight would show only sky, unless the ball is going to land up there.
        let lands_lower = landing.is_some_and(|landing| (landing - state.position()).dot(state.down()) > 0.0);
        let aim = slope.clamp(-MOST_PITCH, if lands_lower { 0.0 } else { MOST_PITCH });
        let fraction = (velocity.length() * TICK / PITCH_LEASH).min(QUICKEST_PITCHING);
        self.pitch += (aim - self.pitch) * fraction - self.pitch * LEVELLING * TICK;
    }

    /// The eye after a goal. It comes round to the side that has more room, and shows the ball with the goal behind.
    fn circle(&mut self, stage: &Stage, state: &State) -> Eye {
        let mut shot = self.goal_shot.unwrap_or_else(|| self.plan_goal_shot(stage, state));
        shot.seconds += TICK;
        self.goal_shot = Some(shot);
        let progress = smoothstep((shot.seconds / SWING_TIME).min(1.0));
        self.hold(stage, state, self.goal_framing(shot.swing, progress))
    }

    fn plan_goal_shot(&mut self, stage: &Stage, state: &State) -> GoalShot {
        let paths = [SWING, -SWING].map(|swing| [0.5, 1.0].map(|progress| self.goal_framing(swing, progress)));
        let mut sight = Sight::new(stage, state, &mut self.layout);
        let mut room = |framing: &Framing| sight.clear_fraction(framing.eye().position, CLEARANCE);
        let [right, left] = paths.map(|path| path.iter().map(&mut room).sum::<f64>());
        GoalShot { swing: if right >= left { SWING } else { -SWING }, seconds: 0.0 }
    }

    fn goal_framing(&self, swing: f64, progress: f64) -> Framing {
        let start = self.framing();
        let towards = |from: f64, to: f64| from + (to - from) * progress;
        Framing {
            level: self.level(swing * progress),
            look_down: towards(start.look_down, GOAL_LOOK_DOWN),
            pivot: towards(start.pivot, GOAL_PIVOT),
            length: towards(start.length, BOOM),
        }
    }

    /// The eye after a fall: it lets go, coasts to rest, and turns to keep the ball in view.
    fn watch(&mut self, stage: &Stage, state: &State) -> Eye {
        let last = self.eyes[1];
        self.drift *= COASTING;
        let offset = last.position + self.drift * TICK - state.position();
        let fraction = Sight::new(stage, state, &mut self.layout).clear_fraction(offset, CLEARANCE);
        let position = state.position() + offset * fraction;
        let up = self.upright * DVec3::Y + last.rotation * DVec3::Y;
        let aim = facing(-offset.normalize_or(DVec3::Z), up);
        Eye { position, rotation: last.rotation.lerp(aim, TURNING) }
    }

    fn hold(&mut self, stage: &Stage, state: &State, framing: Framing) -> Eye {
        self.boom.hold(&mut Sight::new(stage, state, &mut self.layout), &framing)
    }

    fn framing(&self) -> Framing {
        self.usual_framing().risen(self.rise[1])
    }

    fn usual_framing(&self) -> Framing {
        Framing { level: self.level(0.0), look_down: LOOK_DOWN - self.pitch, pivot: PIVOT, length: BOOM }
    }

    /// Upright, and facing `swing` degrees from the heading.
    fn level(&self, swing: f64) -> DQuat {
        self.upright * DQuat::from_mat3(&euler(DVec3::Y * (self.leash.heading + swing)))
    }
}

fn upright(state: &State) -> DQuat {
    facing(state.forward(), -state.down())
}

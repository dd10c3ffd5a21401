//! Aiming straight at something that the ball must reach, once it is near.

use super::objective::Objective;
use super::runner::Runner;
use super::steering::{against_slope, level};
use super::surveyor::Surveyor;
use crate::math::{DVec3, Random};

/// At most this many goals and pickups are looked at, to find the nearest.
const MOST_CANDIDATES: usize = 64;
/// The fraction of gravity that pulls straight down while the stick leans, as a rule.
const LEANING_GRAVITY: f64 = 0.92;

pub(super) struct Aim {
    object: usize,
    /// Metres along the object's Y axis to the point that is aimed at.
    height: f64,
    /// Within this many metres, a rolling ball makes for it. At 0 or less it never does.
    range: f64,
    /// How fast it means to get there, in m/s.
    speed: f64,
    /// The runner's progress. Once that changes, the object has been reached or is no longer the one to reach.
    progress: u64,
}

impl Aim {
    /// At the next object of the route or else, roughly, at the nearest goal that is open or pickup that is needed.
    pub fn new(objective: &Objective, runner: &Runner, surveyor: &mut Surveyor, random: &mut Random) -> Option<Self> {
        let stage = objective.stage;
        let state = &runner.state;
        let object = runner.next_to_pass(objective).or_else(|| {
            let pickups = if state.score() < objective.useful_score { &stage.installed.pickups[..] } else { &[] };
            let goals = some_of(&objective.goals, random).filter(|&goal| state.is_open(stage, goal));
            let candidates = goals.chain(some_of(pickups, random).filter(|&pickup| state.is_shown(stage, pickup)));
            let mut space = surveyor.space(objective.stage, &runner.state);
            let distances = candidates.map(|object| {
                (space.frame(object, 1.0).origin().distance(state.position()) * random.between(1.0, 2.0), object)
            });
            Some(distances.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
        })?;
        Some(Self {
            object,
            // A goal's origin is on the floor.
            height: if objective.goals.contains(&object) { 1.0 } else { 0.0 },
            range: random.between(-5.0, 15.0),
            speed: random.between(3.0, 12.0),
            progress: runner.progress(objective),
        })
    }

    /// Gives `None` while the object is out of reach, and once it has been reached.
    pub fn push(
        &self,
        objective: &Objective,
        runner: &Runner,
        surveyor: &mut Surveyor,
        is_flying: bool,
    ) -> Option<DVec3> {
        if runner.progress(objective) != self.progress {
            return None;
        }
        let state = &runner.state;
        let frame = surveyor.space(objective.stage, &runner.state).frame(self.object, 1.0);
        let offset = frame.origin() + frame.turn.y_axis * self.height - state.position();
        let gravity = objective.stage.physics.gravity * LEANING_GRAVITY;
        if !is_flying || gravity == 0.0 {
            let change = level(offset, state).normalize_or_zero() * self.speed - state.velocity();
            let push = change * 4.0 / objective.acceleration + against_slope(objective, state);
            return (offset.length() < self.range).then_some(push);
        }
        // The steady push with which the ball is there as it comes down to that height.
        let falling = state.velocity().dot(state.down());
        let squared_landing_speed = falling * falling + 2.0 * gravity * offset.dot(state.down());
        let seconds = (squared_landing_speed.max(0.0).sqrt() - falling) / gravity;
        let miss = level(offset - state.velocity() * seconds, state);
        let push = miss * 2.0 / (seconds * seconds * objective.acceleration);
        (squared_landing_speed > 0.0 && seconds > 0.0 && push.length() < 1.5).then_some(push)
    }
}

/// All of the objects or, if there are many, an even sample.
fn some_of<'a>(objects: &'a [usize], random: &mut Random) -> impl Iterator<Item = usize> + use<'a> {
    let stride = objects.len().div_ceil(MOST_CANDIDATES).max(1);
    objects.iter().copied().skip(random.below(stride)).step_by(stride)
}

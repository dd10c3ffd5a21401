//! Driving along a road as hard as it allows, by feeling for the floor ahead.

use super::objective::Objective;
use super::runner::Runner;
use super::steering::{against_slope, any_direction, level, turned};
use super::surveyor::Surveyor;
use crate::math::{DVec3, Random};

/// A surface is a floor if its normal is within about 45° of *up*.
const FLOOR_COSINE: f64 = 0.7;
/// Where it looks for the road when there is none ahead: this many clearances to the side, in turn.
const SWERVES: [f64; 8] = [2.0, -2.0, 3.0, -3.0, 4.5, -4.5, 7.0, -7.0];

pub(super) struct Driver {
    /// The way that it means to go: a unit vector across *down*.
    course: DVec3,
    /// In m/s.
    top_speed: f64,
    /// How many seconds ahead it feels for the floor.
    foresight: f64,
    /// The metres of floor that it wants on each side.
    clearance: f64,
    /// 1 if it tries the left first, and −1 for the right.
    hand: f64,
    /// How hard it pushes along its course in the air, from −1 to 1.
    air_push: f64,
}

impl Driver {
    pub fn new(runner: &Runner, random: &mut Random) -> Self {
        let state = &runner.state;
        let speed = state.velocity().length();
        // The faster the ball is, the more closely the course keeps to the way that it is going.
        let course = match level(state.velocity(), state).try_normalize() {
            Some(travel) if random.chance(speed / (speed + 2.0)) => {
                let spread = random.between(0.0, 1.0);
                turned(travel, state, random.normal() * spread * spread * 200.0 / (speed + 2.0))
            }
            _ => any_direction(state, random),
        };
        Self {
            course,
            top_speed: if random.chance(0.65) { f64::INFINITY } else { random.between(0.3, 1.2) * speed + 3.0 },
            foresight: random.between(0.3, 1.0),
            clearance: random.between(0.2, 1.2),
            hand: if random.chance(0.5) { 1.0 } else { -1.0 },
            air_push: random.between(-1.5, 3.0).clamp(-1.0, 1.0),
        }
    }

    pub fn push(&mut self, objective: &Objective, runner: &Runner, surveyor: &mut Surveyor, is_flying: bool) -> DVec3 {
        let state = &runner.state;
        let velocity = level(state.velocity(), state);
        self.course = level(self.course, state).normalize_or(state.forward());
        match state.contact() {
            Some(contact) if contact.normal.dot(state.down()) > -FLOOR_COSINE => {
                // On a wall or in a loop the surface does the steering, and a push along the way adds most speed.
                self.course = velocity.normalize_or(self.course);
                return (velocity * 3.0 / (state.velocity().length() + 1.0)).clamp_length_max(1.0);
            }
            Some(contact) => self.follow_floor(objective, runner, surveyor, contact.normal),
            None if is_flying => {}
            None => self.follow_floor(objective, runner, surveyor, -state.down()),
        }
        // Holding the course comes first, and what is left of the stick goes to speed.
        let onward = velocity.dot(self.course);
        let drift = velocity - self.course * onward;
        let correction = drift * -(2.5 / self.foresight).min(5.0) / objective.acceleration
            + against_slope(objective, state).reject_from_normalized(self.course);
        let spare = 1.0 - correction.length_squared();
        let throttle = if is_flying { self.air_push } else { ((self.top_speed - onward) / 2.0).clamp(-1.0, 1.0) };
        if spare > 0.0 {
            correction + self.course * throttle * spare.sqrt()
        } else {
            // The bend is too tight for this speed.
            (correction - self.course * onward.signum() * 0.5 * (-spare).sqrt()).normalize()
        }
    }

    /// Turns the course as little as will keep a floor under it. If there is none, it goes straight on and jumps.
    fn follow_floor(&mut self, objective: &Objective, runner: &Runner, surveyor: &mut Surveyor, normal: DVec3) {
        let state = &runner.state;
        let mut space = surveyor.space(objective.stage, &runner.state);
        let distance = (state.velocity().length() * self.foresight).max(2.0);
        let rise = 0.5 + 0.25 * distance;
        let ahead = (self.course - state.down() * self.course.dot(normal) / state.down().dot(normal)).normalize();
        let aside = normal.cross(ahead) * self.hand * self.clearance;
        let mut has_floor = |direction: DVec3| {
            let point = state.position() + direction.normalize() * distance;
            space.cast_ray(1.0, point + normal * rise, normal * -(2.0 * rise + 1.0), |_| true).is_some()
        };
        let line = |swerve: f64| ahead * distance + aside * swerve;
        let swerve = match [1.0, -1.0].map(|side| has_floor(line(side))) {
            [true, true] => None,
            [false, false] => {
                let edge = SWERVES.into_iter().find(|&swerve| has_floor(line(swerve)));
                edge.map(|swerve| swerve + 0.7 * swerve.signum())
            }
            // It moves over about far enough for the feeler that missed to find the floor.
            [is_first_on_floor, _] => {
                let side = if is_first_on_floor { 1.0 } else { -1.0 };
                Some(side * if has_floor(line(-0.4 * side)) { 0.5 } else { 1.2 })
            }
        };
        if let Some(swerve) = swerve {
            self.course = level(line(swerve), state).normalize_or(self.course);
        }
    }
}

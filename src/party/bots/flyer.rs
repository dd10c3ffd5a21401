//! A bot in Target: down the ramp, a glide to a spot that it can reach, and a drop onto it.

use super::landing_spots::LandingSpot;
use super::{Bot, BotView, Decision, level};
use crate::math::{DVec2, DVec3, angle_between};
use crate::party::ground::has_floor;
use crate::party::wings::{PITCH, STALL, TURN_RATE};
use crate::party::{Skill, Wings};
use crate::physics::BALL_RADIUS;

/// Metres that it expects to glide for each metre of height.
const GLIDE_RATIO: f64 = 4.6;
/// Metres of height that the speed of a glide is worth, for each (m/s)² by which its square is over the stall's.
const HEIGHT_OF_SPEED: f64 = 0.03;
/// It means to be this many metres above its spot when it begins to flare.
const DROP: f64 = 3.0;
/// In m/s², about what a full climb takes from its speed.
const FLARE_BRAKING: f64 = 6.0;
/// The fraction of its roll-out that it allows for. It lands a little short, and stops a little long.
const ROLL_OUT: f64 = 0.8;
/// Degrees by which a glide sinks below where the wings point.
const SAG: f64 = 10.0;
/// Seconds in which it means to be pointing the right way.
const TURN_TIME: f64 = 0.35;
/// For each skill, the standard deviation of where it takes its spot to be, in metres.
const MISJUDGING: [f64; 3] = [4.0, 1.6, 0.55];
/// Within this many metres of its spot it thinks in every tick, to close its wings on time.
const FINAL_APPROACH: f64 = 16.0;

/// One flight's plan.
#[derive(Clone, Copy, Default)]
pub(super) struct Flyer {
    spot: Option<usize>,
    /// How far off it takes the spot to be.
    error: DVec3,
}

impl Bot {
    pub(super) fn fly(&mut self, spots: &[LandingSpot], view: &mut BotView) -> Decision {
        match view.round.wings(view.player) {
            Wings::Folded => self.roll_down_ramp(view),
            Wings::Open => self.glide(spots, view),
            Wings::Closed => Decision::default(),
        }
    }

    fn roll_down_ramp(&mut self, view: &mut BotView) -> Decision {
        self.flyer = Flyer::default();
        let ball = view.ball;
        let forward = ball.state.forward;
        let sideways = level(ball.velocity()).reject_from_normalized(forward);
        let is_off_ramp = ball.contact().is_none() && !has_floor(&mut view.space, ball.position());
        let push = (forward - sideways / 4.0).normalize_or_zero();
        Decision { stick: view.stick_for(push), button: is_off_ramp && ball.velocity().y < 6.0 }
    }

    fn glide(&mut self, spots: &[LandingSpot], view: &mut BotView) -> Decision {
        if self.flyer.spot.is_none() {
            let miss = DVec3::new(self.random.normal(), 0.0, self.random.normal()) * MISJUDGING[view.skill as usize];
            self.flyer = Flyer { spot: self.choose_spot(spots, view), error: miss };
            // The button must be let go before it can close the wings.
            return Decision::default();
        }
        let Some(spot) = self.flyer.spot.map(|index| &spots[index]) else { return Decision::default() };
        let ball = view.ball;
        let velocity = level(ball.velocity());
        let seconds = spot.position_in(&mut view.space, 0.0).distance(ball.position()) / velocity.length().max(STALL);
        let offset = spot.position_in(&mut view.space, seconds.min(1.0)) + self.flyer.error - ball.position();
        let height = -offset.y - BALL_RADIUS;
        let gravity = view.stage.physics.gravity.max(1.0);
        let rising = ball.velocity().y;
        let falling_time = (rising + (rising * rising + 2.0 * gravity * height.max(0.0)).sqrt()) / gravity;
        let carry = velocity.length() * (falling_time + ROLL_OUT / spot.drag.max(1.0));
        let distance = level(offset).length();
        if distance < carry + FINAL_APPROACH {
            self.thinks_on = view.round.tick() + 1 + view.settings.interval / 8;
        }
        let along = offset.dot(velocity.normalize_or_zero());
        let is_over_spot = along <= carry && distance < 1.5 * carry + 2.0;

        let astray = angle_between(velocity, level(offset), DVec3::Y);
        let airspeed = (ball.velocity() - view.round.wind()).length();
        // It flares: it climbs to lose its speed, so that it lands with little left to roll out.
        let flare = (airspeed * airspeed - STALL * STALL).max(0.0) / (2.0 * FLARE_BRAKING);
        let slope = libm::atan2(height - DROP, (distance - carry - flare).max(DROP)).to_degrees();
        let steepest_climb = if airspeed < STALL { 0.0 } else { -1.0 };
        let is_flaring = distance < carry + flare;
        let dive = if is_flaring { steepest_climb } else { ((slope - SAG) / PITCH).clamp(steepest_climb / 2.0, 1.0) };
        Decision { stick: DVec2::new(-astray / (TURN_RATE * TURN_TIME), dive), button: is_over_spot }
    }

    /// The best that is within a glide, or else the nearest.
    fn choose_spot(&mut self, spots: &[LandingSpot], view: &mut BotView) -> Option<usize> {
        let ball = view.ball;
        let wind = if view.skill == Skill::Novice { DVec3::ZERO } else { view.round.wind() };
        let spare_height = (ball.velocity().length_squared() - STALL * STALL) * HEIGHT_OF_SPEED;
        let ranks = spots.iter().enumerate().map(|(index, spot)| {
            let offset = spot.position_in(&mut view.space, 0.0) - ball.position();
            let with_wind = 1.0 + wind.dot(level(offset).normalize_or_zero()) / (1.5 * STALL);
            let shortfall = level(offset).length() - (spare_height - offset.y) * GLIDE_RATIO * with_wind;
            let worth = spot.worth_to(view.skill) * self.random.between(0.7, 1.0);
            (index, if shortfall > 0.0 { -shortfall } else { worth })
        });
        ranks.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

//! The look of speed: streaks in the air, a trail from each side of the ball, and a wider view.

use std::f32::consts::TAU;

use bevy::prelude::*;
use tiltway::math::Random;

use super::ball::BALL_RADIUS;
use super::component::View;
use super::motion::BallMotion;
use super::picture::Picture;
use super::trail::{Ribbon, Trail};
use super::wisps::{Knot, Wisps};
use crate::game::settings::Comfort;

/// In m/s: about 55 km/h, where nothing shows yet, and 125 km/h, where all does.
const CALM_SPEED: f32 = 15.0;
const FULL_SPEED: f32 = 35.0;
/// How quickly the look follows the speed, per second.
const EASING: f32 = 5.0;
/// Below this strength nothing is drawn.
const FAINTEST: f32 = 0.02;
/// Degrees that the field of view gains at full speed.
const WIDENING: f32 = 13.0;
/// Streaks appear this many metres ahead of the ball, and pass it by.
const STREAK_RANGE: f32 = 16.0;
const STREAKS_BEHIND: f32 = 3.0;
/// They pass at this fraction of the ball's speed, so that each is seen for several frames.
const STREAK_PACE: f32 = 0.8;

#[derive(Component, Default)]
pub struct Rush {
    /// From 0 to 1.
    strength: f32,
    direction: Vec3,
    /// How many times the streaks have gone by.
    laps: f32,
    trail: Trail,
}

impl Rush {
    /// Degrees to add to the field of view.
    pub fn widening(&self) -> f32 {
        WIDENING * self.strength
    }

    fn follow(&mut self, view: &View, seconds: f32, comfort: &Comfort) {
        if comfort.reduced_motion || !view.shows_ball {
            *self = Self::default();
            return;
        }
        let (direction, speed) = view.state.velocity().as_vec3().normalize_and_length();
        let wanted = if view.state.ending().is_some() { 0.0 } else { strength_at(speed) };
        let fraction = if view.restarted { 1.0 } else { 1.0 - (-EASING * seconds).exp() };
        self.strength = self.strength.lerp(wanted, fraction);
        self.direction = self.direction.lerp(direction, (3.0 * fraction).min(1.0)).normalize_or(Vec3::NEG_Z);
        self.laps += speed * seconds * STREAK_PACE / STREAK_RANGE;
        self.trail.follow(&BallMotion::of_own(view), seconds);
    }

    /// `most_streaks` are drawn at full speed. `colour` is the ball's.
    pub fn paint(&self, wisps: &mut Wisps, view: &View, colour: Srgba, most_streaks: u32) {
        if self.strength < FAINTEST {
            return;
        }
        let ball = view.state.position_at(view.fraction).as_vec3();
        let frame = Transform::from_translation(ball).looking_to(self.direction, -view.state.down().as_vec3());
        for index in 0..most_streaks {
            // Each streak joins in at a speed of its own.
            let opacity = (4.0 * self.strength - 3.0 * index as f32 / most_streaks as f32).min(1.0);
            if opacity > 0.0 {
                // White alone would be lost against a pale sky.
                let tint = Srgba::WHITE.mix(&colour, if index.is_multiple_of(2) { 0.0 } else { 0.7 });
                self.paint_streak(wisps, frame, index, tint.with_alpha(opacity));
            }
        }
        for side in [frame.left(), frame.right()] {
            let ribbon = Ribbon { aside: side * BALL_RADIUS, colour, half_width: 0.14, strength: self.strength };
            self.trail.paint(wisps, ribbon);
        }
    }

    /// `frame` is at the ball, and faces the way it goes.
    fn paint_streak(&self, wisps: &mut Wisps, frame: Transform, index: u32, colour: Srgba) {
        // Steps of the golden ratio spread any number of streaks evenly.
        let laps = self.laps + index as f32 * 0.618;
        let mut random = Random::new((u64::from(index) << 32) + laps as u64);
        let mut between = |low, high| random.between(low, high) as f32;
        let aside = Vec2::from_angle(between(-0.1, 0.6) * TAU) * between(2.0, 4.2) * Vec2::new(1.15, 0.8);
        // Those that would be under the floor skim it.
        let aside = aside.with_y(aside.y.max(-BALL_RADIUS / 2.0));
        let ahead = (1.0 - laps.fract()) * STREAK_RANGE - STREAKS_BEHIND;
        let length = between(1.5, 3.0) * (0.6 + 1.2 * self.strength);
        let opacity = 0.85 * colour.alpha * (2.5 * laps.fract()).min(1.0);
        let knots = [(0.0, 0.0), (0.3, 1.0), (1.0, 0.0)].map(|(along, fullness)| Knot {
            position: frame * aside.extend(-ahead - along * length),
            half_width: 0.055 * fullness,
            colour: colour.with_alpha(opacity),
        });
        wisps.ribbon(&knots);
    }
}

fn strength_at(speed: f32) -> f32 {
    ((speed - CALM_SPEED) / (FULL_SPEED - CALM_SPEED)).clamp(0.0, 1.0)
}

pub fn follow_speeds(mut pictures: Query<(&Picture, &mut Rush)>, comfort: Res<Comfort>) {
    for (Picture { view, elapsed }, mut rush) in &mut pictures {
        rush.follow(view, *elapsed, &comfort);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;

    fn widening_after(seconds: f32, kilometres_an_hour: f32, comfort: &Comfort) -> f32 {
        let view = view_of(&format!("start.velocity = [0, 0, {}]", -kilometres_an_hour / 3.6));
        let mut rush = Rush::default();
        rush.follow(&view, seconds, comfort);
        rush.widening()
    }

    #[test]
    fn the_view_widens_gently_at_speed_unless_motion_is_reduced() {
        assert_eq!(widening_after(2.0, 50.0, &default()), 0.0);
        assert!(widening_after(2.0, 125.0, &default()) > 0.95 * WIDENING);
        assert!(widening_after(2.0, 900.0, &default()) <= WIDENING);
        assert!(widening_after(1.0 / 60.0, 125.0, &default()) < 1.1);
        assert_eq!(widening_after(2.0, 125.0, &Comfort { reduced_motion: true, ..default() }), 0.0);
    }
}

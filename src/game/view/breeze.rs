//! Streaks that drift with the wind of a flight in Target.

use bevy::prelude::*;
use tiltway::math::Random;

use super::colour::rgb;
use super::wisps::{Knot, Wisps};

/// The streaks fill a box of this size round the ball. One that leaves by a face comes in by the opposite one.
const BOX: Vec3 = Vec3::new(44.0, 20.0, 44.0);
/// In m/s. A weaker wind shows nothing.
const CALM: f32 = 0.2;
/// They drift this many times as fast as the wind, or a glider would see them all as standing still.
const PACE: f32 = 3.0;

/// `time` is the seconds that the run has lasted.
pub fn paint_breeze(wisps: &mut Wisps, ball: Vec3, wind: Vec3, time: f32, count: u32) {
    let (direction, speed) = wind.normalize_and_length();
    if speed < CALM {
        return;
    }
    let length = (1.5 + 0.7 * speed).min(7.0);
    for index in 0..count {
        let head = streak_position(index, ball, wind, time);
        let to_face = 1.0 - 2.0 * ((head - ball) / BOX).abs().max_element();
        // Two tones, as in a wind volume, so that they show against both cloud and night.
        let colour = if index.is_multiple_of(2) { Srgba::WHITE } else { rgb(0x0f7be0) };
        wisps.ribbon(&[(0.0, 0.0), (0.12, 1.0), (1.0, 0.0)].map(|(along, fullness)| Knot {
            position: head - direction * along * length,
            half_width: 0.13 * fullness,
            colour: colour.with_alpha((4.0 * to_face).min(0.9)),
        }));
    }
}

fn streak_position(index: u32, ball: Vec3, wind: Vec3, time: f32) -> Vec3 {
    let mut random = Random::new(index.into());
    let start = BOX * Vec3::from_array(std::array::from_fn(|_| random.between(0.0, 1.0) as f32));
    let corner = ball - BOX / 2.0;
    corner + (start + wind * PACE * time - corner).rem_euclid(BOX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streaks_drift_with_the_wind_and_not_with_the_ball_but_stay_round_it() {
        let wind = Vec3::X * 2.0;
        let far_ball = Vec3::new(500.0, -90.0, 7.0);
        let mut drifted = 0;
        for index in 0..40 {
            let before = streak_position(index, Vec3::ZERO, wind, 0.0);
            let after = streak_position(index, Vec3::NEG_Z, wind, 0.1);
            drifted += u32::from((after - before).abs_diff_eq(wind * PACE * 0.1, 1e-3));
            assert!((streak_position(index, far_ball, wind, 60.0) - far_ball).abs().cmple(BOX / 2.0).all());
        }
        assert!(drifted >= 35, "only those that have left the box may jump, but {drifted} drifted");
    }
}

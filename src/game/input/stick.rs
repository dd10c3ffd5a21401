//! From where a thumb is to how far the stage tilts.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Worn sticks stop short of the rim.
const FULL_PUSH: f32 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stick {
    pub dead_zone: f32,
    /// The power to which the push is raised: 1 is straight, and 2 a square law.
    pub curve: f32,
    pub right_hand: bool,
    /// Whether the pointer's place in the window is a stick too.
    pub mouse: bool,
    /// Whether the tilt of a phone is one.
    pub phone_tilt: bool,
}

impl Default for Stick {
    fn default() -> Self {
        Self { dead_zone: 0.12, curve: 1.8, right_hand: false, mouse: false, phone_tilt: false }
    }
}

impl Stick {
    /// Applies the dead zone and the curve, then stretches the circle onto the square that two keys reach.
    pub fn shape(self, raw: Vec2) -> Vec2 {
        let push = ((raw.length() - self.dead_zone) / (FULL_PUSH - self.dead_zone)).min(1.0);
        if push > 0.0 { raw / raw.abs().max_element() * push.powf(self.curve) } else { Vec2::ZERO }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_stick_reaches_the_corners_and_is_gentle_near_the_middle() {
        let stick = Stick { curve: 2.0, ..default() };
        assert_eq!(stick.shape(Vec2::new(0.08, -0.08)), Vec2::ZERO);
        assert_eq!(stick.shape(Vec2::new(-1.0, 1.0).normalize()), Vec2::new(-1.0, 1.0));
        assert!(stick.shape(Vec2::Y * 0.535).abs_diff_eq(Vec2::Y * 0.25, 1e-5));
    }
}

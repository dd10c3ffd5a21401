//! From how a phone is held to a push of a stick.

use bevy::prelude::*;

use crate::game::platform::tilt::Orientation;

/// The degrees from level that are a full push.
const FULL_TILT: f32 = 20.0;

/// How a phone is held, by the edges of its picture. The compass plays no part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attitude {
    /// How far the right edge is below the left, in radians.
    right: f32,
    /// The turn about the picture's width that lowers its top edge.
    forward: Rot2,
}

impl Attitude {
    /// It goes by way of gravity, since the sensor's own angles jump about when the phone is upright.
    pub fn of(orientation: Orientation) -> Self {
        let beta = Rot2::degrees(orientation.beta);
        let gamma = Rot2::degrees(orientation.gamma);
        let down_along_case = Vec2::new(beta.cos * gamma.sin, -beta.sin);
        let down_along_picture = Rot2::degrees(orientation.screen_angle) * down_along_case;
        let down_into_screen = beta.cos * gamma.cos;
        Self {
            right: down_along_picture.x.clamp(-1.0, 1.0).asin(),
            forward: Rot2::radians(down_along_picture.y.atan2(down_into_screen)),
        }
    }

    /// The push of a stick that is at rest when the phone is held as in `level`.
    pub fn push(self, level: Self) -> Vec2 {
        Vec2::new(self.right - level.right, level.forward.angle_to(self.forward)) / FULL_TILT.to_radians()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the sensor says of a phone whose picture is raised towards the player, and then has its right edge lowered.
    fn held(raised: f32, right: f32, screen_angle: f32) -> Attitude {
        let raising = Quat::from_rotation_x(raised.to_radians());
        let picture = Quat::from_rotation_y(right.to_radians()) * raising;
        let case = Quat::from_rotation_z(1.0) * picture * Quat::from_rotation_z(screen_angle.to_radians());
        let (_, beta, gamma) = case.to_euler(EulerRot::ZXY);
        Attitude::of(Orientation { beta: beta.to_degrees(), gamma: gamma.to_degrees(), screen_angle })
    }

    #[test]
    fn a_lean_pushes_the_same_however_the_phone_is_held() {
        for screen_angle in [0.0, 90.0, 180.0, 270.0, -90.0] {
            // From flat on a table, through upright, to over the face of a player who is lying down.
            for raised in [0.0, 40.0, 85.0, 90.0, 95.0, 175.0, 185.0] {
                let level = held(raised, 0.0, screen_angle);
                for (raise, right, push) in
                    [(-10.0, 0.0, Vec2::Y * 0.5), (20.0, 0.0, Vec2::NEG_Y), (0.0, 10.0, Vec2::X * 0.5)]
                {
                    let found = held(raised + raise, right, screen_angle).push(level);
                    assert!(found.abs_diff_eq(push, 0.01), "{found} for {push}, at {raised}° and {screen_angle}°");
                }
            }
        }
    }

    #[test]
    fn the_angles_are_those_that_a_browser_gives() {
        let attitude = |beta, gamma, screen_angle| Attitude::of(Orientation { beta, gamma, screen_angle });
        let push = |beta, gamma, screen_angle| attitude(beta, gamma, screen_angle).push(attitude(0.0, 0.0, 0.0));
        assert!(push(-20.0, 0.0, 0.0).abs_diff_eq(Vec2::Y, 1e-4));
        assert!(push(0.0, 20.0, 0.0).abs_diff_eq(Vec2::X, 1e-4));
        // With the top of the case at the player's left, its right edge is the far one.
        assert!(push(0.0, 20.0, 90.0).abs_diff_eq(Vec2::Y, 1e-4));
        assert!(push(20.0, 0.0, 90.0).abs_diff_eq(Vec2::X, 1e-4));
    }
}

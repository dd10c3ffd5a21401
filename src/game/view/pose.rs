//! How the runner holds itself in each mood. It faces −Z, and its limbs hang along −Y from their joints.

use std::f32::consts::TAU;

use bevy::prelude::*;
use tiltway::stage::Object;

use super::mood::Mood;

/// Posed limbs are drawn longer and thicker, so that they can be read from the camera's distance.
const ARM_SCALE: Vec3 = Vec3::new(1.35, 1.75, 1.35);
const LEG_SCALE: Vec3 = Vec3::new(1.25, 1.05, 1.25);
/// Seconds of one hop of a win, and how many hops go by between twirls.
const HOP: f32 = 0.42;
const HOPS_A_TWIRL: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limb {
    Arm,
    Leg,
}

impl Limb {
    /// The limb that hangs from this object of a runner's file.
    pub fn at(joint: &Object) -> Option<Self> {
        let id = joint.id.as_deref()?;
        [("shoulder", Self::Arm), ("hip", Self::Leg)].into_iter().find(|(name, _)| id.contains(name)).map(|pair| pair.1)
    }
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub body: Transform,
    /// The left, and the right.
    arms: [Quat; 2],
    legs: [Quat; 2],
    /// How far the limbs are from their stride towards this pose, from 0 to 1.
    weight: f32,
}

impl Pose {
    pub const RUNNING: Self =
        Self { body: Transform::IDENTITY, arms: [Quat::IDENTITY; 2], legs: [Quat::IDENTITY; 2], weight: 0.0 };

    /// `time` is the seconds spent in the mood, and `facing` is how the runner is turned in the world.
    pub fn of(mood: Mood, time: f32, facing: Quat) -> Self {
        match mood {
            Mood::Running => Self::RUNNING,
            Mood::Wobbling(drop) => Self::wobbling(time, facing.inverse() * drop),
            Mood::Falling => Self::falling(time),
            Mood::Winning => Self::winning(time),
        }
    }

    /// It tips towards the drop on one leg, and whirls its arms.
    fn wobbling(time: f32, drop: Vec3) -> Self {
        let tip = Quat::from_scaled_axis(Vec3::Y.cross(drop) * (0.3 + 0.28 * (time * 8.0).sin()));
        let sway = Quat::from_rotation_z(0.14 * (time * 11.0).sin());
        let whirl = |side: f32| Quat::from_rotation_x(time * 20.0 + side) * raised(side, 2.1);
        let kick = |side: f32| raised(side, if side * drop.x < 0.0 { 1.1 + 0.3 * (time * 16.0).sin() } else { 0.0 });
        Self::held(Transform::from_rotation(tip * sway), whirl, kick)
    }

    /// It turns head over heels, spread out and flailing.
    fn falling(time: f32) -> Self {
        let flail = |side: f32| raised(side, 1.9 + 0.55 * (time * 24.0 + side).sin());
        let kick = |side: f32| raised(side, 0.75 + 0.35 * (time * 24.0 - side * 1.5).sin());
        Self::held(Transform::from_rotation(Quat::from_rotation_z(0.4 + time * 5.0)), flail, kick)
    }

    /// It hops with its arms in the air, and now and then twirls.
    fn winning(time: f32) -> Self {
        let hops = time / HOP;
        let height = 4.0 * hops.fract() * (1.0 - hops.fract());
        let is_twirling = hops % HOPS_A_TWIRL >= HOPS_A_TWIRL - 1.0;
        let twirl = Quat::from_rotation_y(if is_twirling { hops.fract() * TAU } else { 0.0 });
        let stretch = 0.88 + 0.16 * height.sqrt();
        let body = Transform {
            translation: Vec3::Y * (0.12 * height - 0.05),
            rotation: twirl * Quat::from_rotation_z(0.16 * (hops * TAU / 2.0).sin()),
            scale: Vec3::splat(stretch.sqrt().recip()).with_y(stretch),
        };
        Self::held(body, |side| raised(side, 2.2 + 0.3 * height), |side| raised(side, 0.55 * height))
    }

    /// Each limb's turn is given by its side, which is −1 for the left and 1 for the right.
    fn held(body: Transform, arm: impl Fn(f32) -> Quat, leg: impl Fn(f32) -> Quat) -> Self {
        Self { body, arms: [-1.0, 1.0].map(arm), legs: [-1.0, 1.0].map(leg), weight: 1.0 }
    }

    pub fn blended(self, other: Self, fraction: f32) -> Self {
        let pair = |from: [Quat; 2], to: [Quat; 2]| [0, 1].map(|side| from[side].slerp(to[side], fraction));
        Self {
            body: between(self.body, other.body, fraction),
            arms: pair(self.arms, other.arms),
            legs: pair(self.legs, other.legs),
            weight: self.weight.lerp(other.weight, fraction),
        }
    }

    /// Where a limb's joint is, given where its stride has it.
    pub fn joint(&self, limb: Limb, striding: Transform) -> Transform {
        let side = usize::from(striding.translation.x > 0.0);
        let (rotation, scale) = match limb {
            Limb::Arm => (self.arms[side], ARM_SCALE),
            Limb::Leg => (self.legs[side], LEG_SCALE),
        };
        between(striding, Transform { rotation, scale, ..striding }, self.weight)
    }
}

fn between(from: Transform, to: Transform, fraction: f32) -> Transform {
    Transform {
        translation: from.translation.lerp(to.translation, fraction),
        rotation: from.rotation.slerp(to.rotation, fraction),
        scale: from.scale.lerp(to.scale, fraction),
    }
}

/// Lifts a limb sideways, by this many radians from hanging.
fn raised(side: f32, angle: f32) -> Quat {
    Quat::from_rotation_z(side * angle)
}

#[cfg(test)]
mod tests {
    use tiltway::stage::world::BUILT_IN;

    use super::super::worlds::load_model;
    use super::*;

    #[test]
    fn every_runner_has_two_arms_and_two_legs_to_pose() {
        for world in BUILT_IN {
            let runner = load_model(&format!("runners/{world}"));
            for limb in [Limb::Arm, Limb::Leg] {
                let joints = runner.objects.iter().filter(|object| Limb::at(object) == Some(limb));
                assert_eq!(joints.count(), 2, "{world}");
            }
        }
    }

    #[test]
    fn a_winners_hands_are_up_and_out() {
        for side in [-1.0, 1.0] {
            let shoulder = Transform::from_xyz(0.2 * side, 0.0, 0.0);
            let hand = Pose::of(Mood::Winning, 0.2, Quat::IDENTITY).joint(Limb::Arm, shoulder) * (Vec3::NEG_Y * 0.16);
            assert!(hand.y > 0.15 && hand.x * side > 0.3, "{hand}");
        }
    }
}

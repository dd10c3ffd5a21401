//! The character in the ball.

use std::mem::discriminant;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::camera::USUAL_TILT_SHARE;

use super::animated_model::AnimatedModel;
use super::cache::BakedModel;
use super::component::View;
use super::mood::Mood;
use super::pose::{Limb, Pose};
use super::signs::Signs;
use super::spawner::{DrawTarget, MeshSpawner, Placements};

/// Seconds in which one mood's pose becomes the next one's.
const CHANGE: f32 = 0.15;
/// A wobble lasts for at least this many seconds, so that it does not flicker along an edge.
const SHORTEST_WOBBLE: f32 = 0.4;
/// With reduced motion, each pose is held as it is this many seconds in.
const HELD_MOMENT: f32 = 0.2;

pub struct Runner {
    model: AnimatedModel,
    signs: Signs,
    facing: Quat,
    mood: Mood,
    /// Seconds in that mood.
    time: f32,
    pose: Pose,
    /// The pose that it had when the mood began.
    old_pose: Pose,
}

/// What the runner answers to in one frame.
pub struct RunnerInput<'a> {
    pub view: &'a View,
    /// The camera, as it is drawn.
    pub eye: &'a Transform,
    /// The ball's centre, if the ball is drawn.
    pub centre: Option<Vec3>,
    /// The ball's, in radians a second.
    pub spin: Vec3,
    /// In m/s.
    pub rolling_speed: f32,
    pub mood: Mood,
    pub is_motion_reduced: bool,
}

impl Runner {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View, model: &Arc<BakedModel>) -> Self {
        Self {
            model: AnimatedModel::spawn(spawner, target, model),
            signs: Signs::spawn(spawner, target),
            facing: standing(view, view.state.forward().as_vec3()),
            mood: Mood::Running,
            time: CHANGE,
            pose: Pose::RUNNING,
            old_pose: Pose::RUNNING,
        }
    }

    pub fn play(&mut self, input: &RunnerInput, seconds: f32, placements: &mut Placements) {
        self.take_mood(input, seconds);
        self.turn(input, seconds);
        let time = if input.is_motion_reduced { HELD_MOMENT } else { self.time };
        self.pose = self.old_pose.blended(Pose::of(self.mood, time, self.facing), (self.time / CHANGE).min(1.0));
        self.signs.show(self.mood, time, input.centre, input.eye, placements);

        let pace = pace_at(input.rolling_speed);
        let strides = if self.mood == Mood::Running { pace * seconds } else { 0.0 };
        let pose = self.pose;
        let place =
            input.centre.map(|centre| Transform::from_translation(centre).with_rotation(self.facing) * pose.body);
        self.model.play_posed(strides.into(), place, placements, |joint, striding| {
            Limb::at(joint).map_or(striding, |limb| pose.joint(limb, striding))
        });
    }

    fn take_mood(&mut self, input: &RunnerInput, seconds: f32) {
        self.time += seconds;
        let is_wobble_brief = matches!(self.mood, Mood::Wobbling(_)) && self.time < SHORTEST_WOBBLE;
        if input.view.restarted {
            self.time = CHANGE;
        } else if input.mood == Mood::Running && is_wobble_brief {
            return;
        } else if discriminant(&input.mood) != discriminant(&self.mood) {
            self.time = 0.0;
            self.old_pose = self.pose;
        }
        self.mood = match (self.mood, input.mood) {
            // The drop is found in steps of direction, which would show as jerks.
            (Mood::Wobbling(old), Mood::Wobbling(new)) => Mood::Wobbling(old.move_towards(new, 4.0 * seconds)),
            (_, new) => new,
        };
    }

    fn turn(&mut self, input: &RunnerInput, seconds: f32) {
        let view = input.view;
        let travel = input.spin.cross(-view.state.down().as_vec3());
        let to_eye = input.eye.translation - view.state.position().as_vec3();
        let wanted = match self.mood {
            Mood::Falling => Transform::IDENTITY.looking_to(to_eye, input.eye.up()).rotation,
            Mood::Winning => standing(view, to_eye),
            _ if view.restarted => standing(view, view.state.forward().as_vec3()),
            _ if travel.length() > 0.6 => standing(view, travel),
            _ => standing(view, self.facing * Vec3::NEG_Z),
        };
        let fraction = if view.restarted { 1.0 } else { 1.0 - (-12.0 * seconds).exp() };
        self.facing = self.facing.slerp(wanted, fraction);
    }
}

/// Strides a second, in a ball that rolls at `speed` m/s. A runner's file has one stride a second.
pub fn pace_at(speed: f32) -> f32 {
    speed.min(1.5 + speed * 0.24)
}

/// Upright against the tilted gravity, and facing `direction`.
fn standing(view: &View, direction: Vec3) -> Quat {
    let up = -(view.state.down() + view.state.lean() * USUAL_TILT_SHARE).as_vec3().normalize_or(Vec3::NEG_Y);
    Transform::IDENTITY
        .looking_to(direction.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector()), up)
        .rotation
}

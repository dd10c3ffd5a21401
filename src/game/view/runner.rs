//! The character in the ball.

use std::mem::discriminant;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::physics::BALL_RADIUS;

use super::animated_model::AnimatedModel;
use super::cache::BakedModel;
use super::mood::Mood;
use super::motion::BallMotion;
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
    pub motion: &'a BallMotion,
    /// The camera, as it is drawn.
    pub eye: &'a Transform,
    pub is_drawn: bool,
    pub mood: Mood,
    pub is_motion_reduced: bool,
}

impl Runner {
    pub fn spawn(
        spawner: &mut MeshSpawner,
        target: &mut DrawTarget,
        motion: &BallMotion,
        model: &Arc<BakedModel>,
    ) -> Self {
        Self {
            model: AnimatedModel::spawn(spawner, target, model),
            signs: Signs::spawn(spawner, target),
            facing: motion.standing(motion.forward),
            mood: Mood::Running,
            time: CHANGE,
            pose: Pose::RUNNING,
            old_pose: Pose::RUNNING,
        }
    }

    /// `spin` is the ball's, in radians a second.
    pub fn play(&mut self, input: &RunnerInput, spin: Vec3, seconds: f32, placements: &mut Placements) {
        self.take_mood(input, seconds);
        self.turn(input, spin, seconds);
        let time = if input.is_motion_reduced { HELD_MOMENT } else { self.time };
        self.pose = self.old_pose.blended(Pose::of(self.mood, time, self.facing), (self.time / CHANGE).min(1.0));
        let centre = input.is_drawn.then_some(input.motion.centre);
        self.signs.show(self.mood, time, centre, input.eye, placements);

        let pace = pace_at(spin.length() * BALL_RADIUS as f32);
        let strides = if self.mood == Mood::Running { pace * seconds } else { 0.0 };
        let pose = self.pose;
        let place = centre.map(|centre| Transform::from_translation(centre).with_rotation(self.facing) * pose.body);
        self.model.play_posed(strides.into(), place, placements, |joint, striding| {
            Limb::at(joint).map_or(striding, |limb| pose.joint(limb, striding))
        });
    }

    fn take_mood(&mut self, input: &RunnerInput, seconds: f32) {
        self.time += seconds;
        let is_wobble_brief = matches!(self.mood, Mood::Wobbling(_)) && self.time < SHORTEST_WOBBLE;
        if input.motion.has_jumped {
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

    fn turn(&mut self, input: &RunnerInput, spin: Vec3, seconds: f32) {
        let motion = input.motion;
        let travel = spin.cross(-motion.down);
        let to_eye = input.eye.translation - motion.centre;
        let wanted = match self.mood {
            Mood::Falling => Transform::IDENTITY.looking_to(to_eye, input.eye.up()).rotation,
            Mood::Winning => motion.standing(to_eye),
            _ if motion.has_jumped => motion.standing(motion.forward),
            _ if travel.length() > 0.6 => motion.standing(travel),
            _ => motion.standing(self.facing * Vec3::NEG_Z),
        };
        let fraction = if motion.has_jumped { 1.0 } else { 1.0 - (-12.0 * seconds).exp() };
        self.facing = self.facing.slerp(wanted, fraction);
    }
}

/// Strides a second, in a ball that rolls at `speed` m/s. A runner's file has one stride a second.
pub fn pace_at(speed: f32) -> f32 {
    speed.min(1.5 + speed * 0.24)
}

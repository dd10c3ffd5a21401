//! The ball, its runner and its shadow.

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use tiltway::sim::{Layout, Outcome};

use super::batch::{Batches, Finish};
use super::cache::{BakedModel, StageAssets};
use super::component::View;
use super::followers::Followers;
use super::material::{BallShadow, DrawLayer, Lighting};
use super::mood::Mood;
use super::motion::BallMotion;
use super::pattern::{Pattern, Wrap};
use super::picture::Picture;
use super::runner::{Runner, RunnerInput};
use super::solid::Solid;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use crate::game::settings::Comfort;

pub const BALL_RADIUS: f32 = tiltway::physics::BALL_RADIUS as f32;
/// Metres below the ball that a floor can have its shadow.
const SHADOW_REACH: f32 = 80.0;
/// Radians a second. A faster spin would only flicker.
const FASTEST_SPIN: f32 = 26.0;
const GLIDING_SPIN: f32 = 2.0;

/// The ball whose run the view shows.
#[derive(Component)]
pub struct OwnBall(DrawnBall);

impl OwnBall {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View, assets: &StageAssets) -> Self {
        let runner = &assets.runners[view.character()];
        Self(DrawnBall::spawn(spawner, target, &BallMotion::of_own(view), view.ball_colour(), runner))
    }
}

/// A shell that spins, and the runner in it.
pub struct DrawnBall {
    shell: Entity,
    runner: Runner,
    rotation: Quat,
    /// Radians a second, which it keeps in the air.
    spin: Vec3,
}

impl DrawnBall {
    pub fn spawn(
        spawner: &mut MeshSpawner,
        target: &mut DrawTarget,
        motion: &BallMotion,
        colour: Srgba,
        runner: &Arc<BakedModel>,
    ) -> Self {
        let meshes = spawner.meshes(|batches| paint_shell(batches, colour));
        Self {
            shell: spawner.spawn(target, &meshes, default()),
            runner: Runner::spawn(spawner, target, motion, runner),
            rotation: motion.standing(motion.forward) * Quat::from_rotation_z(2.6),
            spin: Vec3::ZERO,
        }
    }

    pub fn play(&mut self, input: &RunnerInput, seconds: f32, placements: &mut Placements) {
        self.roll(input.motion, seconds);
        let place = Transform::from_translation(input.motion.centre).with_rotation(self.rotation);
        placements.put(self.shell, input.is_drawn.then_some(place));
        self.runner.play(input, self.spin, seconds, placements);
    }

    fn roll(&mut self, motion: &BallMotion, seconds: f32) {
        if let Some(contact) = motion.contact {
            let velocity = motion.velocity - contact.surface_velocity.as_vec3();
            self.spin = (contact.normal.as_vec3().cross(velocity) / BALL_RADIUS).clamp_length_max(FASTEST_SPIN);
        } else if motion.is_gliding {
            // The runner faces the way that the shell turns.
            self.spin = motion.velocity.cross(motion.down).normalize_or_zero() * GLIDING_SPIN;
        } else if motion.has_jumped {
            self.spin = Vec3::ZERO;
        }
        self.rotation = (Quat::from_scaled_axis(self.spin * seconds) * self.rotation).normalize();
    }
}

/// Half is tinted and half is clear. The near side is fainter than the far side, so that the runner always shows.
pub fn paint_shell(batches: &mut Batches, colour: Srgba) {
    let sphere = Solid::sphere(BALL_RADIUS, 10);
    for (layer, tinted, clear) in [(DrawLayer::ShellInside, 0.92, 0.22), (DrawLayer::ShellOutside, 0.42, 0.03)] {
        let halves = Finish::of(Pattern::Shell, Srgba::WHITE.with_alpha(clear), colour.with_alpha(tinted));
        let gloss = if layer == DrawLayer::ShellOutside { 1.0 } else { 0.0 };
        let finish = Finish { wrap: Wrap::Height, size: BALL_RADIUS, gloss, ..halves.on(layer).glowing(0.55) };
        sphere.paint(batches, Affine3A::IDENTITY, &finish, |_| true);
    }
}

/// Metres from a ball's centre to the floor straight *down* from it, if that is near enough to have its shadow.
pub fn floor_depth(view: &View, layout: &mut Layout, motion: &BallMotion) -> Option<f32> {
    let centre = motion.centre.as_dvec3();
    let floor = layout.cast_ray(&view.stage, &view.state, centre, (motion.down * SHADOW_REACH).as_dvec3())?;
    Some(floor.point.distance(centre) as f32)
}

/// It stops a little past the first floor, so that none under that has it too.
pub fn shadow_of(motion: &BallMotion, floor_depth: Option<f32>) -> BallShadow {
    let reach = floor_depth.map_or(SHADOW_REACH, |depth| depth + 2.0);
    BallShadow { centre: motion.centre, reach, down: motion.down }
}

pub fn roll_balls(
    mut pictures: Query<(&Picture, &Transform, &mut OwnBall, &mut Followers, &mut Lighting)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
) {
    for (Picture { view, elapsed }, eye, mut ball, mut followers, mut lighting) in &mut pictures {
        let motion = BallMotion::of_own(view);
        let is_crushed = view.state.ending().is_some_and(|ending| ending.outcome == Outcome::Crushed);
        let is_drawn = view.shows_ball && !is_crushed;
        let depth = floor_depth(view, &mut followers.layout, &motion);
        let mood = Mood::of(view, &mut followers.layout, depth.is_some());
        let input = RunnerInput { motion: &motion, eye, is_drawn, mood, is_motion_reduced: comfort.reduced_motion };
        ball.0.play(&input, *elapsed, &mut placements);

        let shadow = shadow_of(&motion, depth);
        lighting.uniform.ball = if is_drawn { shadow } else { BallShadow { reach: 0.0, ..shadow } };
    }
}

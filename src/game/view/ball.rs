//! The ball, its runner and its shadow.

use bevy::math::Affine3A;
use bevy::prelude::*;
use tiltway::sim::Outcome;

use super::batch::{Batches, Finish};
use super::cache::StageAssets;
use super::component::View;
use super::followers::Followers;
use super::material::{DrawLayer, Lighting};
use super::mood::Mood;
use super::pattern::{Pattern, Wrap};
use super::picture::Picture;
use super::runner::{Runner, RunnerInput};
use super::solid::Solid;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds;
use crate::game::settings::Comfort;

pub const BALL_RADIUS: f32 = tiltway::physics::BALL_RADIUS as f32;
/// Metres below the ball that a floor can have its shadow.
const SHADOW_REACH: f64 = 80.0;
/// Radians a second. A faster spin would only flicker.
const FASTEST_SPIN: f32 = 26.0;

#[derive(Component)]
pub struct DrawnBall {
    shell: Entity,
    runner: Runner,
    rotation: Quat,
    /// Radians a second, which it keeps in the air.
    spin: Vec3,
}

impl DrawnBall {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View, assets: &StageAssets) -> Self {
        let world = worlds::ball_of(&view.stage, view.ball);
        let meshes = spawner.meshes(|batches| paint_shell(batches, worlds::ball_colour(&view.stage, view.ball)));
        Self {
            shell: spawner.spawn(target, &meshes, default()),
            runner: Runner::spawn(spawner, target, view, &assets.runners[world]),
            rotation: Quat::from_rotation_y((view.stage.start.yaw as f32).to_radians()) * Quat::from_rotation_z(2.6),
            spin: Vec3::ZERO,
        }
    }

    fn roll(&mut self, view: &View, seconds: f32) {
        if let Some(contact) = view.state.contact() {
            let velocity = (view.state.velocity() - contact.surface_velocity).as_vec3();
            self.spin = (contact.normal.as_vec3().cross(velocity) / BALL_RADIUS).clamp_length_max(FASTEST_SPIN);
        } else if view.restarted {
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

pub fn roll_balls(
    mut pictures: Query<(&Picture, &Transform, &mut DrawnBall, &mut Followers, &mut Lighting)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
) {
    for (Picture { view, elapsed }, eye, mut ball, mut followers, mut lighting) in &mut pictures {
        ball.roll(view, *elapsed);
        let centre = view.state.position_at(view.fraction);
        let down = view.state.down();
        let is_crushed = view.state.ending().is_some_and(|ending| ending.outcome == Outcome::Crushed);
        let place = (view.shows_ball && !is_crushed).then(|| Transform::from_translation(centre.as_vec3()));
        placements.put(ball.shell, place.map(|place| place.with_rotation(ball.rotation)));

        let floor = followers.layout.cast_ray(&view.stage, &view.state, centre, down * SHADOW_REACH);
        let input = RunnerInput {
            view,
            eye,
            centre: place.map(|place| place.translation),
            spin: ball.spin,
            rolling_speed: ball.spin.length() * BALL_RADIUS,
            mood: Mood::of(view, &mut followers.layout, floor.is_some()),
            is_motion_reduced: comfort.reduced_motion,
        };
        ball.runner.play(&input, *elapsed, &mut placements);

        let reach = floor.map_or(SHADOW_REACH, |floor| floor.point.distance(centre) + 2.0);
        let uniform = &mut lighting.uniform;
        uniform.ball = centre.as_vec3();
        uniform.down = down.as_vec3();
        uniform.shadow_reach = if place.is_some() { reach as f32 } else { 0.0 };
    }
}

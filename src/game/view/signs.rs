//! The cartoon signs round the ball that say the runner's mood: drops of sweat, a cry, and stars.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::batch::{Batches, Finish};
use super::colour::rgb;
use super::material::Role;
use super::mood::Mood;
use super::spawner::{DrawTarget, MeshSpawner, Placements};

/// Seconds that a sign takes to pop up.
const POP: f32 = 0.15;
/// Beyond this many metres from the eye, signs grow so that they stay readable.
const READING_DISTANCE: f32 = 6.0;
const OUTLINE_WIDTH: f32 = 0.022;

/// Each is a flat drawing round the origin, which keeps clear of a ball there.
pub struct Signs {
    sweat: Entity,
    cry: Entity,
    stars: Entity,
}

impl Signs {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget) -> Self {
        let mut spawn = |paint: fn(&mut Batches)| {
            let meshes = spawner.meshes(|batches| {
                batches.role = Role::Runner;
                paint(batches);
            });
            spawner.spawn(target, &meshes, default())
        };
        Self { sweat: spawn(paint_sweat), cry: spawn(paint_cry), stars: spawn(paint_stars) }
    }

    /// `time` is the seconds spent in the mood, and `ball` is where the ball is drawn, if it is.
    pub fn show(&self, mood: Mood, time: f32, ball: Option<Vec3>, eye: &Transform, placements: &mut Placements) {
        let place = |size: f32, angle: f32| {
            let ball = ball?;
            let size = size * (0.75 + 0.25 * (time / POP).min(1.0));
            let size = size * (ball.distance(eye.translation) / READING_DISTANCE).max(1.0).sqrt();
            let rotation = eye.rotation * Quat::from_rotation_z(angle);
            Some(Transform { translation: ball, rotation, scale: Vec3::splat(size) })
        };
        let sweat = place(1.0 + 0.2 * (time * 3.0).fract(), 0.0);
        placements.put(self.sweat, sweat.filter(|_| matches!(mood, Mood::Wobbling(_))));
        let cry = place(1.0, 0.08 * (time * 30.0).sin());
        placements.put(self.cry, cry.filter(|_| mood == Mood::Falling));
        let stars = place(1.05 + 0.06 * (time * 15.0).sin(), 0.2 * (time * 3.7).sin());
        placements.put(self.stars, stars.filter(|_| mood == Mood::Winning));
    }
}

fn paint_sweat(batches: &mut Batches) {
    // It is round at the front, and its point trails towards the ball.
    let round = (0..=8).map(|step| Vec2::from_angle(-0.5 + step as f32 / 8.0 * (PI + 1.0)) * 0.052);
    let drop: Vec<_> = round.chain([Vec2::NEG_Y * 0.12]).collect();
    for angle in [-1.15, -0.72, 0.72, 1.15] {
        paint_figure(batches, &drop, angle, 0.72, rgb(0xa8e6ff), rgb(0x1560c8));
    }
}

fn paint_cry(batches: &mut Batches) {
    let stroke = [(-0.035, -0.13), (0.035, -0.13), (0.07, 0.16), (-0.07, 0.16)].map(Vec2::from);
    let dot: Vec<_> = (0..8).map(|step| Vec2::from_angle(step as f32 / 8.0 * TAU) * 0.048).collect();
    for angle in [-0.42, 0.0, 0.42] {
        paint_figure(batches, &stroke, angle, 0.92, rgb(0xff2e3c), Srgba::WHITE);
        paint_figure(batches, &dot, angle, 0.68, rgb(0xff2e3c), Srgba::WHITE);
    }
}

fn paint_stars(batches: &mut Batches) {
    for (angle, radius) in [(-1.2, 0.09), (-0.62, 0.125), (0.0, 0.16), (0.62, 0.125), (1.2, 0.09)] {
        let corner = |step: u32| {
            let reach = if step.is_multiple_of(2) { radius } else { radius / 2.0 };
            Vec2::from_angle(step as f32 / 10.0 * TAU).perp() * reach
        };
        let star: Vec<_> = (0..10).map(corner).collect();
        paint_figure(batches, &star, angle, 0.66 + radius, rgb(0xffd21f), rgb(0xc25a00));
    }
}

/// An outlined figure, `distance` above the origin and then turned about it. Its corners go round its own origin.
fn paint_figure(batches: &mut Batches, corners: &[Vec2], angle: f32, distance: f32, fill: Srgba, outline: Srgba) {
    for (colour, growth, depth) in [(outline, OUTLINE_WIDTH, 0.0), (fill, 0.0, 0.01)] {
        let finish = Finish { radiance: Some(0.0), ..Finish::plain(colour).glowing(1.0) };
        let place = |corner: Vec2| {
            let grown = corner + corner.normalize_or_zero() * growth;
            (Vec2::from_angle(angle).rotate(grown + Vec2::Y * distance).extend(depth), Vec2::ZERO)
        };
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            batches.polygon([Vec2::ZERO, from, to].map(place), &finish);
        }
    }
}

//! The wings that open out of a ball in Target, and bank in its turns.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::ball::BALL_RADIUS;
use super::batch::{Batches, Finish};
use super::colour::dimmed;
use super::component::View;
use super::material::Role;
use super::other_balls::is_in_the_way;
use super::picture::Picture;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use crate::game::play::PartyBall;

/// Seconds in which they open or close.
const OPENING: f32 = 0.22;
/// Radians of bank for each radian a second of turn, and the steepest bank.
const BANK_A_TURN: f32 = 0.7;
const STEEPEST_BANK: f32 = 0.7;
/// How quickly the bank follows the turn, per second.
const EASING: f32 = 5.0;
/// Radians by which the tips and the nose are raised. A level wing would be a line to the camera behind it.
const DIHEDRAL: f32 = 0.2;
const NOSE_UP: f32 = 0.42;
/// The right wing's feathers, from the front: radians swept back, and metres long.
const FEATHERS: [(f32, f32); 5] = [(-0.14, 1.5), (0.1, 1.38), (0.35, 1.18), (0.62, 0.96), (0.92, 0.74)];
const FEATHER_HALF_WIDTH: f32 = 0.15;

/// A pair for each player.
#[derive(Component)]
pub struct DrawnWings(Vec<Pair>);

struct Pair {
    /// The left, and the right.
    entities: [Entity; 2],
    glide: Glide,
}

/// How a pair of wings is held.
#[derive(Default)]
struct Glide {
    /// From 0 to 1.
    openness: f32,
    /// The way through the air.
    direction: Vec3,
    /// Radians. In a turn to the left it is positive, and the right wing is up.
    bank: f32,
}

impl DrawnWings {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View) -> Self {
        let mut pairs = Vec::new();
        let Some(party) = &view.party else { return Self(pairs) };
        for (player, ball) in party.balls.iter().enumerate() {
            let meshes = spawner.meshes(|batches| {
                batches.fades = player != party.own;
                paint_wing(batches, ball.colour.to_srgba());
            });
            let entities = std::array::from_fn(|_| spawner.spawn(target, &meshes, default()));
            pairs.push(Pair { entities, glide: default() });
        }
        Self(pairs)
    }
}

impl Glide {
    fn follow(&mut self, ball: &PartyBall, wind: Vec3, seconds: f32, has_jumped: bool) {
        let wanted = f32::from(ball.has_open_wings);
        let direction = (ball.velocity.as_vec3() - wind).normalize_or(Vec3::NEG_Z);
        if has_jumped {
            *self = Self { openness: wanted, direction, bank: 0.0 };
            return;
        }
        if self.openness == 0.0 {
            self.bank = 0.0;
        } else if seconds > 0.0 {
            let turn_rate = self.direction.cross(direction).dot(-ball.down.as_vec3()) / seconds;
            let bank = (turn_rate * BANK_A_TURN).clamp(-STEEPEST_BANK, STEEPEST_BANK);
            self.bank = self.bank.lerp(bank, 1.0 - (-EASING * seconds).exp());
        }
        self.direction = direction;
        self.openness += (wanted - self.openness).clamp(-seconds / OPENING, seconds / OPENING);
    }

    /// `side` is −1 for the left wing and 1 for the right. A wing grows and swings forward as it opens.
    fn place(&self, ball: &PartyBall, side: f32) -> Transform {
        let mut body = Transform::from_translation(ball.position.as_vec3());
        body.look_to(self.direction, -ball.down.as_vec3());
        body.rotate_local_z(self.bank);
        body.rotate_local_x(NOSE_UP);
        let sweep = Quat::from_rotation_y(-side * (1.0 - self.openness) * FRAC_PI_2);
        body * Transform {
            translation: Vec3::X * side * BALL_RADIUS * 0.9,
            rotation: Quat::from_rotation_z(side * DIHEDRAL) * sweep,
            scale: Vec3::new(side, 1.0, 1.0) * self.openness,
        }
    }
}

/// The right wing, from its root: a fan of ridged feathers with white tips.
fn paint_wing(batches: &mut Batches, colour: Srgba) {
    batches.role = Role::Runner;
    for (index, (sweep, length)) in FEATHERS.into_iter().enumerate() {
        // Each lies a little under the one before it.
        let root = Vec3::NEG_Y * 0.015 * index as f32;
        let point = |along: f32, across: f32, ridge: f32| {
            let local = Vec3::new(along * length, ridge * 0.05, across * FEATHER_HALF_WIDTH);
            (root + Quat::from_rotation_y(-sweep) * local, Vec2::ZERO)
        };
        let shade = if index.is_multiple_of(2) { colour } else { dimmed(colour, 0.85) };
        let [vane, tip] = [shade, Srgba::WHITE].map(|colour| Finish::plain(colour).glowing(0.4));
        for edge in [-1.0, 1.0] {
            let [ridge, rim] = [point(0.72, 0.0, 1.0), point(0.66, edge, 0.0)];
            batches.polygon([point(0.0, 0.0, 1.0), ridge, rim, point(0.0, 0.3 * edge, 0.0)], &vane);
            batches.polygon([ridge, point(1.0, 0.0, 0.0), point(0.88, 0.7 * edge, 0.0), rim], &tip);
        }
    }
}

pub fn place_wings(mut pictures: Query<(&Picture, &Transform, &mut DrawnWings)>, mut placements: Placements) {
    for (Picture { view, elapsed }, eye, mut wings) in &mut pictures {
        let Some(party) = &view.party else { continue };
        let own = party.own_ball().position.as_vec3();
        for (player, (pair, ball)) in wings.0.iter_mut().zip(&party.balls).enumerate() {
            pair.glide.follow(ball, party.wind.as_vec3(), *elapsed, view.restarted);
            let is_faint = player != party.own && is_in_the_way(ball.position.as_vec3(), own, eye.translation);
            let is_drawn = pair.glide.openness > 0.0 && !is_faint;
            for (entity, side) in pair.entities.into_iter().zip([-1.0, 1.0]) {
                placements.put(entity, is_drawn.then(|| pair.glide.place(ball, side)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::DVec3;

    use super::super::tests::party_ball;
    use super::*;

    const FRAME: f32 = 1.0 / 60.0;

    /// How far the right tip is above the left, after a second of turning at this many radians a second.
    fn tips_apart(turn_rate: f32) -> f32 {
        let mut ball = PartyBall { has_open_wings: true, ..party_ball(DVec3::ZERO) };
        let mut glide = Glide::default();
        for frame in 0..60 {
            ball.velocity = (Quat::from_rotation_y(turn_rate * FRAME * frame as f32) * Vec3::NEG_Z * 15.0).as_dvec3();
            glide.follow(&ball, Vec3::ZERO, FRAME, false);
        }
        let [left, right] = [-1.0, 1.0].map(|side| glide.place(&ball, side) * Vec3::X);
        right.y - left.y
    }

    #[test]
    fn the_wing_on_the_inside_of_a_turn_dips() {
        assert!(tips_apart(0.0).abs() < 1e-4);
        assert!(tips_apart(0.8) > 1.0);
        assert!(tips_apart(-0.8) < -1.0);
    }

    #[test]
    fn wings_take_a_moment_to_open_and_close_but_none_after_a_seek() {
        let open = PartyBall { has_open_wings: true, ..party_ball(DVec3::ZERO) };
        let mut glide = Glide::default();
        glide.follow(&open, Vec3::ZERO, OPENING / 2.0, false);
        assert_eq!(glide.openness, 0.5);
        glide.follow(&party_ball(DVec3::ZERO), Vec3::ZERO, OPENING, false);
        assert_eq!(glide.openness, 0.0);
        glide.follow(&open, Vec3::ZERO, 0.0, true);
        assert_eq!(glide.openness, 1.0);
    }
}

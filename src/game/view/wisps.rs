//! Dust, streaks and trails: soft things in the air round the ball, which share one mesh that is made in each frame.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::ball::BALL_RADIUS;
use super::batch::Batches;
use super::soft::{self, SoftPoint};
use super::spawner::{DrawTarget, MeshSpawner, Placements};

/// In front of the ball, nothing is left this near to its centre as the eye sees it, and all is left this far.
const CLEAR_RADIUS: f32 = BALL_RADIUS;
const WHOLE_RADIUS: f32 = 1.5 * BALL_RADIUS;
const PUFF_SIDES: usize = 10;

/// The entity that draws a view's wisps.
pub struct WispMesh {
    entity: Entity,
    mesh: Handle<Mesh>,
}

/// One frame's wisps. Their mesh has its origin at the ball.
pub struct Wisps {
    batches: Batches,
    cone: ViewCone,
}

#[derive(Clone, Copy)]
struct ViewCone {
    eye: Vec3,
    ball: Vec3,
}

/// A point along a ribbon.
#[derive(Clone, Copy)]
pub struct Knot {
    pub position: Vec3,
    pub half_width: f32,
    pub colour: Srgba,
}

impl WispMesh {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget) -> Self {
        let (key, mesh) = spawner.meshes(|batches| batches.polygon([default(); 3], &soft::finish())).remove(0);
        let material = spawner.material(target, &key);
        let entity = (Mesh3d(mesh.clone()), material, NoFrustumCulling, Visibility::Hidden, ChildOf(target.root));
        Self { entity: spawner.commands.spawn(entity).id(), mesh }
    }

    pub fn show(&self, wisps: Wisps, spawner: &mut MeshSpawner, placements: &mut Placements) {
        let drawn = wisps.batches.into_meshes(|mesh| spawner.replace_mesh(&self.mesh, mesh));
        placements.put(self.entity, (!drawn.is_empty()).then(|| Transform::from_translation(wisps.cone.ball)));
    }
}

impl Wisps {
    pub fn new(eye: Vec3, ball: Vec3) -> Self {
        Self { batches: default(), cone: ViewCone { eye, ball } }
    }

    /// A lumpy cloud that faces the eye, and is paler towards `up`. `shape` is any number, and chooses its lumps.
    pub fn puff(&mut self, centre: Vec3, radius: f32, colour: Srgba, up: Vec3, shape: f32) {
        let cone = self.cone;
        let facing = Transform::from_translation(centre).looking_at(cone.eye, up);
        soft::disc(&mut self.batches, PUFF_SIDES, |spot, opacity| {
            let lumps = 1.0 + 0.16 * (3.0 * spot.to_angle() + shape).sin();
            let brightness = 0.92 + 0.16 * spot.y;
            let colour = (colour * brightness).with_alpha(colour.alpha * opacity);
            cone.point(facing * (spot * radius * lumps).extend(0.0), colour)
        });
    }

    /// A strip through the knots that faces the eye, and fades towards both its edges.
    pub fn ribbon(&mut self, knots: &[Knot]) {
        self.strip(knots, [(-1.0, 0.0), (0.0, 1.0), (1.0, 0.0)]);
    }

    /// The same, with sharp edges.
    pub fn band(&mut self, knots: &[Knot]) {
        self.strip(knots, [(-1.15, 0.0), (-0.85, 1.0), (0.85, 1.0), (1.15, 0.0)]);
    }

    /// `profile` has points across the strip, each with how opaque it is there.
    fn strip<const N: usize>(&mut self, knots: &[Knot], profile: [(f32, f32); N]) {
        let cone = self.cone;
        let row = |(index, knot): (usize, &Knot)| {
            let along = knots[(index + 1).min(knots.len() - 1)].position - knots[index.saturating_sub(1)].position;
            let across = along.cross(cone.eye - knot.position).normalize_or_zero() * knot.half_width;
            profile.map(|(side, opacity)| {
                cone.point(knot.position + across * side, knot.colour.with_alpha(knot.colour.alpha * opacity))
            })
        };
        soft::sheet(&mut self.batches, knots.iter().enumerate().map(row));
    }
}

impl ViewCone {
    /// Thinned out where it would cover the ball.
    fn point(self, position: Vec3, colour: Srgba) -> SoftPoint {
        let to_ball = self.ball - self.eye;
        let line = position - self.eye;
        // 0 at the eye, and 1 at the ball.
        let along = line.dot(to_ball) / to_ball.length_squared().max(1e-6);
        let aside = (line - to_ball * along).length() / along.max(1e-3);
        let beside = (aside - CLEAR_RADIUS) / (WHOLE_RADIUS - CLEAR_RADIUS);
        let beyond = (along - 1.0) * to_ball.length() / BALL_RADIUS;
        let presence = beside.max(beyond).clamp(0.0, 1.0);
        SoftPoint { position: position - self.ball, colour: colour.with_alpha(colour.alpha * presence) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wisp_is_clear_in_front_of_the_ball_and_whole_beside_or_behind_it() {
        let cone = ViewCone { eye: Vec3::Z * 4.0, ball: Vec3::ZERO };
        let opacity = |x, z| cone.point(Vec3::new(x, 0.0, z), Srgba::WHITE).colour.alpha;
        assert_eq!([opacity(0.0, 1.0), opacity(0.24, 2.0), opacity(0.45, 0.1)], [0.0; 3]);
        assert_eq!([opacity(0.5, 2.0), opacity(1.0, 0.0), opacity(0.0, -1.0)], [1.0; 3]);
    }
}

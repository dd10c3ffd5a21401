//! The see-through balls of other runs and other racers.

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::ball::BALL_RADIUS;
use super::batch::{Batches, Finish};
use super::material::DrawLayer;
use super::pattern::{Pattern, Wrap};
use super::picture::Picture;
use super::solid::Solid;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use crate::game::play::Ghost;

/// A ghost that is nearer to the eye than this many metres would fill the picture, so it is hidden.
const NEAREST: f64 = 1.5;

/// One for each of the view's ghosts.
#[derive(Component, Default)]
pub struct DrawnGhosts(Vec<DrawnGhost>);

struct DrawnGhost {
    entity: Entity,
    tint: Color,
}

pub fn place_ghosts(
    mut pictures: Query<(&Picture, &mut DrawnGhosts, &mut DrawTarget)>,
    mut spawner: MeshSpawner,
    mut placements: Placements,
) {
    for (Picture { view, .. }, mut drawn, mut target) in &mut pictures {
        let place = |ghost: &Ghost| Transform::from_translation(ghost.position.as_vec3());
        // The tint is in the mesh, so a ghost whose tint has changed is spawned again.
        let kept = drawn.0.iter().zip(&view.ghosts).take_while(|(drawn, ghost)| drawn.tint == ghost.tint).count();
        for old in drawn.0.drain(kept..) {
            spawner.commands.entity(old.entity).despawn();
        }
        for new in &view.ghosts[kept..] {
            let meshes = spawner.meshes(|batches| paint_shell(batches, new.tint));
            drawn.0.push(DrawnGhost { entity: spawner.spawn(&mut target, &meshes, place(new)), tint: new.tint });
        }
        for (drawn, ghost) in drawn.0.iter().zip(&view.ghosts) {
            let is_in_the_way = ghost.position.distance(view.eye.position) < NEAREST;
            placements.put(drawn.entity, (!is_in_the_way).then(|| place(ghost)));
        }
    }
}

fn paint_shell(batches: &mut Batches, tint: Color) {
    let colour = tint.to_srgba().with_alpha(0.3);
    let shell = Finish::of(Pattern::Shell, colour, colour).on(DrawLayer::ShellOutside).glowing(0.8);
    let finish = Finish { wrap: Wrap::Height, size: BALL_RADIUS, gloss: 0.6, ..shell };
    Solid::sphere(BALL_RADIUS * 0.98, 8).paint(batches, Affine3A::IDENTITY, &finish, |_| true);
}

//! The balls of other runs and other racers, with their runners and their trails.

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;

use super::animated_model::AnimatedModel;
use super::ball::{self, BALL_RADIUS};
use super::batch::{Batches, Finish};
use super::cache::{BakedModel, StageAssets};
use super::characters::character_index;
use super::component::View;
use super::material::DrawLayer;
use super::pattern::{Pattern, Wrap};
use super::picture::Picture;
use super::runner::pace_at;
use super::solid::Solid;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds::character_colour;
use crate::game::play::{Character, Ghost, GhostRunner, TRAIL_BEADS, Trail};

/// A ghost that is nearer to the eye than this many metres would fill the picture.
const NEAREST_TO_EYE: f32 = 1.5;
/// One that is nearer than this to the player's ball would only veil it.
const NEAREST_TO_BALL: f32 = 0.3;
const BEAD_RADIUS: f32 = 0.11;
/// A slower runner keeps its facing, in m/s.
const SLOWEST_TURN: f32 = 0.3;

#[derive(Component)]
pub struct DrawnGhosts {
    /// One for each of the view's ghosts.
    ghosts: Vec<DrawnGhost>,
    runners: Vec<Arc<BakedModel>>,
}

impl DrawnGhosts {
    pub fn new(assets: &StageAssets) -> Self {
        Self { ghosts: Vec::new(), runners: assets.runners.clone() }
    }
}

/// What is in a ghost's meshes, so that a ghost is spawned again when it changes.
#[derive(Clone, Copy, PartialEq)]
struct GhostLook {
    tint: Color,
    character: Option<Character>,
    has_trail: bool,
}

impl GhostLook {
    fn of(ghost: &Ghost) -> Self {
        let character = ghost.runner.map(|runner| runner.character);
        Self { tint: ghost.tint, character, has_trail: ghost.trail.is_some() }
    }
}

/// How much of a ghost is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GhostPresence {
    Whole,
    /// A faint, empty shell, since it is in front of the player's ball.
    Faint,
    Hidden,
}

impl GhostPresence {
    pub fn of(ghost: Vec3, ball: Vec3, eye: Vec3) -> Self {
        let to_ghost = ghost - eye;
        let to_ball = ball - eye;
        if to_ghost.length() < NEAREST_TO_EYE || ghost.distance(ball) < NEAREST_TO_BALL {
            return Self::Hidden;
        }
        let half_angle = |line: Vec3| (BALL_RADIUS / line.length()).min(1.0).asin();
        let overlaps = to_ghost.angle_between(to_ball) < half_angle(to_ghost) + half_angle(to_ball);
        let is_behind_ball = to_ghost.length() > to_ball.length() + BALL_RADIUS;
        if overlaps && !is_behind_ball { Self::Faint } else { Self::Whole }
    }
}

struct DrawnGhost {
    look: GhostLook,
    shell: Entity,
    faint_shell: Entity,
    runner: Option<AnimatedModel>,
    facing: Quat,
    beads: Vec<Entity>,
}

impl DrawnGhost {
    fn spawn(
        spawner: &mut MeshSpawner,
        target: &mut DrawTarget,
        look: GhostLook,
        view: &View,
        runners: &[Arc<BakedModel>],
    ) -> Self {
        let tint = look.tint.to_srgba();
        let shell = spawner.meshes(|batches| match look.character {
            Some(Character::InOwnBall(index)) => ball::paint_shell(batches, character_colour(index)),
            Some(Character::InTintedBall(_)) => ball::paint_shell(batches, tint),
            _ => {
                paint_shell(batches, tint.with_alpha(0.8), DrawLayer::ShellInside);
                paint_shell(batches, tint.with_alpha(0.25), DrawLayer::ShellOutside);
            }
        });
        let faint_shell = spawner.meshes(|batches| paint_faint_shell(batches, tint));
        // In the tint, a gold rival's beads would look like coins.
        let bead = spawner.meshes(|batches| {
            Solid::sphere(BEAD_RADIUS, 2).paint(
                batches,
                Affine3A::IDENTITY,
                &Finish::plain(Srgba::WHITE).glowing(0.6),
                |_| true,
            );
        });
        let bead_count = if look.has_trail { TRAIL_BEADS } else { 0 };
        let character = look.character.map(|character| character_index(character, &view.stage, view.ball));
        Self {
            look,
            shell: spawner.spawn(target, &shell, default()),
            faint_shell: spawner.spawn(target, &faint_shell, default()),
            runner: character.map(|index| AnimatedModel::spawn(spawner, target, &runners[index])),
            facing: Quat::from_rotation_y((view.stage.start.yaw as f32).to_radians()),
            beads: (0..bead_count).map(|_| spawner.spawn(target, &bead, default())).collect(),
        }
    }

    fn entities(&self) -> impl Iterator<Item = Entity> {
        let runner = self.runner.as_ref().map(AnimatedModel::root);
        [self.shell, self.faint_shell].into_iter().chain(runner).chain(self.beads.iter().copied())
    }

    fn run(&mut self, runner: GhostRunner, place: Option<Transform>, seconds: f32, placements: &mut Placements) {
        let Some(model) = &mut self.runner else { return };
        let up = -runner.down.as_vec3();
        let travel = runner.velocity.as_vec3().reject_from_normalized(up);
        if travel.length() > SLOWEST_TURN {
            self.facing = Transform::IDENTITY.looking_to(travel, up).rotation;
        }
        let strides = pace_at(travel.length()) * seconds;
        model.play(strides.into(), place.map(|place| place.with_rotation(self.facing)), placements);
    }

    /// The beads shrink as they age. Those that the player has reached are left out.
    fn lay_trail(&self, trail: &Trail, ball: Vec3, eye: Vec3, placements: &mut Placements) {
        for (index, (&entity, bead)) in self.beads.iter().zip(trail.beads).enumerate() {
            let position = bead.as_vec3();
            let age = (index as f32 + trail.fraction as f32) / TRAIL_BEADS as f32;
            let is_ahead = position.distance(eye) > ball.distance(eye) + 2.0 * BALL_RADIUS;
            let place = Transform::from_translation(position).with_scale(Vec3::splat((1.0 - age).sqrt()));
            // The newest would be inside the ghost.
            placements.put(entity, (is_ahead && index > 0).then_some(place));
        }
    }
}

pub fn place_ghosts(
    mut pictures: Query<(&Picture, &Transform, &mut DrawnGhosts, &mut DrawTarget)>,
    mut spawner: MeshSpawner,
    mut placements: Placements,
) {
    for (Picture { view, elapsed }, camera, drawn, mut target) in &mut pictures {
        let DrawnGhosts { ghosts, runners } = drawn.into_inner();
        let pairs = ghosts.iter().zip(&view.ghosts);
        let kept = pairs.take_while(|(drawn, ghost)| drawn.look == GhostLook::of(ghost)).count();
        for old in ghosts.drain(kept..) {
            for entity in old.entities() {
                spawner.commands.entity(entity).despawn();
            }
        }
        for new in &view.ghosts[kept..] {
            let drawn = DrawnGhost::spawn(&mut spawner, &mut target, GhostLook::of(new), view, runners);
            // New entities cannot be placed until the next frame.
            for entity in drawn.entities() {
                spawner.commands.entity(entity).insert(Visibility::Hidden);
            }
            ghosts.push(drawn);
        }

        let ball = view.state.position_at(view.fraction).as_vec3();
        for (drawn, ghost) in ghosts.iter_mut().zip(&view.ghosts) {
            let place = Transform::from_translation(ghost.position.as_vec3());
            let presence = GhostPresence::of(place.translation, ball, camera.translation);
            let whole = (presence == GhostPresence::Whole).then_some(place);
            placements.put(drawn.shell, whole.map(|place| place.with_rotation(Quat::from_rotation_z(2.6))));
            placements.put(drawn.faint_shell, (presence == GhostPresence::Faint).then_some(place));
            if let Some(runner) = ghost.runner {
                drawn.run(runner, whole, *elapsed, &mut placements);
            }
            if let Some(trail) = &ghost.trail {
                drawn.lay_trail(trail, ball, camera.translation, &mut placements);
            }
        }
    }
}

/// Little more than an outline.
pub fn paint_faint_shell(batches: &mut Batches, colour: Srgba) {
    paint_shell(batches, colour.with_alpha(0.06), DrawLayer::ShellOutside);
}

fn paint_shell(batches: &mut Batches, colour: Srgba, layer: DrawLayer) {
    let shell = Finish::of(Pattern::Shell, colour, colour).on(layer).glowing(0.8);
    let gloss = if layer == DrawLayer::ShellOutside { 0.6 } else { 0.0 };
    let finish = Finish { wrap: Wrap::Height, size: BALL_RADIUS, gloss, ..shell };
    Solid::sphere(BALL_RADIUS * 0.98, 8).paint(batches, Affine3A::IDENTITY, &finish, |_| true);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ghost_is_whole_only_where_it_cannot_cover_the_ball() {
        let eye = Vec3::new(0.0, 1.5, 3.2);
        for (ghost, presence) in [
            (Vec3::new(0.0, 0.0, -2.0), GhostPresence::Whole),
            (Vec3::new(1.5, 0.0, 0.0), GhostPresence::Whole),
            (Vec3::new(0.6, 0.0, 0.0), GhostPresence::Faint),
            (Vec3::new(0.0, 0.0, 1.0), GhostPresence::Faint),
            (Vec3::new(0.0, 0.0, -0.2), GhostPresence::Hidden),
            (Vec3::new(0.0, 1.0, 3.0), GhostPresence::Hidden),
        ] {
            assert_eq!(GhostPresence::of(ghost, Vec3::ZERO, eye), presence, "{ghost}");
        }
    }
}

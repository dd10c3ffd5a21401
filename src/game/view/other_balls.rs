//! The other players' balls in a match. Unlike ghosts they are solid, and look like the player's own.

use bevy::prelude::*;
use tiltway::sim::Outcome;

use super::ball::{BALL_RADIUS, DrawnBall, floor_depth, shadow_of};
use super::cache::StageAssets;
use super::component::View;
use super::followers::Followers;
use super::ghosts::paint_faint_shell;
use super::material::Lighting;
use super::mood::Mood;
use super::motion::BallMotion;
use super::picture::Picture;
use super::runner::RunnerInput;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds::ball_of;
use crate::game::play::PartyFrame;
use crate::game::settings::Comfort;

/// A ball that is nearer to the eye than this many metres would fill the picture.
const NEAREST_TO_EYE: f32 = 1.8;
/// The middle of the player's ball, which another may not cover, as a fraction of its radius.
const UNCOVERED: f32 = 0.4;

#[derive(Component)]
pub struct OtherBalls(Vec<OtherBall>);

struct OtherBall {
    player: usize,
    whole: DrawnBall,
    /// It is drawn in place of the whole ball while that would be in the way.
    faint_shell: Entity,
}

impl OtherBalls {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, view: &View, assets: &StageAssets) -> Self {
        let mut balls = Vec::new();
        for (player, ball) in view.party.iter().flat_map(PartyFrame::other_balls) {
            let colour = ball.colour.to_srgba();
            let runner = &assets.runners[ball_of(&view.stage, Some(ball.character))];
            let faint_shell = spawner.meshes(|batches| paint_faint_shell(batches, colour));
            balls.push(OtherBall {
                player,
                whole: DrawnBall::spawn(spawner, target, &BallMotion::of_player(ball, view), colour, runner),
                faint_shell: spawner.spawn(target, &faint_shell, default()),
            });
        }
        Self(balls)
    }
}

/// Whether a ball would fill the picture, or cover the middle of the player's own.
pub fn is_in_the_way(ball: Vec3, own: Vec3, eye: Vec3) -> bool {
    let to_ball = ball - eye;
    let to_own = own - eye;
    let half_angle = |line: Vec3| (BALL_RADIUS / line.length()).min(1.0).asin();
    let overlaps = to_ball.angle_between(to_own) < half_angle(to_ball) + UNCOVERED * half_angle(to_own);
    to_ball.length() < NEAREST_TO_EYE || overlaps && to_ball.length() < to_own.length()
}

pub fn place_other_balls(
    mut pictures: Query<(&Picture, &Transform, &mut OtherBalls, &mut Followers, &mut Lighting)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
) {
    for (Picture { view, elapsed }, eye, mut others, mut followers, mut lighting) in &mut pictures {
        let Some(party) = &view.party else { continue };
        let own = party.own_ball().position.as_vec3();
        lighting.uniform.clear_other_balls();
        for other in &mut others.0 {
            let ball = &party.balls[other.player];
            let motion = BallMotion::of_player(ball, view);
            let depth = floor_depth(view, &mut followers.layout, &motion);
            let is_there = ball.outcome != Some(Outcome::Crushed);
            let is_faint = is_in_the_way(motion.centre, own, eye.translation);
            let input = RunnerInput {
                motion: &motion,
                eye,
                is_drawn: is_there && !is_faint,
                mood: Mood::at_a_glance(ball.outcome, &motion, depth.is_some()),
                is_motion_reduced: comfort.reduced_motion,
            };
            other.whole.play(&input, *elapsed, &mut placements);
            let place = Transform::from_translation(motion.centre);
            placements.put(other.faint_shell, (is_there && is_faint).then_some(place));
            if is_there {
                lighting.uniform.add_other_ball(shadow_of(&motion, depth));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_fades_only_in_front_of_the_players_or_at_the_eye() {
        let eye = Vec3::new(0.0, 1.6, 3.1);
        let fades = |x, y, z| is_in_the_way(Vec3::new(x, y, z), Vec3::ZERO, eye);
        assert!(fades(0.0, 0.0, 1.0), "touching, towards the eye");
        assert!(fades(1.0, 1.0, 2.8), "beside the eye");
        assert!(!fades(1.0, 0.0, 0.0), "touching, to one side");
        assert!(!fades(0.8, 0.0, 0.6), "touching, to one side and a little nearer");
        assert!(!fades(0.0, 0.0, -1.0), "touching, beyond");
    }
}

//! Keeps what is drawn of a stage in step with its objects.

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::mechanics::Prop;
use tiltway::sim::{EventKind, Layout, State};
use tiltway::stage::{BodyKind, Stage};

use super::bake::MeshGroup;
use super::bake::lineage;
use super::cache::StageAssets;
use super::fittings::MeshAnimation;
use super::material::Lighting;
use super::picture::Picture;
use super::placed::to_transform;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use crate::game::settings::Comfort;

/// Seconds for which a bumper or a coil wobbles.
const WOBBLE_SECONDS: f32 = 0.6;

#[derive(Component)]
pub struct Followers {
    pub layout: Layout,
    followers: Vec<Follower>,
}

/// An entity that follows an object.
struct Follower {
    entity: Entity,
    object: usize,
    rest: DAffine3,
    animation: MeshAnimation,
    /// Seconds since its object threw the ball.
    since_launch: f32,
    /// Where its object starts, if it moves only for show. Reduced motion keeps it there.
    still_place: Option<DAffine3>,
}

impl Followers {
    /// Spawns a stage's shapes and fittings. The shapes of props are left to the plugin that moves them.
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, assets: &StageAssets) -> Self {
        let is_prop = |group: &MeshGroup| group.anchor.is_some_and(|anchor| stage.objects[anchor].has::<Prop>());
        let start = State::new(stage);
        let mut layout = Layout::new(stage);
        let moves_in_play = moves_in_play(stage);
        let mut followers = Vec::new();
        for group in assets.fittings.iter().chain(assets.shapes.iter().filter(|group| !is_prop(group))) {
            let entity = spawner.spawn(target, &group.meshes, default());
            if let MeshGroup { anchor: Some(object), rest, animation, .. } = *group {
                let still_place = (!moves_in_play[object]).then(|| layout.frame(stage, &start, object, 1.0).place);
                followers.push(Follower { entity, object, rest, animation, since_launch: WOBBLE_SECONDS, still_place });
            }
        }
        Self { layout, followers }
    }
}

/// For each object, whether its motion tells the player something: it is, or moves with, a body or a mechanic.
pub fn moves_in_play(stage: &Stage) -> Vec<bool> {
    let mut carries = vec![false; stage.objects.len()];
    for (index, object) in stage.objects.iter().enumerate() {
        if object.body != BodyKind::None || !object.mechanics().is_empty() || object.group.is_some() {
            for member in lineage(stage, index) {
                if std::mem::replace(&mut carries[member], true) {
                    break;
                }
            }
        }
    }
    let moving_lineage = |object| lineage(stage, object).take_while(|&member| stage.objects[member].moves);
    (0..stage.objects.len()).map(|object| moving_lineage(object).any(|member| carries[member])).collect()
}

impl Follower {
    fn is_shown(&self, stage: &Stage, state: &State) -> bool {
        state.is_shown(stage, self.object)
            && match self.animation {
                MeshAnimation::ShownWhileShut => !state.is_open(stage, self.object),
                MeshAnimation::ShownWhileActive => state.checkpoint() == Some(self.object),
                MeshAnimation::ShownWhileInactive => state.checkpoint() != Some(self.object),
                _ => true,
            }
    }

    /// How far its animation has moved it from its rest.
    fn animated_offset(&self, idle_time: f32) -> DAffine3 {
        let left = (1.0 - self.since_launch / WOBBLE_SECONDS).max(0.0);
        let wobble = f64::from(left * left * (self.since_launch * 24.0).cos());
        let phase = idle_time * 2.4 + self.object as f32 * 0.6;
        match self.animation {
            MeshAnimation::Swell => DAffine3::from_scale(DVec3::splat(1.0 + 0.14 * wobble)),
            MeshAnimation::Squash => {
                DAffine3::from_scale(DVec3::ONE.with_y(1.0 - 0.9 * wobble + f64::from(0.12 * (phase * 2.0).sin())))
            }
            MeshAnimation::Twirl => {
                let turn = Quat::from_rotation_y(phase).as_dquat();
                let lift = 0.06 + 0.06 * phase.sin();
                DAffine3::from_rotation_translation(turn, DVec3::Y * f64::from(lift))
            }
            _ => DAffine3::IDENTITY,
        }
    }
}

pub fn follow_objects(
    mut pictures: Query<(&Picture, &Lighting, &mut Followers)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
) {
    for (Picture { view, elapsed }, lighting, mut followers) in &mut pictures {
        let Followers { layout, followers } = &mut *followers;
        for follower in followers {
            let has_thrown =
                view.events.iter().any(|event| event.kind == EventKind::Launch && event.object == follower.object);
            follower.since_launch = if has_thrown { 0.0 } else { follower.since_launch + elapsed };
            let place = follower.is_shown(&view.stage, &view.state).then(|| {
                let still = follower.still_place.filter(|_| comfort.reduced_motion);
                let place = still
                    .unwrap_or_else(|| layout.frame(&view.stage, &view.state, follower.object, view.fraction).place);
                to_transform(place * follower.rest * follower.animated_offset(lighting.uniform.idle_time))
            });
            placements.put(follower.entity, place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::view_of;
    use super::*;

    #[test]
    fn reduced_motion_stills_scenery_but_not_what_moves_with_a_floor() {
        let view = view_of(
            "object = [
                { id = 'wheel', spin = [0, 9, 0] },
                { parent = 'wheel', shape.box = [1, 1, 1], position = [0, -9, 0] },
                { parent = 'wheel', shape.box = [1, 1, 1], body = 'none', id = 'flag' },
                { shape.box = [1, 1, 1], position = [0, -5, 0], id = 'road' },
                { parent = 'road', shape.box = [1, 1, 1], body = 'none', spin = [0, 9, 0], id = 'vane' },
            ]",
        );
        let moves_in_play = moves_in_play(&view.stage);
        assert_eq!(
            ["wheel", "flag", "vane"].map(|id| moves_in_play[view.stage.find(id).unwrap()]),
            [true, true, false]
        );
    }
}

//! The world round a stage: its sky, its ground and its far scenery.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::stage::Stage;

use super::animated_model::AnimatedModel;
use super::batch::Finish;
use super::cache::StageAssets;
use super::lens;
use super::material::{DrawLayer, Lighting, MaterialKey, ViewUniform};
use super::pattern::Pattern;
use super::picture::Picture;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds::linear;
use crate::game::settings::Comfort;

/// A world's file leaves room for a stage of this radius, this high above its ground. For a larger, it is enlarged.
const CLEARING: f32 = 100.0;
const ALTITUDE: f32 = 55.0;

#[derive(Component)]
pub struct Backdrop {
    dome: Entity,
    scenery: Vec<AnimatedModel>,
    /// From the world's file to the stage.
    place: Transform,
    idle_time: f32,
}

impl Backdrop {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, assets: &StageAssets) -> Self {
        let world = stage.world();
        let (above, _) = Pattern::named(&world.sky.pattern);
        let (below, _) = Pattern::named(&world.ground.pattern);
        let halves = spawner.meshes(|batches| {
            for (pattern, layer, pole) in [(above, DrawLayer::Above, Vec3::Y), (below, DrawLayer::Below, Vec3::NEG_Y)] {
                let finish =
                    Finish { material: MaterialKey { pattern, layer, ..default() }, ..Finish::plain(Srgba::WHITE) };
                // The sky's shader lays these corners out on the screen.
                let corners = [Vec3::NEG_X, Vec3::X, Vec3::X + pole, Vec3::NEG_X + pole];
                batches.polygon(corners.map(|corner| (corner, Vec2::ZERO)), &finish);
            }
        });
        let dome = spawner.spawn(target, &Vec::new(), default());
        for (key, mesh) in halves {
            let material = spawner.material(target, &key);
            spawner.commands.spawn((Mesh3d(mesh), material, NoFrustumCulling, ChildOf(dome)));
        }
        Self {
            dome,
            scenery: assets.scenery.iter().map(|model| AnimatedModel::spawn(spawner, target, model)).collect(),
            place: placement(stage),
            idle_time: 0.0,
        }
    }
}

/// Below the stage's middle, and turned so that the run starts facing the world's best side.
pub fn placement(stage: &Stage) -> Transform {
    let extent = stage.extent().join(Bounds::around(stage.start.position, 1.0));
    let size = extent.size().as_vec3();
    let scale = (size.xz().length().max(size.y) / 2.0 / CLEARING).max(1.0);
    Transform {
        translation: extent.centre().as_vec3().with_y(extent.min.y as f32 - ALTITUDE * scale),
        rotation: Quat::from_rotation_y((stage.start.yaw as f32).to_radians()),
        scale: Vec3::splat(scale),
    }
}

/// Moves the sky and the scenery, and lights the view.
pub fn move_backdrops(
    mut pictures: Query<(&Picture, &Transform, &mut Backdrop, &mut Lighting)>,
    mut placements: Placements,
    comfort: Res<Comfort>,
    time: Res<Time<Real>>,
) {
    for (Picture { view, .. }, eye, mut backdrop, mut lighting) in &mut pictures {
        let seconds = if comfort.reduced_motion { 0.0 } else { time.delta_secs().min(0.1) };
        let world = view.stage.world();
        let place = lens::tilt(view, &comfort) * backdrop.place;
        backdrop.idle_time += seconds;
        for model in &mut backdrop.scenery {
            model.play(seconds.into(), Some(place), &mut placements);
        }
        placements.put(backdrop.dome, Some(Transform::from_rotation(place.rotation)));
        let eye_over_ground = place.compute_affine().inverse().transform_point3(eye.translation);
        // The light follows a new *down*, so that a ceiling is as bright to roll on as a floor.
        let true_up = -view.state.down().as_vec3();
        let is_first_frame = lighting.uniform.sun == Vec3::ZERO;
        let up = if view.restarted || is_first_frame {
            true_up
        } else {
            lighting.uniform.up.lerp(true_up, 1.0 - (-6.0 * time.delta_secs()).exp())
        };
        let light = world.light.from;
        lighting.uniform = ViewUniform {
            up,
            run_time: view.run_time() as f32,
            idle_time: backdrop.idle_time,
            sun: (place.rotation * light.with_y(0.0) + up * light.y).normalize_or(Vec3::Y),
            haze_distance: world.haze.distance * place.scale.x,
            eye_over_ground: eye_over_ground.with_y(eye_over_ground.y.max(2.0)),
            scenery_scale: place.scale.x,
            sun_in_sky: world.sky.sun.extend(1.0),
            sunlight: linear(world.light.colour) * 1.12,
            shade: linear(world.light.shade),
            haze: linear(world.haze.colour),
            zenith: linear(world.sky.colour),
            cloud: linear(world.sky.accent),
            ground: linear(world.ground.colour),
            ground_accent: linear(world.ground.accent),
            ..lighting.uniform
        };
    }
}

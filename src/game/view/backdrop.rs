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
use super::picture::Picture;
use super::spawner::{DrawTarget, MeshSpawner, Placements};
use super::worlds::{self, Sky};
use crate::game::settings::Comfort;

/// A world's file leaves room for a stage of this radius, this high above its ground. For a larger, it is enlarged.
const CLEARING: f32 = 100.0;
const ALTITUDE: f32 = 55.0;
/// The distance at which haze hides half of a thing's colour.
const HAZE: f32 = 1100.0;

#[derive(Component)]
pub struct Backdrop {
    sky: &'static Sky,
    dome: Entity,
    scenery: AnimatedModel,
    /// From the world's file to the stage.
    place: Transform,
    idle_time: f32,
}

impl Backdrop {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, stage: &Stage, assets: &StageAssets) -> Self {
        let sky = &worlds::of(stage).sky;
        let halves = spawner.meshes(|batches| {
            for (pattern, layer, pole) in
                [(sky.above, DrawLayer::Above, Vec3::Y), (sky.below, DrawLayer::Below, Vec3::NEG_Y)]
            {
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
            sky,
            dome,
            scenery: AnimatedModel::spawn(spawner, target, &assets.scenery),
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
        let sky = backdrop.sky;
        let place = lens::tilt(view, &comfort) * backdrop.place;
        backdrop.idle_time += seconds;
        backdrop.scenery.play(seconds.into(), Some(place), &mut placements);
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
        let light = sky.light.normalize();
        lighting.uniform = ViewUniform {
            up,
            run_time: view.run_time() as f32,
            idle_time: backdrop.idle_time,
            sun: (place.rotation * light.with_y(0.0) + up * light.y).normalize_or(Vec3::Y),
            haze_distance: HAZE * place.scale.x,
            eye_over_ground: eye_over_ground.with_y(eye_over_ground.y.max(2.0)),
            scenery_scale: place.scale.x,
            sun_in_sky: sky.sun.normalize().extend(1.0),
            sunlight: sky.sunlight.linear() * 1.12,
            shade: sky.shade.linear(),
            haze: sky.haze.linear(),
            zenith: sky.zenith.linear(),
            cloud: sky.cloud.linear(),
            ground: sky.ground.linear(),
            ground_accent: sky.ground_accent.linear(),
            ..lighting.uniform
        };
    }
}

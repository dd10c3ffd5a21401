//! Spawns a view's entities, once its stage has been baked.

use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

use super::air::Air;
use super::backdrop::Backdrop;
use super::ball::OwnBall;
use super::cache::{BakeOptions, StageAssets};
use super::component::View;
use super::followers::Followers;
use super::footings::Footings;
use super::ghosts::DrawnGhosts;
use super::material::Lighting;
use super::other_balls::OtherBalls;
use super::particles::Particles;
use super::picture::{NextPicture, Picture};
use super::ready::Readiness;
use super::score_signs::ScoreSigns;
use super::spawner::{DrawTarget, MeshSpawner};
use super::sun::Sun;
use super::wings::DrawnWings;

/// A view has a new [`Picture`] and a new [`DrawTarget`]. All that was spawned for its old ones is gone.
#[derive(Message)]
pub struct PictureBuilt {
    pub camera: Entity,
    pub assets: Arc<StageAssets>,
}

/// On the root of a view's entities, which is not its child because the camera moves.
#[derive(Component)]
#[relationship(relationship_target = PictureRoots)]
struct PictureRootOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PictureRootOf, linked_spawn)]
struct PictureRoots(Vec<Entity>);

pub fn build_pictures(
    mut spawner: MeshSpawner,
    waiting: Query<(Entity, &NextPicture)>,
    targets: Query<&DrawTarget>,
    device: Res<RenderDevice>,
    mut readiness: Readiness,
    mut built: MessageWriter<PictureBuilt>,
) {
    let mut taken_layers: Vec<_> = targets.iter().map(|target| target.layer).collect();
    for (camera, NextPicture(view)) in &waiting {
        readiness.start_waiting();
        let options = BakeOptions { quality: view.quality, is_draft: view.is_draft };
        let Some(assets) = spawner.request_stage(&view.stage, options) else { continue };
        let layer = match targets.get(camera) {
            Ok(old_target) => old_target.layer,
            Err(_) => (1..).step_by(2).find(|layer| !taken_layers.contains(layer)).unwrap_or(1),
        };
        taken_layers.push(layer);
        replace_picture(&mut spawner, camera, view, &assets, layer, Lighting::new(&device));
        built.write(PictureBuilt { camera, assets });
    }
    spawner.cache.cancel_bakes_except(|stage| waiting.iter().any(|(_, next)| Arc::ptr_eq(&next.0.stage, stage)));
}

fn replace_picture(
    spawner: &mut MeshSpawner,
    camera: Entity,
    view: &View,
    assets: &StageAssets,
    layer: usize,
    lighting: Lighting,
) {
    spawner.commands.entity(camera).despawn_related::<PictureRoots>();
    let root = spawner.commands.spawn((Transform::IDENTITY, Visibility::default(), PictureRootOf(camera))).id();
    let mut target = DrawTarget::new(root, layer, lighting.buffer.clone(), view.quality);
    let contents = (
        Followers::spawn(spawner, &mut target, &view.stage, assets),
        Backdrop::spawn(spawner, &mut target, &view.stage, assets),
        Footings::spawn(spawner, &mut target, &view.stage, assets),
        OwnBall::spawn(spawner, &mut target, view, assets),
        OtherBalls::spawn(spawner, &mut target, view, assets),
        DrawnWings::spawn(spawner, &mut target, view),
        ScoreSigns::spawn(spawner, &mut target, &view.stage),
        DrawnGhosts::new(assets),
        Sun::spawn(&mut spawner.commands, &target),
        Particles::new(spawner, &mut target, view),
        Air::spawn(spawner, &mut target, assets),
    );
    let layers = RenderLayers::from_layers(&[0, layer, target.caster_layer()]);
    let mut camera = spawner.commands.entity(camera);
    camera.insert((Picture::new(view.clone()), contents, lighting, target, layers));
    camera.remove::<NextPicture>();
}

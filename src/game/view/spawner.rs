//! Spawns a view's entities, and moves them.

use std::sync::Arc;

use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use tiltway::stage::Stage;

use super::batch::{Batches, Meshes};
use super::cache::{AssetCache, BakeOptions, StageAssets};
use super::material::{MaterialKey, PatternMaterial};
use super::picture::Picture;
use super::ready::ShaderWarmup;
use crate::game::settings::Quality;

#[derive(SystemParam)]
pub struct MeshSpawner<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub cache: ResMut<'w, AssetCache>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<PatternMaterial>>,
}

/// Where one view's entities go, and the materials that they share.
#[derive(Component)]
pub struct DrawTarget {
    pub root: Entity,
    /// The first of the two render layers that only this view's camera sees.
    pub layer: usize,
    pub quality: Quality,
    uniform: Buffer,
    materials: HashMap<MaterialKey, Handle<PatternMaterial>>,
}

impl DrawTarget {
    pub fn new(root: Entity, layer: usize, uniform: Buffer, quality: Quality) -> Self {
        Self { root, layer, quality, uniform, materials: default() }
    }

    /// The second render layer, which the view's sun sees too.
    pub fn caster_layer(&self) -> usize {
        self.layer + 1
    }
}

impl MeshSpawner<'_, '_> {
    /// See [`AssetCache::request_stage`].
    pub fn request_stage(&mut self, stage: &Arc<Stage>, options: BakeOptions) -> Option<Arc<StageAssets>> {
        self.cache.request_stage(stage, options, &mut self.meshes, &mut self.images)
    }

    /// Makes a few small meshes at once.
    pub fn meshes(&mut self, fill: impl FnOnce(&mut Batches)) -> Meshes {
        let mut batches = Batches::default();
        fill(&mut batches);
        batches.into_meshes(|mesh| self.meshes.add(mesh))
    }

    /// Gives a handle another mesh, and gives the handle back.
    pub fn replace_mesh(&mut self, handle: &Handle<Mesh>, mesh: Mesh) -> Handle<Mesh> {
        self.meshes.insert(handle, mesh).expect("a handle is valid while it is held");
        handle.clone()
    }

    /// Spawns an entity under the target's root, with a child for each mesh.
    pub fn spawn(&mut self, target: &mut DrawTarget, meshes: &Meshes, place: Transform) -> Entity {
        self.spawn_under(target, target.root, meshes, place)
    }

    pub fn spawn_under(
        &mut self,
        target: &mut DrawTarget,
        parent: Entity,
        meshes: &Meshes,
        place: Transform,
    ) -> Entity {
        let holder = self.commands.spawn((place, Visibility::default(), ChildOf(parent))).id();
        for (key, mesh) in meshes {
            let material = self.material(target, key);
            self.commands.spawn((Mesh3d(mesh.clone()), material, ChildOf(holder)));
        }
        holder
    }

    /// The components that draw a mesh with this material, in this view alone.
    pub fn material(
        &mut self,
        target: &mut DrawTarget,
        key: &MaterialKey,
    ) -> (MeshMaterial3d<PatternMaterial>, RenderLayers) {
        let layers = RenderLayers::layer(if key.casts_shadow() { target.caster_layer() } else { target.layer });
        if let Some(material) = target.materials.get(key) {
            return (MeshMaterial3d(material.clone()), layers);
        }
        let material = self.materials.add(PatternMaterial {
            key: key.clone(),
            quality: target.quality,
            uniform: target.uniform.clone(),
            noise: self.cache.noise.clone(),
        });
        target.materials.insert(key.clone(), material.clone());
        let components = (MeshMaterial3d(material), layers);
        let empty_mesh = Mesh3d(self.cache.empty_mesh.clone());
        self.commands.spawn((ShaderWarmup, empty_mesh, components.clone(), NoFrustumCulling, ChildOf(target.root)));
        components
    }
}

/// Moves and hides the entities of any picture.
#[derive(SystemParam)]
pub struct Placements<'w, 's> {
    entities: Query<'w, 's, (&'static mut Transform, &'static mut Visibility), Without<Picture>>,
}

impl Placements<'_, '_> {
    /// Puts an entity somewhere, or with `None` hides it.
    pub fn put(&mut self, entity: Entity, place: Option<Transform>) {
        let Ok((mut transform, mut visibility)) = self.entities.get_mut(entity) else { return };
        visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
        if let Some(place) = place {
            transform.set_if_neq(place);
        }
    }
}

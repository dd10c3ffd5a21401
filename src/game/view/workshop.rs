//! Makes a view's entities, and keeps the meshes that views share.

use std::sync::{Arc, Weak};

use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::ecs::system::SystemParam;
use bevy::math::DAffine3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::Buffer;
use tiltway::stage::Stage;

use super::bake::{Part, Role, bake};
use super::batch::{Batches, Finish, Meshes};
use super::material::{Coat, Paint};
use super::ready::Primer;
use super::{textures, worlds};

/// A stage file that serves as a model.
pub struct Model {
    pub stage: Stage,
    pub parts: Vec<Part>,
}

#[derive(Resource)]
pub struct Shelf {
    models: HashMap<String, Arc<Model>>,
    /// The latest stage, which the seats of a split screen share.
    latest: Option<(Weak<Stage>, Arc<Vec<Part>>)>,
    speck: Handle<Mesh>,
    pub noise: Handle<Image>,
}

impl FromWorld for Shelf {
    fn from_world(world: &mut World) -> Self {
        let mut speck = Batches::default();
        speck.polygon([(Vec3::ZERO, Vec2::ZERO); 3], &Finish::plain(Srgba::BLACK));
        let speck = speck.upload(&mut world.resource_mut()).remove(0).1;
        Self { models: default(), latest: None, speck, noise: world.add_asset(textures::noise()) }
    }
}

#[derive(SystemParam)]
pub struct Workshop<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub shelf: ResMut<'w, Shelf>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    paints: ResMut<'w, Assets<Paint>>,
}

/// Where one view's entities go, and what they are painted with.
#[derive(Component)]
pub struct Canvas {
    pub root: Entity,
    pub layer: usize,
    surroundings: Buffer,
    paints: HashMap<Coat, Handle<Paint>>,
}

impl Canvas {
    pub fn new(root: Entity, layer: usize, surroundings: Buffer) -> Self {
        Self { root, layer, surroundings, paints: default() }
    }
}

impl Workshop<'_, '_> {
    pub fn stage(&mut self, stage: &Arc<Stage>) -> Arc<Vec<Part>> {
        let known = self.shelf.latest.take().filter(|(latest, _)| latest.as_ptr() == Arc::as_ptr(stage));
        let (_, parts) = self.shelf.latest.insert(known.unwrap_or_else(|| {
            let parts = bake(stage, Role::Stage, &worlds::of(stage).palette, &mut self.meshes, &mut self.images);
            (Arc::downgrade(stage), Arc::new(parts))
        }));
        parts.clone()
    }

    pub fn model(&mut self, name: &str) -> Arc<Model> {
        let load = || {
            let stage = worlds::model(name);
            let parts = bake(&stage, Role::Model, &worlds::of(&stage).palette, &mut self.meshes, &mut self.images);
            Arc::new(Model { stage, parts })
        };
        self.shelf.models.entry(name.into()).or_insert_with(load).clone()
    }

    pub fn meshes(&mut self, fill: impl FnOnce(&mut Batches)) -> Meshes {
        let mut batches = Batches::default();
        fill(&mut batches);
        batches.upload(&mut self.meshes)
    }

    /// Spawns an entity that holds these meshes.
    pub fn hang(&mut self, canvas: &mut Canvas, parent: Entity, meshes: &Meshes, place: Transform) -> Entity {
        let holder = self.commands.spawn((place, Visibility::default(), ChildOf(parent))).id();
        for (coat, mesh) in meshes {
            let paint = self.paint(canvas, coat);
            self.commands.spawn((Mesh3d(mesh.clone()), paint, ChildOf(holder)));
        }
        holder
    }

    /// The components that draw a mesh in this coat, in this view alone.
    pub fn paint(&mut self, canvas: &mut Canvas, coat: &Coat) -> (MeshMaterial3d<Paint>, RenderLayers) {
        let layers = RenderLayers::layer(canvas.layer);
        let paint = canvas.paints.entry(coat.clone()).or_insert_with(|| {
            let paint = self.paints.add(Paint { coat: coat.clone(), surroundings: canvas.surroundings.clone() });
            let speck = (Mesh3d(self.shelf.speck.clone()), MeshMaterial3d(paint.clone()), layers.clone());
            self.commands.spawn((Primer, speck, NoFrustumCulling, ChildOf(canvas.root)));
            paint
        });
        (MeshMaterial3d(paint.clone()), layers)
    }
}

/// Every entity's place, as the systems that move things see it.
pub type Places<'w, 's> = Query<'w, 's, (&'static mut Transform, &'static mut Visibility), Without<super::View>>;

/// Puts an entity somewhere, or with `None` hides it.
pub fn put(places: &mut Places, entity: Entity, place: Option<Transform>) {
    let Ok((mut transform, mut visibility)) = places.get_mut(entity) else { return };
    visibility.set_if_neq(if place.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some(place) = place {
        transform.set_if_neq(place);
    }
}

pub fn transform(place: DAffine3) -> Transform {
    let (scale, rotation, translation) = place.to_scale_rotation_translation();
    Transform { translation: translation.as_vec3(), rotation: rotation.as_quat().normalize(), scale: scale.as_vec3() }
}

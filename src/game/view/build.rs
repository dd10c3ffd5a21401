//! Builds a view's picture, whenever it has a new stage.

use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use tiltway::stage::Stage;

use super::backdrop::Backdrop;
use super::ball::Roller;
use super::material::Lighting;
use super::particles::Particles;
use super::pieces::Pieces;
use super::workshop::{Canvas, Workshop};
use super::{View, ready};
use crate::game::props::Loose;

/// What has been built, and how far the run had got when it was last drawn.
#[derive(Component)]
pub struct Picture {
    stage: Arc<Stage>,
    ball: Option<usize>,
    run_time: f64,
    /// Seconds of the run since the last frame. A pause stills all that goes by it.
    pub elapsed: f32,
}

/// On the root of a view's entities, which is not its child because the camera moves.
#[derive(Component)]
#[relationship(relationship_target = Drawn)]
struct DrawnFor(Entity);

#[derive(Component)]
#[relationship_target(relationship = DrawnFor, linked_spawn)]
struct Drawn(Vec<Entity>);

type Built<'a> = (&'a Picture, &'a Canvas);

pub fn build(mut shop: Workshop, views: Query<(Entity, &View, Option<Built>)>, device: Res<RenderDevice>) {
    let mut taken: Vec<_> = views.iter().filter_map(|(_, _, built)| Some(built?.1.layer)).collect();
    for (entity, view, built) in &views {
        if built.is_some_and(|(picture, _)| Arc::ptr_eq(&picture.stage, &view.stage) && picture.ball == view.ball) {
            continue;
        }
        let layer = built.map(|(_, canvas)| canvas.layer).or((1..).find(|layer| !taken.contains(layer))).unwrap_or(1);
        taken.push(layer);
        shop.commands.entity(entity).despawn_related::<Drawn>();
        let root = shop.commands.spawn((Transform::IDENTITY, Visibility::default(), DrawnFor(entity))).id();
        let lighting = Lighting::new(&device);
        let mut canvas = Canvas::new(root, layer, lighting.buffer.clone());
        let pieces = Pieces::new(&mut shop, &mut canvas, &view.stage);
        let contents = (
            Loose::new(&mut shop, &mut canvas, &view.stage),
            Backdrop::new(&mut shop, &mut canvas, &view.stage),
            Roller::new(&mut shop, &mut canvas, view),
            Particles::new(&mut shop, &mut canvas),
        );
        let picture = Picture { stage: view.stage.clone(), ball: view.ball, run_time: view.run_time(), elapsed: 0.0 };
        let layers = RenderLayers::from_layers(&[0, layer]);
        shop.commands.entity(entity).insert((picture, pieces, contents, lighting, canvas, layers));
        ready::start_waiting(&mut shop.commands);
    }
}

pub fn keep_time(mut views: Query<(&View, &mut Picture)>) {
    for (view, mut picture) in &mut views {
        picture.elapsed = (view.run_time() - picture.run_time).clamp(0.0, 0.15) as f32;
        picture.run_time = view.run_time();
    }
}

pub fn drain(mut views: Query<&mut View>) {
    for mut view in &mut views {
        view.events.clear();
        view.restarted = false;
    }
}

//! A model that plays its own animation: the far scenery, and the runner in the ball.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;
use tiltway::scene::TICK;
use tiltway::sim::{Input, Layout, State, step};
use tiltway::stage::Object;

use super::cache::BakedModel;
use super::placed::to_transform;
use super::spawner::{DrawTarget, MeshSpawner, Placements};

/// A long frame is not caught up with beyond this many seconds.
const LONGEST_STEP: f64 = 0.25;

/// A model is a stage file, so it is animated by stepping a private run of it.
pub struct AnimatedModel {
    root: Entity,
    model: Arc<BakedModel>,
    /// One for each of the model's groups of meshes.
    entities: Vec<Entity>,
    state: State,
    layout: Layout,
    /// How far through the latest tick it is.
    fraction: f64,
}

impl AnimatedModel {
    pub fn spawn(spawner: &mut MeshSpawner, target: &mut DrawTarget, model: &Arc<BakedModel>) -> Self {
        let root = spawner.spawn(target, &Vec::new(), default());
        let entities = model.groups.iter().map(|group| spawner.spawn_under(target, root, &group.meshes, default()));
        Self {
            root,
            model: model.clone(),
            entities: entities.collect(),
            state: State::new(&model.stage),
            layout: Layout::new(&model.stage),
            fraction: 1.0,
        }
    }

    /// The entity that holds all its meshes.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// Plays on for `seconds`, at `place`. With `None` it is hidden.
    pub fn play(&mut self, seconds: f64, place: Option<Transform>, placements: &mut Placements) {
        self.play_posed(seconds, place, placements, |_, animated| animated);
    }

    /// The same, but `pose` says where each moving object is, given where its animation has it.
    pub fn play_posed(
        &mut self,
        seconds: f64,
        place: Option<Transform>,
        placements: &mut Placements,
        pose: impl Fn(&Object, Transform) -> Transform,
    ) {
        placements.put(self.root, place);
        self.fraction += seconds.min(LONGEST_STEP) / TICK;
        while self.fraction > 1.0 {
            step(&self.model.stage, &mut self.state, Input::new(DVec2::ZERO, 0.0));
            self.fraction -= 1.0;
        }
        for (group, &entity) in self.model.groups.iter().zip(&self.entities) {
            if let Some(anchor) = group.anchor {
                let frame = self.layout.frame(&self.model.stage, &self.state, anchor, self.fraction);
                let posed = pose(&self.model.stage.objects[anchor], to_transform(frame.place));
                placements.put(entity, Some(to_transform(posed.compute_affine().as_daffine3() * group.rest)));
            }
        }
    }
}

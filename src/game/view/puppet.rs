//! A model that plays its own animation: the far scenery, and the runner in the ball.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;
use tiltway::scene::TICK;
use tiltway::sim::{Input, Layout, State, step};

use super::workshop::{Canvas, Model, Places, Workshop, put, transform};

/// A long frame is not caught up with beyond this many seconds.
const LONGEST_STEP: f64 = 0.25;

pub struct Puppet {
    pub holder: Entity,
    model: Arc<Model>,
    parts: Vec<Entity>,
    state: State,
    layout: Layout,
    /// How far through the latest tick it is.
    share: f64,
}

impl Puppet {
    pub fn new(shop: &mut Workshop, canvas: &mut Canvas, name: &str) -> Self {
        let (model, holder) = (shop.model(name), shop.hang(canvas, canvas.root, &Vec::new(), default()));
        let parts = model.parts.iter().map(|part| shop.hang(canvas, holder, &part.meshes, default())).collect();
        Self { holder, parts, state: State::new(&model.stage), layout: Layout::new(&model.stage), model, share: 1.0 }
    }

    pub fn play(&mut self, seconds: f64, place: Option<Transform>, places: &mut Places) {
        put(places, self.holder, place);
        self.share += seconds.min(LONGEST_STEP) / TICK;
        while self.share > 1.0 {
            step(&self.model.stage, &mut self.state, Input::new(DVec2::ZERO, 0.0));
            self.share -= 1.0;
        }
        for (part, &entity) in self.model.parts.iter().zip(&self.parts) {
            if let Some(anchor) = part.anchor {
                let frame = self.layout.frame(&self.model.stage, &self.state, anchor, self.share);
                put(places, entity, Some(transform(frame.place * part.rest)));
            }
        }
    }
}

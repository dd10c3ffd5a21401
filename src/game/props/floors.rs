//! Gives Avian the stage's hard bodies, but only those that loose things have come near.

use std::collections::BTreeMap;

use avian3d::prelude::*;
use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::sim::Layout;
use tiltway::stage::BodyKind;

use super::sandbox::{Sandbox, collider};
use crate::game::view::View;
use crate::game::view::bake::bounds_of;
use crate::game::view::workshop::transform;

/// Seconds between searches, and metres that a loose thing might go in that time.
const INTERVAL: f32 = 0.25;
const REACH: f64 = 10.0;
/// A larger mesh would stall the game while its tree was built.
const MOST_TRIANGLES: usize = 80_000;

#[derive(Default)]
pub struct Floors {
    /// By object: its body, and how the object was turned when the collider was made.
    bodies: BTreeMap<usize, (Entity, DAffine3)>,
    until_search: f32,
}

impl Floors {
    /// Searches again before the next step.
    pub fn hurry(&mut self) {
        self.until_search = 0.0;
    }

    pub fn follow(&mut self, sandbox: &mut Sandbox, view: &View, layout: &mut Layout, loose: Bounds, seconds: f32) {
        self.until_search -= seconds;
        if self.until_search < 0.0 {
            self.until_search = INTERVAL;
            self.search(sandbox, view, layout, loose.grown(REACH));
        }
        self.bodies.retain(|&object, &mut (body, rest)| {
            if view.stage.objects[object].moves {
                let place = layout.frame(&view.stage, &view.state, object, view.share).place;
                sandbox.drive(body, transform(place * rest), seconds);
            }
            view.state.is_shown(&view.stage, object) || !sandbox.0.despawn(body)
        });
    }

    /// Whether none of the floors near the loose things can move or vanish.
    pub fn are_fixed(&self, view: &View) -> bool {
        self.bodies.keys().map(|&object| &view.stage.objects[object]).all(|object| !object.moves && !object.can_hide)
    }

    pub fn clear(&mut self, sandbox: &mut Sandbox) {
        std::mem::take(self).bodies.into_values().for_each(|(body, _)| _ = sandbox.0.despawn(body));
    }

    fn search(&mut self, sandbox: &mut Sandbox, view: &View, layout: &mut Layout, region: Bounds) {
        for (index, object) in view.stage.objects.iter().enumerate() {
            let is_new = object.body == BodyKind::Hard && !self.bodies.contains_key(&index);
            let Some(shape) = object.shape.as_ref().filter(|_| is_new && view.state.is_shown(&view.stage, index))
            else {
                continue;
            };
            let place = layout.frame(&view.stage, &view.state, index, view.share).place;
            let is_light = shape.mesh().is_none_or(|mesh| mesh.triangles.len() <= MOST_TRIANGLES);
            if is_light
                && bounds_of(shape).transformed(&place).meets(region)
                && let Some(collider) = collider(shape, place, false)
            {
                let kind = if object.moves { RigidBody::Kinematic } else { RigidBody::Static };
                let body = sandbox.add(kind, Transform::from_translation(place.translation.as_vec3()), collider);
                self.bodies.insert(index, (body, DAffine3::from_mat3(place.matrix3.inverse())));
            }
        }
    }
}

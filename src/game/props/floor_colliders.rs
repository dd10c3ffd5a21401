//! Gives Avian the stage's hard bodies, but only those that loose things have come near.

use std::collections::BTreeMap;

use avian3d::prelude::*;
use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::mechanics::{Conveyor, Spring};
use tiltway::sim::Layout;
use tiltway::stage::BodyKind;

use super::sandbox::{ColliderUse, Sandbox, collider};
use crate::game::view::View;
use crate::game::view::extras::{bounds_of, to_transform};

/// Seconds between searches, and metres that a loose thing might go in that time.
const INTERVAL: f32 = 0.25;
const REACH: f64 = 10.0;
/// A larger mesh would stall the game while its tree was built.
const MOST_TRIANGLES: usize = 80_000;

#[derive(Default)]
pub struct FloorColliders {
    /// By object.
    floors: BTreeMap<usize, FloorCollider>,
    until_search: f32,
}

struct FloorCollider {
    body: Entity,
    /// The body's place in its object's frame. It undoes the turn and the scale that are built into the collider.
    rest: DAffine3,
    is_belt_or_spring: bool,
}

impl FloorColliders {
    /// Searches again before the next step.
    pub fn search_soon(&mut self) {
        self.until_search = 0.0;
    }

    /// Adds the floors near `loose`, moves those that move, and removes those that are hidden.
    pub fn follow(&mut self, sandbox: &mut Sandbox, view: &View, layout: &mut Layout, loose: Bounds, seconds: f32) {
        self.until_search -= seconds;
        if self.until_search < 0.0 {
            self.until_search = INTERVAL;
            self.search(sandbox, view, layout, loose.grown(REACH));
        }
        self.floors.retain(|&object, &mut FloorCollider { body, rest, .. }| {
            if view.stage.objects[object].moves {
                let place = layout.frame(&view.stage, &view.state, object, view.fraction).place;
                sandbox.drive(body, to_transform(place * rest), seconds);
            }
            let is_shown = view.state.is_shown(&view.stage, object);
            if !is_shown {
                sandbox.remove(body);
            }
            is_shown
        });
    }

    /// Whether none of the floors near the loose things can move or vanish.
    pub fn are_fixed(&self, view: &View) -> bool {
        self.floors.keys().map(|&object| &view.stage.objects[object]).all(|object| !object.moves && !object.can_hide)
    }

    /// Each one's object and body.
    pub fn belts_and_springs(&self) -> impl Iterator<Item = (usize, Entity)> {
        self.floors.iter().filter(|(_, floor)| floor.is_belt_or_spring).map(|(&object, floor)| (object, floor.body))
    }

    pub fn clear(&mut self, sandbox: &mut Sandbox) {
        for floor in std::mem::take(self).floors.into_values() {
            sandbox.remove(floor.body);
        }
    }

    fn search(&mut self, sandbox: &mut Sandbox, view: &View, layout: &mut Layout, region: Bounds) {
        for (index, object) in view.stage.objects.iter().enumerate() {
            let is_new = object.body == BodyKind::Hard && !self.floors.contains_key(&index);
            let Some(shape) = object.shape.as_ref().filter(|_| is_new && view.state.is_shown(&view.stage, index))
            else {
                continue;
            };
            let place = layout.frame(&view.stage, &view.state, index, view.fraction).place;
            let is_small = shape.mesh().is_none_or(|mesh| mesh.triangles.len() <= MOST_TRIANGLES);
            if is_small
                && bounds_of(shape).transformed(&place).meets(region)
                && let Some(collider) = collider(shape, place, ColliderUse::Floor)
            {
                let kind = if object.moves { RigidBody::Kinematic } else { RigidBody::Static };
                let hooks = ActiveCollisionHooks::MODIFY_CONTACTS;
                let body =
                    sandbox.add(kind, Transform::from_translation(place.translation.as_vec3()), (collider, hooks));
                let rest = DAffine3::from_mat3(place.matrix3.inverse());
                let is_belt_or_spring = object.has::<Conveyor>() || object.has::<Spring>();
                self.floors.insert(index, FloorCollider { body, rest, is_belt_or_spring });
            }
        }
    }
}

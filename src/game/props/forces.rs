//! What the stage does to a prop: its *down*, its winds, its belts and its springs.

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::mechanics::{Spring, Wind};
use tiltway::sim::Layout;
use tiltway::stage::{Shape, Stage};

use super::floor_colliders::FloorColliders;
use super::sandbox::Sandbox;
use crate::game::view::View;
use crate::game::view::extras::bounds_of;

/// A prop of this mass, in kg, is blown just as the ball is. A lighter one is blown harder.
const MASS_BLOWN_LIKE_THE_BALL: f32 = 2.0;
/// Each is tried against each prop, so any more would stall the game.
const MOST_WINDS: usize = 100;

/// The objects of a stage that are winds.
pub struct Winds(Vec<usize>);

/// A wind, as it stands in one frame.
pub struct PlacedWind<'a> {
    wind: &'a Wind,
    shape: &'a Shape,
    bounds: Bounds,
    /// From the world to its own frame.
    inverse: DAffine3,
    /// In the world.
    velocity: Vec3,
}

impl Winds {
    pub fn of(stage: &Stage) -> Self {
        Self((0..stage.objects.len()).filter(|&object| stage.objects[object].has::<Wind>()).collect())
    }

    /// Those that are blowing somewhere in `region`.
    pub fn blowing_in<'a>(&self, region: Bounds, view: &'a View, layout: &mut Layout) -> Vec<PlacedWind<'a>> {
        let place = |&index: &usize| {
            let object = &view.stage.objects[index];
            let wind = object.mechanic::<Wind>()?;
            let shape = object.shape.as_ref()?;
            let frame = layout.frame(&view.stage, &view.state, index, view.fraction);
            let bounds = bounds_of(shape).transformed(&frame.place);
            let velocity = (frame.turn * wind.velocity).as_vec3();
            let is_blowing = bounds.meets(region) && view.state.is_shown(&view.stage, index);
            is_blowing.then(|| PlacedWind { wind, shape, bounds, inverse: frame.place.inverse(), velocity })
        };
        self.0.iter().filter_map(place).take(MOST_WINDS).collect()
    }
}

impl PlacedWind<'_> {
    fn contains(&self, point: DVec3) -> bool {
        if !self.bounds.holds(Bounds::around(point, 0.0)) {
            return false;
        }
        let own_point = self.inverse.transform_point3(point);
        match self.shape.mesh() {
            Some(mesh) => mesh.contains(own_point),
            None => own_point.length() < bounds_of(self.shape).max.x,
        }
    }
}

/// What the winds give a body of this mass over a step of `seconds`. The law is the ball's.
pub fn wind_acceleration(winds: &[PlacedWind], sandbox: &Sandbox, body: Entity, mass: f32, seconds: f32) -> Vec3 {
    let position = sandbox.place(body).translation.as_dvec3();
    let mut pull = Vec3::ZERO;
    let mut damping = 0.0;
    for placed in winds.iter().filter(|placed| placed.contains(position)) {
        let mut relative = placed.velocity - sandbox.velocity(body);
        if placed.wind.directional {
            let direction = placed.velocity.normalize_or_zero();
            relative = direction * relative.dot(direction);
        }
        let grip = placed.wind.density as f32 * relative.length() * MASS_BLOWN_LIKE_THE_BALL / mass;
        pull += relative * grip;
        damping += grip;
    }
    // Dividing makes the step implicit, so that nothing is blown past the wind's own speed.
    pull / (1.0 + damping * seconds)
}

/// Has each belt carry what pressed on it in the last step, and each spring launch it.
pub fn apply_floors(sandbox: &mut Sandbox, floors: &FloorColliders, view: &View, layout: &mut Layout) {
    sandbox.stop_belts();
    for (object, floor) in floors.belts_and_springs() {
        for load in sandbox.loads_on(floor) {
            if let Some(velocity) = layout.belt_velocity(&view.stage, &view.state, object, load.point.as_dvec3()) {
                sandbox.run_belt(floor, load.body, velocity.as_vec3());
            }
            if let Some(spring) = view.stage.objects[object].mechanic::<Spring>() {
                let turn = layout.frame(&view.stage, &view.state, object, view.fraction).turn;
                let (direction, speed) = (turn * spring.velocity).as_vec3().normalize_and_length();
                let velocity = sandbox.velocity(load.body);
                let leaving_speed = (velocity - sandbox.velocity(floor)).dot(direction);
                sandbox.set_velocity(load.body, velocity + direction * (speed - leaving_speed));
            }
        }
    }
}

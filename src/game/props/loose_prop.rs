//! One object that has the `prop` mechanic.

use avian3d::prelude::*;
use bevy::math::DAffine3;
use bevy::prelude::*;
use tiltway::mechanics::Prop;
use tiltway::sim::Layout;
use tiltway::stage::Stage;

use super::forces::{PlacedWind, wind_acceleration};
use super::sandbox::{ColliderUse, Sandbox, collider};
use crate::game::view::View;
use crate::game::view::extras::{DrawTarget, MeshSpawner, StageAssets, to_transform};

/// Metres beyond the stage, along *down*, at which a prop is forgotten.
const LOST_DEPTH: f64 = 40.0;
/// A prop that lies further than this from the ball, in metres, keeps its *down*. Otherwise one turn of *down* would
/// empty the whole stage before the player had seen it.
const TURNING_REACH: f32 = 30.0;
/// In m/s. A slower prop is only settling, and counts as lying.
const SETTLING_SPEED: f32 = 3.0;
/// Any more would stall the game. They are drawn where they stand.
const MOST_SIMULATED: usize = 1000;

pub struct LooseProp {
    /// In the picture.
    pub entity: Entity,
    /// In the sandbox, while it is being simulated.
    pub body: Option<Entity>,
    object: usize,
    /// Where its meshes are in the object's frame.
    rest: DAffine3,
    collider: Option<Collider>,
    mass: f32,
    /// The way that it falls.
    down: Vec3,
    is_lost: bool,
    last_speed: f32,
}

impl LooseProp {
    pub fn spawn_all(
        spawner: &mut MeshSpawner,
        target: &mut DrawTarget,
        stage: &Stage,
        assets: &StageAssets,
    ) -> Vec<Self> {
        let mut props = Vec::new();
        for group in &assets.shapes {
            let Some(object) = group.anchor.filter(|&object| stage.objects[object].has::<Prop>()) else { continue };
            let entity = spawner.spawn(target, &group.meshes, default());
            if props.len() < MOST_SIMULATED {
                props.push(Self::new(stage, object, group.rest, entity));
            } else {
                props.push(Self::fixed(stage, object, group.rest, entity));
            }
        }
        props
    }

    pub fn new(stage: &Stage, object: usize, rest: DAffine3, entity: Entity) -> Self {
        let shape = stage.objects[object].shape.as_ref();
        let collider = shape.and_then(|shape| collider(shape, rest.inverse(), ColliderUse::Loose));
        Self { collider, ..Self::fixed(stage, object, rest, entity) }
    }

    /// One that is never given a body.
    fn fixed(stage: &Stage, object: usize, rest: DAffine3, entity: Entity) -> Self {
        let mass = stage.objects[object].mechanic::<Prop>().map_or(1.0, |prop| prop.mass as f32);
        Self {
            entity,
            body: None,
            object,
            rest,
            collider: None,
            mass,
            down: Vec3::NEG_Y,
            is_lost: false,
            last_speed: 0.0,
        }
    }

    pub fn put_back(&mut self, sandbox: &mut Sandbox) {
        self.is_lost = false;
        self.down = Vec3::NEG_Y;
        self.remove_body(sandbox);
    }

    /// Gives it a body if it is there, and takes that away if it is hidden or lost. Says whether it gained one.
    pub fn update_body(&mut self, sandbox: &mut Sandbox, view: &View, layout: &mut Layout) -> bool {
        if let Some(body) = self.body {
            let position = sandbox.place(body).translation.as_dvec3();
            let extent = view.stage.extent();
            let beyond = position - position.clamp(extent.min, extent.max);
            self.is_lost |= beyond.dot(self.down.as_dvec3()) > LOST_DEPTH;
        }
        if !self.is_there(view) {
            self.remove_body(sandbox);
            return false;
        }
        let Some(collider) = self.collider.as_ref().filter(|_| self.body.is_none()) else { return false };
        let body = (collider.clone(), Mass(self.mass), Friction::new(0.6), Restitution::new(0.2), AngularDamping(0.4));
        self.body = Some(sandbox.add(RigidBody::Dynamic, self.place_at_rest(view, layout), body));
        true
    }

    /// Sets its acceleration for a step of `seconds`. Says whether that is a change.
    pub fn accelerate(&mut self, sandbox: &mut Sandbox, view: &View, winds: &[PlacedWind], seconds: f32) -> bool {
        let Some(body) = self.body else { return false };
        let is_near = sandbox.place(body).translation.distance(view.state.position().as_vec3()) < TURNING_REACH;
        if is_near || sandbox.velocity(body).length() > SETTLING_SPEED {
            self.down = view.state.down().as_vec3();
        }
        let gravity = self.down * view.stage.physics.gravity as f32;
        let wind = wind_acceleration(winds, sandbox, body, self.mass, seconds);
        sandbox.set_acceleration(body, gravity + wind)
    }

    /// Where to draw it, if it is there.
    pub fn place(&self, sandbox: &Sandbox, view: &View, layout: &mut Layout) -> Option<Transform> {
        match self.body {
            Some(body) => Some(sandbox.place(body)),
            None => self.is_there(view).then(|| self.place_at_rest(view, layout)),
        }
    }

    /// How much its speed has changed since this was last called, in m/s.
    pub fn take_knock(&mut self, sandbox: &Sandbox) -> f32 {
        let Some(body) = self.body else { return 0.0 };
        let speed = sandbox.velocity(body).length();
        let knock = (speed - self.last_speed).abs();
        self.last_speed = speed;
        knock
    }

    fn is_there(&self, view: &View) -> bool {
        !self.is_lost && view.state.is_shown(&view.stage, self.object)
    }

    fn place_at_rest(&self, view: &View, layout: &mut Layout) -> Transform {
        to_transform(layout.frame(&view.stage, &view.state, self.object, view.fraction).place * self.rest)
    }

    fn remove_body(&mut self, sandbox: &mut Sandbox) {
        if let Some(body) = self.body.take() {
            sandbox.remove(body);
        }
    }
}

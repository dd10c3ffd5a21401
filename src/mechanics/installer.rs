//! What a mechanic is given at load, to register its bodies and listeners.

use std::sync::Arc;

use super::{Behaviour, MechanicListener};
use crate::math::DVec3;
use crate::physics::{Body, Collider, Role, Sensing, Surface};
use crate::source::{Reader, Value};

/// All that a stage's mechanics have registered.
#[derive(Debug, Default)]
pub(crate) struct Installed {
    pub bodies: Vec<Body>,
    /// For each body.
    pub listeners: Vec<Vec<MechanicListener>>,
    /// For each body: whether it is its object's own shape. Entering and leaving such a body are events.
    pub is_shape: Vec<bool>,
    /// The listeners whose `finish_tick` is called on every tick.
    pub tick_listeners: Vec<MechanicListener>,
    /// Listeners that also hear of their descendants' hard bodies, in order of object.
    pub family_listeners: Vec<MechanicListener>,
    /// The objects that are pickups, in order. Each has a flag in the world.
    pub pickups: Vec<usize>,
    /// In order of object.
    pub hinges: Vec<HingeMount>,
    /// Pairs of objects of which the first names the second.
    pub links: Vec<(usize, usize)>,
    pub locks: Vec<GoalLock>,
}

/// Where a hinge is, and how it may turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HingeMount {
    pub object: usize,
    pub axis: DVec3,
    /// Degrees, each way.
    pub limit: f64,
}

/// A goal that starts shut, and the score that opens it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalLock {
    pub goal: usize,
    pub score: u32,
}

/// What a mechanic may ask about the rest of its stage.
pub(crate) trait StageLookup {
    /// An object's keys, as they were written.
    fn keys(&self, object: usize) -> &Value;

    /// The object that `asker` means by the id in `name`. A wrong id is reported.
    fn find(&self, asker: usize, name: &Value, reader: &mut Reader) -> Option<usize>;

    /// The trigger of an object's goal model.
    fn goal_trigger(&self, object: usize) -> Option<Collider>;

    /// What all the pickups add up to.
    fn top_score(&self) -> u64;
}

/// Installs the mechanics of one object.
pub struct Installer<'a> {
    pub(super) object: usize,
    pub(super) surface: Surface,
    pub(super) sensing: Sensing,
    pub(super) stage: &'a dyn StageLookup,
    pub(super) reader: &'a mut Reader,
    pub(super) installed: &'a mut Installed,
    listeners: Vec<MechanicListener>,
}

impl<'a> Installer<'a> {
    pub(crate) fn new(
        object: usize,
        surface: Surface,
        stage: &'a dyn StageLookup,
        reader: &'a mut Reader,
        installed: &'a mut Installed,
    ) -> Self {
        Self { object, surface, sensing: Sensing::default(), stage, reader, installed, listeners: Vec::new() }
    }

    /// Registers the object's own shape, with all that its mechanics have set.
    pub(crate) fn finish(self, collider: Collider, is_hard: bool) {
        let role = if is_hard { Role::Hard(self.surface) } else { Role::Trigger(self.sensing) };
        self.installed.add(Body { owner: self.object, collider, role }, self.listeners, true);
    }

    /// The table that was written under a mechanic's key. It knows the places in the file that errors point at.
    pub(super) fn written(&self, key: &str) -> &'a Value {
        self.stage.keys(self.object).table(key)
    }

    /// Has `behaviour` answer the notices of the object's own shape.
    pub(super) fn listen(&mut self, behaviour: impl Behaviour + 'static) {
        self.listeners.push(self.listener(behaviour));
    }

    /// Registers a trigger of the mechanic's own, and has `behaviour` answer its notices.
    pub(super) fn add_trigger(&mut self, collider: Collider, sensing: Sensing, behaviour: impl Behaviour + 'static) {
        let body = Body { owner: self.object, collider, role: Role::Trigger(sensing) };
        self.installed.add(body, vec![self.listener(behaviour)], false);
    }

    pub(super) fn listener(&self, behaviour: impl Behaviour + 'static) -> MechanicListener {
        MechanicListener { object: self.object, behaviour: Arc::new(behaviour) }
    }
}

impl Installed {
    fn add(&mut self, body: Body, listeners: Vec<MechanicListener>, is_shape: bool) {
        self.bodies.push(body);
        self.listeners.push(listeners);
        self.is_shape.push(is_shape);
    }
}

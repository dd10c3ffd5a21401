//! What a mechanic is given at load, to register its bodies and listeners.

use std::sync::Arc;

use super::{Behaviour, Listener};
use crate::math::DVec3;
use crate::physics::{Body, Form, Role, Sensing, Surface};
use crate::source::{Reader, Value};

/// All that a stage's mechanics have registered.
#[derive(Debug, Default)]
pub(crate) struct Installed {
    pub bodies: Vec<Body>,
    /// For each body.
    pub listeners: Vec<Vec<Listener>>,
    /// For each body: whether it is its object's own shape, whose comings and goings are events.
    pub is_shape: Vec<bool>,
    /// Those that act on every tick.
    pub tickers: Vec<Listener>,
    /// The objects that can be used up, in order. Each has a flag in the world.
    pub spendable: Vec<usize>,
    /// Each hinge's object, axis and limit, in order of object.
    pub hinges: Vec<(usize, DVec3, f64)>,
    /// Listeners that also hear of their descendants' hard bodies, in order of object.
    pub family_listeners: Vec<Listener>,
    /// Pairs of objects of which the first names the second.
    pub links: Vec<(usize, usize)>,
    /// Each goal that starts shut, and the score that opens it.
    pub locks: Vec<(usize, u32)>,
}

/// What a mechanic may ask about the rest of its stage.
pub(crate) trait Surroundings {
    /// The object that `asker` means by the id in `name`, and its keys. A wrong id is reported.
    fn find(&self, asker: usize, name: &Value, reader: &mut Reader) -> Option<(usize, &Value)>;

    /// The trigger of an object's goal model.
    fn goal_trigger(&self, object: usize) -> Option<Form>;

    /// What all the pickups add up to.
    fn top_score(&self) -> u64;
}

/// One object, while its mechanics are installed.
pub(crate) struct Site<'a> {
    pub(super) object: usize,
    pub(super) surface: Surface,
    pub(super) sensing: Sensing,
    pub(super) stage: &'a dyn Surroundings,
    pub(super) reader: &'a mut Reader,
    pub(super) installed: &'a mut Installed,
    listeners: Vec<Listener>,
}

impl<'a> Site<'a> {
    pub fn new(
        object: usize,
        surface: Surface,
        stage: &'a dyn Surroundings,
        reader: &'a mut Reader,
        installed: &'a mut Installed,
    ) -> Self {
        Self { object, surface, sensing: Sensing::default(), stage, reader, installed, listeners: Vec::new() }
    }

    /// Registers the object's own shape, with all that its mechanics have set.
    pub fn finish(self, form: Form, is_hard: bool) {
        let role = if is_hard { Role::Hard(self.surface) } else { Role::Trigger(self.sensing) };
        self.installed.add(Body { owner: self.object, form, role }, self.listeners, true);
    }

    /// Has `behaviour` answer the notices of the object's own shape.
    pub(super) fn listen(&mut self, behaviour: impl Behaviour + 'static) {
        self.listeners.push(self.listener(behaviour));
    }

    /// Registers a trigger of the mechanic's own.
    pub(super) fn add_trigger(&mut self, form: Form, sensing: Sensing, behaviour: impl Behaviour + 'static) {
        let body = Body { owner: self.object, form, role: Role::Trigger(sensing) };
        self.installed.add(body, vec![self.listener(behaviour)], false);
    }

    pub(super) fn listener(&self, behaviour: impl Behaviour + 'static) -> Listener {
        Listener { object: self.object, behaviour: Arc::new(behaviour) }
    }
}

impl Installed {
    fn add(&mut self, body: Body, listeners: Vec<Listener>, is_shape: bool) {
        self.bodies.push(body);
        self.listeners.push(listeners);
        self.is_shape.push(is_shape);
    }
}

//! Has each object's mechanics register their bodies and listeners.

use crate::mechanics::{self, Definition, Description, Goal, Installed, Installer, Needs, Pickup, StageLookup};
use crate::physics::{Collider, Role, Surface};
use crate::source::{Reader, Value};
use crate::stage::expand::Expansion;
use crate::stage::{BodyKind, Object, Physics, Shape};

/// The objects of a stage that is still being loaded.
struct LoadingStage<'a> {
    expansion: &'a Expansion,
    objects: &'a [Object],
    top_score: u64,
}

pub(super) fn install(expansion: &Expansion, objects: &[Object], physics: &Physics, reader: &mut Reader) -> Installed {
    let top_score = objects.iter().filter_map(Object::mechanic::<Pickup>).map(|pickup| u64::from(pickup.value)).sum();
    let stage = LoadingStage { expansion, objects, top_score };
    let mut plain = Surface { restitution: physics.restitution, ..Surface::default() };
    plain.set_drag(physics.rolling_drag);
    let mut installed = Installed::default();
    for (index, object) in objects.iter().enumerate() {
        for (description, table) in mechanics::written_in(&object.keys) {
            check_needs(object, description, table, reader);
        }
        if let Some(model) = &object.goal_model
            && stage.goal_trigger(index).is_none()
        {
            reader.error(
                model.span_of("trigger"),
                "a goal model's trigger must be exactly one of `opening` and `cylinder`",
            );
        }
        let mut installer = Installer::new(index, plain.clone(), &stage, reader, &mut installed);
        for (mechanic, (_, table)) in object.mechanics().iter().zip(mechanics::written_in(&object.keys)) {
            // A table with a mistake in it has been reported, and installing it could report the same again.
            if table.is_sound() {
                mechanic.install(&mut installer);
            }
        }
        if let Some(shape) = &object.shape
            && object.body != BodyKind::None
        {
            installer.finish(shape.collider(), object.body == BodyKind::Hard);
        }
    }
    attach_family_listeners(expansion, &mut installed);
    for (body, listeners) in installed.bodies.iter_mut().zip(&installed.listeners) {
        if let Role::Hard(surface) = &mut body.role {
            surface.is_heard = !listeners.is_empty();
        }
    }
    installed
}

fn check_needs(object: &Object, description: &Description, table: &Value, reader: &mut Reader) {
    let key = description.key;
    if key == Goal::KEY && object.part_of.is_some() {
        return reader.error(table.span, "a goal model cannot have a goal in it");
    }
    let (body, what) = match description.needs {
        Needs::Surface => (BodyKind::Hard, "a hard body"),
        Needs::Volume => (BodyKind::Trigger, "a trigger"),
        Needs::Scenery => (BodyKind::None, "a shape with no body"),
        Needs::Place => return,
    };
    if !object.keys.has("shape") {
        reader.error_with(table.span, format!("`{key}` needs a shape"), "add one, such as shape.box = [4, 1, 4]");
    } else if object.shape.is_some() && object.body != body {
        let help = "take out `body`, or put this behaviour on an object of its own";
        reader.error_with(table.span, format!("`{key}` needs {what}, which this object is not"), help);
    } else if body == BodyKind::Trigger
        && object.shape.as_ref().and_then(Shape::mesh).is_some_and(|mesh| !mesh.is_closed())
    {
        let message = format!("`{key}` needs a volume, but this mesh is not closed");
        reader.error_with(object.keys.span_of("shape"), message, "fill its holes, so that every edge has two faces");
    }
}

/// Adds to each hard body the family listener of its object, or else of the nearest ancestor that has one.
fn attach_family_listeners(expansion: &Expansion, installed: &mut Installed) {
    if installed.family_listeners.is_empty() {
        return;
    }
    let mut nearest = vec![None; expansion.objects.len()];
    for listener in &installed.family_listeners {
        nearest[listener.object] = Some(listener);
    }
    for &object in &expansion.order {
        nearest[object] = nearest[object].or_else(|| nearest[expansion.objects[object].parent?]);
    }
    for (body, listeners) in installed.bodies.iter().zip(&mut installed.listeners) {
        if let Role::Hard(_) = body.role
            && let Some(listener) = nearest[body.owner]
        {
            listeners.push(listener.clone());
        }
    }
}

impl StageLookup for LoadingStage<'_> {
    fn keys(&self, object: usize) -> &Value {
        self.expansion.keys(object)
    }

    fn find(&self, asker: usize, name: &Value, reader: &mut Reader) -> Option<usize> {
        let expanded = &self.expansion.objects[asker];
        self.expansion.find(expanded.scope, &expanded.suffix, name, reader)
    }

    fn goal_trigger(&self, object: usize) -> Option<Collider> {
        let trigger = self.objects[object].goal_model.as_ref()?.get("trigger")?;
        match (trigger.get("opening"), trigger.get("cylinder")) {
            (Some(size), None) => {
                Some(Collider::Opening { width: size.number("width"), height: size.number("height") })
            }
            (None, Some(size)) => {
                Some(Collider::Cylinder { radius: size.number("radius"), height: size.number("height") })
            }
            _ => None,
        }
    }

    fn top_score(&self) -> u64 {
        self.top_score
    }
}

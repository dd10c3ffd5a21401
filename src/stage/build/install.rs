//! Has each object's mechanics register their bodies and listeners.

use crate::mechanics::{Installed, MECHANICS, Mechanic, Needs, Site, Surroundings, total_value};
use crate::physics::{Form, Role, Surface};
use crate::source::{Reader, Value};
use crate::stage::expand::Expansion;
use crate::stage::{BodyKind, Object, Physics, Shape};

struct Whole<'a> {
    expansion: &'a Expansion,
    objects: &'a [Object],
    top_score: u64,
}

pub(super) fn install(expansion: &Expansion, objects: &[Object], physics: &Physics, reader: &mut Reader) -> Installed {
    let whole = Whole { expansion, objects, top_score: total_value(objects.iter().map(|object| &*object.keys)) };
    let mut plain = Surface { restitution: physics.restitution, ..Surface::default() };
    plain.set_drag(physics.rolling_drag);
    let mut installed = Installed::default();
    for (index, object) in objects.iter().enumerate() {
        let own = || MECHANICS.iter().filter_map(|mechanic| Some((mechanic, object.get(mechanic.key)?)));
        own().for_each(|(mechanic, value)| check_needs(object, mechanic, value, reader));
        if let Some(model) = object.goal_model.as_ref().filter(|_| whole.goal_trigger(index).is_none()) {
            reader.error(
                model.place_of("trigger"),
                "a goal model's trigger must be exactly one of `opening` and `cylinder`",
            );
        }
        let mut site = Site::new(index, plain.clone(), &whole, reader, &mut installed);
        own().filter(|(_, value)| value.is_sound()).for_each(|(mechanic, value)| (mechanic.install)(value, &mut site));
        if let Some(shape) = object.shape.as_ref().filter(|_| object.body != BodyKind::None) {
            site.finish(shape.form(), object.body == BodyKind::Hard);
        }
    }
    adopt(expansion, &mut installed);
    installed
}

fn check_needs(object: &Object, mechanic: &Mechanic, value: &Value, reader: &mut Reader) {
    let key = mechanic.key;
    if key == "goal" && object.part_of.is_some() {
        return reader.error(value.place, "a goal model cannot have a goal in it");
    }
    let (body, what) = match mechanic.needs {
        Needs::Surface => (BodyKind::Hard, "a hard body"),
        Needs::Volume => (BodyKind::Trigger, "a trigger"),
        Needs::Scenery => (BodyKind::None, "a shape with no body"),
        Needs::Place => return,
    };
    if !object.keys.has("shape") {
        reader.error_with(value.place, format!("`{key}` needs a shape"), "add one, such as shape.box = [4, 1, 4]");
    } else if object.shape.is_some() && object.body != body {
        let help = "take out `body`, or put this behaviour on an object of its own";
        reader.error_with(value.place, format!("`{key}` needs {what}, which this object is not"), help);
    } else if body == BodyKind::Trigger
        && object.shape.as_ref().and_then(Shape::mesh).is_some_and(|mesh| !mesh.is_closed())
    {
        let message = format!("`{key}` needs a volume, but this mesh is not closed");
        reader.error_with(object.keys.place_of("shape"), message, "fill its holes, so that every edge has two faces");
    }
}

/// Has each hard body's nearest family listener hear of it.
fn adopt(expansion: &Expansion, installed: &mut Installed) {
    if installed.family_listeners.is_empty() {
        return;
    }
    let mut nearest = vec![None; expansion.drafts.len()];
    installed.family_listeners.iter().for_each(|listener| nearest[listener.object] = Some(listener));
    for &object in &expansion.order {
        nearest[object] = nearest[object].or_else(|| nearest[expansion.drafts[object].parent?]);
    }
    for (body, listeners) in installed.bodies.iter().zip(&mut installed.listeners) {
        listeners.extend(nearest[body.owner].filter(|_| matches!(body.role, Role::Hard(_))).cloned());
    }
}

impl Surroundings for Whole<'_> {
    fn find(&self, asker: usize, name: &Value, reader: &mut Reader) -> Option<(usize, &Value)> {
        let draft = &self.expansion.drafts[asker];
        let found = self.expansion.find(draft.scope, &draft.suffix, name, reader)?;
        Some((found, self.expansion.keys(found)))
    }

    fn goal_trigger(&self, object: usize) -> Option<Form> {
        let trigger = self.objects[object].goal_model.as_ref()?.get("trigger")?;
        match (trigger.get("opening"), trigger.get("cylinder")) {
            (Some(size), None) => Some(Form::Opening { width: size.number("width"), height: size.number("height") }),
            (None, Some(size)) => Some(Form::Cylinder { radius: size.number("radius"), height: size.number("height") }),
            _ => None,
        }
    }

    fn top_score(&self) -> u64 {
        self.top_score
    }
}

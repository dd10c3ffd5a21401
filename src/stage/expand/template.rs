//! An object's keys before their arithmetic is worked out, and the changes that one copy or one tile makes to them.

use std::borrow::Cow;

use crate::source::{Field, Kind, Presence, Reader, Value};
use crate::stage::joining;
use crate::stage::numbers::{COLUMN, COPY, ROW};

/// What a key holds about other objects than its own. That is read once, and not for every copy.
const ABOUT_OTHERS: [(&str, &[&str]); 2] = [("repeat", &["skip", "change"]), ("tiles", &["rows", "legend", "change"])];

pub(super) struct Template<'a> {
    pub keys: Cow<'a, Value>,
    pub uses_copy: bool,
    pub uses_tile: bool,
}

impl<'a> Template<'a> {
    pub fn of_object(written: &'a Value) -> Self {
        let mut keys = Cow::Borrowed(written);
        for (key, others) in ABOUT_OTHERS {
            if let Some(table) = written.get(key) {
                keys.to_mut().set(key, table.without(others));
            }
        }
        Self::of(keys)
    }

    pub fn of(keys: Cow<'a, Value>) -> Self {
        let uses = |names: &[&str]| {
            // A place on a track is read as text, since its marks are not known until the track is built.
            let mut places = joining::written_places(&keys);
            keys.uses_any(names) || places.any(|place| names.iter().any(|name| place.contains(name)))
        };
        let uses_copy = uses(&[COPY]);
        let uses_tile = uses(&[COLUMN, ROW]);
        Self { keys, uses_copy, uses_tile }
    }

    /// The work of making one entry of it. Each change may copy all that there is so far.
    pub fn weight_with(&self, changes: &[&Value]) -> u64 {
        let whole = self.keys.weight() + changes.iter().map(|change| change.weight()).sum::<u64>();
        whole.saturating_mul(changes.len().max(1) as u64)
    }
}

/// Keys as a change takes them. A table is changed key by key, so none of its keys is required.
pub(super) fn as_changes(fields: Vec<Field>) -> Vec<Field> {
    let relaxed = |mut field: Field| {
        if field.presence == Presence::Required {
            field.presence = Presence::Optional;
        }
        if let Kind::Table(inner) = field.kind {
            field.kind = Kind::Table(as_changes(inner));
        }
        field
    };
    fields.into_iter().map(relaxed).collect()
}

pub(super) fn changed(keys: &Value, changes: &[&Value], reader: &mut Reader) -> Value {
    let mut keys = keys.clone();
    for change in changes {
        if change.has("use") {
            keys = keys.without(&["with"]);
        }
        if keys.get("shape").zip(change.get("shape")).is_some_and(|(old, new)| is_another_shape(old, new)) {
            keys = keys.without(&["shape"]);
        }
        keys.overlay(change);
    }
    if !changes.is_empty() {
        // A template has no rows and no legend, so its `tiles` would seem to lack them.
        let tiles = keys.get("tiles").cloned();
        keys = keys.without(&["tiles"]);
        reader.check_required("the object", &mut keys);
        if let Some(tiles) = tiles {
            keys.set("tiles", tiles);
        }
    }
    keys
}

fn is_another_shape(old: &Value, new: &Value) -> bool {
    new.entries().iter().any(|(field, _)| !crate::stage::shapes::is_option(field.key) && !old.has(field.key))
}

//! The `repeat` key, and the copies of it that are changed or left out.

use std::collections::{BTreeMap, BTreeSet};

use super::template::as_changes;
use crate::math::DVec3;
use crate::source::{Field, Kind, MAX_DISTANCE, Numbers, Reader, Value};
use crate::stage::MAX_OBJECTS;

/// `changeable` are the keys that one copy can have of its own.
pub(in crate::stage) fn field(changeable: Vec<Field>) -> Field {
    let copy = || Kind::whole(0, MAX_OBJECTS as u32);
    let mut change = vec![Field::required("copy", copy(), "Which copy, from 0.")];
    change.extend(as_changes(changeable));
    let fields = [
        Field::required("count", Kind::whole(1, MAX_OBJECTS as u32), "How many copies there are in all."),
        Field::defaulted("move", Kind::POSITION, DVec3::ZERO, "From one copy to the next, in the parent's frame."),
        Field::defaulted("turn", Kind::ANGLES, DVec3::ZERO, "From one copy to the next, about the parent's origin."),
        Field::defaulted(
            "along",
            Kind::number(-MAX_DISTANCE, MAX_DISTANCE, "m"),
            0.0,
            "From one copy to the next, along the parent track.",
        ),
        Field::defaulted(
            "phase",
            Kind::number(-1.0, 1.0, ""),
            0.0,
            "How much of a cycle each copy is ahead of the last.",
        ),
        Field::optional("skip", Kind::list(copy()), "Copies that are left out, with their children."),
        Field::optional("change", Kind::list(Kind::Table(change)), "Keys that differ for one copy."),
    ];
    Field::table("repeat", "Makes copies of it and its children. Their ids end in `.0`, `.1` and so on.", fields)
}

#[derive(Default)]
pub(super) struct CopyChanges<'a> {
    left_out: BTreeSet<u64>,
    changes: BTreeMap<u64, Vec<&'a Value>>,
}

impl<'a> CopyChanges<'a> {
    pub fn of(object: &'a Value, count: u64, numbers: &Numbers, reader: &mut Reader) -> Self {
        let mut all = Self::default();
        let Some(repeat) = object.get("repeat") else { return all };
        for written in repeat.list("skip") {
            all.left_out.extend(which_copy(written, count, numbers, reader));
        }
        for change in repeat.list("change") {
            let Some(copy) = change.get("copy").and_then(|copy| which_copy(copy, count, numbers, reader)) else {
                continue;
            };
            if all.left_out.contains(&copy) {
                reader.warn(change.span, "this change has no effect", "`skip` leaves that copy out");
            }
            all.changes.entry(copy).or_default().push(change);
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.left_out.is_empty() && self.changes.is_empty()
    }

    pub fn leaves_out(&self, copy: u64) -> bool {
        self.left_out.contains(&copy)
    }

    pub fn of_copy(&self, copy: u64) -> &[&'a Value] {
        self.changes.get(&copy).map_or(&[], Vec::as_slice)
    }
}

fn which_copy(written: &Value, count: u64, numbers: &Numbers, reader: &mut Reader) -> Option<u64> {
    let copy = reader.number(written, numbers)? as u64;
    if copy >= count {
        let help = format!("they are numbered from 0 to {}", count - 1);
        reader.error_with(written.span, format!("there is no copy {copy}"), help);
        return None;
    }
    Some(copy)
}

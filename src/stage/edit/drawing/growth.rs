//! When a map grows leftwards or upwards, every tile gets another column or row, and the map's origin moves. This mends
//! all that depends on those, so that nothing moves in the world.

use super::rows::Cell;
use crate::math::DVec3;
use crate::mechanics::{Definition, Seesaw};
use crate::scene::Frame;
use crate::stage::edit::grip::rounded;
use crate::stage::edit::texts::{Role, naming_texts, words};
use crate::stage::edit::{Address, Data, Document, Edited, Grip};
use crate::stage::motion::starting_pose;
use crate::stage::{Object, Stage};

#[derive(Clone, Debug)]
pub(super) struct Growth {
    entry: usize,
    /// Unless the map is placed against something, where its origin does not matter.
    own: Option<Grip>,
    /// The other entries that have the map as their parent.
    children: Vec<Grip>,
    /// The start's `position`, worked out.
    start: DVec3,
    /// Unless the map has no `pivot` and no motion that turns it.
    pivot: Option<DVec3>,
    scale: DVec3,
}

/// A value that names a tile, as in `maze.3.4/lid`.
pub(super) struct TileName {
    address: Address,
    pub cell: Cell,
    /// All after the row.
    pub tail: String,
}

impl Growth {
    pub fn new(stage: &Stage, map: usize, mut frame_of: impl FnMut(usize) -> Frame) -> Self {
        let entry = stage.objects[map].entry;
        let mut grip = |object: usize| {
            stage.objects[object].get("against").is_none().then(|| Grip::new(stage, object, &mut frame_of))
        };
        let is_child =
            |&object: &usize| stage.objects[object].parent == Some(map) && stage.objects[object].entry != entry;
        let mut children: Vec<_> = (0..stage.objects.len()).filter(is_child).collect();
        children.dedup_by_key(|child| stage.objects[*child].entry);
        Self {
            entry,
            own: grip(map),
            children: children.into_iter().filter_map(grip).collect(),
            start: stage.document.table("start").vector("position"),
            pivot: needs_pivot(&stage.objects[map]).then(|| stage.objects[map].pivot()),
            scale: starting_pose(&stage.objects[map].keys).scale,
        }
    }

    /// The origin moves by `own_shift` in the map's frame, which is `shift` in the world.
    pub fn mend(&self, document: &mut Document, growth: Cell, own_shift: DVec3, shift: DVec3) -> Edited {
        if growth == Cell::default() {
            return Ok(());
        }
        if let Some(pivot) = self.pivot {
            let address = Address::object(self.entry).key("pivot");
            document.set_vector(&address, pivot, rounded(pivot, pivot - own_shift))?;
        }
        if let Some(own) = &self.own {
            // With the pivot held still, `position` is where the origin is before the map is turned.
            let unturned = own.parent_frame.place.matrix3 * (self.scale * own_shift);
            own.move_by(document, if self.pivot.is_some() { unturned } else { shift })?;
        }
        for child in &self.children {
            child.move_by(document, -shift)?;
        }
        let start = Address::TOP.key("start");
        let starts_on = document.data().at(&start.key("on")).and_then(Data::as_text);
        if starts_on.is_some() && starts_on == document.id(self.entry) {
            document.set_vector(&start.key("position"), self.start, self.start - own_shift)?;
        }
        let id = document.id(self.entry).unwrap_or_default().to_owned();
        for TileName { address, cell, tail } in self.tile_names(document) {
            let Cell { column, row } = cell + growth;
            document.set(&address, &Data::Text(format!("{id}.{column}.{row}{tail}")))?;
        }
        self.renumber(document, "column", growth.column)?;
        self.renumber(document, "row", growth.row)
    }

    /// The values that name tiles by their columns and rows.
    pub fn tile_names(&self, document: &Document) -> Vec<TileName> {
        let Some(id) = document.id(self.entry) else { return Vec::new() };
        let name = |address: Address, after_id: &str| {
            let mut rest = after_id;
            let column = take_number(&mut rest)?;
            let row = take_number(&mut rest)?;
            Some(TileName { address, cell: Cell { column, row }, tail: rest.into() })
        };
        document.mentions(id).into_iter().filter_map(|mention| name(mention.address, &mention.tail)).collect()
    }

    /// Adds to each change's `column` or `row`, and takes as much from that name in arithmetic.
    fn renumber(&self, document: &mut Document, name: &str, growth: i32) -> Edited {
        if growth == 0 {
            return Ok(());
        }
        let address = Address::object(self.entry).key("tiles");
        let changes = address.key("change");
        for index in 0..document.data().at(&changes).map_or(0, |changes| changes.items().len()) {
            let place = changes.item(index).key(name);
            // Arithmetic is only added to, so what it comes to does not matter.
            let old = document.data().at(&place).and_then(Data::as_number).unwrap_or(0.0);
            document.set_number(&place, old, old + f64::from(growth))?;
        }
        let mut formulas = Vec::new();
        for found in naming_texts(document.data()) {
            if found.role == Role::Arithmetic
                && found.address.0.starts_with(&address.0)
                && words(found.text).any(|word| word == name)
            {
                formulas.push((found.address, lowered(found.text, name, growth)));
            }
        }
        document.set_texts(formulas)
    }
}

fn needs_pivot(map: &Object) -> bool {
    let keys = map.get("animation").map_or(&[][..], |animation| animation.list("keys"));
    keys.iter().any(|key| key.has("rotation"))
        || ["pivot", "spin", "swing", "roll", Seesaw::KEY].iter().any(|key| map.keys.has(key))
}

/// Takes a dot and the whole number after it from the front of a text.
fn take_number(text: &mut &str) -> Option<i32> {
    let rest = text.strip_prefix('.')?;
    let (digits, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(rest.len()));
    *text = rest;
    digits.parse::<u16>().ok().map(i32::from)
}

/// Arithmetic with `(name - by)` in place of each `name`. An earlier `(name - 2)` is added to.
fn lowered(formula: &str, name: &str, by: i32) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut result = String::new();
    let mut rest = formula;
    while let Some((before, after)) = rest.split_once(name) {
        result.push_str(before);
        rest = after;
        let earlier = after.strip_prefix(" - ").and_then(|after| after.split_once(')'));
        let earlier = earlier.and_then(|(number, after)| Some((number.parse::<u16>().ok()?, after)));
        match earlier {
            _ if result.ends_with(is_in_word) || after.starts_with(is_in_word) => result.push_str(name),
            Some((number, after)) if result.ends_with('(') => {
                result.push_str(&format!("{name} - {})", i32::from(number) + by));
                rest = after;
            }
            _ => result.push_str(&format!("({name} - {by})")),
        }
    }
    result + rest
}

//! A list of objects that has been read, of which any number of instances can be made.

use std::fmt::Write;

use super::item::Item;

#[derive(Default)]
pub(super) struct ObjectList {
    pub items: Vec<Item>,
    /// Parents come before their children.
    pub order: Vec<usize>,
    /// How many objects one instance has, at most.
    pub size: u64,
    /// How deep parts are nested in it.
    pub nesting: usize,
}

impl ObjectList {
    /// The entry of each copy of each item. A copy that is left out, or is under one that is, has none.
    pub fn present_entries(&self) -> Vec<Vec<Option<usize>>> {
        let mut entries: Vec<Vec<Option<usize>>> = vec![Vec::new(); self.items.len()];
        for &index in &self.order {
            let item = &self.items[index];
            let is_held = |copy| {
                self.parent_of(index, copy).is_none_or(|(parent, copy)| entries[parent][copy as usize].is_some())
            };
            let own = (0..item.copies).map(|copy| item.entry_of(copy).filter(|_| is_held(copy))).collect();
            entries[index] = own;
        }
        entries
    }

    /// The item, and which of its copies, that a copy of an item is under.
    pub fn parent_of(&self, item: usize, copy: u64) -> Option<(usize, u64)> {
        let (parent, named) = self.items[item].parent?;
        let above = copy / self.items[item].count;
        Some((parent, named.map_or(above, |named| above * self.items[parent].count + named)))
    }

    /// What the repeats of an item and of its ancestors add to the id of one copy.
    pub fn suffix(&self, item: usize, mut copy: u64) -> String {
        let items = &self.items;
        let mut numbers = Vec::new();
        let mut next = items[item].numbered_by;
        while let Some(repeated) = next.map(|item| &items[item]) {
            numbers.push(copy % repeated.count);
            copy /= repeated.count;
            next = match repeated.parent {
                Some((parent, None)) => items[parent].numbered_by,
                _ => None,
            };
        }
        let mut suffix = String::new();
        for number in numbers.iter().rev() {
            write!(suffix, ".{number}").expect("a string takes any text");
        }
        suffix
    }
}

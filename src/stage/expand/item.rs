//! The members of a list of objects, and how they hang together.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::template::Template;
use super::tiles::TileLayer;
use crate::source::{Numbers, Reader, Value};
use crate::stage::MAX_DEPTH;
use crate::stage::cycle::report_cycle;

/// One `[[object]]`, one `[[part.NAME]]`, or one object of a tile.
pub(super) struct Item {
    /// Which of the list's written objects it is, or is a tile of.
    pub written: usize,
    pub id: Option<String>,
    pub tile: Option<TileLayer>,
    /// Another item, and which of its copies if only one was named.
    pub parent: Option<(usize, Option<u64>)>,
    pub is_repeated: bool,
    /// Its own `repeat`.
    pub count: u64,
    /// Its own count, multiplied by those of its ancestors.
    pub copies: u64,
    /// The nearest item, from itself upwards, whose `repeat` numbers its id.
    pub numbered_by: Option<usize>,
    pub copy_number: CopyNumber,
    pub variants: Arc<Variants>,
}

/// What `copy` is in an item's arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CopyNumber {
    None,
    /// It goes round from 0 to just under this.
    Counted(u64),
    /// The item is under one named copy.
    Fixed(u64),
}

/// The entries of an item's copies, which take them in turn.
#[derive(Default)]
pub(super) struct Variants {
    /// A copy that is left out has none.
    pub entries: Vec<Option<usize>>,
    /// How many objects one round of them comes to.
    objects: u64,
}

impl Variants {
    pub fn add(&mut self, entry: Option<usize>, objects: u64) {
        self.entries.push(entry);
        self.objects = self.objects.saturating_add(objects);
    }
}

impl Item {
    pub fn written(written: usize, keys: &Value, numbers: &Numbers, reader: &mut Reader) -> Self {
        let count = keys.get("repeat").and_then(|repeat| reader.number(repeat.get("count")?, numbers));
        let count = count.map_or(1, |count| count as u64);
        let id = keys.given_text("id").map(Into::into);
        Self { is_repeated: keys.has("repeat"), count, copies: count, ..Self::single(written, id) }
    }

    pub fn single(written: usize, id: Option<String>) -> Self {
        Self {
            written,
            id,
            tile: None,
            parent: None,
            is_repeated: false,
            count: 1,
            copies: 1,
            numbered_by: None,
            copy_number: CopyNumber::None,
            variants: Arc::default(),
        }
    }

    pub fn entry_of(&self, copy: u64) -> Option<usize> {
        let entries = &self.variants.entries;
        entries[(copy % entries.len() as u64) as usize]
    }

    /// How many objects all its copies come to, at most.
    pub fn size(&self) -> u64 {
        let rounds = self.copies / self.variants.entries.len() as u64;
        rounds.saturating_mul(self.variants.objects)
    }
}

/// Finds each item's parent and counts its copies. Gives an order in which parents come before their children.
pub(super) fn link(items: &mut [Item], templates: &[Arc<Template>], reader: &mut Reader) -> Vec<usize> {
    let parents = named_parents(items, templates, reader);
    for (item, parent) in items.iter_mut().zip(parents) {
        item.parent = item.parent.or(parent);
    }
    // A depth of 0 means that it is not yet known. Each walk towards the root marks the items that it passes with its
    // own start, so meeting that mark again means a cycle.
    let mut depths = vec![0; items.len()];
    let mut walked_by = vec![usize::MAX; items.len()];
    let mut order = Vec::with_capacity(items.len());
    for start in 0..items.len() {
        let mut way = Vec::new();
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| depths[at] == 0) {
            if walked_by[at] == start {
                let members = way.iter().skip_while(|&&member| member != at);
                let members = members.filter_map(|&member: &usize| items[member].id.as_deref());
                let span = templates[at].keys.span_of("parent");
                report_cycle(reader, span, "these objects are each other's parents", members);
                if let Some(&last) = way.last() {
                    items[last].parent = None;
                }
                break;
            }
            walked_by[at] = start;
            way.push(at);
            next = items[at].parent.map(|(parent, _)| parent);
        }
        for &at in way.iter().rev() {
            depths[at] = items[at].parent.map_or(0, |(parent, _)| depths[parent]) + 1;
            if depths[at] > MAX_DEPTH + 1 {
                let span = templates[at].keys.span_of("parent");
                reader.error(span, format!("parents go past the limit of {MAX_DEPTH} deep"));
                items[at].parent = None;
                depths[at] = 1;
            }
            count_copies(items, at);
            order.push(at);
        }
    }
    order
}

fn named_parents(
    items: &[Item],
    templates: &[Arc<Template>],
    reader: &mut Reader,
) -> Vec<Option<(usize, Option<u64>)>> {
    let mut ids = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        if let Some(id) = item.id.as_deref()
            && *ids.entry(id).or_insert(index) != index
        {
            let help = match item.tile {
                Some(_) => "a character whose legend has an `id` can be in the map only once",
                None => "give each object its own",
            };
            reader.error_with(templates[index].keys.span_of("id"), format!("the id `{id}` is used twice"), help);
        }
    }
    let parent_of = |template: &Arc<Template>| {
        let name = template.keys.given_text("parent")?;
        let one_copy = || {
            let (id, copy) = name.rsplit_once('.')?;
            let &parent = ids.get(id)?;
            let copy = copy.parse::<u64>().ok()?;
            (items[parent].is_repeated && copy < items[parent].count).then_some((parent, Some(copy)))
        };
        let parent = ids.get(name).map(|&parent| (parent, None)).or_else(one_copy);
        if parent.is_none() {
            let span = template.keys.span_of("parent");
            reader.unknown(span, format!("there is no parent `{name}`"), name, ids.keys().copied());
        }
        parent
    };
    templates.iter().map(parent_of).collect()
}

/// Its parent's copies have been counted.
fn count_copies(items: &mut [Item], at: usize) {
    let is_repeated = items[at].is_repeated;
    if is_repeated {
        items[at].numbered_by = Some(at);
        items[at].copy_number = CopyNumber::Counted(items[at].count);
    }
    let Some((parent, copy)) = items[at].parent else { return };
    let above = items[parent].copies / if copy.is_some() { items[parent].count } else { 1 };
    items[at].copies = items[at].count.saturating_mul(above);
    if is_repeated {
        return;
    }
    items[at].copy_number = copy.map_or(items[parent].copy_number, CopyNumber::Fixed);
    if copy.is_none() && (items[at].copies > 1 || items[parent].is_repeated) {
        items[at].numbered_by = items[parent].numbered_by;
    }
}

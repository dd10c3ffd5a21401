//! Lists of objects as they are written, with their parents and parts resolved and their copies counted.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::source::{Reader, Span, Value};
use crate::stage::MAX_DEPTH;
use crate::stage::loader::FileLoader;

const MAX_NESTING: usize = 64;

/// One `[[object]]` or `[[part.NAME]]`.
pub(in crate::stage) struct ObjectEntry {
    pub keys: Arc<Value>,
    pub document: usize,
    /// Another entry, and which of its copies if only one was named.
    pub parent: Option<(usize, Option<u64>)>,
    /// Its own `repeat`.
    pub count: u64,
    /// Its own count, multiplied by those of its ancestors.
    pub copies: u64,
    /// The list that it uses.
    pub part: Option<usize>,
    /// The nearest entry, from itself upwards, whose `repeat` numbers its id.
    pub numbered_by: Option<usize>,
}

pub(super) struct ObjectList {
    pub entries: std::ops::Range<usize>,
    /// How many objects one instance has.
    pub size: u64,
    /// How deep parts are nested in it.
    nesting: usize,
}

#[derive(Default)]
pub(super) struct ObjectLists {
    pub entries: Vec<ObjectEntry>,
    pub lists: Vec<ObjectList>,
    /// By document and part. One that is still being read has no size yet.
    known: BTreeMap<(usize, Option<String>), usize>,
    /// The stack of lists that are being read, with their names, to find parts that use each other.
    reading: Vec<(usize, String)>,
    /// For each document that has been asked for a part: where each is among its parts.
    part_indices: BTreeMap<usize, BTreeMap<String, usize>>,
}

impl ObjectLists {
    /// A document's own objects.
    pub fn objects_of(&mut self, loader: &mut FileLoader, document: usize) -> usize {
        let value = loader.documents[document].value.clone();
        self.read(loader, document, None, value.list("object"))
    }

    /// How many objects each copy of an entry comes to.
    pub fn stride(&self, entry: usize) -> u64 {
        self.entries[entry].part.map_or(0, |part| self.lists[part].size).saturating_add(1)
    }

    fn read(&mut self, loader: &mut FileLoader, document: usize, name: Option<&str>, written: &[Value]) -> usize {
        let list = self.lists.len();
        let first = self.entries.len();
        let known = *self.known.entry((document, name.map(Into::into))).or_insert(list);
        if known != list {
            return known;
        }
        self.entries.extend(written.iter().map(|keys| {
            let count = keys.get("repeat").map_or(1, |repeat| repeat.number("count") as u64).max(1);
            let keys = Arc::new(keys.clone());
            ObjectEntry { keys, document, parent: None, count, copies: count, part: None, numbered_by: None }
        }));
        let entries = first..self.entries.len();
        self.lists.push(ObjectList { entries: entries.clone(), size: 0, nesting: 0 });
        link(&mut self.entries[first..], first, &mut loader.reader);
        self.reading.push((list, name.unwrap_or_default().into()));
        let mut size = 0u64;
        for (entry, keys) in entries.zip(written) {
            self.entries[entry].part = keys.get("use").and_then(|name| self.part(loader, document, name));
            size = size.saturating_add(self.entries[entry].copies.saturating_mul(self.stride(entry)));
            let nesting = self.entries[entry].part.map_or(0, |part| self.lists[part].nesting + 1);
            self.lists[list].nesting = self.lists[list].nesting.max(nesting);
        }
        self.reading.pop();
        self.lists[list].size = size;
        list
    }

    fn part(&mut self, loader: &mut FileLoader, document: usize, written: &Value) -> Option<usize> {
        let text = written.as_text()?;
        let span = written.span;
        let (document, name) = match text.rsplit_once('#') {
            Some((file, name)) => (loader.kit(document, file, span)?, name),
            None => (document, text),
        };
        let value = loader.documents[document].value.clone();
        let parts = value.get("part").map_or(&[][..], Value::as_names);
        let names = || parts.iter().map(|part| part.0.clone()).zip(0..).collect();
        let Some(&index) = self.part_indices.entry(document).or_insert_with(names).get(name) else {
            loader.reader.unknown(
                span,
                format!("there is no part `{name}`"),
                name,
                parts.iter().map(|part| part.0.as_str()),
            );
            return None;
        };
        let known = self.known.get(&(document, Some(name.into())));
        if let Some(start) = self.reading.iter().position(|(list, _)| Some(list) == known) {
            let names = self.reading[start..].iter().map(|(_, name)| name.as_str());
            report_cycle(&mut loader.reader, span, "these parts use each other", names.collect());
            return None;
        }
        if self.reading.len() + known.map_or(0, |&list| self.lists[list].nesting) > MAX_NESTING {
            loader.reader.error(span, format!("parts are nested past the limit of {MAX_NESTING} deep"));
            return None;
        }
        Some(self.read(loader, document, Some(name), parts[index].1.as_list()))
    }
}

fn report_cycle(reader: &mut Reader, span: Span, what: &str, mut names: Vec<&str>) {
    if reader.is_full() {
        return reader.error(span, what);
    }
    names.push(names[0]);
    reader.error(span, format!("{what}, in a cycle: `{}`", names.join("` → `")));
}

/// Finds each entry's parent and counts its copies. `first` is the index of the first entry.
fn link(entries: &mut [ObjectEntry], first: usize, reader: &mut Reader) {
    let written: Vec<_> = entries.iter().map(|entry| entry.keys.clone()).collect();
    let mut ids = BTreeMap::new();
    for (index, keys) in written.iter().enumerate() {
        if let Some(id) = keys.given_text("id")
            && *ids.entry(id).or_insert(index) != index
        {
            reader.error_with(keys.span_of("id"), format!("the id `{id}` is used twice"), "give each object its own");
        }
    }
    let mut parents = vec![None; entries.len()];
    for (parent, keys) in parents.iter_mut().zip(&written) {
        let Some(name) = keys.given_text("parent") else { continue };
        let one_copy = || {
            let (id, copy) = name.rsplit_once('.')?;
            let &parent = ids.get(id)?;
            let copy = copy.parse::<u64>().ok()?;
            (written[parent].has("repeat") && copy < entries[parent].count).then_some((parent, Some(copy)))
        };
        *parent = ids.get(name).map(|&parent| (parent, None)).or_else(one_copy);
        if parent.is_none() {
            reader.unknown(keys.span_of("parent"), format!("there is no parent `{name}`"), name, ids.keys().copied());
        }
    }

    // A depth of 0 means that it is not yet known. Each walk towards the root marks the entries that it passes with
    // its own start, so meeting that mark again means a cycle.
    let mut depths = vec![0; entries.len()];
    let mut walked_by = vec![usize::MAX; entries.len()];
    for start in 0..entries.len() {
        let mut way = Vec::new();
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| depths[at] == 0) {
            if walked_by[at] == start {
                let members =
                    way.iter().skip_while(|&&member| member != at).map(|&member: &usize| written[member].text("id"));
                report_cycle(
                    reader,
                    written[at].span_of("parent"),
                    "these objects are each other's parents",
                    members.collect(),
                );
                if let Some(&last) = way.last() {
                    parents[last] = None;
                }
                break;
            }
            walked_by[at] = start;
            way.push(at);
            next = parents[at].map(|(parent, _)| parent);
        }
        for &at in way.iter().rev() {
            depths[at] = parents[at].map_or(0, |(parent, _)| depths[parent]) + 1;
            if depths[at] > MAX_DEPTH + 1 {
                reader.error(written[at].span_of("parent"), format!("parents go past the limit of {MAX_DEPTH} deep"));
                parents[at] = None;
                depths[at] = 1;
            }
            let is_repeated = written[at].has("repeat");
            entries[at].numbered_by = is_repeated.then_some(first + at);
            let Some((parent, copy)) = parents[at] else { continue };
            let above = entries[parent].copies / if copy.is_some() { entries[parent].count } else { 1 };
            entries[at].copies = entries[at].count.saturating_mul(above);
            entries[at].parent = Some((first + parent, copy));
            let is_among_copies = entries[at].copies > 1 || written[parent].has("repeat");
            if !is_repeated && copy.is_none() && is_among_copies {
                entries[at].numbered_by = entries[parent].numbered_by;
            }
        }
    }
}

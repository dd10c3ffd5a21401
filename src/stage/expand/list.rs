//! Reads lists of objects: finds their parts, works out their arithmetic and counts their copies.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::copies::CopyChanges;
use super::item::{self, CopyNumber, Item, Variants};
use super::object_list::ObjectList;
use super::template::{self, Template};
use super::tiles;
use crate::source::{Numbers, Problems, Value};
use crate::stage::cycle::report_cycle;
use crate::stage::joining;
use crate::stage::loader::FileLoader;
use crate::stage::numbers::{self, COLUMN, COPY, ROW};

const MAX_NESTING: usize = 64;
/// The work of making an entry or a list, besides that of its values.
const WEIGHT_OF_AN_ENTRY: u64 = 16;

/// An object's keys with their arithmetic worked out. All the objects that come to the same keys in the same way, such
/// as the copies of a plain `repeat`, share one.
pub(in crate::stage) struct ObjectEntry {
    pub keys: Arc<Value>,
    pub document: usize,
    /// The list that it uses.
    pub part: Option<usize>,
    /// What its arithmetic could name.
    pub numbers: Arc<Numbers>,
    /// The lengths of the names of the objects that it is placed against or leads to.
    pub target_names: Vec<usize>,
}

/// A document's own objects, or one of its parts with one set of arguments.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ListName {
    document: usize,
    part: Option<String>,
    /// The bits of each number.
    arguments: Vec<(String, Option<u64>)>,
}

/// A list that is being read.
struct ListContext {
    list: usize,
    document: usize,
    numbers: Arc<Numbers>,
    has_arguments: bool,
}

/// Where a part's objects and its parameters are among those of its document.
#[derive(Clone, Copy)]
struct PartIndex {
    objects: usize,
    parameters: Option<usize>,
}

#[derive(Default)]
pub(super) struct ObjectLists {
    pub entries: Vec<ObjectEntry>,
    pub lists: Vec<ObjectList>,
    /// One that is still being read has no size yet.
    known: BTreeMap<ListName, usize>,
    /// The stack of lists that are being read, to find parts that use each other.
    reading: Vec<ListName>,
    /// For each document that has been asked for a part.
    part_indices: BTreeMap<usize, BTreeMap<String, PartIndex>>,
}

impl ObjectLists {
    /// A document's own objects.
    pub fn objects_of(&mut self, loader: &mut FileLoader, document: usize) -> Result<usize, Problems> {
        let name = ListName { document, part: None, arguments: Vec::new() };
        if let Some(&known) = self.known.get(&name) {
            return Ok(known);
        }
        let value = loader.documents[document].value.clone();
        let numbers = loader.documents[document].numbers.clone();
        self.read(loader, name, numbers, value.list("object"))
    }

    fn read(
        &mut self,
        loader: &mut FileLoader,
        name: ListName,
        numbers: Arc<Numbers>,
        written: &[Value],
    ) -> Result<usize, Problems> {
        let list = self.lists.len();
        let context = ListContext { list, document: name.document, numbers, has_arguments: !name.arguments.is_empty() };
        self.known.insert(name.clone(), list);
        self.lists.push(ObjectList::default());
        let mut items = Vec::with_capacity(written.len());
        let mut templates = Vec::with_capacity(written.len());
        for (index, keys) in written.iter().enumerate() {
            if context.has_arguments {
                loader.worked_values.add(keys.weight() + WEIGHT_OF_AN_ENTRY, keys.span, &mut loader.reader)?;
            }
            items.push(Item::written(index, keys, &context.numbers, &mut loader.reader));
            templates.push(Arc::new(Template::of_object(keys)));
            if keys.get("tiles").is_some() {
                tiles::lay(keys, &context.numbers, &mut items, &mut templates, loader)?;
            }
        }
        let order = item::link(&mut items, &templates, &mut loader.reader);

        self.reading.push(name);
        // Tiles of one character share their entries, unless those depend on where the tile is.
        let mut shared = BTreeMap::<usize, Arc<Variants>>::new();
        let mut size = 0u64;
        for (item, template) in items.iter_mut().zip(&templates) {
            let address = Arc::as_ptr(template).addr();
            item.variants = match shared.get(&address) {
                Some(variants) => variants.clone(),
                None => Arc::new(self.variants(loader, &context, item, template, &written[item.written])?),
            };
            if item.tile.is_some() && !template.uses_tile {
                shared.insert(address, item.variants.clone());
            }
            size = size.saturating_add(item.size());
        }
        self.reading.pop();
        let nesting = self.lists[list].nesting;
        self.lists[list] = ObjectList { items, order, size, nesting };
        Ok(list)
    }

    /// Makes the entries of an item's copies. `written` is the object that it is, or is a tile of.
    fn variants(
        &mut self,
        loader: &mut FileLoader,
        context: &ListContext,
        item: &Item,
        template: &Template,
        written: &Value,
    ) -> Result<Variants, Problems> {
        let changes = match item.tile {
            Some(_) => CopyChanges::default(),
            None => CopyChanges::of(written, item.count, &context.numbers, &mut loader.reader),
        };
        let copies = match item.copy_number {
            CopyNumber::Counted(count) if template.uses_copy || !changes.is_empty() => 0..count,
            CopyNumber::Fixed(copy) => copy..copy + 1,
            _ => 0..1,
        };
        let mut variants = Variants::default();
        let mut unchanged = None;
        if copies.end - copies.start > 1 {
            loader.worked_values.add(copies.end, written.span, &mut loader.reader)?;
        }
        for copy in copies {
            if changes.leaves_out(copy) {
                variants.add(None, 1);
                continue;
            }
            let own = changes.of_copy(copy);
            let is_plain = own.is_empty() && !template.uses_copy;
            let entry = match unchanged.filter(|_| is_plain) {
                Some(entry) => entry,
                None => {
                    // The first entry of a written object is work that the limits on the file's size bound.
                    if item.tile.is_some() || !variants.entries.is_empty() || !own.is_empty() {
                        let weight = template.weight_with(own) + WEIGHT_OF_AN_ENTRY;
                        loader.worked_values.add(weight, written.span, &mut loader.reader)?;
                    }
                    let keys = template::changed(&template.keys, own, &mut loader.reader);
                    self.entry(loader, context, keys, numbers_of(item, copy, &context.numbers))?
                }
            };
            if is_plain {
                unchanged = Some(entry);
            }
            let part = self.entries[entry].part.map(|part| &self.lists[part]);
            variants.add(Some(entry), part.map_or(0, |part| part.size).saturating_add(1));
        }
        Ok(variants)
    }

    fn entry(
        &mut self,
        loader: &mut FileLoader,
        context: &ListContext,
        mut keys: Value,
        numbers: Arc<Numbers>,
    ) -> Result<usize, Problems> {
        loader.reader.work_out(&mut keys, &numbers);
        if keys.has("with") && !keys.has("use") {
            loader.reader.error(keys.span_of("with"), "`with` goes only with `use`");
        }
        let keys = Arc::new(keys);
        let entry = self.entries.len();
        let target_names = joining::written_targets(&keys).filter_map(Value::as_text).map(str::len).collect();
        let document = context.document;
        self.entries.push(ObjectEntry { keys: keys.clone(), document, part: None, numbers, target_names });
        if let Some(part) = self.part(loader, document, &keys)? {
            self.entries[entry].part = Some(part);
            self.lists[context.list].nesting = self.lists[context.list].nesting.max(self.lists[part].nesting + 1);
        }
        Ok(entry)
    }

    /// The list that an object uses.
    fn part(&mut self, loader: &mut FileLoader, document: usize, keys: &Value) -> Result<Option<usize>, Problems> {
        let Some(text) = keys.given_text("use") else { return Ok(None) };
        let span = keys.span_of("use");
        let (document, part) = match text.rsplit_once('#') {
            Some((file, part)) => (loader.kit(document, file, span), part),
            None => (Some(document), text),
        };
        let Some(document) = document else { return Ok(None) };
        let value = loader.documents[document].value.clone();
        let indices = self.part_indices.entry(document).or_insert_with(|| part_indices(&value));
        let Some(&index) = indices.get(part) else {
            loader.reader.unknown(span, format!("there is no part `{part}`"), part, indices.keys().map(String::as_str));
            return Ok(None);
        };
        let is_this = |name: &ListName| name.document == document && name.part.as_deref() == Some(part);
        if let Some(start) = self.reading.iter().position(is_this) {
            let members = self.reading[start..].iter().filter_map(|name| name.part.as_deref());
            report_cycle(&mut loader.reader, span, "these parts use each other", members);
            return Ok(None);
        }
        let arguments = named_in(keys, "with");
        let bits = arguments.iter().map(|(name, value)| (name.clone(), value.as_number().map(f64::to_bits)));
        let name = ListName { document, part: Some(part.into()), arguments: bits.collect() };
        let known = self.known.get(&name).copied();
        if self.reading.len() + known.map_or(0, |list| self.lists[list].nesting) > MAX_NESTING {
            loader.reader.error(span, format!("parts are nested past the limit of {MAX_NESTING} deep"));
            return Ok(None);
        }
        if known.is_some() {
            return Ok(known);
        }
        let parameters = index.parameters.map(|index| &named_in(&value, "parameters")[index].1);
        let weight = parameters.filter(|_| !arguments.is_empty()).map_or(0, Value::weight);
        loader.worked_values.add(weight, span, &mut loader.reader)?;
        let parameters = parameters.map_or(&[][..], Value::as_names);
        let file = loader.documents[document].numbers.clone();
        let numbers = numbers::of_part(part, parameters, arguments, &file, &mut loader.reader);
        self.read(loader, name, numbers, named_in(&value, "part")[index.objects].1.as_list()).map(Some)
    }
}

fn named_in<'a>(table: &'a Value, key: &str) -> &'a [(String, Value)] {
    table.get(key).map_or(&[], Value::as_names)
}

fn part_indices(document: &Value) -> BTreeMap<String, PartIndex> {
    let mut indices = BTreeMap::new();
    for (objects, (name, _)) in named_in(document, "part").iter().enumerate() {
        indices.insert(name.clone(), PartIndex { objects, parameters: None });
    }
    for (parameters, (name, _)) in named_in(document, "parameters").iter().enumerate() {
        if let Some(index) = indices.get_mut(name) {
            index.parameters = Some(parameters);
        }
    }
    indices
}

/// What the arithmetic of one copy of an item can name.
fn numbers_of(item: &Item, copy: u64, list: &Arc<Numbers>) -> Arc<Numbers> {
    if item.copy_number == CopyNumber::None && item.tile.is_none() {
        return list.clone();
    }
    let mut numbers = Numbers::within(list);
    if item.copy_number != CopyNumber::None {
        numbers.set(COPY, Some(copy as f64));
    }
    if let Some(layer) = item.tile {
        numbers.set(COLUMN, Some(layer.tile.column.into()));
        numbers.set(ROW, Some(layer.tile.row.into()));
    }
    Arc::new(numbers)
}

//! Edits of whole objects, which keep the ids that refer to them right.

use std::collections::{BTreeMap, BTreeSet};

use super::{Address, Data, Document, Edited, Refusal};
use crate::source::{Field, Kind};
use crate::stage::fields;

impl Document {
    /// Each `[[object]]`. Its index here is its *entry*.
    pub fn objects(&self) -> &[Data] {
        self.data().list("object")
    }

    pub fn id(&self, entry: usize) -> Option<&str> {
        self.objects().get(entry)?.get("id")?.as_text()
    }

    /// Each entry's parent. While the file has mistakes they may form a cycle.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let entries = 0..self.objects().len();
        let ids: BTreeMap<_, _> = entries.rev().filter_map(|entry| Some((self.id(entry)?, entry))).collect();
        let find = |name: &str| ids.get(name).or_else(|| ids.get(name.rsplit_once('.')?.0)).copied();
        self.objects().iter().map(|object| find(object.get("parent")?.as_text()?)).collect()
    }

    /// An entry and its descendants, in the file's order.
    pub fn family(&self, entry: usize) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.objects().len()];
        for (child, parent) in self.parents().into_iter().enumerate() {
            if let Some(parent) = parent {
                children[parent].push(child);
            }
        }
        let mut family = BTreeSet::new();
        let mut waiting = vec![entry];
        while let Some(member) = waiting.pop() {
            let Some(own) = children.get(member) else { continue };
            let is_new = family.insert(member);
            if is_new {
                waiting.extend(own);
            }
        }
        family.into_iter().collect()
    }

    /// Gives an object another id, and everything that names it too.
    pub fn rename(&mut self, entry: usize, id: &str) -> Edited {
        if (0..self.objects().len()).any(|other| other != entry && self.id(other) == Some(id)) {
            return Err(Refusal::IdTaken);
        }
        self.attempt(|document| document.rename_within(entry, id, |_| true))
    }

    /// An object's id. One that has none is given one.
    pub fn name(&mut self, entry: usize) -> Edited<String> {
        if let Some(id) = self.id(entry) {
            return Ok(id.into());
        }
        let id = self.unused_id("object");
        self.set(&Address::object(entry).key("id"), &id.as_str().into())?;
        Ok(id)
    }

    /// Copies an object and its descendants, with new ids, and gives the copy's entry.
    pub fn duplicate(&mut self, entry: usize) -> Edited<usize> {
        let family = self.family(entry);
        let list = Address::TOP.key("object");
        let last = *family.last().ok_or(Refusal::Missing)?;
        let copies = last + 1..last + 1 + family.len();
        self.attempt(|document| {
            for (&member, after) in family.iter().zip(last..) {
                document.copy(&list, member, after)?;
            }
            for copy in copies.clone() {
                let Some(id) = document.id(copy).map(|id| document.unused_id(id)) else { continue };
                document.rename_within(copy, &id, |owner| owner.is_some_and(|owner| copies.contains(&owner)))?;
            }
            Ok(copies.start + family.partition_point(|&member| member < entry))
        })
    }

    /// Removes an object and its descendants, and takes them out of the `route`.
    pub fn delete(&mut self, entry: usize) -> Edited {
        self.attempt(|document| {
            for member in document.family(entry).into_iter().rev() {
                let mentions = document.id(member).map(|id| document.mentions(id)).unwrap_or_default();
                // A mention outside every object is in the route.
                for mention in mentions.iter().rev().filter(|mention| mention.owner.is_none()) {
                    document.remove(&mention.address)?;
                }
                document.remove(&Address::object(member))?;
            }
            Ok(())
        })
    }

    fn unused_id(&self, like: &str) -> String {
        let stem = like.rsplit_once('-').filter(|(_, tail)| tail.parse::<u32>().is_ok()).map_or(like, |(stem, _)| stem);
        let taken: BTreeSet<_> = (0..self.objects().len()).filter_map(|entry| self.id(entry)).collect();
        (2..).map(|number| format!("{stem}-{number}")).find(|id| !taken.contains(id.as_str())).unwrap_or_default()
    }

    fn rename_within(&mut self, entry: usize, id: &str, is_wanted: impl Fn(Option<usize>) -> bool) -> Edited {
        let mentions = self.id(entry).map(|old| self.mentions(old)).unwrap_or_default();
        for mention in mentions.into_iter().filter(|mention| is_wanted(mention.owner)) {
            self.set(&mention.address, &Data::Text(format!("{id}{}", mention.tail)))?;
        }
        self.set(&Address::object(entry).key("id"), &id.into())
    }

    /// Every value that the format says is an object's id, and that names this one, a copy of it or a piece of it.
    fn mentions(&self, id: &str) -> Vec<Mention> {
        let ids: BTreeSet<_> = (0..self.objects().len()).filter_map(|entry| self.id(entry)).collect();
        let mut mentions = Vec::new();
        // Ids in parts are private to them.
        let own = fields().iter().filter(|field| field.key != "part");
        each_reference_in(own, self.data(), &Address::TOP, &mut |address, name| {
            let tail = name
                .strip_prefix(id)
                .filter(|tail| tail.is_empty() || tail.starts_with(['.', '/']) && !ids.contains(name));
            if let Some(tail) = tail {
                mentions.push(Mention { owner: address.entry(), address: address.clone(), tail: tail.into() });
            }
        });
        mentions
    }
}

struct Mention {
    address: Address,
    /// The entry that it is in.
    owner: Option<usize>,
    /// What follows the id, such as `.3`.
    tail: String,
}

fn each_reference_in<'a>(
    fields: impl Iterator<Item = &'a Field>,
    table: &Data,
    address: &Address,
    visit: &mut dyn FnMut(&Address, &str),
) {
    for (field, data) in fields.filter_map(|field| Some((field, table.get(field.key)?))) {
        each_reference(&field.kind, data, &address.key(field.key), visit);
    }
}

fn each_reference(kind: &Kind, data: &Data, address: &Address, visit: &mut dyn FnMut(&Address, &str)) {
    match (kind, data) {
        (Kind::Object, Data::Text(name)) => visit(address, name),
        (Kind::Table(fields), _) => each_reference_in(fields.iter(), data, address, visit),
        (Kind::List(of), Data::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                each_reference(of, item, &address.item(index), visit);
            }
        }
        _ => {}
    }
}

//! Edits of whole objects, which keep the ids that refer to them right.

use std::collections::{BTreeMap, BTreeSet};

use super::texts::{Role, naming_texts};
use super::{Address, Data, Document, Edited, Refusal};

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
        self.entries_named(|object| object.get("parent"))
    }

    /// For each entry, the one that it is placed against or, failing that, its parent. It moves when that one does.
    pub(super) fn supports(&self) -> Vec<Option<usize>> {
        self.entries_named(|object| {
            object.get("against").and_then(|against| against.get("object")).or(object.get("parent"))
        })
    }

    /// For each entry, the one whose id, or whose copy's or tile's id, is the value that `key` gives.
    fn entries_named(&self, key: impl Fn(&Data) -> Option<&Data>) -> Vec<Option<usize>> {
        let entries = 0..self.objects().len();
        let ids: BTreeMap<_, _> = entries.rev().filter_map(|entry| Some((self.id(entry)?, entry))).collect();
        let find = |name: &str| {
            let mut stems = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
            stems.find_map(|stem| ids.get(stem).copied())
        };
        self.objects().iter().map(|object| find(key(object)?.as_text()?)).collect()
    }

    /// An entry and its descendants, in the file's order.
    pub fn family(&self, entry: usize) -> Vec<usize> {
        self.families(&[entry])
    }

    /// Some entries and their descendants, in the file's order.
    pub(super) fn families(&self, entries: &[usize]) -> Vec<usize> {
        with_all_below(entries, &self.parents()).into_iter().collect()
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

    /// Removes an object and its descendants, and takes them out of the `route` and the `shortcut`.
    pub fn delete(&mut self, entry: usize) -> Edited {
        let members = self.family(entry);
        self.remove_with_stops(&members, &self.stops_at(&members))
    }

    /// Like [`delete`](Self::delete), for several. Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn delete_all(&mut self, entries: &[usize]) -> Edited {
        let members = self.families(entries);
        let stops = self.stops_at(&members);
        let one_by_one = if self.are_plain_blocks(&members) { 0 } else { members.len() };
        self.check_size_of_edit(one_by_one + stops.len())?;
        self.remove_with_stops(&members, &stops)
    }

    fn remove_with_stops(&mut self, members: &[usize], stops: &[Address]) -> Edited {
        self.attempt(|document| {
            stops.iter().rev().try_for_each(|stop| document.remove(stop))?;
            document.remove_entries(members)
        })
    }

    /// The items of the `route` and the `shortcut` that name one of some entries, a copy of it or a piece of it.
    fn stops_at(&self, members: &[usize]) -> Vec<Address> {
        let all: BTreeSet<_> = (0..self.objects().len()).filter_map(|entry| self.id(entry)).collect();
        let own: BTreeSet<_> = members.iter().filter_map(|&entry| self.id(entry)).collect();
        let is_own = |name: &str| {
            let mut stems = std::iter::successors(Some(name), |name| Some(name.rsplit_once(['.', '/'])?.0));
            stems.find(|stem| all.contains(stem)).is_some_and(|id| own.contains(id))
        };
        let mut texts = naming_texts(self.data());
        texts.retain(|found| found.role == Role::Reference && found.is_waypoint());
        texts.into_iter().filter(|found| is_own(found.text)).map(|found| found.address).collect()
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
    pub(super) fn mentions(&self, id: &str) -> Vec<Mention> {
        let ids: BTreeSet<_> = (0..self.objects().len()).filter_map(|entry| self.id(entry)).collect();
        let mut mentions = Vec::new();
        // Ids in parts are private to them.
        for found in
            naming_texts(self.data()).iter().filter(|found| found.role == Role::Reference && found.part().is_none())
        {
            if let Some(tail) = found.tail_after(id).filter(|tail| tail.is_empty() || !ids.contains(found.text)) {
                mentions.push(Mention {
                    owner: found.address.entry(),
                    address: found.address.clone(),
                    tail: tail.into(),
                });
            }
        }
        mentions
    }
}

/// Some entries, and all that `above` leads from to one of them.
pub(super) fn with_all_below(entries: &[usize], above: &[Option<usize>]) -> BTreeSet<usize> {
    let mut below = vec![Vec::new(); above.len()];
    for (entry, above) in above.iter().enumerate() {
        if let Some(above) = *above {
            below[above].push(entry);
        }
    }
    let mut found = BTreeSet::new();
    let mut waiting = entries.to_vec();
    while let Some(entry) = waiting.pop() {
        let Some(own) = below.get(entry) else { continue };
        let is_new = found.insert(entry);
        if is_new {
            waiting.extend(own);
        }
    }
    found
}

/// Those of some entries that are below none of the others, in the order given.
pub(super) fn topmost(entries: &[usize], above: &[Option<usize>]) -> Vec<usize> {
    let all = with_all_below(entries, above);
    let is_topmost =
        |entry: &usize| above.get(*entry).is_some_and(|above| above.is_none_or(|above| !all.contains(&above)));
    entries.iter().copied().filter(is_topmost).collect()
}

pub(super) struct Mention {
    pub address: Address,
    /// The entry that it is in.
    pub owner: Option<usize>,
    /// What follows the id, such as `.3`.
    pub tail: String,
}

//! Adds objects that are given as text. Whatever has a name that the stage already uses is given another.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::clipping::Needs;
use super::texts::{NamingText, Role, naming_texts, words};
use super::{Address, Data, Document, Edited, Refusal};
use crate::source::Kind;
use crate::stage::fields;

/// Finding new names takes a pass over the text for each number or part in a chain, so both are limited.
const MOST_KILOBYTES: usize = 256;
const MOST_DEFINITIONS: usize = 200;

/// A sort of thing that a stage defines by name.
struct Definitions {
    /// The top-level tables that say what a name means. Each name is in the first.
    tables: &'static [&'static str],
    /// What goes between a name and the number that makes it new.
    joint: char,
}

const NUMBERS: Definitions = Definitions { tables: &["numbers"], joint: '_' };
const PARTS: Definitions = Definitions { tables: &["part", "parameters"], joint: '-' };

/// New names by old.
type NewNames = BTreeMap<String, String>;

#[derive(Default)]
struct Renaming {
    ids: NewNames,
    groups: NewNames,
    numbers: NewNames,
    parts: NewNames,
}

impl Document {
    /// Adds the objects of a [`clipping`](Self::clipping), of a whole stage or of one object's bare keys, and gives their
    /// entries. They go after the entry `after`, or else last. Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn paste(&mut self, text: &str, after: Option<usize>) -> Edited<Range<usize>> {
        let (clipping, needs) = read_within_limits(text)?;
        let count = clipping.objects().len();
        let mut renaming = Renaming::of_ids_and_groups(&clipping, self);
        let mut renamed = renaming.applied_to(&clipping)?;
        // A new name changes the definitions that use it, which may then clash in their turn. In a circle it never ends.
        for _ in 0..=needs.numbers.len() + needs.parts.len() {
            let numbers = names_without_clashes(&NUMBERS, &needs.numbers, [&clipping, &renamed, self]);
            let parts = names_without_clashes(&PARTS, &needs.parts, [&clipping, &renamed, self]);
            if numbers == renaming.numbers && parts == renaming.parts {
                break;
            }
            renaming.numbers = numbers;
            renaming.parts = parts;
            renamed = renaming.applied_to(&clipping)?;
        }
        let first = after.map_or(self.objects().len(), |after| after + 1);
        self.attempt(|document| {
            document.add_definitions(&renamed, &needs, &renaming)?;
            let list = Address::TOP.key("object");
            document.insert_from(&list, after, &renamed, &renamed.items_of(&list))?;
            Ok(first..first + count)
        })
    }

    /// Refuses text that [`paste`](Self::paste) would refuse in any stage. Only the game needs this, and it may change in
    /// any release.
    #[doc(hidden)]
    pub fn check_clipping(text: &str) -> Edited {
        read_within_limits(text).map(drop)
    }

    /// Copies some entries and their descendants to just after the last of them, and gives the copies of those entries.
    /// Only the game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn duplicate_all(&mut self, entries: &[usize]) -> Edited<Vec<usize>> {
        let families = self.families(entries);
        let copies = self.paste(&self.clipping(entries)?, families.last().copied());
        let copies = copies.map_err(|refusal| match refusal {
            Refusal::TooMuchToPaste => Refusal::TooMuchToDuplicate,
            other => other,
        })?;
        Ok(entries.iter().filter_map(|entry| Some(copies.start + families.binary_search(entry).ok()?)).collect())
    }

    /// A number or a part that the stage already has is by now the same as the clipping's.
    fn add_definitions(&mut self, clipping: &Self, needs: &Needs, renaming: &Renaming) -> Edited {
        for number in &needs.numbers {
            let name = new_name(&renaming.numbers, number);
            if let (None, Some(data)) = (definition(self, "numbers", name), definition(clipping, "numbers", number)) {
                self.set(&Address::TOP.key("numbers").key(name), data)?;
            }
        }
        for part in &needs.parts {
            let name = new_name(&renaming.parts, part);
            if definition(self, "part", name).is_some() {
                continue;
            }
            if let Some(defaults) = definition(clipping, "parameters", part) {
                self.set(&Address::TOP.key("parameters").key(name), defaults)?;
            }
            let items = clipping.items_of(&Address::TOP.key("part").key(part));
            self.insert_from(&Address::TOP.key("part").key(name), None, clipping, &items)?;
        }
        Ok(())
    }
}

impl Renaming {
    /// A group is renamed only if both a member and a rule for it are pasted. So a pasted switch still opens the old
    /// door, but a pasted switch and door are a pair of their own.
    fn of_ids_and_groups(clipping: &Document, stage: &Document) -> Self {
        let pasted = naming_texts(clipping.data());
        let present = naming_texts(stage.data());
        let is_id = |found: &NamingText| found.role == Role::Id;
        let is_membership = |found: &NamingText| found.role == Role::Membership;
        let is_rule = |found: &NamingText| {
            found.role == Role::RuleGroup || is_membership(found) && found.address.parent().last_key() == Some("touch")
        };
        let whole_groups = &names(&pasted, is_membership) & &names(&pasted, is_rule);
        let groups = &names(&pasted, is_membership) | &names(&pasted, is_rule);
        Self {
            ids: unused_names(&names(&pasted, is_id), &names(&present, is_id), &names(&pasted, is_id)),
            groups: unused_names(&whole_groups, &names(&present, is_membership), &groups),
            ..Self::default()
        }
    }

    /// Only values are changed. The definitions of numbers and parts keep their old keys.
    fn applied_to(&self, clipping: &Document) -> Edited<Document> {
        let texts = naming_texts(clipping.data());
        let ids = names(&texts, |found| found.role == Role::Id);
        let mut changes = Vec::new();
        for found in &texts {
            let new = match found.role {
                Role::Part => new_name(&self.parts, found.text).into(),
                Role::Arithmetic => words(found.text)
                    .map(|word| if clipping.is_parameter(found, word) { word } else { new_name(&self.numbers, word) })
                    .collect(),
                _ if found.part().is_some() => continue,
                Role::Membership | Role::RuleGroup => new_name(&self.groups, found.text).into(),
                Role::Id | Role::Reference => {
                    let mut stems =
                        std::iter::successors(Some(found.text), |name| Some(name.rsplit_once(['.', '/'])?.0));
                    let Some(id) = stems.find(|stem| ids.contains(stem)) else { continue };
                    format!("{}{}", new_name(&self.ids, id), &found.text[id.len()..])
                }
            };
            if new != found.text {
                changes.push((found.address.clone(), new));
            }
        }
        let mut renamed = Document::from_bytes(clipping.text().as_bytes())?;
        renamed.set_texts(changes)?;
        Ok(renamed)
    }
}

/// For each of `needed`, the first name that is free in the stage or means the same there. `renamed` has the definitions
/// as they would be written.
fn names_without_clashes(
    sort: &Definitions,
    needed: &BTreeSet<String>,
    [clipping, renamed, stage]: [&Document; 3],
) -> NewNames {
    let mut new_names = NewNames::new();
    for old in needed {
        let is_same = |new: &str| {
            sort.tables.iter().all(|table| definition(stage, table, new) == definition(renamed, table, old))
        };
        let fits = |new: &str| definition(stage, sort.tables[0], new).is_none() || is_same(new);
        if !fits(old) {
            let mut candidates = (2..).map(|number: u32| format!("{old}{}{number}", sort.joint));
            let new = candidates.find(|new| fits(new) && !clipping.text().contains(new.as_str()));
            new_names.insert(old.clone(), new.unwrap_or_default());
        }
    }
    new_names
}

fn read_within_limits(text: &str) -> Edited<(Document, Needs)> {
    let clipping = read_clipping(text)?;
    let needs = clipping.needs(&Vec::from_iter(0..clipping.objects().len()));
    if needs.numbers.len() + needs.parts.len() > MOST_DEFINITIONS {
        return Err(Refusal::TooMuchToPaste);
    }
    Ok((clipping, needs))
}

fn read_clipping(text: &str) -> Edited<Document> {
    if text.len() > MOST_KILOBYTES * 1024 {
        return Err(Refusal::TooMuchToPaste);
    }
    let mut clipping = Document::from_bytes(text.as_bytes())?;
    let keys = clipping.data().entries();
    if !keys.is_empty() && keys.iter().all(|(key, _)| is_key_of_object(key)) {
        clipping = Document::from_bytes(format!("[[object]]\n{text}").as_bytes())?;
    }
    let objects = clipping.objects();
    let are_objects = !objects.is_empty() && objects.iter().all(|object| matches!(object, Data::Table(_)));
    if are_objects { Ok(clipping) } else { Err(Refusal::NoObjects) }
}

fn is_key_of_object(key: &str) -> bool {
    let Some(Kind::List(object)) = fields().iter().find(|field| field.key == "object").map(|field| &field.kind) else {
        return false;
    };
    matches!(&**object, Kind::Table(fields) if fields.iter().any(|field| field.key == key))
}

fn definition<'a>(document: &'a Document, table: &str, name: &str) -> Option<&'a Data> {
    document.data().get(table)?.get(name)
}

fn new_name<'a>(new_names: &'a NewNames, old: &'a str) -> &'a str {
    new_names.get(old).map_or(old, String::as_str)
}

/// Those that are written in the file's own objects.
pub(super) fn names<'a>(texts: &[NamingText<'a>], is_wanted: impl Fn(&NamingText) -> bool) -> BTreeSet<&'a str> {
    texts.iter().filter(|found| found.address.entry().is_some() && is_wanted(found)).map(|found| found.text).collect()
}

/// A new name for each of `wanted` that is `present`. It is neither present nor `pasted`.
fn unused_names(wanted: &BTreeSet<&str>, present: &BTreeSet<&str>, pasted: &BTreeSet<&str>) -> NewNames {
    let mut last_numbers = BTreeMap::new();
    let mut new_names = NewNames::new();
    for &old in wanted.intersection(present) {
        let stem = old.rsplit_once('-').filter(|(_, tail)| tail.parse::<u32>().is_ok()).map_or(old, |(stem, _)| stem);
        let number = last_numbers.entry(stem).or_insert(1u32);
        let new = loop {
            *number += 1;
            let new = format!("{stem}-{number}");
            if !present.contains(new.as_str()) && !pasted.contains(new.as_str()) {
                break new;
            }
        };
        new_names.insert(old.into(), new);
    }
    new_names
}

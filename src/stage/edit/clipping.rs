//! Objects as text, for the clipboard. The text is a piece of a stage file: the objects, and the parts, parameters and
//! numbers that they need.

use std::collections::BTreeSet;

use super::texts::{NamingText, Role, naming_texts, words};
use super::{Address, Data, Document, Edited};

/// The names of the numbers and parts that some objects use, directly or through each other.
#[derive(Default)]
pub(super) struct Needs {
    pub numbers: BTreeSet<String>,
    pub parts: BTreeSet<String>,
}

impl Document {
    /// Some entries and their descendants, as text that [`paste`](Self::paste) takes. Only the game needs this, and it
    /// may change in any release.
    #[doc(hidden)]
    pub fn clipping(&self, entries: &[usize]) -> Edited<String> {
        let entries = self.families(entries);
        let needs = self.needs(&entries);
        let mut sections = Vec::new();
        let mut numbers = self.data().get("numbers").map_or(&[][..], Data::entries).to_vec();
        numbers.retain(|(name, _)| needs.numbers.contains(name));
        if !numbers.is_empty() {
            sections.push(format!("[numbers]\n{}", Data::Table(numbers).statements().join("\n")));
        }
        for part in &needs.parts {
            let parameters = Address::TOP.key("parameters").key(part);
            if let Some(defaults) = self.data().at(&parameters) {
                let header = super::data::dotted(parameters.keys());
                sections.push(format!("[{header}]\n{}", defaults.statements().join("\n")));
            }
            let list = Address::TOP.key("part").key(part);
            for item in self.items_of(&list) {
                sections.push(self.as_block(&item, &list)?);
            }
        }
        for entry in entries {
            sections.push(self.as_block(&Address::object(entry), &Address::TOP.key("object"))?);
        }
        Ok(sections.join("\n\n") + "\n")
    }

    /// The ids of the parents and supports that a [`clipping`](Self::clipping) of these entries leaves behind. Only the
    /// game needs this, and it may change in any release.
    #[doc(hidden)]
    pub fn anchors(&self, entries: &[usize]) -> Vec<String> {
        let members = self.families(entries);
        let parents = self.parents();
        let supports = self.supports();
        let above = members.iter().flat_map(|&entry| [parents[entry], supports[entry]]).flatten();
        above
            .filter(|entry| members.binary_search(entry).is_err())
            .filter_map(|entry| Some(self.id(entry)?.into()))
            .collect()
    }

    pub(super) fn items_of(&self, list: &Address) -> Vec<Address> {
        (0..self.data().at(list).map_or(0, |list| list.items().len())).map(|index| list.item(index)).collect()
    }

    /// `entries` are in order.
    pub(super) fn needs(&self, entries: &[usize]) -> Needs {
        let texts = naming_texts(self.data());
        let is_in_entry =
            |found: &NamingText| found.address.entry().is_some_and(|entry| entries.binary_search(&entry).is_ok());
        let mut waiting: Vec<_> = texts.iter().filter(|found| is_in_entry(found)).collect();
        let mut needs = Needs::default();
        let is_defined =
            |table: &str, name: &str| self.data().get(table).is_some_and(|table| table.get(name).is_some());
        while let Some(found) = waiting.pop() {
            if found.role == Role::Part && is_defined("part", found.text) && needs.parts.insert(found.text.into()) {
                waiting.extend(texts.iter().filter(|inner| inner.part() == Some(found.text)));
            }
            let names =
                words(found.text).filter(|word| found.role == Role::Arithmetic && !self.is_parameter(found, word));
            for name in names.filter(|name| is_defined("numbers", name)) {
                if needs.numbers.insert(name.into()) {
                    let definition = Address::TOP.key("numbers").key(name);
                    waiting.extend(texts.iter().filter(|inner| inner.address == definition));
                }
            }
        }
        needs
    }

    /// Whether a name in arithmetic means a parameter. In a parameter's own default, its name means the file's number.
    pub(super) fn is_parameter(&self, found: &NamingText, name: &str) -> bool {
        let Some(part) = found.part() else { return false };
        let default = Address::TOP.key("parameters").key(part).key(name);
        found.address != default && self.data().at(&default).is_some()
    }
}

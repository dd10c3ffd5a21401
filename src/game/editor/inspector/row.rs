//! One row of the inspector, and the edits that rows can make.

use tiltway::source::Kind;
use tiltway::stage::edit::{Address, Data, Document, Edited, way_written};

/// A key of a table or an item of a list, and what is written for it.
#[derive(Clone, Copy)]
pub struct FieldRow<'a> {
    pub label: &'a str,
    pub help: &'a str,
    pub kind: &'static Kind,
    pub address: &'a Address,
    pub data: Option<&'a Data>,
    pub default: Option<&'a Data>,
    pub is_removable: bool,
}

impl<'a> FieldRow<'a> {
    /// Of the ways in which it may be written, the one that it is, or else the first.
    pub fn written_kind(&self) -> &'static Kind {
        let Kind::Either(kinds) = self.kind else { return self.kind };
        self.data.or(self.default).and_then(|data| way_written(kinds, data)).unwrap_or(&kinds[0])
    }

    /// The table or the list that is written for it, if it has rows of its own.
    pub fn nested_data(&self) -> Option<&'a Data> {
        match (self.written_kind(), self.data?) {
            (Kind::Table(_) | Kind::Names(_), Data::Table(_)) | (Kind::List(_), Data::List(_)) => self.data,
            _ => None,
        }
    }

    /// Whether it is an item of a list, and so has a number for its label.
    pub fn is_item(&self) -> bool {
        self.address.last_key() != Some(self.label)
    }
}

pub enum FieldEdit {
    Set(Address, Data),
    Remove(Address),
    /// Adds this item to the end of a list.
    Push(Address, Data),
    /// Adds another item of this kind to the end of a list.
    Extend(Address, &'static Kind),
    /// An item of a list changes places with the one before.
    MoveUp(Address, usize),
}

impl FieldEdit {
    pub fn apply(self, document: &mut Document) -> Edited {
        match self {
            Self::Set(address, data) => match (address.entry(), &data) {
                (Some(entry), Data::Text(id)) if address == Address::object(entry).key("id") => {
                    document.rename(entry, id)
                }
                _ => document.set(&address, &data),
            },
            Self::Remove(address) => document.remove(&address),
            Self::Push(list, data) => document.push(&list, &data),
            Self::Extend(list, kind) => document.extend(&list, kind),
            Self::MoveUp(list, index) => document.swap(&list, index - 1, index),
        }
    }
}

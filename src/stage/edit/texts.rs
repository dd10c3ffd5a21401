//! Finds each piece of text in a stage's file that names something, by the format's own description.

use super::address::AddressPart;
use super::{Address, Data};
use crate::source::{Field, Kind};
use crate::stage::fields;

/// What a piece of text is to the loader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// An object's own id.
    Id,
    /// The id of another object.
    Reference,
    /// A group that the object is in.
    Membership,
    /// A group that a rule acts on or asks about.
    RuleGroup,
    Part,
    Arithmetic,
}

pub(super) struct NamingText<'a> {
    pub role: Role,
    pub address: Address,
    pub text: &'a str,
}

impl NamingText<'_> {
    /// The part that it is written in, or in the parameters of. Ids and groups are private to a part.
    pub fn part(&self) -> Option<&str> {
        let mut keys = self.address.keys();
        keys.next().filter(|top| matches!(*top, "part" | "parameters"))?;
        keys.next()
    }

    /// Whether it is an item of the stage's `route` or `shortcut`.
    pub fn is_waypoint(&self) -> bool {
        matches!(self.address.last_key(), Some("route" | "shortcut"))
    }

    /// What follows `id` in a reference to that object, to a copy of it or to a piece of it.
    pub fn tail_after(&self, id: &str) -> Option<&str> {
        self.text.strip_prefix(id).filter(|tail| tail.is_empty() || tail.starts_with(['.', '/']))
    }
}

/// In the order of the format's keys.
pub(super) fn naming_texts(stage: &Data) -> Vec<NamingText<'_>> {
    let mut found = Vec::new();
    in_table(fields(), stage, &Address::TOP, &mut found);
    found
}

/// Arithmetic in pieces. Each is a name, a figure, or one character of another kind.
pub(super) fn words(arithmetic: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut rest = arithmetic;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len()).max(first.len_utf8());
        let (word, after) = rest.split_at(length);
        rest = after;
        Some(word)
    })
}

/// Of the ways in which a value may be written, the one that it is. Only the game needs this, and it may change in any
/// release.
#[doc(hidden)]
pub fn way_written<'a>(kinds: &'a [Kind], data: &Data) -> Option<&'a Kind> {
    let is_word =
        |kind: &&Kind| matches!((kind, data), (Kind::Choice(words), Data::Text(text)) if words.contains(&&**text));
    let fits = |kind: &&Kind| match (kind, data) {
        (Kind::Either(kinds), _) => way_written(kinds, data).is_some(),
        (Kind::Number { .. } | Kind::Whole { .. }, Data::Number(_)) | (Kind::Flag, Data::Flag(_)) => true,
        (Kind::Text | Kind::Object | Kind::Name | Kind::Colour, Data::Text(_)) => true,
        (Kind::Vector { .. } | Kind::Direction | Kind::Pair { .. } | Kind::List(_), Data::List(_)) => true,
        (Kind::Table(_) | Kind::Names(_), Data::Table(_)) | (Kind::Free, _) => true,
        _ => false,
    };
    let takes_text = |kind: &&Kind| {
        matches!((kind, data), (Kind::Number { .. } | Kind::Whole { .. } | Kind::Choice(_), Data::Text(_)))
    };
    let found =
        kinds.iter().find(is_word).or_else(|| kinds.iter().find(fits)).or_else(|| kinds.iter().find(takes_text));
    match found? {
        Kind::Either(inner) => way_written(inner, data),
        kind => Some(kind),
    }
}

fn in_table<'a>(fields: &[Field], table: &'a Data, address: &Address, found: &mut Vec<NamingText<'a>>) {
    for field in fields {
        if let Some(data) = table.get(field.key) {
            in_value(&field.kind, data, address.key(field.key), found);
        }
    }
}

fn in_value<'a>(kind: &Kind, data: &'a Data, address: Address, found: &mut Vec<NamingText<'a>>) {
    match (kind, data) {
        (_, Data::Text(text)) => {
            found.extend(role_of(kind, data, &address).map(|role| NamingText { role, address, text }))
        }
        (Kind::Either(kinds), _) => {
            if let Some(kind) = way_written(kinds, data) {
                in_value(kind, data, address, found);
            }
        }
        (Kind::Table(fields), _) => in_table(fields, data, &address, found),
        (Kind::Names(of), _) => {
            for (name, value) in data.entries() {
                in_value(of, value, address.key(name), found);
            }
        }
        (_, Data::List(items)) => {
            // Each of a vector's numbers is of the vector's own kind.
            let of = if let Kind::List(of) = kind { of } else { kind };
            for (index, item) in items.iter().enumerate() {
                in_value(of, item, address.item(index), found);
            }
        }
        _ => {}
    }
}

fn role_of(kind: &Kind, data: &Data, address: &Address) -> Option<Role> {
    let mut keys = address.0.iter().rev().filter_map(AddressPart::as_key);
    let key = keys.next()?;
    let table = keys.next();
    let is_in_rule = table.is_some() && address.keys().skip(1).any(|key| key == "on");
    let kind = match kind {
        // `at` is a mark, a number, or arithmetic on both.
        Kind::Either(kinds) if key == "at" => kinds.first()?,
        Kind::Either(kinds) => way_written(kinds, data)?,
        kind => kind,
    };
    match kind {
        Kind::Object => Some(Role::Reference),
        _ if kind.takes_numbers() => Some(Role::Arithmetic),
        _ if key == "use" || table == Some("legend") => Some(Role::Part),
        Kind::Text if key == "id" && table.is_some() => Some(Role::Id),
        Kind::Name if is_in_rule => Some(Role::RuleGroup),
        Kind::Name if key == "group" => Some(Role::Membership),
        _ => None,
    }
}

use std::fmt;

use toml::de::{DeTable, DeValue};

use super::address::{Address, AddressPart};
use crate::math::DVec3;
use crate::source::Literal;

const LONG_TABLES: [&str; 3] = ["tiles", "legend", "animation"];

/// A value as it is written, right or wrong. It prints as TOML.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Number(f64),
    Flag(bool),
    Text(String),
    List(Vec<Data>),
    /// In the file's order.
    Table(Vec<(String, Data)>),
}

impl Data {
    pub fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Table(entries.into_iter().map(|(key, data)| (key.into(), data)).collect())
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn at(&self, address: &Address) -> Option<&Self> {
        address.0.iter().try_fold(self, |data, part| match part {
            AddressPart::Key(key) => data.get(key),
            AddressPart::Item(index) => data.items().get(*index),
        })
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The items of one of this table's lists.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_vector(&self) -> Option<DVec3> {
        let [x, y, z] = self.items() else { return None };
        Some(DVec3::new(x.as_number()?, y.as_number()?, z.as_number()?))
    }

    pub(super) fn of_table(table: &DeTable) -> Self {
        Self::table(table.iter().map(|(key, value)| (key.get_ref().as_ref(), Self::of(value.get_ref()))))
    }

    fn of(value: &DeValue) -> Self {
        match value {
            DeValue::Integer(whole) => {
                Self::Number(i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64))
            }
            DeValue::Float(float) => Self::Number(float.as_str().parse().unwrap_or(f64::INFINITY)),
            DeValue::Boolean(flag) => Self::Flag(*flag),
            DeValue::String(text) => Self::Text(text.to_string()),
            DeValue::Datetime(moment) => Self::Text(moment.to_string()),
            DeValue::Array(items) => Self::List(items.iter().map(|item| Self::of(item.get_ref())).collect()),
            DeValue::Table(table) => Self::of_table(table),
        }
    }

    /// `a.b = value`, in which a table of one key becomes a further dot.
    pub(super) fn statement<'a>(&'a self, keys: impl IntoIterator<Item = &'a str>) -> String {
        let mut keys: Vec<_> = keys.into_iter().collect();
        let mut value = self;
        while let [(key, inner)] = value.entries() {
            keys.push(key);
            value = inner;
        }
        if keys.last() == Some(&"rows") && !value.items().is_empty() {
            return format!("{} = {}", dotted(keys), one_to_a_line(value.items()));
        }
        format!("{} = {value}", dotted(keys))
    }

    pub(super) fn statements(&self) -> Vec<String> {
        self.entries().iter().map(|(key, data)| data.statement([key.as_str()])).collect()
    }

    /// The lines under a header. A table that would be too long for one line has a line for each of its keys.
    pub(super) fn block_statements(&self) -> Vec<String> {
        self.entries().iter().flat_map(|(key, data)| data.spread(vec![key])).collect()
    }

    fn spread<'a>(&'a self, keys: Vec<&'a str>) -> Vec<String> {
        if self.entries().is_empty() || !keys.last().is_some_and(|key| LONG_TABLES.contains(key)) {
            return vec![self.statement(keys)];
        }
        self.entries().iter().flat_map(|(key, data)| data.spread([&keys[..], &[key]].concat())).collect()
    }
}

fn one_to_a_line(items: &[Data]) -> String {
    format!("[\n{}]", items.iter().map(|item| format!("  {item},\n")).collect::<String>())
}

pub(super) fn dotted<'a>(keys: impl IntoIterator<Item = &'a str>) -> String {
    keys.into_iter().map(|key| toml_edit::Key::new(key).to_string()).collect::<Vec<_>>().join(".")
}

impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            // Adding zero turns −0 into 0.
            Self::Number(number) if number.abs() < 1e15 => write!(out, "{}", number + 0.0),
            Self::Number(number) => write!(out, "{}", toml_edit::Value::from(*number)),
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Text(text) => write!(out, "{}", toml_edit::Value::from(text)),
            Self::List(items) if matches!(items[..], [Self::Table(_), _, ..]) => out.write_str(&one_to_a_line(items)),
            Self::List(items) => write!(out, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Table(entries) if entries.is_empty() => write!(out, "{{}}"),
            Self::Table(_) => write!(out, "{{ {} }}", self.statements().join(", ")),
        }
    }
}

impl From<f64> for Data {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<DVec3> for Data {
    fn from(vector: DVec3) -> Self {
        Self::List(vector.to_array().map(Self::Number).into())
    }
}

impl From<Literal> for Data {
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Number(number) => number.into(),
            Literal::Flag(flag) => Self::Flag(flag),
            Literal::Text(text) => text.into(),
            Literal::Vector(vector) => vector.into(),
        }
    }
}

//! Values that have been read from a file and checked.

mod compose;

use std::sync::Arc;

use super::{Expression, Field, Kind, Literal, Presence, Span};
use crate::math::{DVec2, DVec3, Hasher};

/// A value that has been checked against its description, with its span in the file.
///
/// Reading never fails: a key that was left out gives its default, and a wrong one, whose error is already
/// reported, gives zero.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) span: Span,
    pub(super) data: ValueData,
}

#[derive(Clone, Debug)]
pub(super) enum ValueData {
    /// Its error has been reported.
    Invalid,
    Number(f64),
    Flag(bool),
    Text(String),
    Vector(DVec3),
    List(Vec<Value>),
    Table(&'static [Field], Vec<(&'static Field, Value)>),
    Names(Vec<(String, Value)>),
    /// It reads as missing until [`Reader::work_out`](super::Reader::work_out) has replaced it.
    Formula(Arc<Formula>),
}

/// A number or a vector that has arithmetic in it.
#[derive(Debug)]
pub(super) struct Formula {
    pub key: String,
    pub kind: &'static Kind,
    pub operands: Vec<Operand>,
}

#[derive(Debug)]
pub(super) enum Operand {
    Number(f64),
    Arithmetic(Expression, QuotedText),
}

/// Where a text is in its file, with its quotes, and how long it is without them.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuotedText {
    pub span: Span,
    pub bytes: usize,
}

impl Value {
    /// The value written for a key of this table, unless it is missing or wrong.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.written(key).filter(|value| !matches!(value.data, ValueData::Invalid))
    }

    /// Whether the key was written, even wrongly, so that one mistake is not reported as two.
    pub fn has(&self, key: &str) -> bool {
        self.written(key).is_some()
    }

    pub fn number(&self, key: &str) -> f64 {
        match (self.get(key).and_then(Self::as_number), self.default(key)) {
            (Some(number), _) | (_, Some(Literal::Number(number))) => number,
            _ => 0.0,
        }
    }

    pub fn flag(&self, key: &str) -> bool {
        match self.get(key) {
            Some(value) => matches!(value.data, ValueData::Flag(true)),
            None => self.default(key) == Some(Literal::Flag(true)),
        }
    }

    pub fn text(&self, key: &str) -> &str {
        match (self.get(key).and_then(Self::as_text), self.default(key)) {
            (Some(text), _) | (_, Some(Literal::Text(text))) => text,
            _ => "",
        }
    }

    pub fn vector(&self, key: &str) -> DVec3 {
        match (self.get(key).and_then(Self::as_vector), self.default(key)) {
            (Some(vector), _) | (_, Some(Literal::Vector(vector))) => vector,
            _ => DVec3::ZERO,
        }
    }

    pub fn list(&self, key: &str) -> &[Value] {
        self.get(key).map_or(&[], Self::as_list)
    }

    /// A table that the description requires.
    pub(crate) fn table(&self, key: &str) -> &Value {
        self.written(key).unwrap_or(self)
    }

    /// One of a description's tables with nothing written in it, which gives its defaults.
    pub(crate) fn defaults(fields: &'static [Field], key: &str) -> Self {
        let data = match fields.iter().find(|field| field.key == key).map(|field| &field.kind) {
            Some(Kind::Table(inner)) => ValueData::Table(inner, Vec::new()),
            _ => ValueData::Invalid,
        };
        Self { span: Span::default(), data }
    }

    /// What a choice stands for in the table that it was described by.
    pub(crate) fn chosen<T: Copy>(&self, key: &str, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(name, _)| *name == self.text(key)).map(|&(_, meaning)| meaning)
    }

    pub(crate) fn given_number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }

    pub(crate) fn given_text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub(crate) fn given_vector(&self, key: &str) -> Option<DVec3> {
        self.get(key)?.as_vector()
    }

    /// Red, green and blue in sRGB, each from 0 to 1.
    pub fn colour(&self, key: &str) -> Option<[f32; 3]> {
        let [_, red, green, blue] = u32::from_str_radix(self.text(key).strip_prefix('#')?, 16).ok()?.to_be_bytes();
        Some([red, green, blue].map(|channel| f32::from(channel) / 255.0))
    }

    pub fn as_number(&self) -> Option<f64> {
        if let ValueData::Number(number) = self.data { Some(number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let ValueData::Text(text) = &self.data { Some(text) } else { None }
    }

    pub(crate) fn as_flag(&self) -> Option<bool> {
        if let ValueData::Flag(flag) = self.data { Some(flag) } else { None }
    }

    pub(crate) fn as_vector(&self) -> Option<DVec3> {
        if let ValueData::Vector(vector) = self.data { Some(vector) } else { None }
    }

    pub(crate) fn as_pair(&self) -> Option<DVec2> {
        self.as_vector().map(DVec3::truncate)
    }

    pub fn as_list(&self) -> &[Value] {
        if let ValueData::List(items) = &self.data { items } else { &[] }
    }

    pub(crate) fn as_names(&self) -> &[(String, Value)] {
        if let ValueData::Names(entries) = &self.data { entries } else { &[] }
    }

    /// The keys written in this table, in the file's order.
    pub(crate) fn entries(&self) -> &[(&'static Field, Value)] {
        if let ValueData::Table(_, entries) = &self.data { entries } else { &[] }
    }

    /// Where a key's value is, or else where this table is.
    pub(crate) fn span_of(&self, key: &str) -> Span {
        self.written(key).unwrap_or(self).span
    }

    /// Whether nothing in this value is wrong or missing.
    pub(crate) fn is_sound(&self) -> bool {
        match &self.data {
            ValueData::Invalid => false,
            ValueData::List(items) => items.iter().all(Self::is_sound),
            ValueData::Table(_, entries) => entries.iter().all(|(_, value)| value.is_sound()),
            _ => true,
        }
    }

    /// Hashes what the value means, whatever the order of its keys. Defaults are left out, so that a key added to
    /// the format later does not change a stage's fingerprint, and so are names, which are only labels.
    pub(crate) fn hash(&self, hasher: &mut Hasher) {
        match &self.data {
            ValueData::Invalid | ValueData::Names(_) | ValueData::Formula(_) => {}
            ValueData::Number(number) => hasher.number(*number),
            ValueData::Flag(flag) => hasher.word((*flag).into()),
            ValueData::Text(text) => hasher.text(text),
            ValueData::Vector(vector) => hasher.vector(*vector),
            ValueData::List(items) => {
                for item in items {
                    item.hash(hasher);
                }
            }
            ValueData::Table(_, entries) => {
                let mut entries: Vec<_> = entries.iter().collect();
                entries.retain(|(field, value)| {
                    !matches!(field.kind, Kind::Object | Kind::Name) && !value.is_default_of(field)
                });
                entries.sort_by_key(|(field, _)| field.key);
                for (field, value) in entries {
                    hasher.text(field.key);
                    value.hash(hasher);
                }
            }
        }
    }

    pub(crate) fn is_default_of(&self, field: &Field) -> bool {
        match (&self.data, &field.presence) {
            (ValueData::Number(own), Presence::Default(Literal::Number(default))) => own == default,
            (ValueData::Flag(own), Presence::Default(Literal::Flag(default))) => own == default,
            (ValueData::Text(own), Presence::Default(Literal::Text(default))) => own == default,
            (ValueData::Vector(own), Presence::Default(Literal::Vector(default))) => own == default,
            _ => false,
        }
    }

    fn written(&self, key: &str) -> Option<&Value> {
        self.entries().iter().find(|(field, _)| field.key == key).map(|(_, value)| value)
    }

    fn default(&self, key: &str) -> Option<Literal> {
        let ValueData::Table(fields, _) = self.data else { return None };
        let field = fields.iter().find(|field| field.key == key);
        debug_assert!(field.is_some(), "`{key}` is not in the description");
        if let Presence::Default(literal) = field?.presence { Some(literal) } else { None }
    }
}

//! Makes values out of other values, and says what arithmetic is in them.

use std::ops::Range;

use super::{Formula, Operand, Value, ValueData};
use crate::source::{Expression, Span};

/// Text weighs 1 more for each this many bytes.
const BYTES_OF_A_VALUE: u64 = 64;

impl Formula {
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Number(_) => None,
            Operand::Arithmetic(expression, _) => Some(expression),
        })
    }
}

impl Value {
    /// A table of the same description as this one, with nothing written in it, which is said to be at `span`.
    pub(crate) fn emptied(&self, span: Span) -> Self {
        match self.data {
            ValueData::Table(fields, _) => Self { span, data: ValueData::Table(fields, Vec::new()) },
            _ => Self { span, data: ValueData::Invalid },
        }
    }

    /// A copy of this table without some of its keys.
    pub(crate) fn without(&self, keys: &[&str]) -> Self {
        let mut copy = self.emptied(self.span);
        if let ValueData::Table(_, entries) = &mut copy.data {
            entries.extend(self.entries().iter().filter(|(field, _)| !keys.contains(&field.key)).cloned());
        }
        copy
    }

    /// Writes one of this table's keys. A key that its description lacks is left out.
    pub(crate) fn set(&mut self, key: &str, value: Self) {
        let ValueData::Table(fields, entries) = &mut self.data else { return };
        if let Some((_, old)) = entries.iter_mut().find(|(field, _)| field.key == key) {
            *old = value;
        } else if let Some(field) = fields.iter().find(|field| field.key == key) {
            entries.push((field, value));
        }
    }

    /// Lays another value over this one. Tables are changed key by key, and all else is replaced.
    pub(crate) fn overlay(&mut self, change: &Self) {
        match (&mut self.data, &change.data) {
            (ValueData::Table(..), ValueData::Table(_, changes)) => {
                for (field, new) in changes {
                    let mut value = self.get(field.key).cloned().unwrap_or_else(|| self.blank(field.key, new.span));
                    value.overlay(new);
                    self.set(field.key, value);
                }
            }
            (ValueData::Names(own), ValueData::Names(changes)) => {
                let changed: std::collections::BTreeSet<_> = changes.iter().map(|(name, _)| name).collect();
                own.retain(|(name, _)| !changed.contains(name));
                own.extend(changes.iter().cloned());
            }
            _ => *self = change.clone(),
        }
    }

    /// What a key of this table is before anything is written in it.
    fn blank(&self, key: &str, span: Span) -> Self {
        let ValueData::Table(fields, _) = self.data else { return Self { span, data: ValueData::Invalid } };
        Self { span, ..Self::defaults(fields, key) }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.data, ValueData::Table(..))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.data, ValueData::List(_))
    }

    /// Where some bytes of this text are in the file.
    pub(crate) fn span_within(&self, bytes: Range<usize>) -> Span {
        self.span.within_quotes(self.as_text().map_or(0, str::len), bytes)
    }

    /// The names that this number's or this vector's own arithmetic uses.
    pub(crate) fn names_used(&self) -> Vec<&str> {
        match &self.data {
            ValueData::Formula(formula) => formula.expressions().flat_map(Expression::names).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether any arithmetic in it, at any depth, uses one of these names.
    pub(crate) fn uses_any(&self, names: &[&str]) -> bool {
        self.names_used().iter().any(|name| names.contains(name)) || self.children().any(|child| child.uses_any(names))
    }

    /// The work of copying it and working it out.
    pub(crate) fn weight(&self) -> u64 {
        let own = match &self.data {
            ValueData::Text(text) => text.len() as u64 / BYTES_OF_A_VALUE,
            ValueData::Names(entries) => entries.iter().map(|(name, _)| 1 + name.len() as u64 / BYTES_OF_A_VALUE).sum(),
            ValueData::Formula(formula) => formula.expressions().map(Expression::weight).sum(),
            _ => 0,
        };
        1 + own + self.children().map(Self::weight).sum::<u64>()
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        let of_keys = self.entries().iter().map(|(_, value)| value);
        let of_names = self.as_names().iter().map(|(_, value)| value);
        self.as_list().iter().chain(of_keys).chain(of_names)
    }
}

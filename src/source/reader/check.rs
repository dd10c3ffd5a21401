//! Turns parsed TOML into checked values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::numeric::{is_quoted_number, number};
use super::value_error::{MAX_NAME, MAX_TEXT, ValueError};
use super::{Reader, Span};
use crate::source::value::ValueData;
use crate::source::{Field, Kind, Presence, Value};

impl Reader {
    /// Reports a file of a newer format, whose keys would all look like mistakes.
    pub(super) fn is_known_format(&mut self, table: &DeTable, fields: &'static [Field], file: Span) -> bool {
        if let Some(written) = table.get("format")
            && let Some(version) = number(written.get_ref())
            && let Some(Field { kind: Kind::Whole { max, .. }, .. }) = fields.iter().find(|field| field.key == "format")
            && version > *max
        {
            let message = format!("unknown format {version}: this Tiltway reads formats up to {max}");
            self.error_with(file.at(written.span()), message, "the file may need a newer Tiltway");
            return false;
        }
        true
    }

    pub(super) fn document(&mut self, table: &DeTable, fields: &'static [Field], file: Span) -> Value {
        self.takes_arithmetic = Field::take_arithmetic(fields);
        Value { span: file, data: self.table("the file", table, fields, file) }
    }

    fn table(&mut self, name: &str, table: &DeTable, fields: &'static [Field], span: Span) -> ValueData {
        let mut entries = Vec::with_capacity(table.len());
        let mut misspelt = Vec::new();
        for (key, value) in table {
            match fields.iter().find(|field| field.key == key.get_ref()) {
                Some(field) => entries.push((field, self.value(field.key, value, &field.kind, span))),
                None => {
                    let message = format!("unknown key `{}` in {name}", key.get_ref());
                    self.unknown(span.at(key.span()), message, key.get_ref(), fields.iter().map(|field| field.key));
                    if !self.is_full() {
                        misspelt.push(key.get_ref().to_lowercase());
                    }
                }
            }
        }
        for field in fields.iter().filter(|field| !table.contains_key(field.key)) {
            let was_meant =
                misspelt.iter().any(|key| key.len() < 40 && strsim::damerau_levenshtein(key, field.key) <= 1);
            if field.presence == Presence::Required && !was_meant {
                self.missing(name, field, span);
            }
            if field.presence == Presence::Required || was_meant {
                entries.push((field, Value { span, data: ValueData::Invalid }));
            }
        }
        ValueData::Table(fields, entries)
    }

    /// Reports the keys that are missing from a table that was put together from others, and from those in it.
    pub fn check_required(&mut self, name: &str, table: &mut Value) {
        let span = table.span;
        let ValueData::Table(fields, entries) = &mut table.data else { return };
        for (field, value) in entries.iter_mut() {
            self.check_required(&format!("`{}`", field.key), value);
        }
        for field in fields.iter().filter(|field| field.presence == Presence::Required) {
            if entries.iter().all(|(written, _)| written.key != field.key) {
                self.missing(name, field, span);
                entries.push((field, Value { span, data: ValueData::Invalid }));
            }
        }
    }

    fn missing(&mut self, name: &str, field: &Field, span: Span) {
        let help = format!("add `{}`, as {}", field.key, field.kind.describe());
        self.error_with(span, format!("{name} has no `{}`", field.key), help);
    }

    fn value(&mut self, key: &str, written: &Spanned<DeValue>, kind: &'static Kind, file: Span) -> Value {
        let span = file.at(written.span());
        let data = self.data(key, written.get_ref(), kind, span).unwrap_or_else(|error| {
            let help = match (kind, written.get_ref()) {
                (Kind::List(_), DeValue::Table(_)) => format!("write [[{key}]], or put it in square brackets"),
                (_, written) if kind.takes_numbers() && has_quoted_number(written) => {
                    format!("write {}. A number has no quotes", kind.describe())
                }
                (Kind::Table(fields), DeValue::String(_)) if let Some(field) = fields.iter().find(takes_a_name) => {
                    format!("write a table, or one of its keys, as in {key}.{} = \"…\"", field.key)
                }
                _ => format!("write {}", kind.describe()),
            };
            self.error_with(span, error.to_string(), help);
            ValueData::Invalid
        });
        Value { span, data }
    }

    fn data<'a>(
        &mut self,
        key: &'a str,
        written: &DeValue,
        kind: &'static Kind,
        span: Span,
    ) -> Result<ValueData, ValueError<'a>> {
        let wrong_type = || ValueError::WrongType { key, found: written.type_str() };
        Ok(match (kind, written) {
            (Kind::Number { .. } | Kind::Whole { .. }, _) => self.numeric(key, &[(written, span)], kind)?,
            (Kind::Flag, DeValue::Boolean(flag)) => ValueData::Flag(*flag),
            (Kind::Text, DeValue::String(text)) => text_within(key, text, MAX_TEXT)?,
            (Kind::Object | Kind::Name, DeValue::String(text)) => text_within(key, text, MAX_NAME)?,
            (Kind::Colour, DeValue::String(text)) => match text.strip_prefix('#') {
                Some(digits) if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                    ValueData::Text(text.to_string())
                }
                _ => return Err(ValueError::NotAColour(text.to_string())),
            },
            (Kind::Choice(words), DeValue::String(word)) if words.contains(&word.as_ref()) => {
                ValueData::Text(word.to_string())
            }
            (Kind::Choice(words), DeValue::String(word)) => {
                self.unknown(span, format!("`{key}` cannot be `{word}`"), word, words.iter().copied());
                ValueData::Invalid
            }
            (Kind::Vector { .. } | Kind::Direction | Kind::Pair { .. }, DeValue::Array(items)) => {
                let items: Vec<_> = items.iter().map(|item| (item.get_ref(), span.at(item.span()))).collect();
                self.numeric(key, &items, kind)?
            }
            (Kind::List(of), DeValue::Array(items)) => {
                ValueData::List(items.iter().map(|item| self.value(key, item, of, span)).collect())
            }
            (Kind::Table(fields), DeValue::Table(table)) => self.table(&format!("`{key}`"), table, fields, span),
            (Kind::Names(of), DeValue::Table(table)) => {
                if table.keys().any(|name| name.get_ref().len() > MAX_NAME) {
                    return Err(ValueError::NameTooLong { key });
                }
                let mut entries = Vec::new();
                for (name, value) in table {
                    let name = name.get_ref();
                    entries.push((name.to_string(), self.value(&format!("{key}.{name}"), value, of, span)));
                }
                ValueData::Names(entries)
            }
            (Kind::Either(kinds), _) => match kinds.iter().find(|kind| has_type_of(kind, written)) {
                Some(Kind::Choice(_)) if is_quoted_number(written) => return Err(wrong_type()),
                None | Some(Kind::Choice(_)) if self.is_arithmetic_among(kinds, written) => {
                    self.numeric(key, &[(written, span)], kind)?
                }
                kind => self.data(key, written, kind.ok_or_else(wrong_type)?, span)?,
            },
            (Kind::Free, DeValue::Table(_)) => ValueData::Names(Vec::new()),
            _ => return Err(wrong_type()),
        })
    }
}

fn takes_a_name(field: &&Field) -> bool {
    matches!(field.kind, Kind::Object | Kind::Name)
}

fn text_within<'a>(key: &'a str, text: &str, max: usize) -> Result<ValueData, ValueError<'a>> {
    if text.len() > max {
        return Err(ValueError::TextTooLong { key, max });
    }
    Ok(ValueData::Text(text.into()))
}

fn has_type_of(kind: &Kind, written: &DeValue) -> bool {
    match written {
        DeValue::Integer(_) | DeValue::Float(_) => matches!(kind, Kind::Number { .. } | Kind::Whole { .. }),
        DeValue::String(_) => matches!(kind, Kind::Text | Kind::Object | Kind::Name | Kind::Choice(_)),
        DeValue::Array(_) => matches!(kind, Kind::Pair { .. } | Kind::Vector { .. } | Kind::List(_)),
        DeValue::Table(_) => matches!(kind, Kind::Table(_) | Kind::Names(_)),
        DeValue::Boolean(_) => matches!(kind, Kind::Flag),
        DeValue::Datetime(_) => false,
    }
}

fn has_quoted_number(written: &DeValue) -> bool {
    match written {
        DeValue::Array(items) => items.iter().any(|item| is_quoted_number(item.get_ref())),
        _ => is_quoted_number(written),
    }
}

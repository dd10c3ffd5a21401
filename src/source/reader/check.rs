//! Turns parsed TOML into checked values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Reader, Span};
use crate::math::DVec3;
use crate::source::value::ValueData;
use crate::source::{Field, Kind, Presence, Value};

/// In bytes. These bound the work of every message and look-up that has a name or a text in it.
const MAX_NAME: usize = 1000;
const MAX_TEXT: usize = 50_000;

/// Why the value that is written for a key does not fit its [`Kind`].
#[derive(Debug, thiserror::Error)]
enum ValueError<'a> {
    #[error("`{key}` cannot be this {found}")]
    WrongType { key: &'a str, found: &'static str },
    #[error("`{key}` takes numbers, not this {found}")]
    NotANumber { key: &'a str, found: &'static str },
    #[error("`{key}` is not a finite number")]
    NotFinite { key: &'a str },
    #[error("`{key}` is not a whole number")]
    NotWhole { key: &'a str },
    #[error("`{key}` has {number}, past the limit of {max} {unit}")]
    TooHigh { key: &'a str, number: f64, max: f64, unit: &'static str },
    #[error("`{key}` has {number}, below the limit of {min} {unit}")]
    TooLow { key: &'a str, number: f64, min: f64, unit: &'static str },
    #[error("`{key}` takes {expected} numbers, not {found}")]
    WrongCount { key: &'a str, expected: usize, found: usize },
    #[error("`{key}` comes to {length:.0}, past the limit of {max} {unit}")]
    TooLong { key: &'a str, length: f64, max: f64, unit: &'static str },
    #[error("`{key}` is zero, which points nowhere")]
    ZeroDirection { key: &'a str },
    #[error("`{0}` is not a colour")]
    NotAColour(String),
    #[error("`{key}` is past the limit of {max} bytes")]
    TextTooLong { key: &'a str, max: usize },
    #[error("a name in `{key}` is past the limit of {MAX_NAME} bytes")]
    NameTooLong { key: &'a str },
}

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
                let help = format!("add `{}`, as {}", field.key, field.kind.describe());
                self.error_with(span, format!("{name} has no `{}`", field.key), help);
            }
            if field.presence == Presence::Required || was_meant {
                entries.push((field, Value { span, data: ValueData::Invalid }));
            }
        }
        ValueData::Table(fields, entries)
    }

    fn value(&mut self, key: &str, written: &Spanned<DeValue>, kind: &'static Kind, file: Span) -> Value {
        let span = file.at(written.span());
        let data = self.data(key, written.get_ref(), kind, span).unwrap_or_else(|error| {
            let help = match (kind, written.get_ref()) {
                (Kind::List(_), DeValue::Table(_)) => format!("write [[{key}]], or put it in square brackets"),
                (Kind::Number { .. } | Kind::Whole { .. } | Kind::Either(_), written) if is_quoted_number(written) => {
                    format!("write {}. A number has no quotes", kind.describe())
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
            (Kind::Number { min, max, unit }, _) => ValueData::Number(number_in_range(key, written, *min, *max, unit)?),
            (Kind::Whole { min, max }, _) => match number_in_range(key, written, *min, *max, "")? {
                whole if whole.fract() == 0.0 => ValueData::Number(whole),
                _ => return Err(ValueError::NotWhole { key }),
            },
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
            (Kind::Vector { max, unit }, DeValue::Array(items)) => {
                let vector = DVec3::from(numbers(key, items, -max, *max, unit)?);
                if vector.length() > *max {
                    return Err(ValueError::TooLong { key, length: vector.length(), max: *max, unit });
                }
                ValueData::Vector(vector)
            }
            (Kind::Direction, DeValue::Array(items)) => {
                let direction = DVec3::from(numbers(key, items, -1e9, 1e9, "")?).try_normalize();
                ValueData::Vector(direction.ok_or(ValueError::ZeroDirection { key })?)
            }
            (Kind::Pair { min, max }, DeValue::Array(items)) => {
                let [a, b] = numbers(key, items, *min, *max, "")?;
                ValueData::Vector(DVec3::new(a, b, 0.0))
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
                kind => self.data(key, written, kind.ok_or_else(wrong_type)?, span)?,
            },
            (Kind::Free, DeValue::Table(_)) => ValueData::Names(Vec::new()),
            _ => return Err(wrong_type()),
        })
    }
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
        DeValue::String(_) => matches!(kind, Kind::Text | Kind::Name | Kind::Choice(_)),
        DeValue::Array(_) => matches!(kind, Kind::Pair { .. } | Kind::Vector { .. } | Kind::List(_)),
        _ => false,
    }
}

fn is_quoted_number(written: &DeValue) -> bool {
    written.as_str().is_some_and(|text| text.parse().is_ok_and(f64::is_finite))
}

fn number(written: &DeValue) -> Option<f64> {
    match written {
        DeValue::Integer(whole) => {
            Some(i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64))
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

fn number_in_range<'a>(
    key: &'a str,
    written: &DeValue,
    min: f64,
    max: f64,
    unit: &'static str,
) -> Result<f64, ValueError<'a>> {
    match number(written) {
        None => Err(ValueError::NotANumber { key, found: written.type_str() }),
        Some(number) if !number.is_finite() => Err(ValueError::NotFinite { key }),
        Some(number) if number > max => Err(ValueError::TooHigh { key, number, max, unit }),
        Some(number) if number < min => Err(ValueError::TooLow { key, number, min, unit }),
        Some(number) => Ok(number),
    }
}

fn numbers<'a, const N: usize>(
    key: &'a str,
    items: &[Spanned<DeValue>],
    min: f64,
    max: f64,
    unit: &'static str,
) -> Result<[f64; N], ValueError<'a>> {
    if items.len() != N {
        return Err(ValueError::WrongCount { key, expected: N, found: items.len() });
    }
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = number_in_range(key, item.get_ref(), min, max, unit)?;
    }
    Ok(numbers)
}

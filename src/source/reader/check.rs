//! Turns parsed TOML into checked values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Place, Reader};
use crate::math::DVec3;
use crate::source::value::Data;
use crate::source::{Field, Kind, Presence, Value};

impl Reader {
    pub(super) fn document(&mut self, table: &DeTable, fields: &'static [Field], file: Place) -> Option<Value> {
        // The keys of a newer format would all look like mistakes.
        if let Some(written) = table.get("format")
            && let Some(version) = number(written.get_ref())
            && let Some(Field { kind: Kind::Whole { max, .. }, .. }) = fields.iter().find(|field| field.key == "format")
            && version > *max
        {
            let message = format!("unknown format {version}: this Tiltway reads formats up to {max}");
            self.error_with(file.at(written.span()), message, "the file may need a newer Tiltway");
            return None;
        }
        Some(Value { place: file, data: self.table("the file", table, fields, file) })
    }

    fn table(&mut self, name: &str, table: &DeTable, fields: &'static [Field], place: Place) -> Data {
        let mut entries = Vec::with_capacity(table.len());
        let mut misspelt = Vec::new();
        for (key, value) in table {
            match fields.iter().find(|field| field.key == key.get_ref()) {
                Some(field) => entries.push((field, self.value(field.key, value, &field.kind, place))),
                None => {
                    let message = format!("unknown key `{}` in {name}", key.get_ref());
                    self.unknown(place.at(key.span()), message, key.get_ref(), fields.iter().map(|field| field.key));
                    misspelt.push(key.get_ref().to_lowercase());
                }
            }
        }
        for field in fields.iter().filter(|field| !table.contains_key(field.key)) {
            let was_meant =
                misspelt.iter().any(|key| key.len() < 40 && strsim::damerau_levenshtein(key, field.key) <= 1);
            if field.presence == Presence::Required && !was_meant {
                let help = format!("add `{}`, as {}", field.key, field.kind.describe());
                self.error_with(place, format!("{name} has no `{}`", field.key), help);
            }
            if field.presence == Presence::Required || was_meant {
                entries.push((field, Value { place, data: Data::Wrong }));
            }
        }
        Data::Table(fields, entries)
    }

    fn value(&mut self, key: &str, written: &Spanned<DeValue>, kind: &'static Kind, file: Place) -> Value {
        let place = file.at(written.span());
        let data = self.data(key, written.get_ref(), kind, place).unwrap_or_else(|message| {
            let help = match (kind, written.get_ref()) {
                (Kind::List(_), DeValue::Table(_)) => format!("write [[{key}]], or put it in square brackets"),
                (Kind::Number { .. } | Kind::Whole { .. } | Kind::Either(_), written) if is_quoted_number(written) => {
                    format!("write {}. A number has no quotes", kind.describe())
                }
                _ => format!("write {}", kind.describe()),
            };
            self.error_with(place, message, help);
            Data::Wrong
        });
        Value { place, data }
    }

    fn data(&mut self, key: &str, written: &DeValue, kind: &'static Kind, place: Place) -> Result<Data, String> {
        let misfit = || format!("`{key}` cannot be this {}", written.type_str());
        Ok(match (kind, written) {
            (Kind::Number { min, max, unit }, _) => Data::Number(ranged(key, written, *min, *max, unit)?),
            (Kind::Whole { min, max }, _) => match ranged(key, written, *min, *max, "")? {
                whole if whole.fract() == 0.0 => Data::Number(whole),
                _ => return Err(format!("`{key}` is not a whole number")),
            },
            (Kind::Flag, DeValue::Boolean(flag)) => Data::Flag(*flag),
            (Kind::Text | Kind::Object | Kind::Name, DeValue::String(text)) => Data::Text(text.to_string()),
            (Kind::Colour, DeValue::String(text)) => match text.strip_prefix('#') {
                Some(digits) if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                    Data::Text(text.to_string())
                }
                _ => return Err(format!("`{text}` is not a colour")),
            },
            (Kind::Choice(words), DeValue::String(word)) if words.contains(&word.as_ref()) => {
                Data::Text(word.to_string())
            }
            (Kind::Choice(words), DeValue::String(word)) => {
                self.unknown(place, format!("`{key}` cannot be `{word}`"), word, words.iter().copied());
                Data::Wrong
            }
            (Kind::Vector { max, unit }, DeValue::Array(items)) => {
                let vector = DVec3::from(numbers(key, items, -max, *max, unit)?);
                if vector.length() > *max {
                    return Err(format!("`{key}` comes to {:.0}, past the limit of {max} {unit}", vector.length()));
                }
                Data::Vector(vector)
            }
            (Kind::Direction, DeValue::Array(items)) => {
                let direction = DVec3::from(numbers(key, items, -1e9, 1e9, "")?).try_normalize();
                Data::Vector(direction.ok_or_else(|| format!("`{key}` is zero, which points nowhere"))?)
            }
            (Kind::Pair { min, max }, DeValue::Array(items)) => {
                let [a, b] = numbers(key, items, *min, *max, "")?;
                Data::Vector(DVec3::new(a, b, 0.0))
            }
            (Kind::List(of), DeValue::Array(items)) => {
                Data::List(items.iter().map(|item| self.value(key, item, of, place)).collect())
            }
            (Kind::Table(fields), DeValue::Table(table)) => self.table(&format!("`{key}`"), table, fields, place),
            (Kind::Names(of), DeValue::Table(table)) => Data::Names(
                (table.iter())
                    .map(|(name, value)| {
                        (name.get_ref().to_string(), self.value(&format!("{key}.{}", name.get_ref()), value, of, place))
                    })
                    .collect(),
            ),
            (Kind::Either(kinds), _) => match kinds.iter().find(|kind| has_type_of(kind, written)) {
                Some(Kind::Choice(_)) if is_quoted_number(written) => return Err(misfit()),
                kind => self.data(key, written, kind.ok_or_else(misfit)?, place)?,
            },
            (Kind::Free, DeValue::Table(_)) => Data::Names(Vec::new()),
            _ => return Err(misfit()),
        })
    }
}

fn has_type_of(kind: &Kind, written: &DeValue) -> bool {
    match written {
        DeValue::Integer(_) | DeValue::Float(_) => matches!(kind, Kind::Number { .. } | Kind::Whole { .. }),
        DeValue::String(_) => matches!(kind, Kind::Text | Kind::Choice(_)),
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

fn ranged(key: &str, written: &DeValue, min: f64, max: f64, unit: &str) -> Result<f64, String> {
    match number(written) {
        None => Err(format!("`{key}` takes numbers, not this {}", written.type_str())),
        Some(number) if !number.is_finite() => Err(format!("`{key}` is not a finite number")),
        Some(number) if number > max => Err(format!("`{key}` has {number}, past the limit of {max} {unit}")),
        Some(number) if number < min => Err(format!("`{key}` has {number}, below the limit of {min} {unit}")),
        Some(number) => Ok(number),
    }
}

fn numbers<const N: usize>(
    key: &str,
    items: &[Spanned<DeValue>],
    min: f64,
    max: f64,
    unit: &str,
) -> Result<[f64; N], String> {
    if items.len() != N {
        return Err(format!("`{key}` takes {N} numbers, not {}", items.len()));
    }
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = ranged(key, item.get_ref(), min, max, unit)?;
    }
    Ok(numbers)
}

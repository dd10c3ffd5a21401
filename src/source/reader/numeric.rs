//! Checks numbers and vectors. One that has arithmetic in it is kept as a formula, and checked once it is worked out.

use std::sync::Arc;

use toml::de::DeValue;

use super::value_error::ValueError;
use super::{Reader, Span};
use crate::math::DVec3;
use crate::source::value::{Formula, Operand, QuotedText, ValueData};
use crate::source::{Expression, Kind};

impl Reader {
    /// Reads one number, or each of a vector's.
    pub(super) fn numeric<'a>(
        &mut self,
        key: &'a str,
        written: &[(&DeValue, Span)],
        kind: &'static Kind,
    ) -> Result<ValueData, ValueError<'a>> {
        let expected = match kind {
            Kind::Vector { .. } | Kind::Direction => 3,
            Kind::Pair { .. } => 2,
            _ => 1,
        };
        if written.len() != expected {
            return Err(ValueError::WrongCount { key, expected, found: written.len() });
        }
        if let Some(numbers) = written.iter().map(|(item, _)| number(item)).collect::<Option<Vec<_>>>() {
            return checked(key, kind, &numbers);
        }
        let mut operands = Vec::new();
        for &(item, span) in written {
            if let Some(number) = number(item) {
                operands.push(Operand::Number(number));
                continue;
            }
            let text = item.as_str().filter(|_| self.takes_arithmetic && !is_quoted_number(item));
            let text = text.ok_or(ValueError::NotANumber { key, found: item.type_str() })?;
            let quoted = QuotedText { span, bytes: text.len() };
            match Expression::parse(text) {
                Ok(expression) => operands.push(Operand::Arithmetic(expression, quoted)),
                Err(mistake) => {
                    self.bad_arithmetic(quoted, &mistake, std::iter::empty(), None);
                    return Ok(ValueData::Invalid);
                }
            }
        }
        Ok(ValueData::Formula(Arc::new(Formula { key: key.into(), kind, operands })))
    }

    /// Whether text that may be a word or a number is arithmetic.
    pub(super) fn is_arithmetic_among(&self, kinds: &[Kind], written: &DeValue) -> bool {
        let Some(text) = written.as_str() else { return false };
        let is_word = kinds.iter().flat_map(Kind::words).any(|word| word == text);
        self.takes_arithmetic && !is_word && kinds.iter().any(is_one_number)
    }
}

fn is_one_number(kind: &Kind) -> bool {
    matches!(kind, Kind::Number { .. } | Kind::Whole { .. })
}

/// The value that some numbers make, which are as many as the kind takes.
pub(super) fn checked<'a>(key: &'a str, kind: &Kind, numbers: &[f64]) -> Result<ValueData, ValueError<'a>> {
    let all_within = |min, max, unit| numbers.iter().try_for_each(|&number| within(key, number, min, max, unit));
    match *kind {
        Kind::Number { min, max, unit } => {
            all_within(min, max, unit)?;
            Ok(ValueData::Number(numbers[0]))
        }
        Kind::Whole { min, max } => {
            all_within(min, max, "")?;
            if numbers[0].fract() != 0.0 {
                return Err(ValueError::NotWhole { key, number: numbers[0] });
            }
            Ok(ValueData::Number(numbers[0]))
        }
        Kind::Vector { max, unit } => {
            all_within(-max, max, unit)?;
            let vector = DVec3::from_slice(numbers);
            if vector.length() > max {
                return Err(ValueError::TooLong { key, length: vector.length(), max, unit });
            }
            Ok(ValueData::Vector(vector))
        }
        Kind::Direction => {
            all_within(-1e9, 1e9, "")?;
            let direction = DVec3::from_slice(numbers).try_normalize();
            Ok(ValueData::Vector(direction.ok_or(ValueError::ZeroDirection { key })?))
        }
        Kind::Pair { min, max } => {
            all_within(min, max, "")?;
            Ok(ValueData::Vector(DVec3::new(numbers[0], numbers[1], 0.0)))
        }
        Kind::Either(ref kinds) if let Some(kind) = kinds.iter().find(|kind| is_one_number(kind)) => {
            checked(key, kind, numbers)
        }
        _ => Err(ValueError::WrongType { key, found: "number" }),
    }
}

fn within<'a>(key: &'a str, number: f64, min: f64, max: f64, unit: &'static str) -> Result<(), ValueError<'a>> {
    if !number.is_finite() {
        Err(ValueError::NotFinite { key })
    } else if number > max {
        Err(ValueError::TooHigh { key, number, max, unit })
    } else if number < min {
        Err(ValueError::TooLow { key, number, min, unit })
    } else {
        Ok(())
    }
}

pub(super) fn is_quoted_number(written: &DeValue) -> bool {
    written.as_str().is_some_and(|text| text.parse().is_ok_and(f64::is_finite))
}

pub(super) fn number(written: &DeValue) -> Option<f64> {
    match written {
        DeValue::Integer(whole) => {
            Some(i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::INFINITY, |n| n as f64))
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

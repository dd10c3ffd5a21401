//! Replaces arithmetic with the numbers that it comes to.

use std::collections::BTreeSet;

use super::numeric::checked;
use super::suggest::look_alike;
use super::value_error::ValueError;
use super::{Reader, Severity, Span};
use crate::source::arithmetic::{ArithmeticError, Mistake};
use crate::source::value::{Formula, Operand, QuotedText, ValueData};
use crate::source::{Expression, Numbers, Value};

/// A message gives the values of at most this many names.
const MOST_SHOWN: usize = 8;

impl Reader {
    /// Works out all the arithmetic in a value. What fails is reported, and then reads as missing.
    pub fn work_out(&mut self, value: &mut Value, numbers: &Numbers) {
        match &mut value.data {
            ValueData::Formula(formula) => {
                let worked_out = self.formula(formula, value.span, numbers);
                if worked_out.is_none() {
                    self.failed_formulas.insert(value.span);
                }
                value.data = worked_out.unwrap_or(ValueData::Invalid);
            }
            ValueData::List(items) => {
                for item in items {
                    self.work_out(item, numbers);
                }
            }
            ValueData::Table(_, entries) => {
                for (_, value) in entries {
                    self.work_out(value, numbers);
                }
            }
            ValueData::Names(entries) => {
                for (_, value) in entries {
                    self.work_out(value, numbers);
                }
            }
            _ => {}
        }
    }

    /// Works out all of a table's keys but some.
    pub fn work_out_all_but(&mut self, table: &mut Value, kept: &[&str], numbers: &Numbers) {
        let ValueData::Table(_, entries) = &mut table.data else { return };
        for (_, value) in entries.iter_mut().filter(|(field, _)| !kept.contains(&field.key)) {
            self.work_out(value, numbers);
        }
    }

    /// The number that a value is or comes to.
    pub fn number(&mut self, value: &Value, numbers: &Numbers) -> Option<f64> {
        let mut value = value.clone();
        self.work_out(&mut value, numbers);
        value.as_number()
    }

    /// Works out arithmetic that was read as text, and is written at `span`.
    pub fn evaluate(&mut self, text: &str, span: Span, numbers: &Numbers) -> Option<f64> {
        let quoted = QuotedText { span, bytes: text.len() };
        let result = Expression::parse(text).and_then(|expression| expression.evaluate(numbers));
        if let Err(mistake) = &result {
            self.bad_arithmetic(quoted, mistake, numbers.names(), None);
        }
        result.ok()
    }

    fn formula(&mut self, formula: &Formula, span: Span, numbers: &Numbers) -> Option<ValueData> {
        let is_reported = self.failed_formulas.contains(&span);
        let mut results = Vec::with_capacity(formula.operands.len());
        for operand in &formula.operands {
            match operand {
                Operand::Number(number) => results.push(*number),
                Operand::Arithmetic(expression, quoted) => match expression.evaluate(numbers) {
                    Ok(number) => results.push(number),
                    Err(_) if is_reported => return None,
                    Err(mistake) => {
                        let known = numbers.names().chain(formula.kind.words().into_iter().map(|word| word as &str));
                        self.bad_arithmetic(*quoted, &mistake, known, values_of_names(formula, numbers));
                        return None;
                    }
                },
            }
        }
        let data = checked(&formula.key, formula.kind, &results);
        if let Err(error) = &data
            && !is_reported
        {
            let help = match error {
                ValueError::NotWhole { .. } => Some("put it in round(), floor() or ceil()".into()),
                _ => values_of_names(formula, numbers),
            };
            self.report(Severity::Error, span, error.to_string(), help);
        }
        data.ok()
    }

    /// `values` is help that says what the names stood for.
    pub(super) fn bad_arithmetic<'a>(
        &mut self,
        text: QuotedText,
        mistake: &Mistake,
        known: impl Iterator<Item = &'a str>,
        values: Option<String>,
    ) {
        let span = text.span.within_quotes(text.bytes, mistake.bytes.clone());
        let message = mistake.cause.to_string();
        let help = match &mistake.cause {
            ArithmeticError::FailedName(_) => return,
            ArithmeticError::UnknownName(name) => match reserved_name_help(name) {
                Some(help) => Some(help.into()),
                None => return self.unknown_number(span, message, name, known),
            },
            ArithmeticError::UnknownFunction(name) => {
                return self.unknown(span, message, name, Expression::function_names());
            }
            ArithmeticError::StrayCharacter(character) => Some(stray_character_help(*character)),
            ArithmeticError::MissingOperator => Some("write 2 * width, and leave out any unit".into()),
            ArithmeticError::DivisionByZero | ArithmeticError::NotFinite => values,
            _ => None,
        };
        self.report(Severity::Error, span, message, help);
    }

    fn unknown_number<'a>(&mut self, span: Span, message: String, name: &str, known: impl Iterator<Item = &'a str>) {
        let mut known = known.peekable();
        if known.peek().is_some() {
            return self.unknown(span, message, name, known);
        }
        self.error_with(span, message, "write a number, or give this name one under [numbers]");
    }
}

fn reserved_name_help(name: &str) -> Option<&'static str> {
    match name {
        "copy" => Some(
            "only an object that is repeated, or is under one, has it, and not in the `count` or `skip` of a repeat. \
             `with` can pass it into a part",
        ),
        "column" | "row" => Some("only a tile has it. `with` can pass it into a part"),
        _ => None,
    }
}

fn stray_character_help(character: char) -> String {
    let plain = match character {
        ',' => "a fraction has a point, as in 1.5",
        '×' | '·' => "type * to multiply",
        '÷' | ':' => "type / to divide",
        _ => "arithmetic has numbers, names, brackets, and + - * / % ^",
    };
    look_alike(character).unwrap_or_else(|| plain.into())
}

fn values_of_names(formula: &Formula, numbers: &Numbers) -> Option<String> {
    let names: BTreeSet<_> = formula.expressions().flat_map(Expression::names).collect();
    let values = names.into_iter().filter_map(|name| Some(format!("{name} is {}", numbers.get(name).ok()?)));
    let values: Vec<_> = values.take(MOST_SHOWN).collect();
    (!values.is_empty()).then(|| format!("here {}", values.join(", and ")))
}

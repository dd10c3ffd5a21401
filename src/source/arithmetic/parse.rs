//! Parses arithmetic by recursive descent. `^` binds tightest, then a sign, then `*`, `/` and `%`, then `+` and `-`.

use std::ops::Range;

use super::{ArithmeticError, Function, Mistake, Operator, Step};

pub(super) const MAX_BYTES: usize = 1000;
pub(super) const MAX_DEPTH: usize = 64;

const SUMS: [(char, Operator); 2] = [('+', Operator::Add), ('-', Operator::Subtract)];
const PRODUCTS: [(char, Operator); 3] =
    [('*', Operator::Multiply), ('/', Operator::Divide), ('%', Operator::Remainder)];

type Parsed = Result<(), Mistake>;

/// Whether arithmetic can use this as a name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(begins_name) && text.chars().all(continues_name)
}

fn begins_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn continues_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_in_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

pub(super) fn steps(text: &str) -> Result<Vec<(Step, Range<usize>)>, Mistake> {
    if text.len() > MAX_BYTES {
        return Err(Mistake { cause: ArithmeticError::TooLong, bytes: 0..text.len() });
    }
    let mut parser = Parser { text, at: 0, depth: 0, steps: Vec::new() };
    parser.sum()?;
    match parser.peek() {
        None => Ok(parser.steps),
        Some(')') => Err(parser.mistake_here(ArithmeticError::LoneBracket)),
        Some(next) => Err(parser.instead_of_operator(next)),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    steps: Vec<(Step, Range<usize>)>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Parsed {
        self.series(&SUMS, Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.series(&PRODUCTS, Self::signed)
    }

    fn series(&mut self, operators: &[(char, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.take(*sign)) {
            let start = self.at - 1;
            operand(self)?;
            self.steps.push((Step::Apply(operator), start..self.at));
        }
        Ok(())
    }

    /// Every recursion of the parser passes through here.
    fn signed(&mut self) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(self.mistake_here(ArithmeticError::TooDeep));
        }
        self.depth += 1;
        let start = self.at;
        if self.take('-') {
            self.signed()?;
            self.steps.push((Step::Negate, start..self.at));
        } else if self.take('+') {
            self.signed()?;
        } else {
            self.power()?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn power(&mut self) -> Parsed {
        self.operand()?;
        if self.take('^') {
            let start = self.at - 1;
            self.signed()?;
            self.steps.push((Step::Apply(Operator::Power), start..self.at));
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        match self.peek() {
            Some('(') => {
                let opening = self.at;
                self.at += 1;
                self.sum()?;
                self.close(opening)
            }
            Some(next) if is_in_number(next) => self.number(),
            Some(next) if begins_name(next) => self.name(),
            None | Some(')' | ',' | '*' | '/' | '%' | '^') => Err(self.mistake_here(ArithmeticError::MissingOperand)),
            Some(next) => Err(self.mistake_here(ArithmeticError::StrayCharacter(next))),
        }
    }

    fn number(&mut self) -> Parsed {
        let start = self.at;
        let digits = self.take_while(is_in_number);
        let bytes = start..self.at;
        let Ok(number) = digits.parse() else {
            return Err(Mistake { cause: ArithmeticError::BadNumber(digits.into()), bytes });
        };
        self.steps.push((Step::Number(number), bytes));
        Ok(())
    }

    fn name(&mut self) -> Parsed {
        let start = self.at;
        let name = self.take_while(continues_name);
        let bytes = start..self.at;
        if self.take('(') {
            return self.call(name, bytes);
        }
        let step = if name == "pi" { Step::Number(std::f64::consts::PI) } else { Step::Name(name.into()) };
        self.steps.push((step, bytes));
        Ok(())
    }

    /// What follows a function's opening bracket.
    fn call(&mut self, name: &str, bytes: Range<usize>) -> Parsed {
        let Some(&(name, function)) = Function::NAMES.iter().find(|(known, _)| *known == name) else {
            return Err(Mistake { cause: ArithmeticError::UnknownFunction(name.into()), bytes });
        };
        let opening = self.at - 1;
        let mut found = 1;
        self.sum()?;
        while self.take(',') {
            self.sum()?;
            found += 1;
        }
        self.close(opening)?;
        let bytes = bytes.start..self.at;
        let (counts, expected) = function.takes();
        if !counts.contains(&found) {
            return Err(Mistake { cause: ArithmeticError::WrongCount { name, expected, found }, bytes });
        }
        self.steps.push((Step::Call(function, found), bytes));
        Ok(())
    }

    fn close(&mut self, opening: usize) -> Parsed {
        if self.take(')') {
            return Ok(());
        }
        Err(match self.peek() {
            Some(next) => self.instead_of_operator(next),
            None => Mistake { cause: ArithmeticError::LoneBracket, bytes: opening..opening + 1 },
        })
    }

    fn instead_of_operator(&self, next: char) -> Mistake {
        if next == '(' || begins_name(next) || is_in_number(next) {
            self.mistake_here(ArithmeticError::MissingOperator)
        } else {
            self.mistake_here(ArithmeticError::StrayCharacter(next))
        }
    }

    /// Passes over any space, and gives the next character.
    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    fn take(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.at += wanted.len_utf8();
        }
        is_next
    }

    fn take_while(&mut self, is_wanted: fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.find(|character| !is_wanted(character)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn mistake_here(&self, cause: ArithmeticError) -> Mistake {
        let length = self.text[self.at..].chars().next().map_or(0, char::len_utf8);
        Mistake { cause, bytes: self.at..self.at + length }
    }
}

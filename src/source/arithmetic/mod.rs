//! Arithmetic that is written in quotes where a number is expected, such as `"width / 2 + 1"`.

mod function;
mod parse;

use std::ops::Range;

use function::Function;
pub(crate) use parse::is_name;

use super::Numbers;

/// A mistake, with the bytes of the text that it is about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub cause: ArithmeticError,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum ArithmeticError {
    #[error("this arithmetic is past the limit of {} bytes", parse::MAX_BYTES)]
    TooLong,
    #[error("this arithmetic is past the limit of {} brackets and signs deep", parse::MAX_DEPTH)]
    TooDeep,
    #[error("a number or a name is missing here")]
    MissingOperand,
    #[error("an operator, such as + or *, is missing here")]
    MissingOperator,
    #[error("this bracket has no partner")]
    LoneBracket,
    #[error("`{0}` has no meaning in arithmetic")]
    StrayCharacter(char),
    #[error("`{0}` is not a number")]
    BadNumber(String),
    #[error("there is no function `{0}`")]
    UnknownFunction(String),
    #[error("`{name}` takes {expected}, not {found}")]
    WrongCount { name: &'static str, expected: &'static str, found: usize },
    #[error("there is no number `{0}`")]
    UnknownName(String),
    /// The name's own mistake has been reported.
    #[error("`{0}` could not be worked out")]
    FailedName(String),
    #[error("this is a division by zero")]
    DivisionByZero,
    #[error("this does not come to a finite number")]
    NotFinite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Debug)]
enum Step {
    Number(f64),
    Name(String),
    Negate,
    Apply(Operator),
    /// With how many numbers it is given.
    Call(Function, usize),
}

/// Arithmetic that has been parsed. Its steps are in postfix order, each with its bytes in the text.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    steps: Vec<(Step, Range<usize>)>,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        parse::steps(text).map(|steps| Self { steps })
    }

    pub fn function_names() -> impl Iterator<Item = &'static str> {
        Function::NAMES.iter().map(|&(name, _)| name)
    }

    /// The names that it uses, as often as it does.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|(step, _)| if let Step::Name(name) = step { Some(name.as_str()) } else { None })
    }

    /// The work of evaluating it.
    pub fn weight(&self) -> u64 {
        self.steps.len() as u64
    }

    pub fn evaluate(&self, numbers: &Numbers) -> Result<f64, Mistake> {
        let mut stack = Vec::new();
        for (step, bytes) in &self.steps {
            let result = step.take(&mut stack, numbers).and_then(finite);
            stack.push(result.map_err(|cause| Mistake { cause, bytes: bytes.clone() })?);
        }
        // Adding zero turns −0 into 0, which hashes differently.
        Ok(stack[0] + 0.0)
    }
}

fn finite(number: f64) -> Result<f64, ArithmeticError> {
    if number.is_finite() { Ok(number) } else { Err(ArithmeticError::NotFinite) }
}

impl Step {
    /// Takes its operands from the stack, and gives its result. The parser has made sure that they are there.
    fn take(&self, stack: &mut Vec<f64>, numbers: &Numbers) -> Result<f64, ArithmeticError> {
        let count = match self {
            Self::Number(_) | Self::Name(_) => 0,
            Self::Negate => 1,
            Self::Apply(_) => 2,
            Self::Call(_, count) => *count,
        };
        let operands = stack.split_off(stack.len() - count);
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(name) => numbers.get(name),
            Self::Negate => Ok(-operands[0]),
            Self::Apply(operator) => operator.apply(operands[0], operands[1]),
            Self::Call(function, _) => Ok(function.call(&operands)),
        }
    }
}

impl Operator {
    fn apply(self, left: f64, right: f64) -> Result<f64, ArithmeticError> {
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0.0 => return Err(ArithmeticError::DivisionByZero),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left - right * (left / right).floor(),
            Self::Power => libm::pow(left, right),
        })
    }
}

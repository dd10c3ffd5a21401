//! The functions of arithmetic. Angles are in degrees, and every result has the same bits on every platform.

use std::ops::RangeInclusive;

use crate::math::sin_cos;

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sqrt,
    Abs,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
}

impl Function {
    pub const NAMES: [(&str, Self); 13] = [
        ("sin", Self::Sin),
        ("cos", Self::Cos),
        ("tan", Self::Tan),
        ("asin", Self::Asin),
        ("acos", Self::Acos),
        ("atan", Self::Atan),
        ("sqrt", Self::Sqrt),
        ("abs", Self::Abs),
        ("floor", Self::Floor),
        ("ceil", Self::Ceil),
        ("round", Self::Round),
        ("min", Self::Min),
        ("max", Self::Max),
    ];

    /// How many numbers it takes, and the same in words.
    pub fn takes(self) -> (RangeInclusive<usize>, &'static str) {
        match self {
            Self::Atan => (1..=2, "one number or two"),
            Self::Min | Self::Max => (2..=usize::MAX, "two numbers or more"),
            _ => (1..=1, "one number"),
        }
    }

    pub fn call(self, operands: &[f64]) -> f64 {
        let first = operands[0];
        match self {
            Self::Sin => sin_cos(first).0,
            Self::Cos => sin_cos(first).1,
            Self::Tan => sin_cos(first).0 / sin_cos(first).1,
            Self::Asin => libm::asin(first).to_degrees(),
            Self::Acos => libm::acos(first).to_degrees(),
            // `f64::min` may give either zero, and the sign of a zero must not turn an angle round.
            Self::Atan => libm::atan2(first + 0.0, operands.get(1).map_or(1.0, |run| run + 0.0)).to_degrees(),
            Self::Sqrt => first.sqrt(),
            Self::Abs => first.abs(),
            Self::Floor => first.floor(),
            Self::Ceil => first.ceil(),
            Self::Round => libm::round(first),
            Self::Min => operands.iter().copied().fold(first, f64::min),
            Self::Max => operands.iter().copied().fold(first, f64::max),
        }
    }
}

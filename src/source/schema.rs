//! The description of a file format. It is written once, and serves the loader and the reference page.

use super::Numbers;
use crate::math::DVec3;

pub(crate) const MAX_DISTANCE: f64 = 100_000.0;
pub(crate) const MAX_SPEED: f64 = 2_000.0;

/// One key of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    pub key: &'static str,
    pub kind: Kind,
    pub presence: Presence,
    pub help: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Presence {
    Required,
    Optional,
    Default(Literal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    Number(f64),
    Flag(bool),
    Text(&'static str),
    Vector(DVec3),
}

/// What a value may be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    Number {
        min: f64,
        max: f64,
        unit: &'static str,
    },
    Whole {
        min: f64,
        max: f64,
    },
    Flag,
    Text,
    /// The id of an object in the same stage or part.
    Object,
    /// A name that is looked up at load, such as a goal model's.
    Name,
    /// `"#rrggbb"`.
    Colour,
    Choice(Vec<&'static str>),
    /// `[x, y, z]`, no longer than `max`.
    Vector {
        max: f64,
        unit: &'static str,
    },
    /// `[x, y, z]`, of any length but zero.
    Direction,
    /// Two numbers, each from `min` to `max`.
    Pair {
        min: f64,
        max: f64,
    },
    List(Box<Kind>),
    Table(Vec<Field>),
    /// A table whose keys are the writer's own names.
    Names(Box<Kind>),
    /// The first of these whose TOML type fits.
    Either(Vec<Kind>),
    /// Anything at all, which is not read.
    Free,
}

impl Kind {
    pub(crate) const POSITION: Self = Self::Vector { max: MAX_DISTANCE, unit: "m" };
    pub(crate) const VELOCITY: Self = Self::Vector { max: MAX_SPEED, unit: "m/s" };
    pub(crate) const ANGLES: Self = Self::Vector { max: 1e9, unit: "degrees" };
    pub(crate) const SCALE: Self = Self::Vector { max: MAX_DISTANCE, unit: "" };
    pub(crate) const LENGTH: Self = Self::number(0.001, MAX_DISTANCE, "m");
    pub(crate) const SPEED: Self = Self::number(0.0, MAX_SPEED, "m/s");
    pub(crate) const DRAG: Self = Self::number(0.0, 1000.0, "per second");
    pub(crate) const FRACTION: Self = Self::number(0.0, 1.0, "");

    pub(crate) const fn number(min: f64, max: f64, unit: &'static str) -> Self {
        Self::Number { min, max, unit }
    }

    pub(crate) fn whole(min: u32, max: u32) -> Self {
        Self::Whole { min: min.into(), max: max.into() }
    }

    pub(crate) fn choice(words: &[&'static str]) -> Self {
        Self::Choice(words.to_vec())
    }

    /// A choice among the names of a table, to be read with [`Value::chosen`](super::Value::chosen).
    pub(crate) fn named<T>(table: &[(&'static str, T)]) -> Self {
        Self::Choice(table.iter().map(|&(name, _)| name).collect())
    }

    pub(crate) fn list(of: Self) -> Self {
        Self::List(Box::new(of))
    }

    /// Whether it can be written as a number or as several.
    pub(crate) fn takes_numbers(&self) -> bool {
        match self {
            Self::Number { .. } | Self::Whole { .. } | Self::Vector { .. } | Self::Direction | Self::Pair { .. } => {
                true
            }
            Self::Either(kinds) => kinds.iter().any(Self::takes_numbers),
            _ => false,
        }
    }

    /// The words that it can be.
    pub(super) fn words(&self) -> Vec<&'static str> {
        match self {
            Self::Choice(words) => words.clone(),
            Self::Either(kinds) => kinds.iter().flat_map(Self::words).collect(),
            _ => Vec::new(),
        }
    }

    /// What its numbers measure, if anything.
    pub fn unit(&self) -> &'static str {
        if let Self::Number { unit, .. } | Self::Vector { unit, .. } = self { unit } else { "" }
    }

    /// What to write, in words.
    pub fn describe(&self) -> String {
        let measured = |what: String, unit: &str| if unit.is_empty() { what } else { format!("{what} ({unit})") };
        match self {
            Self::Number { min, max, unit } => measured(format!("a number from {min} to {max}"), unit),
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Flag => "true or false".into(),
            Self::Text | Self::Name => "text in quotes".into(),
            Self::Object => "an object's id in quotes".into(),
            Self::Colour => "a colour such as \"#ff8800\"".into(),
            Self::Choice(words) => words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" or "),
            Self::Vector { unit, .. } => measured("three numbers, [x, y, z]".into(), unit),
            Self::Direction => "a direction, [x, y, z]".into(),
            Self::Pair { .. } => "two numbers, [a, b]".into(),
            Self::List(_) => "a list".into(),
            Self::Table(_) | Self::Names(_) | Self::Free => "a table".into(),
            Self::Either(kinds) => kinds.iter().map(Self::describe).collect::<Vec<_>>().join(", or "),
        }
    }
}

impl Field {
    pub(crate) fn required(key: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { key, kind, presence: Presence::Required, help }
    }

    pub(crate) fn optional(key: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { key, kind, presence: Presence::Optional, help }
    }

    pub(crate) fn defaulted(key: &'static str, kind: Kind, default: impl Into<Literal>, help: &'static str) -> Self {
        Self { key, kind, presence: Presence::Default(default.into()), help }
    }

    pub(crate) fn table(key: &'static str, help: &'static str, fields: impl Into<Vec<Self>>) -> Self {
        Self::optional(key, Kind::Table(fields.into()), help)
    }

    /// Whether a file with these top-level keys may have arithmetic in place of its numbers.
    pub(crate) fn take_arithmetic(fields: &[Self]) -> bool {
        fields.iter().any(|field| field.key == Numbers::KEY)
    }

    /// The `format` key that every file begins with.
    pub(crate) fn format(newest: u32) -> Self {
        Self::required("format", Kind::whole(1, newest), "The version of the file format.")
    }
}

impl From<f64> for Literal {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Literal {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&'static str> for Literal {
    fn from(text: &'static str) -> Self {
        Self::Text(text)
    }
}

impl From<DVec3> for Literal {
    fn from(vector: DVec3) -> Self {
        Self::Vector(vector)
    }
}

//! Why the value that is written for a key does not fit its [`Kind`](crate::source::Kind).

/// In bytes. These bound the work of every message and look-up that has a name or a text in it.
pub(super) const MAX_NAME: usize = 1000;
pub(super) const MAX_TEXT: usize = 50_000;

#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError<'a> {
    #[error("`{key}` cannot be this {found}")]
    WrongType { key: &'a str, found: &'static str },
    #[error("`{key}` takes numbers, not this {found}")]
    NotANumber { key: &'a str, found: &'static str },
    #[error("`{key}` is not a finite number")]
    NotFinite { key: &'a str },
    #[error("`{key}` is not a whole number, but {number}")]
    NotWhole { key: &'a str, number: f64 },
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

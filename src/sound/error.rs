//! The mistakes that a score can have.

use super::score::FORMAT;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum ScoreError {
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    #[error("format {0} is unknown; expected {FORMAT}")]
    UnknownFormat(u32),
    #[error("a score needs a positive tempo, steps in its bars and a form")]
    Incomplete,
    #[error("section {0} has no chords")]
    SectionWithoutChords(String),
    #[error("there are none")]
    NoChords,
    #[error("give either `instrument` or `drum`")]
    NotOneInstrument,
    #[error("part {0} is not in the form")]
    UnknownPart(String),
    #[error("{part} steps do not divide the section's {section}")]
    PartLength { part: usize, section: usize },
    #[error("bar {bar} has {found} steps, not {expected}")]
    BarLength { bar: usize, found: usize, expected: usize },
    #[error("`-` follows no note")]
    HoldWithoutNote,
    #[error("`{0}` is not a drum hit")]
    NotAHit(String),
    #[error("`{0}` is not a note from A0 to C8")]
    NotANote(String),
    #[error("`{0}` is not a chord")]
    NotAChord(String),
    /// Another mistake, with the part of the score that it is in.
    #[error("{context}: {cause}")]
    Within { context: String, cause: Box<ScoreError> },
}

impl ScoreError {
    pub fn within(self, context: String) -> Self {
        Self::Within { context, cause: Box::new(self) }
    }
}

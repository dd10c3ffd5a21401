//! The mistakes that a score can have, besides those of its keys.

use super::score::{MAX_NOTE_SECONDS, MAX_STEPS, MAX_TRACKS};
use super::{MAX_SECONDS, MIN_SECONDS};

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum ScoreError {
    #[error("this has no bars")]
    NoBars,
    #[error("a track needs either `instrument` or `drum`")]
    NotOneInstrument,
    #[error("this part's {part} steps do not divide the {steps} of the section `{section}`")]
    PartLength { part: usize, section: String, steps: usize },
    #[error("bar {bar} has {found} steps, not {expected}")]
    BarLength { bar: usize, found: usize, expected: usize },
    #[error("`-` follows no note")]
    HoldWithoutNote,
    #[error("`{0}` is not a drum hit, which is `x` or `o`")]
    NotAHit(String),
    #[error("`{0}` is not a note from A0 to C8")]
    NotANote(String),
    #[error("`{0}` is not a chord")]
    NotAChord(String),
    #[error("the piece lasts {0:.1} s, outside the limits of {MIN_SECONDS} to {MAX_SECONDS} s")]
    Length(f64),
    #[error("with this the score goes past the limit of {MAX_STEPS} steps")]
    TooManySteps,
    #[error("with this the score goes past the limit of {MAX_TRACKS} tracks")]
    TooManyTracks,
    #[error("with this track the notes go past the limit of {MAX_NOTE_SECONDS} s in all, counting 1 s more for each")]
    TooManyNotes,
}

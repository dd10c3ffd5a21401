//! Rating a stage, suggesting its medals and making its proofs, for the command line and the editor alike.
//!
//! It writes no file. It is the game's own plumbing, and may change in any release.

mod error;
mod known_runs;
mod medal_runs;
mod new_files;
mod prover;
mod rating;

pub use error::ProveError;
pub use known_runs::{KnownRuns, is_to_plain_goal, medals_line, wins};
pub use prover::{Proved, Redo, prove};
pub use rating::{RatedStage, rate_branch};

use crate::solver::Progress;

/// A search calls it as it goes, and stops if it gives false.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> bool;

//! Why a stage was not rated or proved.

use super::known_runs::{medal_key, medals_line};
use crate::party::UnfitArena;
use crate::save::Medal;
use crate::solver::{Furthest, SuggestedMedals, Unsolved};

#[derive(Debug, thiserror::Error)]
pub enum ProveError {
    #[error("it has no goal")]
    NoGoal,
    #[error("it is an arena, with no run to time: `tiltway prove` has bots play it, and so does `tiltway match`")]
    Arena,
    #[error(transparent)]
    UnfitArena(#[from] UnfitArena),
    #[error("no way to the goal was found within the budget")]
    NoWayToGoal(Box<Furthest>),
    #[error("it can be won, but no careful run was found within the budget")]
    NoCarefulRun(Box<Furthest>),
    #[error("the budget ran out before each simulated player had made an attempt")]
    OutOfTime,
    #[error("no careful run to warp goal {number} was found")]
    NoWarpRun { number: u32, unsolved: Unsolved },
    #[error("no careful run along its `shortcut` was found")]
    NoShortcutRun(Unsolved),
    #[error("no run to a goal with the lowest `warp` was found, so its {} time has no proof", medal_key(*.medal))]
    NoMedalRun { medal: Medal },
    #[error(
        "no run meets its {} time. Try a longer --budget, another --seed, or {}",
        medal_key(*.medal),
        medals_line(*.suggested)
    )]
    MedalNotMet { medal: Medal, suggested: SuggestedMedals },
}

impl ProveError {
    /// How far the search got, if it failed for want of a way.
    pub fn furthest(&self) -> Option<&Furthest> {
        match self {
            Self::NoWayToGoal(furthest)
            | Self::NoCarefulRun(furthest)
            | Self::NoShortcutRun(Unsolved::Stopped(furthest))
            | Self::NoWarpRun { unsolved: Unsolved::Stopped(furthest), .. } => Some(furthest),
            _ => None,
        }
    }
}

impl From<Unsolved> for ProveError {
    fn from(unsolved: Unsolved) -> Self {
        match unsolved {
            Unsolved::NoGoal => Self::NoGoal,
            Unsolved::Stopped(furthest) if furthest.can_be_won => Self::NoCarefulRun(furthest),
            Unsolved::Stopped(furthest) => Self::NoWayToGoal(furthest),
        }
    }
}

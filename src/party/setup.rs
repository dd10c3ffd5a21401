//! What a match is given: its terms, and each tick's inputs.

use serde::{Deserialize, Serialize};

use super::{MOST_PLAYERS, Mode};
use crate::sim::Input;
use crate::stage::Stage;

/// The terms of one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    pub mode: Mode,
    pub players: usize,
    /// It decides where coins appear, how the wind blows, and the order of players who tie.
    pub seed: u64,
    /// Which of a series this is, from 0. Each round moves every player on to the next start.
    pub round: u32,
}

/// What one player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartyInput {
    pub input: Input,
    /// Whether the button is held.
    pub button: bool,
}

/// Why a match cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error("a match has from 1 player to the limit of {MOST_PLAYERS}, and this has {0}")]
    Players(usize),
    /// What the stage lacks for the mode.
    #[error("{0}")]
    Stage(&'static str),
}

impl Setup {
    /// A first round.
    pub fn new(mode: Mode, players: usize, seed: u64) -> Self {
        Self { mode, players, seed, round: 0 }
    }

    pub(super) fn check(self, stage: &Stage) -> Result<(), SetupError> {
        if !(1..=MOST_PLAYERS).contains(&self.players) {
            return Err(SetupError::Players(self.players));
        }
        stage.lack_for(self.mode).map_or(Ok(()), |lack| Err(SetupError::Stage(lack)))
    }
}

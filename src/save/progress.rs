//! What a player has done on a stage, apart from their times.

use serde::{Deserialize, Serialize};

use super::Medal;

/// It belongs to no edition, so it outlasts any change to the stage, its medal times or the physics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Progress {
    /// The best medal that was ever won.
    pub medal: Option<Medal>,
    /// Whether one run took every coin to the goal.
    pub all_coins: bool,
    /// How many time trial runs were begun.
    pub attempts: u32,
}

impl Progress {
    /// The better of each part.
    pub(super) fn merged(self, other: Self) -> Self {
        Self {
            medal: self.medal.max(other.medal),
            all_coins: self.all_coins || other.all_coins,
            attempts: self.attempts.max(other.attempts),
        }
    }
}

//! What a match remembers of each player, and how players are ranked.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Mode;
use super::race::RaceProgress;
use super::wings::Glider;

/// How a player is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// From 0. Players who tie share one.
    pub place: usize,
    /// In a race, the laps that are done.
    pub score: i64,
    pub falls: u32,
    /// How many laps are done.
    pub laps: u32,
    /// The seconds that a finished race took.
    pub finish: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Player {
    pub score: i64,
    pub falls: u32,
    /// The tick on which its ball comes back, while that is out of play.
    pub returns_on: Option<u32>,
    /// Whose ball last touched its own, since that came into play.
    pub last_touch: Option<usize>,
    /// For how many ticks its dash has charged.
    pub charge: u32,
    pub race: RaceProgress,
    pub glider: Glider,
    /// Drawn at random. It orders players who tie, so that their numbers do not.
    pub lot: u64,
}

impl Player {
    /// `Less` if it is ahead of the other.
    pub fn rank_against(&self, other: &Self, mode: Mode) -> Ordering {
        match mode {
            Mode::Race => self.race.rank_against(&other.race),
            Mode::Sumo => other.score.cmp(&self.score).then(self.falls.cmp(&other.falls)),
            Mode::Hunt | Mode::Target => other.score.cmp(&self.score),
        }
    }
}

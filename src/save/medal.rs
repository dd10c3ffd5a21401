//! Medals, and the times that win them.

use serde::{Deserialize, Serialize};

use crate::stage::Stage;

/// Times are shown to the millisecond, and compared as they are shown.
const ROUNDING: f64 = 0.0005;

/// A better medal compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
    Author,
}

impl Medal {
    /// From the easiest to the hardest.
    pub const ALL: [Self; 4] = [Self::Bronze, Self::Silver, Self::Gold, Self::Author];

    /// How many medals it counts as, since it wins the easier ones too.
    pub fn count(self) -> usize {
        self as usize + 1
    }
}

/// The seconds that each medal of a stage allows. The default has no medals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct MedalTimes {
    author: Option<f64>,
    gold: Option<f64>,
    silver: Option<f64>,
    bronze: Option<f64>,
}

impl MedalTimes {
    pub fn of(stage: &Stage) -> Self {
        let Some([gold, silver, bronze]) = stage.medals else { return Self::default() };
        Self { author: stage.author_time, gold: Some(gold), silver: Some(silver), bronze: Some(bronze) }
    }

    pub(crate) fn new(author: f64, gold: f64, silver: f64, bronze: f64) -> Self {
        Self { author: Some(author), gold: Some(gold), silver: Some(silver), bronze: Some(bronze) }
    }

    /// None if the stage has no such medal.
    pub fn time(self, medal: Medal) -> Option<f64> {
        match medal {
            Medal::Bronze => self.bronze,
            Medal::Silver => self.silver,
            Medal::Gold => self.gold,
            Medal::Author => self.author,
        }
    }

    /// Each medal that the stage has, with its time, from the easiest.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = (Medal, f64)> {
        Medal::ALL.into_iter().filter_map(move |medal| Some((medal, self.time(medal)?)))
    }

    /// The best medal that a run of this many seconds wins.
    pub fn won_by(self, seconds: f64) -> Option<Medal> {
        let (medal, _) = self.iter().rfind(|&(_, time)| seconds < time + ROUNDING)?;
        Some(medal)
    }

    /// The easiest medal that is better than `won`, with its time.
    pub fn next_after(self, won: Option<Medal>) -> Option<(Medal, f64)> {
        self.iter().find(|&(medal, _)| Some(medal) > won)
    }
}

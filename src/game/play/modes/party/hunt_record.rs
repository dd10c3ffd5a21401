//! The records of Hunt for one. They are kept with the other records, under keys of their own.

use tiltway::party::Match;
use tiltway::save::{Edition, Record, Records};
use tiltway::stage::Stage;

use crate::game::library::StageEntry;
use crate::game::saves::Saves;

/// How a score stands against the arena's record.
#[derive(Clone, Copy)]
pub struct HuntVerdict {
    pub previous_best: Option<u64>,
    pub is_record: bool,
}

impl HuntVerdict {
    /// Offers the score of a round that is over to the records.
    pub(super) fn offer(entry: &StageEntry, stage: &Stage, game: &Match, is_assisted: bool, saves: &mut Saves) -> Self {
        let score = u64::try_from(game.standing(0).score).unwrap_or(0);
        let edition = Edition::of(stage);
        let previous_best = best_hunt(entry, edition, is_assisted, saves.records());
        let is_record = score > previous_best.unwrap_or(0);
        if is_record {
            saves.offer(&key_of(entry), Record::new(edition, is_assisted, game.time(), score));
        }
        Self { previous_best, is_record }
    }
}

/// The highest score on this edition of an arena.
pub fn best_hunt(entry: &StageEntry, edition: Edition, is_assisted: bool, records: &Records) -> Option<u64> {
    records.best(&key_of(entry), edition, is_assisted).map(|record| record.score)
}

fn key_of(entry: &StageEntry) -> String {
    format!("hunt:{}", entry.key)
}

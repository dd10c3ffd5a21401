//! Carries records over to newer physics, where their replays still give them.

use super::{Edition, Record, Records};
use crate::pausing::run_through;
use crate::replay::Replay;
use crate::sim::{Outcome, PHYSICS_VERSION};
use crate::stage::Stage;

/// Times are kept to the millisecond, so two that are this near are one.
const SAME_TIME: f64 = 0.0005;

impl Records {
    /// The records of older physics that have a replay, and that have not been [`renewed`](Record::renewed) yet.
    pub fn awaiting_renewal(&self, key: &str) -> Vec<Record> {
        let all = self.all(key);
        let is_renewed =
            |old: &Record| all.iter().any(|new| new.edition.physics == PHYSICS_VERSION && new.replay == old.replay);
        let older = all.iter().filter(|record| record.edition.physics < PHYSICS_VERSION);
        older.filter(|record| record.replay.is_some() && !is_renewed(record)).cloned().collect()
    }
}

impl Record {
    /// The same record for the stage's present edition, if `replay` is its run and still verifies.
    ///
    /// [`Offer`](Records::offer) that as a new record. The old one stays as it is.
    pub fn renewed(&self, stage: &Stage, replay: &Replay) -> Option<Self> {
        run_through(self.renewed_pausing(stage, replay))
    }

    #[doc(hidden)]
    pub async fn renewed_pausing(&self, stage: &Stage, replay: &Replay) -> Option<Self> {
        let header = &replay.header;
        let is_its_run = header.fingerprint == self.edition.fingerprint
            && header.outcome == Some(Outcome::Goal)
            && (header.time - self.time).abs() < SAME_TIME
            && header.marks.assisted == self.assisted;
        let holds = is_its_run && replay.verify_pausing(stage).await.is_ok();
        holds.then(|| Self { edition: Edition::of(stage), ..self.clone() })
    }
}

//! Best times and scores, and the progress on each stage.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::migration::{award_medals_of_format_1, open_stages_of_format_2};
use super::{Progress, SaveDocument};
use crate::sim::PHYSICS_VERSION;
use crate::stage::Stage;

/// The exact stage or course, and the exact physics, that a time was set on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edition {
    pub fingerprint: u64,
    pub physics: u32,
}

/// The best run of one edition, with or without assists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    pub edition: Edition,
    pub assisted: bool,
    pub time: f64,
    /// The highest score, which may be from a slower run.
    pub score: u64,
    /// The name of a stage record's file in the replays folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// A course's running time at the end of each stage, or none where a warp skipped it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<Option<f64>>,
}

impl Edition {
    /// The edition that a run on this stage now has.
    pub fn of(stage: &Stage) -> Self {
        Self { fingerprint: stage.fingerprint(), physics: PHYSICS_VERSION }
    }
}

impl Record {
    pub fn new(edition: Edition, assisted: bool, time: f64, score: u64) -> Self {
        Self { edition, assisted, time, score, ..Self::default() }
    }

    fn is_for(&self, edition: Edition, assisted: bool) -> bool {
        self.edition == edition && self.assisted == assisted
    }
}

/// Every record, by the key of its stage or course. Nothing is ever taken out, so any two can be merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Records {
    records: BTreeMap<String, Vec<Record>>,
    #[serde(default)]
    progress: BTreeMap<String, Progress>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    kept_open: BTreeSet<String>,
}

impl Records {
    /// Keeps the record if it is the fastest of its kind, and says whether it was.
    pub fn offer(&mut self, key: &str, record: Record) -> bool {
        let kept = self.records.entry(key.to_owned()).or_default();
        let Some(rival) = kept.iter_mut().find(|rival| rival.is_for(record.edition, record.assisted)) else {
            kept.push(record);
            return true;
        };
        let is_faster = record.time < rival.time;
        let score = record.score.max(rival.score);
        if is_faster {
            *rival = record;
        }
        rival.score = score;
        is_faster
    }

    /// Whether any edition was ever finished, with assists or not.
    pub fn is_cleared(&self, key: &str) -> bool {
        !self.all(key).is_empty()
    }

    pub fn best(&self, key: &str, edition: Edition, assisted: bool) -> Option<&Record> {
        self.all(key).iter().find(|record| record.is_for(edition, assisted))
    }

    /// The fastest record from any edition but this one.
    pub fn old(&self, key: &str, edition: Edition) -> Option<&Record> {
        self.all(key).iter().filter(|record| record.edition != edition).min_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// The names of the replays that hold records.
    pub fn replays(&self) -> impl Iterator<Item = &str> {
        self.records.values().flatten().filter_map(|record| record.replay.as_deref())
    }

    pub fn all(&self, key: &str) -> &[Record] {
        self.records.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn progress(&self, key: &str) -> Progress {
        self.progress.get(key).copied().unwrap_or_default()
    }

    /// Keeps each part of `progress` that is better than the stage has.
    pub fn award(&mut self, key: &str, progress: Progress) {
        let merged = self.progress(key).merged(progress);
        if merged != Progress::default() {
            self.progress.insert(key.to_owned(), merged);
        }
    }

    pub fn count_attempt(&mut self, key: &str) {
        let progress = self.progress.entry(key.to_owned()).or_default();
        progress.attempts = progress.attempts.saturating_add(1);
    }

    /// Whether the stage was open in an earlier order of its world, and so stays open.
    pub fn is_kept_open(&self, key: &str) -> bool {
        self.kept_open.contains(key)
    }
}

impl SaveDocument for Records {
    const NAME: &'static str = "records";
    const FORMAT: u32 = 3;

    fn absorb(&mut self, newer: &Self) {
        for (key, records) in &newer.records {
            for record in records {
                self.offer(key, record.clone());
            }
        }
        for (key, &progress) in &newer.progress {
            self.award(key, progress);
        }
        self.kept_open.extend(newer.kept_open.iter().cloned());
    }

    fn migrate(&mut self, from_format: u32) {
        if from_format <= 1 {
            award_medals_of_format_1(self);
        }
        if from_format <= 2 {
            self.kept_open.extend(open_stages_of_format_2(self));
        }
    }
}

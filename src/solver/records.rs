//! Tables of the best state that has been seen at each place.
//!
//! A time limit is met, and a run-up is long enough, only if a gain at one place is carried on to those after it. So
//! the search goes on at once from a state that breaks a record.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::archive::priority;
use super::cell::KeyMap;
use super::snapshot::Snapshot;
use crate::math::Random;

/// About what a record takes in the tables, with its share of the trails.
const RECORD_BYTES: usize = 250;
/// A record is broken only by this much, so that the search does not spend itself on small gains.
const MARGIN: f64 = 0.15;

/// A state's bid for a record.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    /// Which record.
    pub key: u64,
    /// In seconds. More is better.
    pub merit: f64,
    pub handicap: f64,
}

#[derive(Default)]
pub(super) struct RecordTable {
    records: Vec<Record>,
    indices: KeyMap<usize>,
    /// The least tried is on top and, among those, the latest to be queued.
    queue: BinaryHeap<QueueEntry>,
    /// How many entries have been queued.
    queued: u64,
}

struct Record {
    snapshot: Snapshot,
    merit: f64,
    handicap: f64,
    tries: u32,
    /// The number of its entry in the queue. Its earlier entries are stale.
    entry: u64,
}

/// It is ordered by its fields in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    priority: Reverse<u32>,
    number: u64,
    record: usize,
}

impl RecordTable {
    pub fn bytes(&self) -> usize {
        self.records.len() * RECORD_BYTES
    }

    pub fn contains(&self, key: u64) -> bool {
        self.indices.contains_key(&key)
    }

    pub fn is_broken_by(&self, claim: &Claim) -> bool {
        self.indices.get(&claim.key).is_none_or(|&index| claim.merit > self.records[index].merit + MARGIN)
    }

    /// Keeps the state if it breaks its record.
    pub fn offer(&mut self, claim: Claim, snapshot: &Snapshot, random: &mut Random) {
        if !self.is_broken_by(&claim) {
            return;
        }
        let mut record =
            Record { snapshot: snapshot.clone(), merit: claim.merit, handicap: claim.handicap, tries: 0, entry: 0 };
        let index = *self.indices.entry(claim.key).or_insert(self.records.len());
        match self.records.get_mut(index) {
            Some(old) => {
                // The greater the gain, the less the old state's tries say about the new one.
                record.tries = (f64::from(old.tries) / (1.0 + 2.0 * (claim.merit - old.merit))) as u32;
                *old = record;
            }
            None => self.records.push(record),
        }
        self.enqueue(index, random);
    }

    /// A state to go on from, which has been little tried.
    pub fn choose(&mut self, random: &mut Random) -> Option<Snapshot> {
        let mut entries = std::iter::from_fn(|| self.queue.pop());
        let index = entries.find(|entry| entry.is_current(&self.records))?.record;
        self.records[index].tries += 1;
        self.enqueue(index, random);
        Some(self.records[index].snapshot.clone())
    }

    fn enqueue(&mut self, index: usize, random: &mut Random) {
        let record = &mut self.records[index];
        self.queued += 1;
        record.entry = self.queued;
        let priority = Reverse(priority(record.tries, record.handicap, random));
        self.queue.push(QueueEntry { priority, number: self.queued, record: index });
        if self.queue.len() > 2 * self.records.len() {
            self.queue.retain(|entry| entry.is_current(&self.records));
        }
    }
}

impl QueueEntry {
    fn is_current(&self, records: &[Record]) -> bool {
        records[self.record].entry == self.number
    }
}

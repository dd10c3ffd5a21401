//! States that the random search can go back to, in bounded memory.
//!
//! A snapshot is a saved state and the moves that were played since. A small state is saved for every snapshot. A large
//! one is saved seldom, and none is once the memory is full. The moves are then played again.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::objective::Objective;
use super::pool::Worker;
use super::runner::Runner;
use super::trail::Trail;

/// A state is saved only after one move for each this many bytes of it.
const BYTES_PER_MOVE: usize = 8 << 10;
/// A larger state is never saved, since every rollout of a batch may hold one.
const LARGEST_SAVED: usize = 2 << 20;

#[derive(Clone)]
pub(super) struct Snapshot {
    pub trail: Trail,
    pub saved: SavedPoint,
}

/// The latest state on a trail that was saved.
#[derive(Clone)]
pub(super) struct SavedPoint {
    state: Arc<SavedState>,
    /// How many of the trail's moves came after it.
    pub moves_since: usize,
}

struct SavedState {
    runner: Runner,
    tally: ByteTally,
}

/// The bytes of all the saved states that are still in use.
#[derive(Clone, Default)]
pub(super) struct ByteTally(Arc<AtomicUsize>);

impl ByteTally {
    pub fn save(&self, runner: &Runner) -> SavedPoint {
        self.0.fetch_add(runner.bytes(), Ordering::Relaxed);
        SavedPoint { state: Arc::new(SavedState { runner: runner.clone(), tally: self.clone() }), moves_since: 0 }
    }

    /// It must be read only between batches. During one, it depends on which core is ahead.
    pub fn bytes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for SavedState {
    fn drop(&mut self) {
        self.tally.0.fetch_sub(self.runner.bytes(), Ordering::Relaxed);
    }
}

impl SavedPoint {
    pub fn is_worth_replacing_by(&self, runner: &Runner) -> bool {
        runner.bytes() <= (self.moves_since * BYTES_PER_MOVE).min(LARGEST_SAVED)
    }
}

impl Snapshot {
    /// Puts the worker's runner in this state, and gives the ticks that were played to get there.
    pub fn restore(&self, objective: &Objective, worker: &mut Worker) -> u64 {
        worker.runner.clone_from(&self.saved.state.runner);
        let mut ticks = 0;
        for held in self.trail.last_moves(self.saved.moves_since) {
            ticks += u64::from(worker.runner.play(objective, &mut worker.surveyor, held, |_, _| {}).ticks);
        }
        ticks
    }
}

//! Sharing a search's work among the cores.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::objective::Objective;
use super::runner::Runner;
use super::surveyor::Surveyor;
use crate::stage::Stage;

/// The most memory for all workers together.
const WORKERS_BYTES: usize = 256 << 20;
/// About the most that a worker's state and caches take for each object of the stage.
const BYTES_PER_OBJECT: usize = 1000;

/// What a parallel job borrows. Its caches last from one job to the next.
pub(super) struct Worker {
    pub runner: Runner,
    pub surveyor: Surveyor,
}

pub(super) struct WorkerPool {
    idle: Mutex<Vec<Worker>>,
    most_workers: usize,
}

/// How many runs of a stage may be played at once, whatever the number of cores.
pub(super) fn most_workers(stage: &Stage) -> usize {
    (WORKERS_BYTES / (BYTES_PER_OBJECT * stage.objects.len().max(1))).max(1)
}

impl WorkerPool {
    pub fn new(stage: &Stage) -> Self {
        Self { idle: Mutex::default(), most_workers: most_workers(stage) }
    }

    /// Runs `job` on each item, on all cores. The results are in the order of the items. No job is begun after the
    /// deadline.
    pub fn map<I: Sync, O: Send>(
        &self,
        objective: &Objective,
        items: &[I],
        job: impl Fn(&mut Worker, &I) -> O + Sync,
    ) -> Vec<O> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |item| {
            if objective.deadline.has_passed() {
                return None;
            }
            let kept = idle().pop();
            let mut worker = kept
                .unwrap_or_else(|| Worker { runner: Runner::new(objective), surveyor: Surveyor::new(objective.stage) });
            let done = job(&mut worker, item);
            idle().push(worker);
            Some(done)
        };
        let share = items.len().div_ceil(self.most_workers).max(1);
        items.par_chunks(share).with_max_len(1).flat_map_iter(|items| items.iter().filter_map(work)).collect()
    }
}

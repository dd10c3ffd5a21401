//! Which search to make, and how far it has got.

use std::sync::Weak;
use std::sync::atomic::{AtomicU8, Ordering};

use serde::{Deserialize, Serialize};
use tiltway::solver::Progress;
use tiltway::source::Files;
use tiltway::stage::Stage;

use crate::game::editor::bot_rounds;
use crate::game::editor::findings::{Finding, OnProgress, prove, rate, solve};

const SOLVING_SECONDS: f64 = 30.0;
const LONGER_SECONDS: f64 = 300.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Search {
    Solve,
    SolveLonger,
    Rate,
    Prove { sets_medals: bool },
}

impl Search {
    /// `files` has the stage's proofs.
    pub(super) fn run(self, files: &dyn Files, stage: &Stage, on_progress: OnProgress) -> Finding {
        match self {
            Self::Rate if stage.is_arena() => bot_rounds::rate(stage, &mut |spent| on_progress(Progress::at(spent))),
            _ if stage.is_arena() => bot_rounds::prove(stage),
            Self::Solve => solve(stage, SOLVING_SECONDS, on_progress),
            Self::SolveLonger => solve(stage, LONGER_SECONDS, on_progress),
            Self::Rate => rate(stage, on_progress),
            Self::Prove { sets_medals } => prove(files, stage, sets_medals, on_progress),
        }
    }
}

/// Where a search says how much of its budget is spent.
pub struct SpentPercent {
    percent: Weak<AtomicU8>,
    /// The search is the one at `index`, of `count` that are made in turn.
    index: usize,
    count: usize,
}

impl SpentPercent {
    pub fn new(percent: Weak<AtomicU8>) -> Self {
        Self { percent, index: 0, count: 1 }
    }

    pub fn part(&self, index: usize, count: usize) -> Self {
        Self { percent: self.percent.clone(), index, count }
    }

    /// Gives false once nobody is waiting for the search.
    pub fn report(&self, fraction: f64) -> bool {
        let Some(percent) = self.percent.upgrade() else { return false };
        percent.store(((self.index as f64 + fraction) / self.count as f64 * 100.0) as u8, Ordering::Relaxed);
        true
    }
}

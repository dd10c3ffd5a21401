//! Which search to make, and how far it has got.

use std::sync::Weak;
use std::sync::atomic::{AtomicU8, Ordering};

use serde::{Deserialize, Serialize};
use tiltway::stage::Stage;

use crate::game::editor::findings::{Finding, OnProgress, rate, solve};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Search {
    Solve,
    Rate,
}

impl Search {
    pub(super) fn run(self, stage: &Stage, on_progress: OnProgress) -> Finding {
        match self {
            Self::Solve => solve(stage, on_progress),
            Self::Rate => rate(stage, on_progress),
        }
    }
}

/// Where a search says how much of its budget is spent.
pub struct SpentPercent(pub Weak<AtomicU8>);

impl SpentPercent {
    /// Gives false once nobody is waiting for the search.
    pub(super) fn report(&self, fraction: f64) -> bool {
        let Some(percent) = self.0.upgrade() else { return false };
        percent.store((fraction * 100.0) as u8, Ordering::Relaxed);
        true
    }
}

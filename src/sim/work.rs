//! The limits on a run's work. They are counted and never timed, so they are the same on every machine.

use serde::{Deserialize, Serialize};

use crate::physics::Meter;

/// The units of work that each tick is given. `physics/meter.rs` says what a unit is.
const TICK_WORK: u64 = 40_000;
/// The most that earlier ticks can have left for a later one. A run starts with this much.
const RESERVE: u64 = 4_000_000;
const RUN_WORK: u64 = 2_000_000_000;
const MOST_WAITING_ACTIONS: usize = 1_000_000;

/// A limit that stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WorkLimit {
    #[error(
        "the run passed the limit on the work of a tick: too many bodies, triangles or rules act at once, or \
         something near the ball turns too fast for its number of triangles"
    )]
    Tick,
    #[error("the run passed the limit on the work of a whole run: the stage is too costly to play for this long")]
    Run,
    #[error("the run passed the limit of a million actions that wait for their delays")]
    WaitingActions,
}

/// What a run has spent. A return to a checkpoint does not turn it back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct WorkAccount {
    reserve: u64,
    total: u64,
    pub passed: Option<WorkLimit>,
}

impl WorkAccount {
    pub const NEW: Self = Self { reserve: RESERVE, total: 0, passed: None };

    /// The meter for the next tick. Each of `balls` is allowed what a lone ball is.
    #[inline]
    pub fn meter(&self, balls: u64) -> Meter {
        Meter::allowing((self.reserve + TICK_WORK) * balls)
    }

    /// Whether a run could have come to this.
    pub fn is_sound(&self) -> bool {
        self.reserve <= RESERVE && self.total <= 2 * RUN_WORK
    }

    /// Takes a tick's work from the account, and notes any limit that it passed.
    #[inline]
    pub fn pay(&mut self, meter: &Meter, balls: u64, waiting_actions: usize) {
        let spent = meter.spent() / balls;
        self.reserve = (self.reserve + TICK_WORK).saturating_sub(spent).min(RESERVE);
        self.total += spent;
        if meter.is_exhausted() {
            self.passed = Some(WorkLimit::Tick);
        } else if self.total > RUN_WORK {
            self.passed = Some(WorkLimit::Run);
        } else if waiting_actions > MOST_WAITING_ACTIONS {
            self.passed = Some(WorkLimit::WaitingActions);
        }
    }
}

//! The moves that lead from the start of a run to a state.

use std::sync::Arc;

use super::objective::Objective;
use super::runner::{Move, RunStatus, Runner};
use super::surveyor::Surveyor;
use crate::replay::{Marks, Recorder, Replay};

/// Seconds past the deadline in which a run that was found may still be recorded.
const RECORDING_GRACE: f64 = 0.5;

/// A linked list of stretches of moves. Trails that begin alike share those stretches.
#[derive(Clone, Default)]
pub(super) struct Trail {
    last: Option<Arc<Stretch>>,
    /// How many of the last stretch's moves belong to this trail.
    used: usize,
}

struct Stretch {
    before: Trail,
    moves: Vec<Move>,
}

impl Trail {
    pub fn followed_by(&self, moves: Vec<Move>) -> Self {
        Self { used: moves.len(), last: Some(Arc::new(Stretch { before: self.clone(), moves })) }
    }

    /// The same trail, with only the first `used` moves of its last stretch.
    pub fn cut_to(&self, used: usize) -> Self {
        Self { last: self.last.clone(), used }
    }

    /// Its last `count` moves, or all if it has fewer, in the order of play.
    pub fn last_moves(&self, count: usize) -> Vec<Move> {
        let trails = std::iter::successors(Some(self), |trail| Some(&trail.last.as_ref()?.before));
        let stretches = trails.filter_map(|trail| Some(&trail.last.as_ref()?.moves[..trail.used]));
        let mut moves: Vec<_> = stretches.flat_map(|moves| moves.iter().rev()).take(count).copied().collect();
        moves.reverse();
        moves
    }

    /// Gives `None` unless it wins before the time is up.
    pub fn record(&self, objective: &Objective) -> Option<Replay> {
        let (run, end) = self.play(objective);
        end.has_won(objective).then_some(run)
    }

    /// Plays it again from the start, until it or the run ends or the time is up. Gives the ball as it then is.
    pub fn play(&self, objective: &Objective) -> (Replay, Runner) {
        let mut objective = objective.clone();
        objective.deadline = objective.deadline.later_by(RECORDING_GRACE);
        let mut runner = Runner::new(&objective);
        let mut surveyor = Surveyor::new(objective.stage);
        let mut recorder = Recorder::new(objective.stage);
        recorder.marks = Marks { simulated: true, ..Marks::default() };
        for held in self.last_moves(usize::MAX) {
            let result = runner.play(&objective, &mut surveyor, held, |input, state| recorder.record(input, state));
            if result.status != RunStatus::Rolling {
                break;
            }
        }
        (recorder.replay(&runner.state), runner)
    }
}

impl Drop for Stretch {
    /// A long trail would overflow the stack if each stretch dropped the one before it.
    fn drop(&mut self) {
        while let Some(mut before) = self.before.last.take().and_then(Arc::into_inner) {
            self.before.last = before.before.last.take();
        }
    }
}

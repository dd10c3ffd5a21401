//! Checking what a replay claims, by simulating its inputs again.

use super::ghost_check::{GhostCheck, Tolerance};
use super::{Header, Replay, TICKS_BETWEEN_PAUSES};
use crate::pausing::{pause_every, run_through};
use crate::scene::{TICK, TICK_RATE};
use crate::sim::{Input, PHYSICS_VERSION, State, WorkLimit, step};
use crate::stage::Stage;

/// The time of a run's end is rounded to this many seconds.
const TIME_RESOLUTION: f64 = 0.001;

/// Why a replay does not verify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    #[error("it is of another stage, or of this one before an edit that affects play")]
    AnotherStage,
    /// Its physics is newer, or is older and its inputs no longer give its outcome, time and score.
    #[error(
        "it was made with other physics (version {version}, not {PHYSICS_VERSION}), and its result does not hold under \
         these. It can still be watched"
    )]
    OtherPhysics { version: u32 },
    #[error("its run diverged between {second} s and {} s", .second + 1)]
    Diverged { second: u32 },
    /// Its result holds, but its track is not that of the run.
    #[error("its ghost leaves its run between {second} s and {} s", .second + 1)]
    Ghost { second: u32 },
    #[error("it claims to be of another stage: the id that it names is not this stage's")]
    AnotherId,
    #[error(transparent)]
    PassedLimit(WorkLimit),
}

impl Replay {
    /// Simulates the inputs again, and gives the last state if all is as the replay claims.
    ///
    /// A replay of older physics must give its outcome, time and score, and stay near its ghost. Its hash may differ.
    pub fn verify(&self, stage: &Stage) -> Result<State, Mismatch> {
        run_through(self.verify_pausing(stage))
    }

    #[doc(hidden)]
    pub async fn verify_pausing(&self, stage: &Stage) -> Result<State, Mismatch> {
        let end = self.verify_run(stage).await?;
        // A replay with no id claims none, so a stage may be given its id later.
        if self.header.stage_id.is_some() && self.header.stage_id != stage.id {
            return Err(Mismatch::AnotherId);
        }
        Ok(end)
    }

    /// Like [`verify`](Self::verify), whatever the stage's id.
    pub(crate) async fn verify_run(&self, stage: &Stage) -> Result<State, Mismatch> {
        let other_physics = Mismatch::OtherPhysics { version: self.header.physics };
        if self.header.physics > PHYSICS_VERSION {
            return Err(other_physics);
        }
        if !self.is_of(stage) {
            return Err(Mismatch::AnotherStage);
        }
        let tolerance = if self.is_outdated() { Tolerance::DRIFT } else { Tolerance::EXACT };
        let mut state = self.header.marks.start(stage);
        let mut ghost = GhostCheck::new(stage, &self.track, self.header.ticks, tolerance);
        ghost.follow(&state);
        let holds = if self.is_outdated() {
            self.gives_its_result(stage, &mut state, &mut ghost).await
        } else {
            self.gives_its_states(stage, &mut state, &mut ghost).await
        };
        if let Some(limit) = state.passed_limit() {
            return Err(Mismatch::PassedLimit(limit));
        }
        if !holds {
            let diverged = Mismatch::Diverged { second: second_of(state.tick()) };
            return Err(if self.is_outdated() { other_physics } else { diverged });
        }
        match ghost.first_false_tick() {
            Some(tick) => Err(Mismatch::Ghost { second: second_of(tick) }),
            None => Ok(state),
        }
    }

    /// Plays until the inputs end, or until a state is not the one that was recorded.
    async fn gives_its_states(&self, stage: &Stage, state: &mut State, ghost: &mut GhostCheck<'_>) -> bool {
        let mut checks = self.checks.iter();
        for (tick, &input) in self.inputs.iter().enumerate() {
            pause_every(TICKS_BETWEEN_PAUSES, tick).await;
            if state.ending().is_some() {
                return false;
            }
            step(stage, state, input);
            ghost.follow(state);
            if state.tick().is_multiple_of(TICK_RATE) && checks.next() != Some(&(state.hash() as u16)) {
                return false;
            }
        }
        self.header.with_result_of(state) == self.header
    }

    /// Plays until the inputs or the run end.
    async fn gives_its_result(&self, stage: &Stage, state: &mut State, ghost: &mut GhostCheck<'_>) -> bool {
        let header = &self.header;
        // Two ticks share a millisecond, so a goal with the same time may now be in the tick before or after.
        let spare = header.outcome.map(|_| Input::default());
        for (tick, input) in self.inputs.iter().copied().chain(spare).enumerate() {
            pause_every(TICKS_BETWEEN_PAUSES, tick).await;
            if state.ending().is_some() {
                break;
            }
            step(stage, state, input);
            ghost.follow(state);
        }
        let result = Header { hash: header.hash, ticks: header.ticks, ..header.with_result_of(state) };
        result == *header && header.ends_in_last_tick() && self.inputs.len() == header.ticks as usize
    }
}

impl Header {
    fn ends_in_last_tick(&self) -> bool {
        let left_over = f64::from(self.ticks) * TICK - self.time;
        (-TIME_RESOLUTION..=TICK + TIME_RESOLUTION).contains(&left_over)
    }
}

/// The second that a tick is part of, counted from 0.
fn second_of(tick: u32) -> u32 {
    tick.saturating_sub(1) / TICK_RATE
}

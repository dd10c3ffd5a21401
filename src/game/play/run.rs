//! One try at a stage. It turns the time of frames into whole ticks, and records them.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::{Component, default};
use tiltway::math::DVec2;
use tiltway::replay::{Marks, Recorder, Replay};
use tiltway::sim::{Input, Outcome, State};
use tiltway::stage::Stage;

use super::frame::{RunFrame, RunNews};
use super::history::RunHistory;
use super::tick_clock::TickClock;
use crate::game::platform::Instant;

const SLOW_MOTION: f64 = 0.35;
const REWIND_SPEED: f64 = 1.5;

/// How fast the game goes in one frame.
#[derive(Clone, Copy)]
pub struct GameSpeed {
    /// The player's setting. Below 1, it is an assist.
    pub factor: f64,
    /// It makes the run practice.
    pub slow_motion: bool,
}

impl GameSpeed {
    pub const FULL: Self = Self { factor: 1.0, slow_motion: false };
}

#[derive(Component)]
pub struct Run {
    stage: Arc<Stage>,
    history: RunHistory,
    saved: Option<RunHistory>,
    clock: TickClock,
    is_from_start: bool,
    news: RunNews,
}

impl Run {
    pub fn new(stage: Arc<Stage>, more_time: bool) -> Self {
        let history = RunHistory::from_start(&stage, more_time);
        Self { stage, history, saved: None, clock: default(), is_from_start: true, news: RunNews::of_a_jump() }
    }

    /// A run that begins somewhere other than the stage's start. Its replay does not verify.
    pub fn starting_in(state: State, stage: Arc<Stage>) -> Self {
        let history = RunHistory::new(&stage, state, Recorder::new(&stage));
        Self { stage, history, saved: None, clock: default(), is_from_start: false, news: RunNews::of_a_jump() }
    }

    /// A practice run that has already made these moves, with that moment saved.
    pub fn taken_over(stage: Arc<Stage>, more_time: bool, inputs: &[Input]) -> Self {
        let mut run = Self::new(stage, more_time);
        for &input in inputs {
            run.history.step(&run.stage, input);
        }
        run.save();
        run
    }

    /// The run of a replay that was left before its end, at the moment when it was left.
    pub fn resumed(stage: Arc<Stage>, replay: &Replay) -> Self {
        let mut run = Self::new(stage, replay.header.marks.more_time);
        run.history.recorder.marks = replay.header.marks;
        for &input in &replay.inputs {
            run.history.step(&run.stage, input);
        }
        run
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    pub fn state(&self) -> &State {
        &self.history.now.state
    }

    /// None until the run ends.
    pub fn outcome(&self) -> Option<Outcome> {
        self.state().ending().map(|ending| ending.outcome)
    }

    pub fn marks(&self) -> Marks {
        self.history.recorder.marks
    }

    /// One for each tick, up to the run's end.
    pub fn inputs(&self) -> &[Input] {
        &self.history.inputs
    }

    /// Whether its inputs alone give this run again.
    pub fn is_from_start(&self) -> bool {
        self.is_from_start
    }

    /// How far through the latest tick this frame falls.
    pub fn fraction(&self) -> f64 {
        self.clock.fraction()
    }

    /// A copy of the run so far.
    pub fn replay(&self) -> Replay {
        self.history.recorder.replay(self.state())
    }

    /// Whether it has begun and not ended.
    pub fn is_under_way(&self) -> bool {
        self.outcome().is_none() && !self.history.inputs.is_empty()
    }

    /// Runs the ticks that fit in `seconds`, asking for the stick on each. Gives the replay if the run ends.
    pub fn advance(
        &mut self,
        seconds: f64,
        speed: GameSpeed,
        mut stick: impl FnMut(&State) -> DVec2,
    ) -> Option<Replay> {
        if self.outcome().is_none() {
            self.history.recorder.marks.practice |= speed.slow_motion;
            self.history.recorder.marks.assisted |= speed.factor < 1.0;
        }
        let factor = speed.factor * if speed.slow_motion { SLOW_MOTION } else { 1.0 };
        let began = Instant::now();
        let mut ended = None;
        for _ in 0..self.clock.advance(seconds, factor) {
            let stick = if self.outcome().is_none() { stick(self.state()) } else { DVec2::ZERO };
            let input = Input::new(stick, self.history.now.chase.heading());
            let has_just_ended = self.history.step(&self.stage, input);
            if has_just_ended {
                ended = Some(self.replay());
            }
            self.news.events.extend_from_slice(self.history.now.state.events());
        }
        self.news.has_advanced = true;
        self.news.stepping += began.elapsed();
        ended
    }

    pub fn rewind(&mut self, seconds: f64) {
        self.history.recorder.marks.practice = true;
        self.news.has_advanced = true;
        self.news.has_jumped = true;
        let ticks = self.clock.advance(seconds, -REWIND_SPEED);
        if ticks > 0 {
            self.history.go_back(&self.stage, ticks);
        }
    }

    /// Saves this moment, unless the run is over. Says whether it did. A saved moment outlasts a retry.
    pub fn save(&mut self) -> bool {
        if self.outcome().is_some() {
            return false;
        }
        self.history.recorder.marks.practice = true;
        self.saved = Some(self.history.clone());
        true
    }

    /// Goes back to the saved moment, if there is one. Says whether it did.
    pub fn load(&mut self) -> bool {
        let Some(saved) = &self.saved else { return false };
        self.history = saved.clone();
        self.news.has_jumped = true;
        true
    }

    pub fn retry(&mut self, more_time: bool) {
        let saved = self.saved.take();
        *self = Self::new(self.stage.clone(), more_time);
        self.saved = saved;
    }

    /// This moment through the chase camera, with all that has happened since the last call.
    pub fn take_frame(&mut self) -> RunFrame {
        let news = std::mem::take(&mut self.news);
        let eye = self.history.now.chase.eye(self.fraction());
        RunFrame { fraction: self.fraction(), news, ..RunFrame::still(&self.stage, self.state(), eye) }
    }
}

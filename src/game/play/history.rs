//! A run and its past, which can be rewound.

use std::sync::Arc;

use tiltway::camera::Chase;
use tiltway::replay::Recorder;
use tiltway::sim::{Input, State, step};
use tiltway::stage::Stage;

/// A rewind goes back to the last snapshot before its tick, and steps on from there.
const TICKS_A_SNAPSHOT: usize = 60;

/// The simulation and its camera at one tick.
#[derive(Clone)]
pub(super) struct RunSnapshot {
    pub state: State,
    pub chase: Chase,
}

impl RunSnapshot {
    fn step(&mut self, stage: &Stage, input: Input) {
        step(stage, &mut self.state, input);
        self.chase.follow(stage, &self.state);
    }
}

/// The recorder holds the run's marks, so a saved state keeps the marks that it was saved with.
#[derive(Clone)]
pub(super) struct RunHistory {
    pub now: RunSnapshot,
    pub recorder: Recorder,
    pub inputs: Vec<Input>,
    snapshots: Vec<Arc<RunSnapshot>>,
}

impl RunHistory {
    pub fn from_start(stage: &Stage, more_time: bool) -> Self {
        let mut recorder = Recorder::new(stage);
        recorder.marks.more_time = more_time;
        recorder.marks.assisted = more_time;
        let state = recorder.marks.start(stage);
        Self::new(stage, state, recorder)
    }

    pub fn new(stage: &Stage, state: State, recorder: Recorder) -> Self {
        let now = RunSnapshot { chase: Chase::new(stage, &state), state };
        Self { snapshots: vec![Arc::new(now.clone())], now, recorder, inputs: Vec::new() }
    }

    /// Says whether this tick ended the run. Later ticks are only for show, and are not recorded.
    pub fn step(&mut self, stage: &Stage, input: Input) -> bool {
        let was_over = self.now.state.ending().is_some();
        self.now.step(stage, input);
        if was_over {
            return false;
        }
        self.recorder.record(input, &self.now.state);
        self.inputs.push(input);
        if self.inputs.len().is_multiple_of(TICKS_A_SNAPSHOT) {
            self.snapshots.push(Arc::new(self.now.clone()));
        }
        self.now.state.ending().is_some()
    }

    pub fn go_back(&mut self, stage: &Stage, ticks: usize) {
        let tick = self.inputs.len().saturating_sub(ticks);
        let snapshot = tick / TICKS_A_SNAPSHOT;
        self.inputs.truncate(tick);
        self.recorder.truncate(tick as u32);
        self.snapshots.truncate(snapshot + 1);
        self.now = RunSnapshot::clone(&self.snapshots[snapshot]);
        for &input in &self.inputs[snapshot * TICKS_A_SNAPSHOT..] {
            self.now.step(stage, input);
        }
    }
}

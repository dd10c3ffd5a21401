//! What a player gets for holding a key, or two, and doing nothing else.

use super::budget::Deadline;
use crate::camera::Leash;
use crate::math::DVec2;
use crate::replay::{Marks, Recorder, Replay};
use crate::sim::{Input, Outcome, State, step};
use crate::stage::Stage;

/// The sticks that the keys give.
const KEYS: [[f64; 2]; 8] =
    [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [1.0, -1.0], [0.0, -1.0], [-1.0, -1.0], [-1.0, 0.0], [-1.0, 1.0]];
/// Seconds after which a key is let go, on a stage whose time limit is longer.
const LONGEST_HOLD: f64 = 120.0;

/// The runs that reach a goal with one of the eight directions held through the chase camera, from the quickest.
/// It stops looking after `seconds`.
pub fn held_key_wins(stage: &Stage, seconds: Option<f64>) -> Vec<Replay> {
    let deadline = Deadline::after(seconds);
    let mut wins: Vec<_> = KEYS.into_iter().filter_map(|stick| hold(stage, stick.into(), deadline)).collect();
    wins.sort_by(|a, b| a.header.time.total_cmp(&b.header.time));
    wins
}

/// Gives `None` unless it wins.
fn hold(stage: &Stage, stick: DVec2, deadline: Deadline) -> Option<Replay> {
    let mut state = State::new(stage);
    let mut leash = Leash::new(&state);
    let mut recorder = Recorder::new(stage);
    recorder.marks = Marks { simulated: true, ..Marks::default() };
    while state.ending().is_none() && state.time() < LONGEST_HOLD && !deadline.stops_at(state.tick()) {
        let input = Input::new(stick, leash.heading());
        step(stage, &mut state, input);
        leash.follow(&state);
        recorder.record(input, &state);
    }
    (state.ending()?.outcome == Outcome::Goal).then(|| recorder.replay(&state))
}

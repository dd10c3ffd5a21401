//! The counted limits on a run's work.

use tiltway::sim::{Input, Outcome, State, WorkLimit, step};
use tiltway::stage::Stage;

use crate::common::*;

const MEMBER: &str = "position = [50, 0, 0], shape.box = [1, 1, 1], group = \"g\"";
const SPINNER: &str =
    "position = [0, -0.5, 0], shape.cylinder = { radius = 1, height = 1, sides = 1024 }, spin = [0, 30000, 0]";

/// Plays with hands off until the run ends, or for `seconds`.
fn played(stage: &Stage, seconds: f64) -> State {
    let mut state = State::new(stage);
    while state.ending().is_none() && state.time() < seconds {
        step(stage, &mut state, Input::default());
    }
    state
}

#[test]
fn too_much_round_the_ball_stops_the_run() {
    let crowds = [
        SPINNER,
        "repeat.count = 20000, shape.sphere = 9, body = \"trigger\"",
        "repeat.count = 20000, position = [0, -0.5, 0], shape.box = [4, 1, 4]",
        "repeat.count = 3000, position = [0, -0.5, 0], shape.box = [4, 1, 4], spin = [0, 9, 0]",
    ];
    for crowd in crowds {
        let state = played(&throw(RESTING, STILL, "", &[SLAB, crowd]), 2.0);
        assert_eq!((state.passed_limit(), outcome(&state)), (Some(WorkLimit::Tick), Some(Outcome::Timeout)), "{crowd}");
    }
}

#[test]
fn a_busy_stage_that_a_designer_might_write_is_not_stopped() {
    let turntable = "position = [0, -0.5, 0], shape.cylinder = { radius = 6, height = 1 }, spin = [0, 720, 0]";
    let triggers = "repeat.count = 100, shape.sphere = 9, body = \"trigger\"";
    let state = played(&throw(RESTING, STILL, "", &[turntable, triggers]), 10.0);
    assert_eq!((state.passed_limit(), state.time()), (None, 10.0));
}

#[test]
fn a_queue_that_only_grows_stops_the_run() {
    let rules = "{ when = \"enter\", action = \"play\", group = \"g\", delay = 3600 },".repeat(4000);
    let blade = format!(
        "position = [0, 0.5, -3], shape.box = [8, 1, 0.1], body = \"trigger\", spin = [0, 3600, 0], on = [{rules}]"
    );
    let state = played(&throw(RESTING, STILL, "", &[SLAB, &blade, MEMBER]), 30.0);
    assert_eq!(state.passed_limit(), Some(WorkLimit::WaitingActions));
}

#[test]
fn a_run_is_stopped_at_the_same_tick_whatever_its_caches_hold_and_then_stands_still() {
    let spinners = SPINNER.replace("30000", "4000");
    let tiles = "repeat = { count = 300, move = [0.01, 0, 0] }, position = [0.8, 0, 0], shape.box = [0.01, 0.2, 0.2]";
    let stage = throw(RESTING, STILL, "", &[SLAB, &spinners, tiles]);
    let mut whole = played(&stage, 5.0);
    let mut cloned = State::new(&stage);
    while cloned.ending().is_none() {
        cloned = cloned.clone();
        step(&stage, &mut cloned, Input::default());
    }
    assert!(whole.passed_limit().is_some() && whole.tick() > 10 && whole == cloned);
    step(&stage, &mut whole, Input::default());
    assert_eq!((whole.position(), whole.stage_time()), (cloned.position(), cloned.stage_time()));
}

#[test]
fn the_commands_fail_on_a_run_that_passes_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("heavy.toml", throw_text(RESTING, STILL, "", &[SLAB, SPINNER]));
    for command in ["run heavy.toml", "bench heavy.toml", "soak heavy.toml"] {
        sandbox.run(command).assert_fails(1, "limit on the work of a tick");
    }
}

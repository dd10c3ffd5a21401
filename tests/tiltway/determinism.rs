//! A run is a function of the stage and the inputs, and of nothing else.

mod digests;

use tiltway::math::{DVec2, Random};
use tiltway::sim::{EventKind, Input, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::common::*;

/// Steps `state` and asserts that it goes through the same states, with the same events, as `expected`.
#[track_caller]
fn assert_repeats(stage: &Stage, state: &mut State, inputs: &[Input], expected: &[State]) {
    for (&input, expected) in inputs.iter().zip(expected) {
        step(stage, state, input);
        let is_same = state == expected && state.hash() == expected.hash() && state.events() == expected.events();
        assert!(is_same, "{} differs at tick {}", stage.name, state.tick());
    }
}

#[test]
fn a_rewind_to_any_tick_steps_to_the_same_bits() {
    let mut random = Random::new(5);
    for stage in stages_in("tests/stages") {
        let inputs: Vec<_> = random_inputs(random.word()).take(1500).collect();
        let run = states(&stage, inputs.clone());
        let mut reused = State::new(&stage);
        for _ in 0..20 {
            let from = random.below(run.len());
            let inputs = &inputs[from + 1..];
            let expected = &run[from + 1..run.len().min(from + 90)];
            // One has the caches of another moment, and the other has none.
            reused.clone_from(&run[from]);
            assert_repeats(&stage, &mut reused, inputs, expected);
            assert_repeats(&stage, &mut run[from].clone(), inputs, expected);
        }
    }
}

/// Plays `inputs`, retries, and asserts that the next run is that of a fresh load.
fn assert_retry_is_fresh(stage: &Stage, inputs: &[Input]) {
    let start = State::new(stage);
    let mut state = State::new(stage);
    for &input in inputs {
        step(stage, &mut state, input);
    }
    state.clone_from(&start);
    let loaded = Stage::load(&Disk, &stage.path).unwrap();
    assert!(state == State::new(&loaded), "{}", stage.name);
    let again: Vec<_> = inputs.iter().copied().chain(random_inputs(9).take(120)).collect();
    assert_repeats(stage, &mut state, &again, &states(&loaded, again.clone()));
}

#[test]
fn a_retry_at_any_tick_equals_a_fresh_load() {
    let mut random = Random::new(6);
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        for _ in 0..3 {
            assert_retry_is_fresh(&stage, &random_inputs(random.word()).take(random.below(900)).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_retry_in_the_middle_of_a_mechanic_equals_a_fresh_load() {
    type Moment = fn(&State) -> bool;
    let moments: [(&str, Moment); 11] = [
        ("wormhole", |state| has(state, EventKind::Warp)),
        ("quicksand", |state| state.sunk() > 0.01),
        ("pickups", |state| has(state, EventKind::Collect)),
        ("switches", |state| has(state, EventKind::Switch)),
        ("switches", |state| has(state, EventKind::Show)),
        ("touch-platforms", |state| state.position().y > 1.0),
        ("checkpoint", |state| has(state, EventKind::Checkpoint)),
        ("seesaw", |state| state.position().y < 0.3),
        ("spring", |state| has(state, EventKind::Launch)),
        ("wind", |state| state.velocity().x > 0.5),
        ("gravity-volume", |state| has(state, EventKind::Gravity)),
    ];
    for (name, moment) in moments {
        let stage = Stage::load(&Disk, &repository().join(format!("stages/gallery/{name}.toml"))).unwrap();
        let stick = DVec2::Y * 0.15;
        let tick = hold(&stage, stick, 20.0).iter().position(moment).expect(name);
        assert_retry_is_fresh(&stage, &vec![Input::new(stick, 0.0); tick + 1]);
    }
}

const PLAIN: &str = r#"
start.position = [0, 0.5, -1]
[[object]]
id = "road"
shape.track = { rails = 2, path = [{ straight = 9 }] }
[[object]]
parent = "road"
at = 3
pickup = {}
"#;

#[test]
fn props_scenery_looks_and_labels_change_neither_the_run_nor_the_fingerprint() {
    let dressed = r##"
id = "renamed"
hint = "Roll."
meta.tool = "any"
look.world = "polar"
[[object]]
position = [0, 0.5, -1.5]
shape.box = [1, 1, 1]
prop = {}
repeat = { count = 4, move = [0, 0, -1] }
[[object]]
position = [0, -99, 0]
shape.sphere = 9
body = "none"
spin = [0, 9, 0]
group = "scenery"
on = [{ when = "start", action = "play", group = "scenery", delay = 1 }]
"##;
    let (start, objects) = PLAIN.split_at(PLAIN.find("[[").unwrap());
    let objects = objects.replace("road", "lane") + "look.colour = \"#123456\"";
    let plain = stage(PLAIN);
    let dressed = stage(&format!("{start}{dressed}{objects}"));
    assert_eq!(plain.fingerprint(), dressed.fingerprint());
    assert_eq!(plain.digest(), dressed.digest());
    let hashes = |stage| hold(stage, DVec2::new(0.3, 1.0), 5.0).iter().map(State::hash).collect::<Vec<_>>();
    assert_eq!(hashes(&plain), hashes(&dressed));
}

#[test]
fn whatever_affects_play_changes_the_fingerprint() {
    let edits = [
        ("0.5, -1]", "0.5, -1.001]"),
        ("start.", "time_limit = 61\nstart."),
        ("start.", "physics.gravity = 35\nstart."),
        ("rails = 2", "rails = 1.9"),
        ("at = 3", "at = 3.1"),
        ("pickup = {}", "pickup.value = 2"),
        ("pickup = {}", "pickup = {}\nhidden = true"),
        ("shape.", "surface.drag = 0\nshape."),
        ("shape.", "spin = [0, 1, 0]\nshape."),
        ("shape.", "body = \"trigger\"\nshape."),
    ];
    let edited = edits.map(|(old, new)| stage(&PLAIN.replace(old, new)).fingerprint());
    let distinct: std::collections::BTreeSet<_> = edited.into_iter().chain([stage(PLAIN).fingerprint()]).collect();
    assert_eq!(distinct.len(), edits.len() + 1);
}

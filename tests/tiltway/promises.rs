//! What the physics promises in any play.

use tiltway::math::Random;
use tiltway::sim::State;
use tiltway::soak::{Broken, PromiseChecker, soak};
use tiltway::stage::Stage;

use crate::common::*;

/// Each with whether its shape is hard. Add a new one at the end.
const MECHANICS: &[(&str, bool)] = &[
    ("surface = { drag = 0, restitution = 1 }", true),
    ("conveyor.velocity = [9, 0, 3]", true),
    ("spring.velocity = [3, 25, 0]", true),
    ("bumper.speed = 30", true),
    ("sticky = {}", true),
    ("quicksand.sink = 2", true),
    ("seesaw = { limit = 40, stiffness = 1 }", true),
    ("gravity_floor = {}", true),
    ("pickup = {}", true),
    ("checkpoint = {}", true),
    ("wormhole.to = \"exit\"", true),
    ("wind = { velocity = [0, 50, 20], density = 0.5 }", false),
    ("gravity_volume.down = [1, 1, 0]", false),
    ("fall_out = {}", false),
    ("magnet.strength = 80", true),
];
/// How many of those the first release had.
const FIRST_MECHANICS: usize = 14;
const SHAPES: [&str; 4] = [
    "box = [5, 1, 4]",
    "sphere = 1.5",
    "cylinder = { radius = 2, height = 1, sides = 12 }",
    "track = { rails = 0.4, path = [{ turn = 40, radius = 4, bank = 10 }] }",
];
const MOTIONS: [&str; 4] = [
    "",
    ", animation = { ease = \"step\", keys = [{ time = 0, position = [-2, 0, 0] }, { time = 0.5, position = [2, 1, 0] }, \
     { time = 1, position = [0, 0, 0] }] }",
    ", spin = [10, 60, 0]",
    ", animation = { play = \"ping-pong\", keys = [{ time = 0, position = [-1, 0, 0] }, \
     { time = 1, position = [1, 1, 0] }] }",
];

#[test]
fn random_play_keeps_every_promise() {
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        if let Some((breach, _)) = soak(&stage, 10_000, 1).breach {
            panic!("{}: {}", stage.name, breach.describe(&stage));
        }
    }
}

#[test]
fn any_two_mechanics_keep_every_promise() {
    let mut random = Random::new(3);
    // A newer mechanic's pairs come last, so that adding one leaves the other pairs' shapes and seeds as they were.
    let first = &MECHANICS[..FIRST_MECHANICS];
    let first_pairs = first.iter().enumerate().flat_map(|(k, a)| first[k + 1..].iter().map(move |b| (a, b)));
    let newer_pairs =
        MECHANICS.iter().enumerate().skip(first.len()).flat_map(|(k, b)| MECHANICS[..k].iter().map(move |a| (a, b)));
    let pairs = first_pairs.chain(newer_pairs);
    for (seed, (&(a, a_is_hard), &(b, b_is_hard))) in (0..).zip(pairs) {
        let mut pick = |choices: &[&'static str]| choices[random.below(choices.len())];
        let mut object =
            |keys: &str, x: f64| format!("position = [{x}, 0, -1], shape.{}, {keys}{}", pick(&SHAPES), pick(&MOTIONS));
        // They share an object if they can, and otherwise overlap.
        let objects = match a_is_hard == b_is_hard {
            true => [object(&format!("{a}, {b}"), 0.0), String::new()],
            false => [object(a, -0.5), object(b, 0.5)],
        };
        let exit = "id = \"exit\", position = [2, 1, 3], wormhole.to = \"exit\"";
        let room = "position = [0, 4, 0], shape.box = [9, 8, 9]";
        let stage = throw([0.0, 3.0, 0.0], STILL, "", &[room, exit, &objects[0], &objects[1]]);
        if let Some((breach, _)) = soak(&stage, 1500, seed).breach {
            panic!("{objects:?}: {}", breach.describe(&stage));
        }
    }
}

#[test]
fn the_facets_of_an_ice_trough_take_more_energy_than_they_give() {
    let trough = "surface.drag = 0, shape.track = { width = 16, curl = 170, path = [{ turn = 360, radius = 20 }] }";
    for speed in [8.0, 16.0, 25.0] {
        let stage = throw([0.0, 0.5, -1.0], [0.0, 0.0, -speed], "", &[trough]);
        let energy = |state: &State| state.velocity().length_squared() / 2.0 + GRAVITY * state.position().y;
        let run = coast(&stage, 20.0);
        let mut checker = PromiseChecker::new(&stage, &State::new(&stage));
        assert_eq!(run.iter().find_map(|state| checker.check(&stage, state).err()), None);
        let seconds: Vec<_> = run.iter().step_by(ticks(2.0)).map(energy).collect();
        assert!(seconds.len() == 10 && seconds.is_sorted_by(|earlier, later| earlier > later), "{seconds:?}");
    }
}

#[test]
fn the_watch_sees_each_kind_of_breach() {
    let stage = throw(RESTING, STILL, "", &[SLAB]);
    let judge = |other: Stage| {
        let run = coast(&other, 1.0);
        let mut checker = PromiseChecker::new(&stage, &State::new(&other));
        run.iter().find_map(|state| checker.check(&stage, state).err()).map(|breach| breach.broken)
    };
    let deep = "position = [0, -20, 0], shape.box = [9, 1, 9]";
    assert_eq!(judge(throw(RESTING, [3.0, 0.0, 0.0], "", &[SLAB])), None);
    assert!(matches!(judge(throw(RESTING, STILL, "", &[deep])), Some(Broken::Inside { object: 0, .. })));
    assert_eq!(judge(throw(RESTING, [0.0, -400.0, 0.0], "", &[deep])), Some(Broken::Through { object: 0 }));
    assert!(matches!(judge(throw([0.0, 9.0, 0.0], STILL, "gravity = 99", &[SLAB])), Some(Broken::GainedEnergy { .. })));
}

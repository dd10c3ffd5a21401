//! What the physics promises in any play.

use tiltway::math::Random;
use tiltway::scene::TICK;
use tiltway::sim::{Input, State, step};
use tiltway::soak::{Broken, PromiseChecker, generated_stage, soak};
use tiltway::stage::Stage;

use crate::common::*;
use crate::mesh_file::MeshFile;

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
fn generated_stages_keep_every_promise() {
    assert_eq!(generated_stage(7), generated_stage(7));
    for seed in 0..60 {
        let text = generated_stage(seed);
        let stage = load(&[("generated.toml", text.as_bytes())]).unwrap_or_else(|problems| panic!("{problems}"));
        if let Some((breach, _)) = soak(&stage, 2500, seed).breach {
            panic!("{text}\n{}", breach.describe(&stage));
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
        let stage = throw([0.0, 3.0, 0.0], STILL, "", &[room, exit, &objects[0], &objects[1], ROOM_GOAL]);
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
fn the_checker_sees_each_kind_of_breach() {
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

/// The first promise that a run on `played` breaks, when it is judged as a run on `judged`.
fn misjudged(played: &Stage, judged: &Stage, seconds: f64) -> Option<Broken> {
    let mut state = State::new(played);
    let mut checker = PromiseChecker::new(judged, &state);
    (0..ticks(seconds)).find_map(|_| {
        step(played, &mut state, Input::default());
        checker.check(judged, &state).err().map(|breach| breach.broken)
    })
}

#[test]
fn the_checker_sees_a_ball_in_a_solid_and_what_it_meets_unnoticed() {
    let far = "position = [0, -90, 0], shape.box = [1, 1, 1]";
    let judge = |velocity: [f64; 3], objects: &[&str]| {
        let with = |objects: &[&str]| throw(STILL, velocity, "gravity = 0", &[&[far], objects].concat());
        misjudged(&with(&[]), &with(objects), 0.9)
    };
    assert_eq!(judge(STILL, &["shape.box = [9, 9, 9]"]), Some(Broken::InSolid { object: 1 }));
    let wormhole = "id = \"it\", position = [0, -1, -1.01], wormhole.to = \"it\"";
    assert_eq!(judge([0.0, 0.0, -5.0], &[wormhole]), Some(Broken::Missed { object: 1 }));
    // It is nearest halfway through a tick, and clear of the ball at both ends of that tick.
    let dart = |tip: f64, body: &str| {
        let keys =
            format!("{{ time = 0, position = [0, 0, -31] }}, {{ time = 0.504167, position = [0, 0, {}] }}", tip - 0.5);
        format!("shape.box = [3, 3, 1], body = \"{body}\", animation = {{ play = \"ping-pong\", keys = [{keys}] }}")
    };
    assert_eq!(judge(STILL, &[&dart(0.15, "trigger")]), Some(Broken::Missed { object: 1 }));
    assert_eq!(judge(STILL, &[&dart(-0.35, "hard")]), Some(Broken::Missed { object: 1 }));
}

#[test]
fn the_checker_sees_a_curve_that_does_not_roll_as_one() {
    // A model that is not `smooth` is played as facets, and is judged here as if it were a curve.
    let drum = |keys: &str| format!("rotation = [90, 0, 0], shape.lathe = {{ profile = [[5, -5], [5, 5]] }}, {keys}");
    let spinning = throw([0.0, -4.49, 0.0], STILL, "", &[&drum("spin = [0, 175, 0]")]);
    let mut facets = MeshFile::default();
    facets.tube(5.0, 112, false);
    let keys = "rotation = [90, 0, 0], spin = [0, 175, 0], shape.mesh = \"mesh.gltf\"";
    let faceted = facets.throw([0.0, -4.49, 0.0], STILL, "", &[keys]);
    assert_eq!(misjudged(&faceted, &spinning, 5.0), Some(Broken::Skipped { object: 0 }));

    let mut coarse = MeshFile::default();
    coarse.tube(5.0, 24, true);
    let ring = |smooth: bool| {
        let keys = format!("rotation = [90, 0, 0], shape = {{ mesh = \"mesh.gltf\", smooth = {smooth} }}");
        coarse.throw([0.0, -4.45, 0.0], [10.0, 0.0, 0.0], "gravity = 0, rolling_drag = 0", &[&keys])
    };
    assert!(matches!(misjudged(&ring(false), &ring(true), 2.0), Some(Broken::LostEnergy { .. })));
    assert_eq!(misjudged(&ring(true), &ring(true), 2.0), None);
}

#[test]
fn the_checker_sees_down_turned_to_a_glanced_face() {
    // On a sphere, any face that the ray meets turns down. It is judged here as a flat wall.
    let played = throw([0.0, 6.0, 0.0], STILL, "", &["position = [-9.9, 1, 0], shape.sphere = 10, gravity_floor = {}"]);
    let down = after(&played, TICK).down();
    let angle = libm::atan2(down.x, -down.y).to_degrees();
    let wall =
        format!("position = [0, 2.41, 0], rotation = [0, 0, {angle}], shape.box = [4, 0.001, 4], gravity_floor = {{}}");
    assert_eq!(
        misjudged(&played, &throw([0.0, 6.0, 0.0], STILL, "", &[&wall]), TICK),
        Some(Broken::DownAstray { object: 0 })
    );
}

#[test]
fn the_checker_passes_a_ball_beyond_the_tip_of_a_very_fast_blade() {
    for spin in [9000, 14_000, 20_000] {
        let blade = format!("shape.box = [8, 1, 0.05], spin = [0, {spin}, 0]");
        let stage = throw([4.6, 0.0, 0.0], STILL, "gravity = 0", &[&blade]);
        assert_eq!(misjudged(&stage, &stage, 1.0), None);
        // A clone has no record of its path, and is judged by the straight line.
        let mut checker = PromiseChecker::new(&stage, &State::new(&stage));
        assert!(coast(&stage, 1.0).iter().all(|state| checker.check(&stage, state).is_ok()));
    }
}

#[test]
fn the_checker_passes_a_ball_that_a_shrinking_room_moves() {
    for (seconds, size) in [(0.1, 0.1), (0.5, 0.2), (3.0, 0.15)] {
        let keys =
            format!("{{ time = 0, scale = [1, 1, 1] }}, {{ time = {seconds}, scale = [{size}, {size}, {size}] }}");
        let room = format!("shape.box = [20, 20, 20], animation = {{ play = \"ping-pong\", keys = [{keys}] }}");
        let stage = throw([8.0, -9.5, 3.0], STILL, "", &[&room, ROOM_GOAL]);
        assert_eq!(soak(&stage, 5000, 1).breach.map(|(breach, _)| breach), None);
    }
}

#[test]
fn the_checker_passes_a_ball_that_comes_to_a_wormhole_after_its_fall() {
    let pit = "position = [0, 0, -17], shape.box = [4, 4, 1], fall_out = {}";
    let wormhole = "id = \"it\", position = [0, -1, -18], wormhole.to = \"it\"";
    let stage = throw(STILL, [0.0, 0.0, -1900.0], "gravity = 0", &[pit, wormhole]);
    assert_eq!(misjudged(&stage, &stage, 0.1), None);
}

//! The mechanics that the ball's centre sets off.

use tiltway::math::{DVec2, DVec3};
use tiltway::scene::TICK;
use tiltway::sim::{EventKind, Input, Outcome};

use crate::common::*;

const WEIGHTLESS: &str = "gravity = 0";
const AHEAD: [f64; 3] = [0.0, 0.0, -10.0];

fn wind(keys: &str) -> String {
    format!("shape.box = [400, 400, 400], wind = {{ {keys} }}")
}

#[test]
fn wind_pulls_by_the_square_of_the_relative_speed_and_winds_add() {
    let breeze = wind("velocity = [20, 0, 0], density = 0.02");
    for count in [1, 2] {
        let state = after(&throw(STILL, STILL, WEIGHTLESS, &vec![breeze.as_str(); count]), 2.0);
        assert_near(state.velocity().x, 20.0 - 20.0 / (1.0 + 0.02 * count as f64 * 20.0 * 2.0), 0.05);
    }
}

#[test]
fn wind_acts_in_part_on_a_ball_that_is_partly_inside() {
    let breeze = wind("velocity = [20, 0, 0], density = 0.001");
    for (depth, overlap) in [(0.6, 1.0), (0.25, 0.75), (-0.25, 0.25), (-0.6, 0.0)] {
        let state = after(&throw([0.0, 200.0 - depth, 0.0], STILL, WEIGHTLESS, &[&breeze]), 0.5);
        assert_near(state.velocity().x, 0.2 * overlap, 0.01);
    }
}

#[test]
fn a_directional_updraft_lifts_the_ball_and_does_not_slow_it() {
    let cross = |directional| {
        let updraft = wind(&format!("velocity = [0, 25, 0], density = 0.1, directional = {directional}"));
        after(&throw(STILL, AHEAD, "", &[&updraft]), 4.0).velocity()
    };
    assert_at(cross(true), [0.0, 25.0 - (GRAVITY / 0.1).sqrt(), -10.0], 0.2);
    assert!(cross(false).z > -0.1);
}

#[test]
fn a_gravity_volume_sets_down_for_good() {
    let volume =
        "position = [0, 0, -5], rotation = [0, 0, 90], shape.box = [9, 9, 0.01], gravity_volume.down = [0, -2, 0]";
    let state = after(&throw(STILL, AHEAD, WEIGHTLESS, &[volume]), 1.0);
    assert_at(state.down(), DVec3::X, 1e-9);
    assert_at(state.forward(), DVec3::NEG_Z, 1e-9);
}

#[test]
fn a_trigger_is_entered_and_left_once_at_any_speed() {
    for shape in ["box = [2, 2, 0.002]", "sphere = 0.001"] {
        for speed in [0.001, 0.4, 1.0, 1000.0] {
            let trigger = format!("position = [0, 0, {}], shape.{shape}, body = \"trigger\"", 0.002 + 0.3 * speed);
            let run = coast(&throw(STILL, [0.0, 0.0, speed], WEIGHTLESS, &[&trigger]), 4.0);
            assert_eq!(
                [EventKind::Enter, EventKind::Exit].map(|kind| with(&run, kind).len()),
                [1, 1],
                "{shape} {speed}"
            );
        }
    }
}

#[test]
fn a_fall_out_volume_that_sweeps_over_a_still_ball_is_a_fall() {
    let keys = "keys = [{ time = 0, position = [-50.5, 0, 0] }, { time = 1, position = [49.5, 0, 0] }]";
    let blade = format!("shape.box = [0.02, 4, 4], fall_out = {{}}, animation = {{ {keys} }}");
    let state = after(&throw(RESTING, STILL, "", &[SLAB, &blade]), 2.0);
    assert_eq!((outcome(&state), state.time()), (Some(Outcome::Fall), 0.505));
}

#[test]
fn a_pickup_is_collected_once_within_a_metre_at_any_scale() {
    let gem = |x: f64, value: u32| format!("position = [{x}, 0.5, -3], scale = [5, 5, 5], pickup.value = {value}");
    let wall = "position = [0, 0, -6], shape.box = [9, 9, 1], surface.restitution = 1";
    let run = coast(&throw(RESTING, AHEAD, "", &[SLAB, wall, &gem(0.99, 3), &gem(-1.01, 40)]), 3.0);
    assert!(run[run.len() - 1].position().z > -2.0);
    assert_eq!((run[run.len() - 1].score(), with(&run, EventKind::Collect).len()), (3, 1));
}

#[test]
fn a_goal_is_timed_to_the_millisecond() {
    let cases = [("model = \"gate\"", 0.743, 1), ("model = \"pad\", warp = 3", 0.593, 3)];
    for (goal, time, warp) in cases {
        for yaw in [0, 180] {
            let goal = format!("position = [0, 0, -7.43], rotation = [0, {yaw}, 0], goal = {{ {goal} }}");
            let ending = after(&throw(RESTING, AHEAD, WEIGHTLESS, &[&goal]), 2.0).ending().unwrap();
            assert_eq!((ending.outcome, ending.time, ending.warp), (Outcome::Goal, time, warp));
        }
    }
}

#[test]
fn a_gate_is_missed_above_and_beside_and_its_posts_are_hard() {
    let pass = |x, y| after(&throw([x, y, 5.0], AHEAD, WEIGHTLESS, &["goal.model = \"gate\""]), 1.0);
    for (x, y, z) in [(0.0, 2.6, -10.0), (2.4, 1.0, -10.0), (1.65, 1.0, 3.5)] {
        assert_eq!(outcome(&pass(x, y)), None);
        assert_near(pass(x, y).velocity().z, z, 1e-6);
    }
}

#[test]
fn a_shut_goal_opens_at_its_score() {
    let gems = "position = [0, 0.5, -2], pickup = {}, repeat = { count = 3, move = [0, 0, -4] }";
    let gates = "position = [0, 0, -4], goal.score = 2, repeat = { count = 2, move = [0, 0, -4] }";
    let stage = throw(RESTING, AHEAD, WEIGHTLESS, &[gems, gates]);
    let run = coast(&stage, 2.0);
    assert_eq!((outcome(&run[run.len() - 1]), run[run.len() - 1].time()), (Some(Outcome::Goal), 0.8));
    let goal = stage.goals().next().unwrap();
    let unlocked = with(&run, EventKind::Unlock)[0];
    assert!(unlocked.is_open(&stage, goal) && !run[unlocked.tick() as usize - 2].is_open(&stage, goal));
}

#[test]
fn a_wormhole_carries_place_speed_and_down_into_its_partner_s_frame() {
    let entrance = "id = \"in\", position = [0, 0, -5], wormhole.to = \"out\"";
    let exit = "id = \"out\", position = [50, 0, 0], rotation = [0, 0, 90], wormhole.to = \"in\"";
    let state = after(&throw([1.0, 0.5, 0.0], AHEAD, WEIGHTLESS, &[entrance, exit]), 1.0);
    assert_at(state.position(), [49.5, -1.0, 5.0], 1e-5);
    assert_at(state.velocity(), [0.0, 0.0, 10.0], 1e-9);
    assert_at(state.down(), DVec3::X, 1e-9);
    assert_at(state.forward(), DVec3::Z, 1e-9);
    let from_behind = after(&throw([0.0, 0.5, -10.0], [0.0, 0.0, 10.0], WEIGHTLESS, &[entrance, exit]), 1.0);
    assert_at(from_behind.position(), RESTING, 1e-9);
}

#[test]
fn a_fall_returns_to_the_checkpoint_with_the_stage_as_it_was_and_the_clock_running() {
    let objects = [
        "shape.track.path = [{ straight = 12 }]",
        "id = \"flag\", position = [0, 0, -5], checkpoint = {}",
        "position = [0, 0.5, -1], pickup.value = 1",
        "position = [0, 0.5, -10], pickup.value = 10",
        "position = [0, 0, -15], shape.box = [9, 20, 2], gravity_volume.down = [1, 0, 0]",
        "id = \"hub\", spin = [0, 50, 0]",
        "id = \"vane\", parent = \"hub\", position = [1, 0, 0]",
    ];
    let stage = throw([0.0, 0.5, -0.5], STILL, "", &objects);
    let inputs = (0..600).map(|tick| Input::new(DVec2::Y, if tick < 90 { 3.0 } else { 0.0 }));
    let run = states(&stage, inputs);
    let passed = with(&run, EventKind::Checkpoint)[0];
    let back = with(&run, EventKind::Return)[0];
    let fallen = &run[back.tick() as usize - 2];
    assert_eq!((fallen.score(), fallen.down()), (11, DVec3::X));
    assert_eq!((back.position(), back.velocity()), (DVec3::new(0.0, 0.5, -5.0), DVec3::ZERO));
    assert_eq!((back.score(), back.down(), back.heading(), outcome(back)), (1, DVec3::NEG_Y, passed.heading(), None));
    assert_eq!(place_of(&stage, back, "vane"), place_of(&stage, passed, "vane"));
    assert_near(back.time(), fallen.time() + TICK, 1e-9);
}

#[test]
fn a_return_is_above_the_checkpoints_own_floor_whichever_way_down_was() {
    let sideways = "shape.box = [9, 9, 9], gravity_volume.down = [1, 0, 0]";
    let stage =
        throw(RESTING, STILL, "", &["position = [0, -0.5, 0], shape.box = [4, 1, 4]", sideways, "checkpoint = {}"]);
    let run = coast(&stage, 3.0);
    let back = with(&run, EventKind::Return)[0];
    assert_at(back.position(), RESTING, 1e-9);
    assert_at(back.down(), [1.0, 0.0, 0.0], 1e-9);
}

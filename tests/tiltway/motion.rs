//! Animation, and the ball among things that move.

use tiltway::math::DVec3;
use tiltway::sim::{Outcome, State};

use crate::common::*;

/// Keys that move an object in a straight line, once.
fn slide(from: [f64; 3], to: [f64; 3], seconds: f64) -> String {
    let keys = format!("{{ time = 0, position = {from:?} }}, {{ time = {seconds}, position = {to:?} }}");
    format!("animation = {{ play = \"once\", keys = [{keys}] }}")
}

#[test]
fn keys_are_eased_and_played_as_written() {
    let keys = "keys = [{ time = 0, position = [0, 0, 0] }, { time = 2, position = [8, 0, 0] }]";
    let cases = [
        ("play = \"once\"", [2.0, 8.0]),
        ("play = \"loop\"", [2.0, 2.0]),
        ("play = \"ping-pong\"", [2.0, 6.0]),
        ("play = \"once\", offset = -1", [0.0, 6.0]),
        ("play = \"once\", ease = \"smooth\"", [1.25, 8.0]),
        ("play = \"once\", ease = \"step\"", [0.0, 8.0]),
    ];
    for (how, expected) in cases {
        let stage = throw(RESTING, STILL, "", &[SLAB, &format!("id = \"it\", animation = {{ {how}, {keys} }}")]);
        for (time, x) in [0.5, 2.5].into_iter().zip(expected) {
            assert_at(place_of(&stage, &State::at_time(&stage, time), "it"), [x, 0.0, 0.0], 1e-9);
        }
    }
}

#[test]
fn a_child_goes_round_with_a_spinning_scaled_parent() {
    let hub = "id = \"hub\", position = [1, 0, 0], scale = [2, 2, 2], spin = [0, 90, 0]";
    let stage = throw(RESTING, STILL, "", &[SLAB, "id = \"it\", parent = \"hub\", position = [3, 0, 0]", hub]);
    assert_at(place_of(&stage, &after(&stage, 1.0), "it"), [1.0, 0.0, -6.0], 1e-9);
}

#[test]
fn a_lift_carries_the_ball() {
    let lift = format!("shape.box = [4, 1, 4], {}", slide([0.0, -0.5, 0.0], [0.0, 7.5, 0.0], 4.0));
    let state = after(&throw(RESTING, STILL, "", &[&lift]), 3.0);
    assert_at(state.position(), [0.0, 6.5, 0.0], 1e-6);
    assert_at(state.velocity(), [0.0, 2.0, 0.0], 1e-6);
}

#[test]
fn a_sliding_floor_drags_the_ball_towards_its_speed() {
    let raft = format!("shape.box = [40, 1, 4], {}", slide([0.0, -0.5, 0.0], [20.0, -0.5, 0.0], 4.0));
    assert_near(after(&throw(RESTING, STILL, "", &[&raft]), 2.0).velocity().x, 5.0 * (1.0 - libm::exp(-1.2)), 1e-6);
}

#[test]
fn a_thin_fast_wall_strikes_a_still_ball() {
    let wall = format!("shape.box = [0.01, 4, 4], {}", slide([-7.0, 0.0, 0.0], [896.0, 0.0, 0.0], 1.0));
    assert_at(after(&throw(STILL, STILL, "gravity = 0", &[&wall]), 0.1).velocity(), [903.0 + 450.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_bat_strikes_at_the_speed_of_the_place_that_hits() {
    let bat = "rotation = [0, -45, 0], shape.box = [12, 2, 0.02], spin = [0, 720, 0]";
    let run = coast(&throw([4.0, 0.0, 0.0], STILL, "gravity = 0, rolling_drag = 0", &[bat]), 0.2);
    let speed = 720f64.to_radians() * (16.0 - 0.51 * 0.51f64).sqrt();
    assert_near(run[run.len() - 1].velocity().length(), speed + 0.5 * (speed - 3.0), 0.5);
}

#[test]
fn a_press_crushes_only_a_ball_that_has_no_way_out() {
    let falling = slide([0.0, 3.0, 0.0], [0.0, 0.0, 0.0], 3.0);
    let under = |x, shape| after(&throw([x, 0.5, 0.0], STILL, "", &[SLAB, &format!("shape.{shape}, {falling}")]), 3.0);
    let crushed = under(0.0, "box = [4, 1, 4]");
    assert_eq!(outcome(&crushed), Some(Outcome::Crushed));
    assert_near(crushed.time(), 1.55, 0.02);
    assert_eq!(outcome(&under(2.2, "box = [4, 1, 4]")), None);
    assert_eq!(outcome(&under(0.2, "sphere = 1")), None);
}

#[test]
fn a_jump_crosses_nothing_and_pushes_the_ball_clear_with_no_speed() {
    let jump = |x: f64| {
        let keys = format!("{{ time = 0, position = [-9, 0, 0] }}, {{ time = 0.5, position = [{x}, 0, 0] }}");
        let block =
            format!("shape.box = [2, 9, 9], animation = {{ play = \"once\", ease = \"step\", keys = [{keys}] }}");
        after(&throw(STILL, STILL, "gravity = 0", &[&block]), 1.0)
    };
    for (block, ball) in [(9.0, 0.0), (-1.2, 0.3), (0.4, -1.1)] {
        assert_at(jump(block).position(), [ball, 0.0, 0.0], 1e-3);
        assert_eq!(jump(block).velocity(), DVec3::ZERO);
    }
}

/// A plank with a stop on it, against which the ball rests 2 m from the hinge.
fn seesaw(keys: &str) -> Vec<State> {
    let plank = format!("id = \"plank\", position = [0, -0.005, 0], shape.box = [4, 0.01, 20], {keys}");
    let stop = "parent = \"plank\", position = [0, 0.05, -3], shape.box = [4, 1, 1]";
    coast(&throw([0.0, 0.5, -2.0], STILL, "", &[&plank, stop]), 6.0)
}

#[test]
fn a_seesaw_rests_where_its_spring_balances_the_ball() {
    for (limit, stiffness, mirror) in [(15.0, 4.0, 1), (30.0, 8.0, 1), (15.0, 4.0, -1)] {
        let run = seesaw(&format!("scale = [{mirror}, 1, 1], seesaw = {{ limit = {limit}, stiffness = {stiffness} }}"));
        let state = &run[run.len() - 1];
        let contact = run[run.len() - 1].contact().unwrap();
        // The ball's weight acts straight down through its centre.
        assert_near(libm::asin(-contact.normal.z).to_degrees(), limit * -state.position().z / stiffness, 0.02);
        assert_at(state.velocity(), STILL, 1e-4);
    }
}

#[test]
fn a_seesaw_stops_at_its_limit() {
    let run = seesaw("seesaw = { limit = 10, stiffness = 0.5 }");
    let angles = run.iter().filter_map(|state| state.contact()).filter(|contact| contact.normal.y > 0.5);
    assert_near(angles.map(|contact| libm::asin(-contact.normal.z).to_degrees()).fold(0.0, f64::max), 10.0, 1e-3);
}

#[test]
fn a_seesaw_levels_when_the_ball_has_gone() {
    let plank = "id = \"plank\", position = [0, 3, 0], shape.box = [4, 0.2, 8], seesaw = {}";
    let tip = "id = \"tip\", parent = \"plank\", position = [0, 0, -4]";
    let stage = throw([0.0, 3.6, -2.0], STILL, "", &[SLAB, plank, tip]);
    let heights: Vec<_> = coast(&stage, 6.0).iter().map(|state| place_of(&stage, state, "tip").y).collect();
    assert!(heights.iter().any(|&height| height < 2.6));
    assert_near(heights[heights.len() - 1], 3.0, 1e-4);
}

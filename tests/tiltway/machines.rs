//! Pivots, waves, swings, and moving along a track.

mod legs;
mod mistakes;
mod promises;
mod rolling;

use std::f64::consts::{PI, TAU};

use tiltway::math::{DAffine3, DVec3};
use tiltway::sim::{Input, Layout, State, step};
use tiltway::stage::Stage;

use crate::common::*;

const STRAIGHT: &str =
    "id = 'rail', shape.track.path = [{ straight = 8, gap = true, mark = 'half' }, { straight = 8, gap = true }]";
/// Its middle is at x = −5.
const RING: &str = "id = 'rail', shape.track.path = [{ turn = 360, radius = 5, gap = true }]";

/// A stage in which the ball floats far from `objects`, and so never ends the run.
#[track_caller]
fn workshop(objects: &[&str]) -> Stage {
    throw([0.0, 500.0, 0.0], STILL, "gravity = 0", objects)
}

/// Where the object with this id is after each tick.
fn places(stage: &Stage, id: &str, seconds: f64) -> Vec<DAffine3> {
    let object = stage.find(id).expect(id);
    let mut layout = Layout::new(stage);
    let mut state = State::new(stage);
    let mut places = vec![layout.frame(stage, &state, object, 1.0).place];
    for _ in 0..ticks(seconds) {
        step(stage, &mut state, Input::default());
        places.push(layout.frame(stage, &state, object, 1.0).place);
    }
    places
}

fn place_at(stage: &Stage, id: &str, seconds: f64) -> DAffine3 {
    places(stage, id, seconds).pop().unwrap()
}

fn origin_at(stage: &Stage, id: &str, seconds: f64) -> DVec3 {
    place_at(stage, id, seconds).translation
}

#[test]
fn every_turn_is_about_the_pivot() {
    let quarter_turns = [
        "rotation = [0, 90, 0]",
        "spin = [0, 90, 0]",
        "swing = { amplitude = [0, 90, 0], period = 4 }",
        "animation.keys = [{ time = 0, rotation = [0, 0, 0] }, { time = 4, rotation = [0, 360, 0] }]",
    ];
    for turn in quarter_turns {
        let stage =
            workshop(&[&format!("id = 'door', position = [5, 0, 0], scale = [2, 2, 2], pivot = [-1, 0, 0], {turn}")]);
        let place = place_at(&stage, "door", 1.0);
        assert_at(place.transform_point3(DVec3::NEG_X), [3.0, 0.0, 0.0], 1e-9);
        assert_at(place.translation, [3.0, 0.0, -2.0], 1e-9);
    }
}

#[test]
fn a_seesaw_is_hinged_at_its_pivot() {
    let plank = |pivot: f64| {
        let plank = format!(
            "id = 'plank', position = [0, -0.5, 0], shape.box = [4, 1, 12], seesaw = {{}}, pivot = [0, 0, {pivot}]"
        );
        place_at(&throw(RESTING, STILL, "", &[&plank]), "plank", 0.3)
    };
    assert_at(plank(0.0).transform_point3(DVec3::Z), [0.0, -0.5, 1.0], 1e-9);
    let tipped = plank(3.0);
    assert_at(tipped.transform_point3(DVec3::Z * 3.0), [0.0, -0.5, 3.0], 1e-9);
    assert!(tipped.translation.y < -0.6, "{tipped}");
}

#[test]
fn an_ease_can_be_slow_at_one_end() {
    for (ease, expected) in [("in", 1.0), ("out", 7.0)] {
        let keys = "keys = [{ time = 0, position = [0, 0, 0] }, { time = 4, position = [0, 0, -16] }]";
        let keyed = format!("id = 'keyed', animation = {{ ease = '{ease}', {keys} }}");
        let follower = format!("id = 'follower', parent = 'rail', follow = {{ seconds = 4, ease = '{ease}' }}");
        let stage = workshop(&[STRAIGHT, &keyed, &follower]);
        for id in ["keyed", "follower"] {
            assert_at(origin_at(&stage, id, 1.0), [0.0, 0.0, -expected], 1e-9);
        }
    }
}

#[test]
fn relative_keys_add_to_the_objects_own_values() {
    let keys = "keys = [{ time = 0, position = [0, 1, 0], rotation = [0, 60, 0], scale = [3, 3, 3] }]";
    let own = "id = 'it', position = [5, 0, 0], rotation = [0, 30, 0], scale = [2, 2, 2]";
    let stage = workshop(&[&format!("{own}, animation = {{ relative = true, {keys} }}")]);
    assert_at(place_at(&stage, "it", 0.0).transform_point3(DVec3::X), [5.0, 1.0, -6.0], 1e-9);
}

#[test]
fn copies_with_a_phase_make_a_travelling_wave() {
    let wave = "wave = { amplitude = [0, 2, 0], period = 3, phase = 0.1 }";
    let stage = workshop(&[&format!("id = 'slat', {wave}, repeat = {{ count = 4, move = [1, 0, 0], phase = -0.2 }}")]);
    for copy in [0.0, 1.0, 3.0] {
        let height = 2.0 * libm::sin(TAU * (0.5 / 3.0 + 0.1 - 0.2 * copy));
        assert_at(origin_at(&stage, &format!("slat.{copy}"), 0.5), [copy, height, 0.0], 1e-9);
    }
}

#[test]
fn a_follower_is_played_as_written() {
    // The metres along the track after 1 s and after 5 s.
    let cases = [
        ("follow = {}", [4.0, 4.0]),
        ("at = 14, follow = {}", [2.0, 2.0]),
        ("at = 2, follow.speed = -3", [15.0, 3.0]),
        ("at = 2, follow.play = 'once'", [6.0, 16.0]),
        ("at = 'end', follow = { play = 'once', speed = -4 }", [12.0, 0.0]),
        ("follow.play = 'ping-pong'", [4.0, 12.0]),
        ("follow = { play = 'ping-pong', wait = 0.75 }", [1.0, 16.0]),
        ("follow = { play = 'ping-pong', offset = -2 }", [4.0, 12.0]),
        ("at = 2, follow = { to = 'half', seconds = 3 }", [4.0, 6.0]),
        ("at = 'half - 6', follow = { to = 'half + 1', play = 'once' }", [6.0, 9.0]),
        ("at = 'end', follow = { to = 'half', play = 'once' }", [12.0, 8.0]),
        (
            "follow = {}, group = 'late', on = [{ when = 'start', action = 'play', group = 'late', delay = 2 }]",
            [0.0, 12.0],
        ),
    ];
    for (how, expected) in cases {
        let stage = workshop(&[STRAIGHT, &format!("id = 'car', parent = 'rail', position = [1, 0, 0], {how}")]);
        for (time, distance) in [1.0, 5.0].into_iter().zip(expected) {
            let found = origin_at(&stage, "car", time);
            assert!(found.abs_diff_eq(DVec3::new(1.0, 0.0, -distance), 1e-9), "{how}: {found} at {time} s");
        }
    }
}

#[test]
fn a_groups_clock_stops_where_a_follower_arrives() {
    let rules = "{ when = 'start', action = 'play', group = 'g' }, { when = 'start', action = 'reverse', group = 'g', delay = 9 }";
    let car = format!("id = 'car', parent = 'rail', follow.play = 'once', group = 'g', on = [{rules}]");
    assert_at(origin_at(&workshop(&[STRAIGHT, &car]), "car", 10.0), [0.0, 0.0, -12.0], 1e-9);
}

#[test]
fn a_follower_can_be_toggled_and_has_an_end() {
    let rules = "{ when = 'start', action = 'toggle', group = 'g', speed = 2 }, { when = 'end', action = 'toggle', group = 'g' }";
    let car = format!("id = 'car', parent = 'rail', follow.play = 'once', group = 'g', on = [{rules}]");
    assert_at(origin_at(&workshop(&[STRAIGHT, &car]), "car", 3.0), [0.0, 0.0, -12.0], 1e-9);
}

#[test]
fn a_closed_track_is_followed_round_and_round_with_no_seam() {
    let stage = workshop(&[RING, "id = 'car', parent = 'rail', follow = { seconds = 2, offset = -3 }"]);
    for (tick, place) in places(&stage, "car", 5.0).into_iter().enumerate() {
        let (sin, cos) = libm::sincos(PI * (tick as f64 / 120.0 - 3.0));
        // The track is made of chords, which are within 1 mm of the circle.
        assert_at(place.translation, [5.0 * cos - 5.0, 0.0, -5.0 * sin], 1e-3);
        assert_at(place.matrix3 * DVec3::NEG_Z, [-sin, 0.0, -cos], 1e-6);
    }
}

#[test]
fn a_follower_turns_with_its_track_only_as_far_as_it_is_told() {
    let rail = "id = 'rail', shape.track = { slope = 30, path = [{ turn = 90, radius = 5 }] }";
    let climb = [-libm::cos(PI / 6.0), 0.5, 0.0];
    let cases = [
        ("follow.turns = true", climb),
        ("level = true", [-1.0, 0.0, 0.0]),
        ("follow.turns = false", [0.0, 0.0, -1.0]),
    ];
    for (how, heading) in cases {
        let car = format!("id = 'car', parent = 'rail', follow.play = 'once', {how}");
        assert_at(place_at(&workshop(&[rail, &car]), "car", 4.0).matrix3 * DVec3::NEG_Z, heading, 1e-9);
    }
}

#[test]
fn a_train_keeps_its_spacing() {
    let train = |repeat: &str, play: &str| {
        let cars = format!("id = 'car', parent = 'rail', follow.play = '{play}', repeat = {{ count = 3, {repeat} }}");
        let stage = workshop(&[STRAIGHT, &cars]);
        DVec3::from([0, 1, 2].map(|car| -origin_at(&stage, &format!("car.{car}"), 3.5).z))
    };
    assert_at(train("along = 3", "once"), [10.0, 13.0, 16.0], 1e-9);
    assert_at(train("along = 3", "ping-pong"), [6.0, 9.0, 12.0], 1e-9);
    assert_at(train("along = 3", "loop"), [14.0, 1.0, 4.0], 1e-9);
    assert_at(train("phase = 0.25", "loop"), [14.0, 2.0, 6.0], 1e-9);
}

#[test]
fn a_follower_carries_the_ball() {
    let raft = "parent = 'rail', position = [0, -0.5, 0], shape.box = [4, 1, 40], follow.speed = 5";
    let state = after(&throw(RESTING, STILL, "", &[STRAIGHT, raft]), 2.0);
    assert_at(state.velocity(), [0.0, 0.0, -5.0 * (1.0 - libm::exp(-1.2))], 1e-6);
}

#[test]
fn a_wave_lifts_the_ball() {
    let lift = "shape.box = [4, 1, 4], wave = { amplitude = [0, 0.5, 0], period = 4, phase = -0.25 }";
    assert_at(after(&throw(RESTING, STILL, "", &[lift]), 2.0).position(), [0.0, 1.5, 0.0], 1e-3);
}

#[test]
fn the_way_back_to_the_start_of_an_open_track_strikes_nothing() {
    let car = "parent = 'rail', at = 12, shape.box = [4, 4, 1], follow.speed = 7";
    let state = after(&throw([0.0, 0.0, -8.0], STILL, "gravity = 0", &[STRAIGHT, car]), 1.2);
    assert_at(state.position(), [0.0, 0.0, -8.0], 0.0);
}

#[test]
fn a_wave_that_turns_back_between_two_ticks_is_met() {
    // It is at its position at the end of every tick.
    let ram = "position = [0, 0, 2], shape.box = [4, 4, 1], wave = { amplitude = [0, 0, -1.5], period = 0.008333333333333333 }";
    assert!(after(&throw(STILL, STILL, "gravity = 0", &[ram]), 0.01).velocity().z < -100.0);
}

//! The mechanics of hard surfaces.

use tiltway::math::{DVec2, DVec3};
use tiltway::scene::TICK;
use tiltway::sim::{EventKind, Outcome, State};
use tiltway::soak::PromiseChecker;

use crate::common::*;

fn on_floor(keys: &str, velocity: [f64; 3], seconds: f64) -> State {
    after(&throw(RESTING, velocity, "", &[&format!("{SLAB}, {keys}")]), seconds)
}

#[test]
fn a_surface_overrides_drag_and_restitution() {
    assert_eq!(on_floor("surface.drag = 0", [5.0, 0.0, 0.0], 2.0).velocity(), DVec3::X * 5.0);
    assert_near(on_floor("surface.restitution = 1", [0.0, -13.0, 0.0], TICK).velocity().y, 10.0 - GRAVITY * TICK, 1e-9);
}

#[test]
fn a_belt_s_velocity_is_turned_and_mirrored_but_not_scaled() {
    let speed = 8.0 * (1.0 - libm::exp(-0.6));
    for (pose, way) in
        [("scale = [3, 1, 1]", DVec3::X), ("scale = [-1, 1, 1]", -DVec3::X), ("rotation = [0, 90, 0]", -DVec3::Z)]
    {
        assert_at(
            on_floor(&format!("conveyor.velocity = [8, 0, 0], {pose}"), STILL, 1.0).velocity(),
            way * speed,
            1e-9,
        );
    }
}

#[test]
fn a_belt_follows_its_track_round_a_bend_unless_told_not_to() {
    let ride = |follow| {
        let track =
            "surface.drag = 30, shape.track.path = [{ straight = 2 }, { turn = 180, radius = 6 }, { straight = 40 }]";
        let belt = format!("conveyor = {{ velocity = [0, 0, -5], follow = {follow} }}, {track}");
        after(&throw([0.0, 0.5, -1.0], STILL, "", &[&belt]), 6.0)
    };
    assert_at(ride(true).velocity(), [0.0, 0.0, 5.0], 1e-3);
    assert_near(ride(true).position().x, -12.0, 0.5);
    assert_eq!(outcome(&ride(false)), Some(Outcome::Fall));
}

#[test]
fn a_spring_sets_one_direction_of_the_speed_and_beats_stickiness() {
    for sticky in ["", ", sticky = {}"] {
        let state =
            on_floor(&format!("surface.drag = 0, spring.velocity = [0, 20, 0]{sticky}"), [4.0, -9.0, 0.0], 0.25);
        assert_at(state.velocity(), [4.0, 20.0 - GRAVITY * 0.25, 0.0], 1e-9);
    }
}

#[test]
fn a_bumper_throws_the_ball_from_any_side_and_never_slows_a_rebound() {
    for (way, speed, rebound) in [(DVec3::X, 2.0, 10.0), (-DVec3::Y, 8.0, 10.0), (DVec3::Z, 43.0, 20.0)] {
        let position = (way * 2.0).to_array();
        let velocity = (-way * speed).to_array();
        let run = coast(&throw(position, velocity, "gravity = 0", &["shape.sphere = 1, bumper.speed = 10"]), 0.4);
        assert_at(run[run.len() - 1].velocity(), way * rebound, 1e-9);
        assert_eq!(with(&run, EventKind::Launch).len(), 1);
    }
}

#[test]
fn a_sticky_ceiling_catches_the_ball_and_rolls_it_with_its_own_drag() {
    let state = after(&throw([0.0, -1.5, 0.0], [5.0, 20.0, 0.0], "", &[&format!("{SLAB}, sticky.drag = 2")]), 1.0);
    assert_at(state.velocity(), [5.0 * libm::exp(-2.0), 0.0, 0.0], 1e-6);
    assert_near(state.position().y, -1.5, 1e-3);
}

#[test]
fn a_ball_goes_round_a_sticky_box_without_gaining_speed() {
    let level = "rolling_drag = 0";
    for keys in ["sticky = {}", "sticky = {}, gravity_floor = {}"] {
        let run =
            coast(&throw([0.0, 3.5, 0.0], [0.0, 0.0, -6.0], level, &[&format!("shape.box = [6, 6, 6], {keys}")]), 30.0);
        assert!(run.iter().all(|state| state.position().abs().max_element() < 3.501), "{keys}");
        assert!(run.iter().any(|state| state.position().y < -3.4), "{keys}");
        let lap = run.iter().rfind(|state| state.position().y > 3.499).unwrap();
        assert_near(lap.velocity().length(), 6.0, 0.6);
    }
}

#[test]
fn quicksand_takes_a_slow_ball_and_bears_a_fast_one() {
    let sand = "surface.drag = 0, quicksand = { sink = 0.5, escape_speed = 6 }";
    for (speed, seconds) in [(0.0, 2.0), (3.0, 4.0)] {
        let state = on_floor(sand, [speed, 0.0, 0.0], 9.0);
        assert_eq!(outcome(&state), Some(Outcome::Fall));
        assert_near(state.time(), seconds, 0.02);
    }
    assert_eq!(on_floor(sand, [6.5, 0.0, 0.0], 9.0).sunk(), 0.0);
}

#[test]
fn a_sunk_ball_climbs_out_as_it_gathers_speed() {
    let run = hold(&throw(RESTING, STILL, "", &[&format!("{SLAB}, quicksand.sink = 1")]), DVec2::Y, 3.0);
    assert!(run.iter().any(|state| state.sunk() > 0.25));
    assert_at(run[run.len() - 1].position().with_z(0.0), RESTING, 1e-3);
}

#[test]
fn quicksand_does_not_sink_the_ball_into_a_floor_beneath_it() {
    let bed = "position = [0, -0.8, 0], shape.box = [9, 1, 9]";
    let run = coast(&throw(RESTING, STILL, "", &[&format!("{SLAB}, quicksand.sink = 20"), bed]), 2.0);
    assert_near(run.iter().map(|state| state.position().y).fold(1.0, f64::min), 0.2, 0.01);
}

#[test]
fn a_ball_circles_a_gravity_planet_at_a_steady_speed() {
    let planet =
        throw([0.0, 3.5, 0.0], [0.0, 0.0, -6.0], "rolling_drag = 0", &["shape.sphere = 3, gravity_floor = {}"]);
    for state in coast(&planet, 10.0) {
        assert_at(state.down() * -3.5, state.position(), 0.01);
        assert_near(state.velocity().length(), 6.0, 0.05);
        assert_at(state.down().cross(state.forward()), DVec3::X, 1e-6);
    }
}

#[test]
fn a_gravity_floor_is_traced_within_its_reach_unless_something_is_in_the_way() {
    let down_after_a_tick = |keys: &str, roof: &str| {
        let ramp = format!("rotation = [0, 0, 30], shape.box = [9, 0.1, 9], gravity_floor = {{ {keys} }}");
        after(&throw([0.0, 4.0, 0.0], STILL, "", &[&ramp, roof]), TICK).down()
    };
    assert_at(down_after_a_tick("", ""), [0.5, -0.75f64.sqrt(), 0.0], 1e-9);
    for (keys, roof) in [("trace = false", ""), ("reach = 3", ""), ("", "position = [0, 2, 0], shape.box = [1, 1, 1]")]
    {
        assert_eq!(down_after_a_tick(keys, roof), DVec3::NEG_Y);
    }
}

#[test]
fn a_gravity_track_s_rails_do_not_turn_down() {
    let bend = "gravity_floor = {}, shape.track = { rails = 0.6, path = [{ turn = 300, radius = 5 }] }";
    for state in coast(&throw([0.0, 0.5, -0.5], [0.0, 0.0, -20.0], "", &[bend]), 1.5) {
        assert_at(state.down(), DVec3::NEG_Y, 1e-9);
    }
}

/// The first two seconds on a floor whose parent rises at 2 m/s and spins at 90 degrees a second. The ball starts
/// on the axis, with the floor's speed.
fn carried(keys: &str) -> Vec<State> {
    let keys_up = "keys = [{ time = 0, position = [0, 0, 0] }, { time = 10, position = [0, 20, 0] }]";
    let parent = format!("id = \"carrier\", spin = [0, 90, 0], animation = {{ {keys_up} }}");
    let stage = throw(RESTING, [0.0, 2.0, 0.0], "", &[&parent, &format!("parent = \"carrier\", {SLAB}, {keys}")]);
    let run = coast(&stage, 2.0);
    let mut checker = PromiseChecker::new(&stage, &State::new(&stage));
    for state in &run {
        assert_eq!(checker.check(&stage, state), Ok(()), "{keys}");
    }
    run
}

#[test]
fn launches_are_relative_to_a_moving_spinning_parent() {
    for keys in ["spring.velocity = [0, 15, 0]", "bumper.speed = 15"] {
        assert_at(carried(keys)[0].velocity(), [0.0, 17.0 - GRAVITY * TICK, 0.0], 1e-6);
    }
}

#[test]
fn a_belt_turns_with_a_moving_spinning_parent() {
    // With a perfect grip the ball rides out along the floor's own X axis, which is −Z after a quarter turn.
    assert_at(carried("conveyor.velocity = [3, 0, 0], surface.drag = 1000")[119].position(), [0.0, 2.5, -3.0], 0.06);
}

#[test]
fn sand_ice_resin_and_gravity_work_on_a_moving_spinning_parent() {
    assert_at(carried("quicksand.sink = 0.25")[239].position(), [0.0, 4.0, 0.0], 0.01);
    for keys in ["surface.drag = 0", "sticky = {}", "gravity_floor = {}"] {
        assert_at(carried(keys)[239].position(), [0.0, 4.5, 0.0], 1e-3);
    }
    let wheel = |keys| {
        let keys =
            format!("position = [0, -3, 0], shape.box = [6, 6, 6], spin = [0, 0, 45], surface.drag = 1000, {keys}");
        after(&throw(RESTING, STILL, "", &[&keys]), 4.0)
    };
    assert_at(wheel("sticky = {}").position(), [0.0, -6.5, 0.0], 1.0);
    assert_at(wheel("gravity_floor = {}").down(), DVec3::Y, 0.01);
}

//! The chase camera, as a model.

mod drawn;

use tiltway::camera::{Chase, Eye, MAX_TURN_RATE, USUAL_TILT_SHARE, fly_over};
use tiltway::math::{DVec2, DVec3};
use tiltway::scene::TICK;
use tiltway::sim::{EventKind, Input, Layout, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::common::*;

/// Each tick of a run that is steered through the camera, as a player's is.
fn film(stage: &Stage, sticks: impl IntoIterator<Item = DVec2>) -> Vec<(State, Eye)> {
    let mut state = State::new(stage);
    let mut chase = Chase::new(stage, &state);
    let frames = sticks.into_iter().map_while(|stick| {
        let input = Input::new(stick, chase.heading());
        step(stage, &mut state, input);
        chase.follow(stage, &state);
        state.ending().is_none().then(|| (state.clone(), chase.eye(1.0)))
    });
    frames.collect()
}

fn degrees_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b)).to_degrees()
}

fn level_view(eye: &Eye) -> DVec3 {
    (eye.rotation * DVec3::NEG_Z).with_y(0.0)
}

fn gallery(name: &str) -> Stage {
    Stage::load(&Disk, &repository().join(format!("stages/gallery/{name}.toml"))).unwrap()
}

#[test]
fn it_comes_round_after_a_reversal_and_never_turns_faster_than_its_limit() {
    let stage = throw(RESTING, [0.5, 0.0, 12.0], "", &[SLAB]);
    let frames = film(&stage, [DVec2::ZERO; 300]);
    let rates = frames.windows(2).map(|pair| degrees_between(level_view(&pair[0].1), level_view(&pair[1].1)) / TICK);
    assert_near(rates.fold(0.0, f64::max), MAX_TURN_RATE, 1e-3);
    let (state, eye) = &frames[299];
    assert!(state.velocity().z > 1.0 && degrees_between(level_view(eye), state.velocity()) < 5.0);
}

#[test]
fn a_bounce_off_a_wall_turns_the_view_only_if_the_player_goes_with_it() {
    for kind in ["bumper.speed = 20", "surface.restitution = 0.6"] {
        let wall = format!("position = [0, 0, -9], rotation = [0, 8, 0], shape.box = [9, 2, 1], {kind}");
        let stage = throw(RESTING, [0.0, 0.0, -20.0], "", &[SLAB, &wall]);
        let farthest_turn = |stick: DVec2| {
            let frames = film(&stage, [stick; 180]);
            assert!(frames.iter().any(|(state, _)| state.velocity().z > 5.0), "{kind}");
            frames.iter().map(|(_, eye)| degrees_between(level_view(eye), DVec3::NEG_Z)).fold(0.0, f64::max)
        };
        assert!(farthest_turn(DVec2::ZERO) < 5.0, "{kind}");
        assert!(farthest_turn(DVec2::NEG_Y * 0.4) > 90.0, "{kind}");
    }
}

#[test]
fn the_landing_is_in_view_from_the_top_of_a_flight_to_its_end() {
    for velocity in [[0.0, 25.0, 0.0], [0.0, 25.0, -6.0], [0.0, 16.0, -4.0], [0.0, 30.0, -20.0]] {
        for stick in [DVec2::ZERO, DVec2::Y] {
            let frames = film(&throw(RESTING, velocity, "", &[SLAB]), [stick; 400]);
            let top = frames.iter().position(|(state, _)| state.velocity().y < 0.0).unwrap();
            let end = top + frames[top..].iter().position(|(state, _)| state.contact().is_some()).unwrap();
            let landing = frames[end].0.position().with_y(0.0);
            for (state, eye) in &frames[top..end] {
                let eye = eye.tilted(state, 1.0, USUAL_TILT_SHARE);
                let off_centre = degrees_between(eye.rotation * DVec3::NEG_Z, landing - eye.position);
                assert!(off_centre < 28.0, "{velocity:?} at tick {}: {off_centre}", state.tick());
            }
        }
    }
}

#[test]
fn on_a_small_planet_the_ground_ahead_is_in_view() {
    for radius in [3.5, 5.5, 8.0] {
        let planet = format!("position = [0, -{radius}, 0], shape.sphere = {radius}, gravity_floor = {{}}");
        let stage = throw(RESTING, [0.0, 0.0, -5.0], "", &[&planet]);
        let centre = DVec3::NEG_Y * radius;
        for (state, eye) in &film(&stage, [DVec2::ZERO; 240])[60..] {
            let (sin, cos) = libm::sincos((3.5 / radius).min(0.7));
            let normal = state.velocity().normalize() * sin - state.down() * cos;
            let to_eye = eye.position - (centre + normal * radius);
            assert!(to_eye.dot(normal) > 0.0, "{radius} at tick {}", state.tick());
            assert!(degrees_between(eye.rotation * DVec3::Z, to_eye) < 15.0, "{radius} at tick {}", state.tick());
        }
    }
}

#[test]
fn it_rises_over_a_rail_that_would_hide_the_lower_half_of_the_ball() {
    let stage = throw(RESTING, STILL, "", &[SLAB, "position = [0, 0.35, 0.7], shape.box = [9, 0.7, 0.3]"]);
    let (state, eye) = film(&stage, [DVec2::ZERO; 60]).pop().unwrap();
    let foot = state.position().with_y(0.2);
    assert_eq!(Layout::new(&stage).cast_ray(&stage, &state, foot, eye.position - foot), None);
}

#[test]
fn a_post_that_passes_behind_the_ball_does_not_jerk_the_view() {
    let post = "position = [0, 0, 1.5], shape.box = [0.3, 20, 0.3], animation.keys = [
        { time = 0, position = [-4, 0, 0] }, { time = 1, position = [4, 0, 0] }]";
    let frames = film(&throw(RESTING, STILL, "", &[SLAB, post]), [DVec2::ZERO; 120]);
    assert!(frames.iter().all(|(state, eye)| eye.position.distance(state.position()) > 3.0));
}

#[test]
fn a_ball_that_rocks_in_place_hardly_turns_the_view() {
    let sticks = (0..600).map(|tick| DVec2::X * if (tick + 5) / 10 % 2 == 0 { 0.3 } else { -0.3 });
    for (_, eye) in film(&throw(RESTING, STILL, "", &[SLAB]), sticks) {
        assert!(degrees_between(level_view(&eye), DVec3::NEG_Z) < 5.0);
    }
}

#[test]
fn the_ball_is_always_in_the_picture() {
    for stage in stages_in("tests/stages").chain(stages_in("stages/gallery")) {
        for (state, eye) in film(&stage, random_inputs(3).take(1000).map(Input::stick)) {
            let off_centre = degrees_between(eye.rotation * DVec3::NEG_Z, state.position() - eye.position);
            assert!(off_centre < 25.0, "{} at tick {}: {off_centre}", stage.name, state.tick());
        }
    }
}

#[test]
fn it_eases_through_a_loop_and_onto_a_ceiling() {
    for name in ["gravity-floor", "gravity-volume"] {
        let frames = film(&gallery(name), [DVec2::Y; 900]);
        let ups: Vec<_> = frames.iter().map(|(_, eye)| eye.rotation * DVec3::Y).collect();
        let sharpest = ups.windows(2).map(|pair| degrees_between(pair[0], pair[1])).fold(0.0, f64::max);
        assert!(sharpest < 12.0, "{name}: {sharpest} degrees in a tick");
        assert!(ups.iter().any(|up| up.y < -0.9), "{name}");
        assert!(degrees_between(ups[ups.len() - 1], -frames[frames.len() - 1].0.down()) < 30.0, "{name}");
    }
}

#[test]
fn after_a_goal_it_stays_level_with_the_ball() {
    for speed in [4.0, 12.0, 20.0, 30.0] {
        let stage = throw(RESTING, [0.0, 0.0, -speed], "", &[SLAB, "position = [0, 0, -4], goal.model = 'gate'"]);
        let mut state = State::new(&stage);
        let mut chase = Chase::new(&stage, &state);
        for _ in 0..ticks(15.0) {
            step(&stage, &mut state, Input::default());
            chase.follow(&stage, &state);
        }
        let offset = chase.eye(1.0).position - state.position();
        assert!(state.position().y > 8.0 && offset.y > 0.0 && offset.length() < 5.0, "{speed}: {offset}");
    }
}

#[test]
fn it_goes_through_a_wormhole_with_the_ball() {
    let frames = film(&gallery("wormhole"), [DVec2::Y; 600]);
    let warp = frames.iter().position(|(state, _)| has(state, EventKind::Warp)).unwrap();
    let seen = |(state, eye): &(State, Eye)| eye.rotation.inverse() * (state.position() - eye.position);
    assert_at(seen(&frames[warp]), seen(&frames[warp - 1]), 0.05);
    assert!(degrees_between(level_view(&frames[warp].1), frames[warp].0.velocity()) < 1.0);
}

#[test]
fn the_fly_over_ends_where_the_chase_begins() {
    let stage = gallery("track");
    let end = fly_over(&stage, 1.0);
    let chase = Chase::new(&stage, &State::new(&stage)).eye(1.0);
    assert_at(end.position, chase.position, 1e-9);
    assert_at(end.rotation * DVec3::NEG_Z, chase.rotation * DVec3::NEG_Z, 1e-9);
}

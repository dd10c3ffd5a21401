//! The chase camera, as a model.

use tiltway::camera::{Chase, Eye, MAX_TURN_RATE, fly_over};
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
    let wall = "position = [0, 0, -9], rotation = [0, 2, 0], shape.box = [9, 1, 1], bumper.speed = 20";
    let stage = throw(RESTING, [0.0, 0.0, -20.0], "", &[SLAB, wall]);
    let frames = film(&stage, [DVec2::ZERO; 300]);
    let rates = frames.windows(2).map(|pair| degrees_between(level_view(&pair[0].1), level_view(&pair[1].1)) / TICK);
    assert_near(rates.fold(0.0, f64::max), MAX_TURN_RATE, 1e-3);
    let (state, eye) = &frames[299];
    assert!(state.velocity().z > 1.0 && degrees_between(level_view(eye), state.velocity()) < 5.0);
}

#[test]
fn a_ball_that_rocks_in_place_hardly_turns_the_view() {
    let sticks = (0..600).map(|tick| DVec2::X * if (tick + 5) / 10 % 2 == 0 { 0.3 } else { -0.3 });
    for (_, eye) in film(&throw(RESTING, STILL, "", &[SLAB]), sticks) {
        assert!(degrees_between(level_view(&eye), DVec3::NEG_Z) < 5.0);
    }
}

#[test]
fn no_wall_ever_hides_the_ball() {
    for stage in stages_in("tests/stages") {
        let mut layout = Layout::new(&stage);
        for (state, eye) in film(&stage, random_inputs(2).take(2000).map(Input::stick)) {
            let hit = layout.cast_ray(&stage, &state, state.position(), eye.position - state.position());
            let wall = hit.filter(|hit| stage.objects[hit.object].part_of.is_none());
            assert_eq!(wall, None, "{} at tick {}", stage.name, state.tick());
        }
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

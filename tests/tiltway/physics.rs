//! The ball on still geometry, against closed forms.

use tiltway::math::{DVec2, DVec3};
use tiltway::scene::TICK;
use tiltway::sim::{EventKind, Input, Outcome, State};

use crate::common::*;
use crate::mesh_file::MeshFile;

const ICE: &str = "rolling_drag = 0";

#[test]
fn a_ball_in_the_air_follows_a_parabola_with_no_drag() {
    let state = after(&throw([0.0, 100.0, 0.0], [3.0, 5.0, 0.0], "", &[SLAB]), 1.0);
    assert_at(state.velocity(), [3.0, 5.0 - GRAVITY, 0.0], 1e-9);
    assert_at(state.position(), [3.0, 105.0 - GRAVITY * (1.0 + TICK) / 2.0, 0.0], 1e-9);
}

#[test]
fn a_ball_at_rest_stays_there_even_far_away_or_in_a_groove() {
    let far = throw([90_000.0, 0.5, 0.0], STILL, "", &["position = [90000, -0.5, 0], shape.box = [4, 1, 4]"]);
    assert_at(after(&far, 30.0).position(), far.start.position, 1e-4);
    let side = |angle| format!("rotation = [0, 0, {angle}], shape.box = [4, 0.2, 4]");
    let groove = throw([0.0, 1.0, 0.0], STILL, "", &[&side(30), &side(-30)]);
    assert_at(after(&groove, 30.0).position(), [0.0, 0.6 / libm::cos(30f64.to_radians()), 0.0], 2e-4);
}

#[test]
fn a_slope_accelerates_the_ball_by_the_sine_of_its_angle() {
    let (sin, cos) = libm::sincos(20f64.to_radians());
    let slope = throw([-sin, cos, 0.0], STILL, ICE, &["rotation = [0, 0, 20], shape.box = [100, 1, 4]"]);
    assert_at(after(&slope, 1.0).velocity(), DVec3::new(-cos, -sin, 0.0) * GRAVITY * sin, 1e-6);
}

#[test]
fn drag_is_exponential_however_many_triangles_are_touched() {
    let on_the_diagonal = throw(RESTING, [6.0, 0.0, 6.0], "", &[SLAB, SLAB, SLAB]);
    assert_near(after(&on_the_diagonal, 2.0).velocity().x, 6.0 * libm::exp(-1.2), 1e-9);
}

#[test]
fn the_stick_tilts_gravity_up_to_a_top_speed() {
    let level = throw([0.0, 0.5, 190.0], STILL, "", &[SLAB]);
    let run = hold(&level, DVec2::Y, 15.0);
    let tilt = 23f64.to_radians();
    assert_near(-run[ticks(0.075) - 1].lean().z, libm::tan(tilt) * (1.0 - libm::exp(-1.0)), 1e-9);
    assert_at(run[run.len() - 1].velocity(), [0.0, 0.0, -GRAVITY * libm::sin(tilt) / 0.6], 0.1);
}

#[test]
fn the_heading_turns_the_stick_from_the_start_s_yaw() {
    let facing_left = stage(&format!("start = {{ position = [0, 0.5, 0], yaw = 90 }}\nobject = [{{ {SLAB} }}]"));
    for (stick, heading, way) in [(DVec2::Y, 0.0, -DVec3::X), (DVec2::X, 0.0, -DVec3::Z), (DVec2::Y, 90.0, DVec3::Z)] {
        assert_at(states(&facing_left, [Input::new(stick, heading); 30])[29].velocity().normalize(), way, 1e-9);
    }
}

#[test]
fn the_rebound_is_the_restitution_of_all_above_three_metres_a_second() {
    for (speed, restitution, rebound) in [(2.9, 1.0, 0.0), (13.0, 0.5, 5.0), (13.0, 1.0, 10.0), (1000.0, 0.0, 0.0)] {
        let physics = format!("gravity = 0, restitution = {restitution}");
        let state = after(&throw([0.0, 1.0, 0.0], [0.0, -speed, 0.0], &physics, &[SLAB]), 0.5);
        assert_at(state.velocity(), [0.0, rebound, 0.0], 1e-9);
    }
}

#[test]
fn a_ball_that_meets_a_corner_head_on_comes_straight_back() {
    let wall = |angle| format!("position = [0, 0, -5], rotation = [0, {angle}, 0], shape.box = [8, 4, 0.2]");
    let corner = throw(STILL, [0.0, 0.0, -23.0], "gravity = 0, rolling_drag = 0", &[&wall(45), &wall(-45)]);
    assert_at(after(&corner, 0.5).velocity(), [0.0, 0.0, 10.0], 1e-6);
}

#[test]
fn flush_seams_do_not_deflect_the_ball() {
    for motion in ["", ", spin = [0, 40, 0]"] {
        let tiles = "position = [0, -0.5, 0], shape.box = [2, 1, 2], repeat = { count = 60, move = [0, 0, -1.4] }";
        for speed in [0.2, 7.0, 80.0] {
            for state in coast(&throw(RESTING, [0.0, 0.0, -speed], ICE, &[&format!("{tiles}{motion}")]), 1.0) {
                assert_at(state.velocity(), [0.0, 0.0, -speed], 1e-6);
            }
        }
    }
}

#[test]
fn nothing_is_passed_through_at_a_thousand_metres_a_second() {
    let shapes = ["box = [9, 9, 0.001]", "sphere = 0.05", "cylinder = { radius = 0.01, height = 9 }"];
    for (shape, distance) in shapes.into_iter().flat_map(|shape| [20.0, 23.7, 25.01].map(|far| (shape, far))) {
        let target = format!("position = [0, 0, {distance}], shape.{shape}");
        let run = coast(&throw(STILL, [0.0, 0.0, 1000.0], "gravity = 0", &[&target]), 0.1);
        assert!(run.iter().all(|state| state.position().z < distance), "{shape}");
    }
}

#[test]
fn curves_cost_almost_no_speed() {
    let tracks = [
        (0.0, "curl = 90, path = [{ straight = 4 }, { loop = 360, radius = 4, shift = 5 }, { straight = 99 }]"),
        (1.5, "rails = 0.6, path = [{ straight = 4 }, { turn = 180, radius = 3 }, { straight = 99 }]"),
        (0.0, "width = 8, curl = 240, path = [{ straight = 4 }, { turn = 90, radius = 20 }, { straight = 99 }]"),
    ];
    for (x, track) in tracks {
        let road = throw([x, 0.5, -1.0], [0.0, 0.0, -30.0], ICE, &[&format!("shape.track = {{ {track} }}")]);
        let state = after(&road, 2.0);
        let level_speed = (state.velocity().length_squared() + 2.0 * GRAVITY * (state.position().y - 0.5)).sqrt();
        assert_near(level_speed, 30.0, 0.5);
    }
}

#[test]
fn a_fast_ball_rolls_over_a_gentle_crest_in_one_touch() {
    let hill = "shape.track.path = [{ straight = 4 }, { straight = 20, slope = -20 }, { straight = 60 }]";
    let run = coast(&throw([0.0, 0.5, -1.0], [0.0, 0.0, -20.0], ICE, &[hill]), 2.0);
    assert_eq!(with(&run, EventKind::Touch).len(), 1);
}

#[test]
fn a_still_wedge_holds_the_ball_and_does_not_crush_it() {
    let wall = |side: f64| {
        format!("position = [{}, 0, 0], rotation = [0, 0, {}], shape.box = [0.2, 30, 4]", side * 0.6, -side)
    };
    let state = after(&throw([0.0, 9.0, 0.0], STILL, "", &[&wall(1.0), &wall(-1.0)]), 8.0);
    assert_eq!(outcome(&state), None);
    assert_at(state.position(), STILL, 0.02);
}

#[test]
fn a_run_ends_in_a_fall_ten_metres_below_everything_but_scenery() {
    let scenery = "position = [0, -90, 0], shape.box = [9, 1, 9], body = \"none\"";
    let state = after(&throw([5.0, 0.0, 0.0], STILL, "", &["shape.box = [2, 2, 2]", scenery]), 5.0);
    assert_eq!(outcome(&state), Some(Outcome::Fall));
    assert_near(state.time(), (2.0 * 11.0 / GRAVITY).sqrt(), TICK);
}

#[test]
fn time_runs_out_unless_there_is_no_limit() {
    let limited =
        |limit| stage(&format!("time_limit = {limit}\nstart.position = [0, 0.5, 0]\nobject = [{{ {SLAB} }}]"));
    let state = after(&limited("1.234"), 5.0);
    assert_eq!((outcome(&state), state.time()), (Some(Outcome::Timeout), 1.234));
    let endless = limited("\"none\"");
    let default = throw(RESTING, STILL, "", &[SLAB]);
    assert_eq!((after(&default, 61.0).time(), after(&endless, 61.0).time()), (60.0, 61.0));
}

/// A trigger round the whole stage makes every tick take the whole step.
#[test]
fn a_plain_tick_gives_the_bits_of_the_whole_step() {
    let walls = "position = [0, 1, 6], shape.box = [13, 4, 1], repeat = { count = 4, turn = [0, 90, 0] }";
    let bowl = "shape.lathe = { profile = [[0, 0], [6, 0], [6, 6]], round = 3 }";
    let mut room = MeshFile::default();
    room.cube([0.0, 4.0, 0.0], -4.0);
    for ground in [&[SLAB, walls][..], &[bowl], &["shape.mesh = \"mesh.gltf\""]] {
        let run = |more: &[&str]| {
            let stage = room.throw([0.0, 2.0, 0.0], STILL, "", &[ground, more].concat());
            let run = states(&stage, random_inputs(5).take(ticks(8.0)));
            let bits =
                |state: &State| [state.position(), state.velocity()].map(|vector| vector.to_array().map(f64::to_bits));
            run.iter().map(|state| (bits(state), state.contact())).collect::<Vec<_>>()
        };
        assert!(run(&[]) == run(&["shape.sphere = 999, body = \"trigger\""]), "{ground:?}");
    }
}

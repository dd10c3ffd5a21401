//! What a gravity floor does at its edges and round its curves.

use tiltway::math::DVec3;
use tiltway::scene::TICK;

use crate::common::*;
use crate::mesh_file::MeshFile;

const ICE: &str = "rolling_drag = 0";
/// Its top is at y = 0, and ends at z = −1.
const LEDGE: &str = "position = [0, -2, 4], shape.box = [10, 4, 10], gravity_floor = {}";

#[test]
fn a_jump_does_not_turn_down_to_an_end_face() {
    for slope in [10, 30] {
        let path = format!(
            "{{ straight = 5, slope = {slope} }}, {{ straight = 3 }}, {{ straight = 3, slope = 0, gap = true }}"
        );
        let road =
            format!("gravity_floor = {{}}, shape.track = {{ width = 6, path = [{path}, {{ straight = 400 }}] }}");
        for speed in 24..42 {
            let run = coast(&throw([0.0, 0.5, -0.5], [0.0, 0.0, -f64::from(speed)], "", &[&road]), 2.0);
            assert!(run.iter().all(|state| state.down().y < -0.8), "{slope} degrees at {speed} m/s");
        }
    }
}

#[test]
fn the_ray_takes_a_steep_face_only_from_in_front_and_never_at_a_glance() {
    let down_after_a_tick = |position: [f64; 3], angle: f64, length: f64| {
        let slab = format!("rotation = [0, 0, {angle}], shape.box = [{length}, 0.01, 9], gravity_floor = {{}}");
        after(&throw(position, STILL, "", &[&slab]), TICK).down()
    };
    assert_near(down_after_a_tick([0.0, 4.0, 0.0], 60.0, 40.0).y, -0.5, 1e-9);
    assert_eq!(down_after_a_tick([0.0, 4.0, 0.0], 60.0, 2.0), DVec3::NEG_Y);
    assert_eq!(down_after_a_tick([0.0, 4.0, 0.0], 78.0, 40.0), DVec3::NEG_Y);
}

#[test]
fn a_ball_that_leaves_an_edge_gets_back_the_down_of_the_face_that_it_left() {
    for drop in [0.05, 0.3] {
        let plain = format!("position = [0, {}, -41], shape.box = [40, 1, 80]", -0.5 - drop);
        for tenths in (5..80).step_by(3) {
            let state = after(&throw(RESTING, [0.0, 0.0, -f64::from(tenths) / 10.0], ICE, &[LEDGE, &plain]), 4.0);
            assert_at(state.down(), DVec3::NEG_Y, 1e-9);
        }
    }
}

#[test]
fn a_slow_ball_goes_round_an_edge_and_a_fast_one_flies_off_it() {
    let down_at = |speed: f64| after(&throw(RESTING, [0.0, 0.0, -speed], ICE, &[LEDGE]), 3.0 / speed).down();
    assert_at(down_at(2.0), DVec3::Z, 1e-9);
    assert_at(down_at(7.0), DVec3::NEG_Y, 1e-9);
}

#[test]
fn a_crack_does_not_leave_down_turned() {
    for width in [0.05, 0.3, 0.6] {
        let beyond = format!("position = [0, -2, {}], shape.box = [10, 4, 200], gravity_floor = {{}}", -101.0 - width);
        for speed in [1.0, 3.0, 5.0, 9.0, 20.0] {
            let run = coast(&throw(RESTING, [0.0, 0.0, -speed], ICE, &[LEDGE, &beyond]), 4.0);
            assert!(run.iter().all(|state| state.down().y < -0.6), "{width} m at {speed} m/s");
            assert_at(run[run.len() - 1].down(), DVec3::NEG_Y, 1e-9);
        }
    }
}

#[test]
fn a_corner_that_is_clipped_from_a_plain_floor_does_not_turn_down() {
    let pillar = "position = [1.85, 0, -5], rotation = [0, 45, 0], shape.box = [2, 9, 2], gravity_floor = {}";
    let run = coast(&throw(RESTING, [0.0, 0.0, -3.0], ICE, &[SLAB, pillar]), 3.0);
    assert!(run[run.len() - 1].velocity().x < -0.5);
    assert!(run.iter().all(|state| state.down() == DVec3::NEG_Y));
}

#[test]
fn an_icy_gravity_floor_of_any_shape_keeps_the_speed() {
    let mut model = MeshFile::default();
    model.tube(5.0, 64, false);
    let shapes = [
        ("shape.cylinder = { radius = 5, height = 9 }", 5.5),
        ("shape.cylinder = { radius = 1, height = 9 }", 1.5),
        ("shape.cylinder = { radius = 3, height = 9 }, scale = [2, 1, 1]", 3.5),
        ("shape.cylinder = { radius = 5, height = 9 }, spin = [0, 60, 0]", 5.5),
        ("shape.lathe.profile = [[5, -5], [5, 5]]", -4.49),
        ("shape.box = [4, 4, 4]", 2.5),
        ("shape.sphere = 2.4", 2.9),
        ("shape.mesh = \"mesh.gltf\"", 5.5),
    ];
    for ((shape, height), trace) in shapes.into_iter().zip([true, false].into_iter().cycle()) {
        for speed in [1.5, 4.0] {
            let floor = format!("rotation = [90, 0, 0], {shape}, gravity_floor.trace = {trace}");
            let state = after(&model.throw([0.0, height, 0.0], [speed, 0.0, 0.0], ICE, &[&floor]), 20.0);
            assert!((state.velocity().length() - speed).abs() < 0.08, "{shape}: {}", state.velocity().length());
        }
    }
}

//! Curves roll as curves when they spin, when they are stretched or coarse, and when a model says that they are smooth.

use crate::common::*;
use crate::mesh_file::MeshFile;

const FREE: &str = "gravity = 0, rolling_drag = 0";
const DRUM: &str = "rotation = [90, 0, 0], shape.lathe.profile = [[5, -5], [5, 5]]";
const MODEL: &str = "rotation = [90, 0, 0], shape = { mesh = \"mesh.gltf\", smooth = true }";

fn model(sides: u32) -> MeshFile {
    let mut model = MeshFile::default();
    model.tube(5.0, sides, true);
    model
}

#[test]
fn a_ball_settles_in_a_spinning_drum_where_drag_and_the_slope_balance() {
    let pipe = "shape.track = { width = 31.416, curl = 360, path = [{ straight = 10 }] }, position = [0, -5, 5]";
    for spin in [60.0_f64, 190.0] {
        let axle = format!("id = \"axle\", spin = [0, 0, {spin}]");
        for drum in [DRUM, MODEL, pipe] {
            let stage = model(64).throw([0.0, -4.48, 0.0], STILL, "", &[&axle, &format!("parent = \"axle\", {drum}")]);
            let balance = 4.5 * 0.6 * 5.0 * spin.to_radians() / GRAVITY;
            for state in &coast(&stage, 22.0)[ticks(20.0)..] {
                assert!((state.position().x - balance).abs() < 0.04, "{drum} at {spin}: {}", state.position());
            }
        }
    }
}

#[test]
fn an_icy_drum_neither_grips_nor_brakes() {
    for keys in ["spin = [0, 60, 0]", "spin = [0, -200, 0]", "scale = [4, 1, 1]", "scale = [0.5, 1, 1]"] {
        let stage = throw([0.0, -4.3, 0.0], [10.0, 0.0, 0.0], FREE, &[&format!("{DRUM}, {keys}")]);
        let run = coast(&stage, 20.0);
        assert_near(run[run.len() - 1].velocity().length(), run[ticks(2.0)].velocity().length(), 0.15);
    }
}

#[test]
fn a_small_drum_s_coarse_sides_cost_no_speed() {
    let drum = "rotation = [90, 0, 0], shape.lathe.profile = [[1.5, -5], [1.5, 5]]";
    let run = coast(&throw([0.0, -0.99, 0.0], [5.0, 0.0, 0.0], FREE, &[drum]), 5.0);
    assert_near(run[run.len() - 1].velocity().length(), run[ticks(0.5)].velocity().length(), 1e-6);
}

#[test]
fn a_model_s_loop_costs_no_speed_if_it_is_smooth_and_its_normals_say_so() {
    let kept = |model: &MeshFile, keys: &str| {
        let run = coast(&model.throw([0.0, -4.4, 0.0], [10.0, 0.0, 0.0], FREE, &[keys]), 5.0);
        run[run.len() - 1].velocity().length() / run[ticks(0.5)].velocity().length()
    };
    for sides in [16, 32, 128] {
        assert_near(kept(&model(sides), MODEL), 1.0, 1e-3);
        assert!(kept(&model(sides), &MODEL.replace("true", "false")) < 0.85);
    }
    // Eight sides meet at 45 degrees, which no normal makes a curve.
    assert!(kept(&model(8), MODEL) < 0.85);
}

#[test]
fn a_ball_keeps_its_energy_round_the_top_of_a_coarse_loop() {
    let lathe = "rotation = [90, 0, 0], shape.lathe = { profile = [[5, -5], [5, 5]], sides = 24 }";
    for (keys, speed) in [lathe, MODEL].into_iter().flat_map(|keys| [(keys, 31.0), (keys, 45.0)]) {
        let run = coast(&model(24).throw([0.0, -4.45, 0.0], [speed, 0.0, 0.0], "rolling_drag = 0", &[keys]), 4.0);
        let energy =
            |tick: usize| run[tick].velocity().length_squared() / 2.0 + GRAVITY * (run[tick].position().y + 5.0);
        assert!((energy(ticks(3.9)) / energy(20) - 1.0).abs() < 0.04, "{keys} at {speed} m/s");
    }
}

#[test]
fn a_fast_ball_still_leaves_a_stretched_crest() {
    let path = "{ straight = 6 }, { loop = -60, radius = 4 }, { straight = 60 }";
    let crest = format!("scale = [2, 1, 1], shape.track.path = [{path}]");
    let state = after(&throw([0.0, 0.5, -1.0], [0.0, 0.0, -30.0], "rolling_drag = 0", &[&crest]), 0.3);
    assert!(state.contact().is_none() && state.velocity().y > -6.5, "{}", state.velocity());
}

#[test]
fn a_belt_follows_a_stretched_bend_at_its_own_speed() {
    let path = "{ straight = 4 }, { turn = 90, radius = 20 }, { straight = 40 }";
    let belt =
        format!("scale = [2, 1, 1], conveyor.velocity = [0, 0, -4], surface.drag = 20, shape.track.path = [{path}]");
    let state = after(&throw([0.0, 0.5, -1.0], STILL, "", &[&belt]), 16.0);
    assert_near(state.position().y, 0.5, 1e-3);
    assert_at(state.velocity(), [-4.0, 0.0, 0.0], 1e-3);
}

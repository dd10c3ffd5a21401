use std::path::Path;

use super::*;
use crate::sim::{Input, step};
use crate::source::Memory;

const FLOOR: &str = "{ position = [0, -0.5, 0], shape.box = [4, 1, 16] }";

/// The ball starts just above the origin.
fn stage(objects: &[&str]) -> Stage {
    let text = format!("format = 1\nname = 'A'\nstart.position = [0, 0.5, 0]\nobject = [{}]", objects.join(", "));
    Stage::load(&Memory([("a.toml".into(), text.into())].into()), Path::new("a.toml")).unwrap()
}

fn pixel_at(stage: &Stage, state: &State, point: [f64; 3]) -> [u8; 4] {
    let drawn = Surroundings::of(stage, state, 10.0, 100);
    let pixel = drawn.project(point.into()).as_uvec2();
    drawn.picture().get_pixel(pixel.x, pixel.y).0
}

fn is_level_floor(pixel: [u8; 4]) -> bool {
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()).abs_diff_eq(LEVEL, 2.0)
}

#[test]
fn a_floor_has_its_true_size_with_the_ball_in_the_middle_and_forward_at_the_top() {
    let stage = stage(&[FLOOR]);
    let drawn = Surroundings::of(&stage, &State::new(&stage), 10.0, 100);
    assert_eq!(drawn.project(DVec3::new(2.0, 7.0, -4.0)), DVec2::new(60.0, 30.0));
    assert_eq!(drawn.picture().pixels().filter(|pixel| pixel[3] > 0).count(), 20 * 80);
    assert!(drawn.picture().pixels().all(|pixel| pixel[3] == 0 || is_level_floor(pixel.0)));
}

#[test]
fn a_floor_overhead_does_not_hide_the_ball_s_own_and_one_below_is_blue() {
    let above = "{ position = [0, 6, 0], shape.box = [16, 1, 2] }";
    let below = "{ position = [0, -9, 5], shape.box = [16, 1, 2] }";
    let stage = stage(&[above, FLOOR, below]);
    let at = |point| pixel_at(&stage, &State::new(&stage), point);
    assert!(is_level_floor(at([0.0, 0.0, 0.0])) && is_level_floor(at([0.0, 0.0, 5.0])));
    assert_eq!(at([6.0, 0.0, 0.0])[3], 255);
    let [red, _, blue, _] = at([6.0, 0.0, 5.0]);
    assert!(blue > red + 50);
}

#[test]
fn a_tall_wall_is_drawn_and_an_invisible_one_is_not() {
    let wall = "{ position = [0, 5, -3.2], shape.box = [4, 10, 0.2] }";
    let secret = "{ position = [0, 1, 3.2], shape.box = [4, 2, 0.2], look.invisible = true }";
    let stage = stage(&[FLOOR, wall, secret]);
    let at = |point| pixel_at(&stage, &State::new(&stage), point);
    assert!(at([0.0, 0.0, -3.1])[0] < 128);
    assert!(is_level_floor(at([0.0, 0.0, 3.1])));
}

#[test]
fn a_wall_inherits_being_invisible_from_a_parent_with_no_shape() {
    let wall = "{ parent = 'secret', position = [0, 1, 3.2], shape.box = [4, 2, 0.2] }";
    let shown = "{ parent = 'secret', position = [0, 5, -3.2], shape.box = [4, 10, 0.2], look.invisible = false }";
    let with_parent = |keys: &str| stage(&[FLOOR, &format!("{{ id = 'secret'{keys} }}"), wall, shown]);
    let hidden = with_parent(", look.invisible = true");
    let at = |point| pixel_at(&hidden, &State::new(&hidden), point);
    assert!(is_level_floor(at([0.0, 0.0, 3.1])));
    assert!(at([0.0, 0.0, -3.1])[0] < 128);

    let plain = with_parent("");
    assert!(hidden.objects[2].is_invisible() && !plain.objects[2].is_invisible());
    assert_eq!(hidden.fingerprint(), plain.fingerprint());
    assert_eq!(hidden.digest(), plain.digest());
    assert!(!with_parent(", look.invisible = true, shape.sphere = 0.1, body = 'none'").objects[2].is_invisible());
}

#[test]
fn a_moving_floor_is_drawn_where_it_is_now() {
    let arm = "{ position = [6, -0.5, 0], shape.box = [1, 1, 6], spin = [0, 90, 0] }";
    let stage = stage(&[FLOOR, arm]);
    for (seconds, covered, clear) in [(0.0, [6.0, 0.0, 2.0], [8.0, 0.0, 0.0]), (1.0, [8.0, 0.0, 0.0], [6.0, 0.0, 2.0])]
    {
        let state = State::at_time(&stage, seconds);
        let [red, _, blue, _] = pixel_at(&stage, &state, covered);
        assert!(red > 250 && blue < 70);
        assert_eq!(pixel_at(&stage, &state, clear)[3], 0);
    }
}

#[test]
fn a_wall_that_has_become_the_floor_is_seen_from_its_own_above() {
    let wall = "{ position = [2.5, 0, 0], shape.box = [1, 16, 4] }";
    let volume = "{ shape.box = [20, 20, 20], gravity_volume.down = [1, 0, 0] }";
    let stage = stage(&[wall, volume]);
    let mut state = State::new(&stage);
    for _ in 0..480 {
        step(&stage, &mut state, Input::default());
    }
    assert!(is_level_floor(pixel_at(&stage, &state, [2.0, 7.0, 1.5])));
    assert_eq!(pixel_at(&stage, &state, [2.0, 7.0, 2.5])[3], 0);
}

#[test]
fn a_pickup_is_drawn_until_it_is_collected() {
    let stage = stage(&[FLOOR, "{ position = [0, 0.5, -2], pickup = {} }"]);
    let mut state = State::new(&stage);
    assert_eq!(pixel_at(&stage, &state, [0.0, 0.5, -2.0]), PICKUP);
    for _ in 0..90 {
        step(&stage, &mut state, Input::new(DVec2::Y, 0.0));
    }
    assert!(is_level_floor(pixel_at(&stage, &state, [0.0, 0.5, -2.0])));
}

//! A magnet's force is linear in the distance, so the ball's path has a closed form.

use tiltway::math::DVec3;
use tiltway::scene::TICK;

use crate::common::*;

const WEIGHTLESS: &str = "gravity = 0";

/// The force first acts in the second tick, and a tick's velocity is applied over all of it. That is half a tick late.
fn acting_time(seconds: f64) -> f64 {
    seconds - TICK / 2.0
}

#[test]
fn a_pull_draws_a_still_ball_in_along_a_hyperbolic_cosine() {
    let stage = throw([0.0, 4.8, 6.4], STILL, WEIGHTLESS, &["magnet = { strength = 40, range = 10 }"]);
    for seconds in [0.25, 0.5, 1.0] {
        let distance = 10.0 - 2.0 * libm::cosh(2.0 * acting_time(seconds));
        assert_at(after(&stage, seconds).position(), DVec3::new(0.0, 0.6, 0.8) * distance, 0.002);
    }
}

#[test]
fn a_push_drives_a_still_ball_out_along_a_cosine_and_then_lets_go() {
    let stage = throw([2.0, 0.0, 0.0], STILL, WEIGHTLESS, &["magnet = { strength = 40, range = 10, push = true }"]);
    for seconds in [0.25, 0.5, 0.75] {
        let distance = 10.0 - 8.0 * libm::cos(2.0 * acting_time(seconds));
        assert_at(after(&stage, seconds).position(), DVec3::X * distance, 0.002);
    }
    assert_near(after(&stage, 2.0).velocity().x, 16.0, 0.01);
}

#[test]
fn a_ball_hovers_where_the_push_equals_its_weight_and_magnets_add() {
    let half = format!("magnet = {{ strength = {GRAVITY}, range = 8, push = true }}");
    let stage = throw([0.0, 4.0, 0.0], STILL, "", &[&half, &half]);
    for state in coast(&stage, 10.0) {
        assert_at(state.position(), [0.0, 4.0, 0.0], 0.1);
    }
}

#[test]
fn a_ball_that_flies_by_or_straight_through_leaves_at_the_speed_that_it_came_with() {
    for aside in [0.0, 3.0] {
        let stage = throw([aside, 0.0, 8.0], [0.0, 0.0, -10.0], WEIGHTLESS, &["magnet = {}"]);
        let velocity = after(&stage, 3.0).velocity();
        assert_near(velocity.length(), 10.0, 0.03);
        assert_eq!(velocity.x < -1.0, aside > 0.0, "{velocity}");
    }
}

#[test]
fn the_strongest_magnet_does_not_pump_up_a_ball_that_swings_through_it() {
    let stage = throw([2.0, 0.0, 0.0], STILL, WEIGHTLESS, &["magnet.strength = 1000"]);
    let furthest = coast(&stage, 30.0).iter().map(|state| state.position().length()).fold(0.0, f64::max);
    assert!(furthest < 2.2, "{furthest}");
}

#[test]
fn a_magnet_does_nothing_beyond_its_range_at_any_scale_or_while_hidden() {
    for magnet in ["scale = [5, 5, 5], magnet.range = 3.9", "hidden = true, magnet.range = 10"] {
        assert_eq!(after(&throw([4.0, 0.0, 0.0], STILL, WEIGHTLESS, &[magnet]), 1.0).velocity(), DVec3::ZERO);
    }
}

#[test]
fn a_magnet_s_values_are_held_to_their_limits() {
    for (keys, key) in [("strength = -1", "strength"), ("strength = 1001", "strength"), ("range = 0.5", "range")] {
        let text = format!("start.position = [0, 0, 0]\nobject = [{{ magnet.{keys} }}]");
        let problems = try_stage(&text).unwrap_err();
        assert_eq!(problems.0.len(), 1, "{problems}");
        assert!(problems.0[0].message.contains(key), "{problems}");
    }
}

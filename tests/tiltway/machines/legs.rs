//! Feet that stay planted, and the bones that join them to their hips.

use super::*;

pub(super) const FEET: &str = "id = 'foot', parent = 'body', position = [-1, -3, 0], shape.box = [1, 0.2, 1], \
                               leg = { stride = 2, lift = 0.5, hip = [0, 3, 0] }, \
                               repeat = { count = 2, move = [2, 0, 0], phase = 0.5 }";
pub(super) const THIGH: &str = "id = 'thigh', parent = 'foot', bone = 'thigh', shape.box = [0.2, 2.4, 0.2]";
pub(super) const SHIN: &str =
    "id = 'shin', parent = 'foot', bone = 'shin', shape.lathe.profile = [[0, 0], [0.1, 0], [0.1, 1.8], [0, 1.8]]";
const SWAY: &str = "wave = { amplitude = [0, 0.2, 0], period = 0.7 }, swing = { amplitude = [3, 0, 6], period = 1.3 }";
/// Each goes at 2 m/s.
const TRAVELS: [(&str, &str); 4] = [
    (STRAIGHT, "parent = 'rail', follow.speed = 2"),
    (RING, "parent = 'rail', follow = { speed = 2, offset = -2 }"),
    (RING, "parent = 'rail', follow = { speed = 2, turns = false }"),
    (
        STRAIGHT,
        "animation = { relative = true, keys = [{ time = 0, position = [0, 0, 0] }, { time = 9, position = [18, 0, 0] }] }",
    ),
];

fn walker(rail: &str, travel: &str) -> Stage {
    workshop(&[rail, &format!("id = 'body', position = [0, 3, 0], {SWAY}, {travel}"), FEET, THIGH, SHIN])
}

#[test]
fn a_foot_is_perfectly_still_until_it_steps_a_stride_ahead() {
    for (rail, travel) in TRAVELS {
        let stage = walker(rail, travel);
        let left = places(&stage, "foot.0", 4.0);
        let right = places(&stage, "foot.1", 4.0);
        // A cycle is 120 ticks, and the foot is planted for the first 72.
        for cycle in [0, 120, 240] {
            for (foot, first) in [(&left, cycle), (&right, cycle + 60)] {
                assert!(foot[first + 1..first + 72].iter().all(|place| *place == foot[first + 1]), "{travel}");
                assert_near(foot[first + 1].translation.y, 0.0, 1e-9);
                assert_near(foot[first + 96].translation.y, 0.5, 1e-9);
                // On a bend, the outer foot has further to go.
                let slack = if rail == RING { 0.45 } else { 1e-9 };
                assert_near(foot[first + 121].translation.distance(foot[first + 1].translation), 2.0, slack);
            }
        }
    }
}

#[test]
fn a_foot_is_at_its_position_in_mid_stance() {
    let stage = walker(STRAIGHT, TRAVELS[0].1);
    assert_at(origin_at(&stage, "foot.0", 1.3), [-1.0, 0.0, -2.6], 1e-9);
    assert_at(origin_at(&stage, "foot.1", 1.8), [1.0, 0.0, -3.6], 1e-9);
}

#[test]
fn bones_join_the_hip_to_the_foot_with_the_knee_forward() {
    for (rail, travel) in TRAVELS {
        let stage = walker(rail, travel);
        let [body, foot, thigh, shin] = ["body", "foot.1", "thigh.1", "shin.1"].map(|id| places(&stage, id, 3.0));
        for tick in 0..body.len() {
            let hip = body[tick].transform_point3(DVec3::X);
            let ankle = foot[tick].translation;
            let knee = thigh[tick].transform_point3(DVec3::NEG_Y * 1.2);
            assert_at(thigh[tick].transform_point3(DVec3::Y * 1.2), hip, 1e-9);
            assert_at(shin[tick].transform_point3(DVec3::Y * 1.8), knee, 1e-9);
            assert_at(shin[tick].translation, ankle, 1e-9);
            assert!((knee - hip.midpoint(ankle)).dot(body[tick].matrix3 * DVec3::NEG_Z) > 0.5, "{travel}");
        }
    }
}

#[test]
fn legs_go_by_their_bodys_clock() {
    let rules = "{ when = 'start', action = 'play', group = 'g', delay = 1 }, \
                 { when = 'start', action = 'reverse', group = 'g', delay = 3 }";
    let stage = walker(STRAIGHT, &format!("parent = 'rail', follow.speed = 2, group = 'g', on = [{rules}]"));
    let shin = places(&stage, "shin.0", 5.0);
    assert_eq!(shin[0], shin[119]);
    assert!(shin[360].translation.z < -3.0);
    for ticks in [10, 45, 200] {
        assert!(shin[360 - ticks].abs_diff_eq(shin[360 + ticks], 1e-9));
    }
}

#[test]
fn a_walker_that_is_run_backwards_past_its_start_keeps_its_feet_planted() {
    let rule = "{ when = 'start', action = 'play', group = 'g', speed = -2 }";
    let stage = walker(RING, &format!("parent = 'rail', follow.speed = 2, group = 'g', on = [{rule}]"));
    let foot = places(&stage, "foot.0", 2.0);
    // A cycle is 60 ticks, and the foot is planted for the last 36.
    for first in [25, 85, 145] {
        assert!(foot[first..first + 35].iter().all(|place| *place == foot[first]));
    }
    assert!(foot[85].translation.z > foot[25].translation.z + 1.0);
}

#[test]
fn a_planted_foot_leaves_the_ball_at_rest() {
    let body = "id = 'body', parent = 'rail', follow.speed = 0.5, swing.amplitude = [0, 20, 0]";
    let foot = "parent = 'body', position = [0, -0.5, 0], shape.box = [6, 1, 6], leg.stride = 4";
    assert_at(after(&throw(RESTING, STILL, "", &[STRAIGHT, body, foot]), 4.0).position(), RESTING, 1e-4);
}

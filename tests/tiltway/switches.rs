//! Toggles, speeds, timers, conditions, and the events of contacts and clocks.

mod identity;

use tiltway::math::DVec2;
use tiltway::sim::{EventKind, Input, Layout, State, step};
use tiltway::stage::Stage;

use crate::common::*;

/// Goes along X at a metre a second, for four seconds.
fn trolley(play: &str) -> String {
    let keys = "[{ time = 0, position = [0, 9, 0] }, { time = 4, position = [4, 9, 0] }]";
    format!("animation = {{ play = '{play}', keys = {keys} }}")
}

/// Rules for the group `g`, each with its own further keys.
fn rules(when: &str, keys: &[&str]) -> String {
    let rules: Vec<_> = keys.iter().map(|keys| format!("{{ when = '{when}', group = 'g', {keys} }}")).collect();
    format!("on = [{}]", rules.join(", "))
}

/// Where a trolley is after 6 s of these rules.
fn trolley_after(play: &str, keys: &[&str]) -> f64 {
    let it = format!("id = 'it', group = 'g', {}, {}", trolley(play), rules("start", keys));
    let stage = throw(RESTING, STILL, "", &[SLAB, &it]);
    place_of(&stage, &after(&stage, 6.0), "it").x
}

/// The ball bounces between two walls, and touches the one that has these keys after 1 s, 5 s, 9 s and so on.
fn bouncing(wall: &str, others: &[&str]) -> Stage {
    let near = format!("position = [0, 0, -2], shape.box = [4, 4, 1], bumper.speed = 1, {wall}");
    let far = "position = [0, 0, 2], shape.box = [4, 4, 1], bumper.speed = 1";
    throw(STILL, [0.0, 0.0, -1.0], "gravity = 0", &[&[&near, far], others].concat())
}

fn is_shown(stage: &Stage, seconds: f64, id: &str) -> bool {
    after(stage, seconds).is_shown(stage, stage.find(id).unwrap())
}

#[test]
fn a_speed_runs_a_clock_faster_slower_or_backwards() {
    let cases: [(&str, &[&str], f64); 9] = [
        ("once", &["action = 'play', speed = 0.5"], 3.0),
        ("once", &["action = 'play', speed = 3, delay = 5"], 3.0),
        ("once", &["action = 'play'", "action = 'reverse', speed = 3, delay = 5"], 1.0),
        ("once", &["action = 'play', speed = -1", "action = 'play', delay = 5"], 1.0),
        ("loop", &["action = 'play', speed = -1.25"], 0.5),
        ("ping-pong", &["action = 'play', speed = -0.5"], 3.0),
        ("loop", &["action = 'play', speed = -1", "action = 'reverse', delay = 3.5"], 3.0),
        ("loop", &["action = 'play', speed = -1", "action = 'reverse', delay = 1"], 0.0),
        ("loop", &["action = 'play', speed = -1", "action = 'pause', delay = 1"], 3.0),
    ];
    for (play, keys, x) in cases {
        assert!((trolley_after(play, keys) - x).abs() < 1e-9, "{play} {keys:?}: {}", trolley_after(play, keys));
    }
}

#[test]
fn a_toggle_turns_a_door_round_and_stops_or_starts_a_loop() {
    let toggles = ["action = 'toggle'", "action = 'toggle', delay = 3", "action = 'toggle', delay = 5"];
    assert_near(trolley_after("once", &toggles[..2]), 0.0, 1e-9);
    assert_near(trolley_after("once", &toggles), 2.0, 1e-9);
    assert_near(trolley_after("ping-pong", &toggles[..2]), 3.0, 1e-9);
    assert_near(trolley_after("ping-pong", &toggles), 4.0, 1e-9);
}

#[test]
fn a_toggle_shows_and_hides_what_does_not_move() {
    let members = ["id = 'a', group = 'g'", "id = 'b', group = 'g', hidden = true"];
    let stage = bouncing(&rules("touch", &["action = 'toggle'"]), &members);
    for (seconds, is_first) in [(0.5, true), (2.0, false), (6.0, true)] {
        assert_eq!([is_shown(&stage, seconds, "a"), is_shown(&stage, seconds, "b")], [is_first, !is_first]);
    }
}

#[test]
fn a_once_rule_acts_one_time_and_then_is_silent() {
    let stage = bouncing(&rules("touch", &["action = 'toggle', once = true"]), &["id = 'a', group = 'g'"]);
    assert!(!is_shown(&stage, 6.0, "a"));
    assert_eq!(with(&coast(&stage, 10.0), EventKind::Switch).len(), 1);
}

#[test]
fn a_second_press_starts_a_timer_again_only_with_restart() {
    for (restart, is_there) in [(false, false), (true, true)] {
        let hide = format!("action = 'hide', delay = 5, restart = {restart}");
        let wall = rules("touch", &["action = 'show'", &hide]);
        assert_eq!(is_shown(&bouncing(&wall, &["id = 'a', group = 'g', hidden = true"]), 7.0, "a"), is_there);
    }
}

#[test]
fn two_switches_share_a_timer_and_one_press_may_start_it_twice() {
    let blink = ["action = 'hide', delay = 2, restart = true", "action = 'hide', delay = 4, restart = true"];
    let switch = |z: f64| {
        let on = rules("enter", &[blink[0], "action = 'show', delay = 3", blink[1]]);
        format!("position = [0, 0, {z}], shape.box = [4, 4, 1], body = 'trigger', {on}")
    };
    // They are entered after 1 s and 2.5 s.
    let stage = throw(STILL, [0.0, 0.0, -1.0], "gravity = 0", &[&switch(-1.5), &switch(-3.0), "id = 'a', group = 'g'"]);
    assert_eq!([3.5, 4.7, 6.0, 6.7].map(|seconds| is_shown(&stage, seconds, "a")), [true, false, true, false]);
}

#[test]
fn a_release_comes_once_when_the_ball_has_left() {
    let plate = format!("position = [0, -0.5, 0], shape.box = [4, 1, 4], {}", rules("release", &["action = 'hide'"]));
    let beyond = "position = [0, -0.5, -22], shape.box = [4, 1, 40]";
    let stage = throw(RESTING, [0.0, 0.0, -2.0], "rolling_drag = 0", &[&plate, beyond, "id = 'a', group = 'g'"]);
    let run = coast(&stage, 3.0);
    let [released] = with(&run, EventKind::Release)[..] else { panic!("one release") };
    assert_near(released.time(), 1.03, 0.03);
    assert_eq!([0.9, 1.2].map(|seconds| is_shown(&stage, seconds, "a")), [true, false]);
}

#[test]
fn an_animation_ends_once_or_with_every_cycle() {
    let ends = |keys: &str| {
        let it = format!("{keys}, {}", rules("end", &["action = 'toggle'"]));
        let run = coast(&throw(RESTING, STILL, "", &[SLAB, &it, "group = 'g'"]), 17.0);
        assert!(with(&run, EventKind::Switch).is_empty());
        with(&run, EventKind::AnimationEnd).iter().map(|state| state.time()).collect::<Vec<_>>()
    };
    assert_eq!(ends(&trolley("once")), [4.0]);
    assert_eq!(ends(&trolley("loop")), [4.0, 8.0, 12.0, 16.0]);
    assert_eq!(ends(&trolley("ping-pong")), [8.0, 16.0]);
    assert_eq!(ends(&trolley("loop").replace("play", "offset = 3, play")), [1.0, 5.0, 9.0, 13.0, 17.0]);
    assert_eq!(ends(&format!("{}, hidden = true", trolley("loop"))), [0.0; 0]);
}

#[test]
fn rules_that_feed_each_other_take_a_tick_each() {
    let on = "on = [{ when = 'start', action = 'play', group = 'g', speed = 100 },
                    { when = 'end', action = 'reverse', group = 'g', speed = 100 },
                    { when = 'rewound', action = 'play', group = 'g', speed = 100 }]";
    let it = format!("group = 'g', animation = {{ play = 'once', keys = [{{ time = 0.001 }}] }}, {on}");
    let run = coast(&throw(RESTING, STILL, "", &[SLAB, &it]), 1.0);
    assert_eq!([EventKind::AnimationEnd, EventKind::Rewound].map(|kind| with(&run, kind).len()), [60, 60]);
}

#[test]
fn a_condition_is_asked_when_the_action_is_due() {
    // The trolley `a` runs from 1 s to 5 s, and the lamp is shown at 3 s.
    let cases = [
        ("at_start = 'a'", [true, false, false]),
        ("at_end = 'a'", [false, false, true]),
        ("moving = 'a'", [false, true, false]),
        ("stopped = 'a'", [true, false, true]),
        ("hidden = 'lamp'", [true, false, false]),
        ("shown = 'lamp', moving = 'a'", [false, true, false]),
        ("at_end = ['a', 'b']", [false, false, false]),
    ];
    for (condition, expected) in cases {
        let acts = [0.5, 3.0, 5.0].map(|delay| {
            let on = format!(
                "on = [{{ when = 'start', action = 'play', group = 'a', delay = 1 }},
                       {{ when = 'start', action = 'show', group = 'lamp', delay = 3 }},
                       {{ when = 'start', action = 'hide', group = 'g', delay = {delay}, if = {{ {condition} }} }}]"
            );
            let [a, b] = ["a", "b"].map(|group| format!("group = '{group}', {}", trolley("once")));
            let objects = [SLAB, &on, &a, &b, "group = 'lamp', hidden = true", "id = 'it', group = 'g'"];
            !is_shown(&throw(RESTING, STILL, "", &objects), 6.0, "it")
        });
        assert_eq!(acts, expected, "{condition}");
    }
}

#[test]
fn a_once_rule_is_not_spent_while_its_condition_fails() {
    let lamp = "group = 'lamp', hidden = true, on = [{ when = 'start', action = 'show', group = 'lamp', delay = 3 }]";
    let wall = rules("touch", &["action = 'toggle', once = true, if.shown = 'lamp'"]);
    let stage = bouncing(&wall, &[lamp, "id = 'a', group = 'g'"]);
    assert_eq!([2.0, 6.0, 10.0].map(|seconds| is_shown(&stage, seconds, "a")), [true, false, false]);
}

#[test]
fn an_object_obeys_each_of_its_groups() {
    let on = "on = [{ when = 'start', action = 'play', group = 'g' }, { when = 'start', action = 'pause', group = 'h', delay = 1 }]";
    let it = format!("id = 'it', group = ['h', 'g', 'h'], {}, {on}", trolley("once"));
    let stage = throw(RESTING, STILL, "", &[SLAB, &it, &format!("id = 'other', group = 'g', {}", trolley("once"))]);
    let state = after(&stage, 3.0);
    assert_near(place_of(&stage, &state, "it").x, 1.0, 1e-9);
    assert_near(place_of(&stage, &state, "other").x, 3.0, 1e-9);
    let object = &stage.objects[stage.find("it").unwrap()];
    assert_eq!((object.group, object.groups()), (Some(0), &[0, 1][..]));
}

#[test]
fn a_checkpoint_gives_back_a_once_rule_that_was_spent_after_it() {
    let floor = "position = [0, -0.5, -4], shape.box = [4, 1, 12]";
    let on = rules("enter", &["action = 'hide', once = true"]);
    let switch = format!("position = [0, 0, -8], shape.box = [4, 4, 1], body = 'trigger', {on}");
    let objects = [floor, "position = [0, 0, -3], checkpoint.radius = 1", &switch, "id = 'a', group = 'g'"];
    let stage = throw(RESTING, STILL, "", &objects);
    let run = hold(&stage, DVec2::Y, 4.0);
    let returned = with(&run, EventKind::Return)[0];
    assert!(returned.is_shown(&stage, stage.find("a").unwrap()));
    assert!(with(&run, EventKind::Hide).iter().any(|state| state.tick() > returned.tick()));
}

/// A clock at 8 times its speed must give what keys 8 times as near do, also in the middle of a tick.
#[test]
fn a_fast_clock_strikes_the_ball_as_a_fast_machine_does() {
    let machines: [fn(f64) -> String; 2] = [
        |pace| format!("position = [0, 0, 1.5], shape.box = [6, 1, 0.2], spin = [0, {}, 0]", 400.0 * pace),
        |pace| {
            let key = |time: f64, z: f64| format!("{{ time = {}, position = [0, 0, {z}] }}", time / pace);
            let keys = [key(0.0, 2.0), key(0.07, 2.0), key(0.11, 0.4), key(0.15, 2.0)].join(", ");
            format!("shape.box = [6, 1, 0.2], animation = {{ play = 'once', keys = [{keys}] }}")
        },
    ];
    for machine in machines {
        let [by_rule, by_keys] = [(1.0, 8.0), (8.0, 1.0)].map(|(pace, speed)| {
            let on = rules("start", &[&format!("action = 'play', speed = {speed}")]);
            let it = format!("{}, group = 'g', {on}", machine(pace));
            after(&throw(STILL, STILL, "gravity = 0", &[&it]), 0.05).velocity()
        });
        assert!(by_keys.length() > 10.0, "{by_keys}");
        assert_at(by_rule, by_keys, 1e-6);
    }
}

#[test]
fn a_spin_that_is_reset_from_below_zero_jumps_back() {
    let on = rules("start", &["action = 'play', speed = -1", "action = 'reset', delay = 1"]);
    let stage = throw(RESTING, STILL, "", &[SLAB, &format!("id = 'it', spin = [0, 90, 0], group = 'g', {on}")]);
    let x_axis = |seconds| Layout::new(&stage).frame(&stage, &after(&stage, seconds), 1, 1.0).turn.x_axis;
    assert_at(x_axis(1.0), [0.0, 0.0, 1.0], 1e-9);
    assert_at(x_axis(1.5), [1.0, 0.0, 0.0], 1e-9);
}

#[test]
fn a_state_that_is_copied_over_another_goes_on_the_same() {
    let keys = ["action = 'toggle', once = true", "action = 'show', delay = 5, restart = true"];
    let stage = bouncing(&rules("release", &keys), &["position = [9, 0, 0], shape.sphere = 1, group = 'g'"]);
    let run = coast(&stage, 12.0);
    for from in [0, 121, 200, 700] {
        let mut state: State = run[1300].clone();
        state.clone_from(&run[from]);
        for expected in &run[from + 1..] {
            step(&stage, &mut state, Input::default());
            assert!(state == *expected && state.hash() == expected.hash());
        }
    }
}

#[test]
fn a_wrong_rule_is_refused() {
    let refusal = |objects: &str| try_stage(&format!("start.position = [0, 9, 0]\nobject = [{{ {objects} }}]"));
    let fast = "shape.box = [40, 1, 1], spin = [0, 360, 0], group = 'g'";
    assert!(refusal(&format!("{fast}, {}", rules("start", &["action = 'play', speed = 15"]))).is_ok());
    let names = format!("group = [{}], repeat.count = 100000", ["'g'"; 11].join(", "));
    let cases = [
        (format!("{fast}, {}", rules("start", &["action = 'play', speed = -16"])), "`speed` of 16, gives a surface"),
        (format!("{fast}, {}", rules("start", &["action = 'reverse', speed = -1"])), "already runs backwards"),
        (format!("{fast}, {}", rules("start", &["action = 'play', if.shown = ['g', 'h']"])), "`h` has no members"),
        (format!("group = 'g', repeat.count = 2300, {}", rules("end", &["action = 'play', if.shown = 'g'"])), "limit"),
        (names, "members of groups"),
    ];
    for (objects, words) in cases {
        let problems = refusal(&objects).expect_err(words).to_string();
        assert!(problems.contains(words), "{problems}");
    }
}

//! Groups, and the rules that act on them.

use tiltway::sim::{EventKind, Outcome};

use crate::common::*;

/// Goes along X at a metre a second while its clock runs, for four seconds.
const TROLLEY: &str = "animation = { play = \"once\", keys = [{ time = 0, position = [0, 9, 0] }, \
                       { time = 4, position = [4, 9, 0] }] }";

fn rules(when: &str, actions: &[(&str, f64)]) -> String {
    let rule = |(action, delay): &(&str, f64)| {
        format!("{{ when = \"{when}\", action = \"{action}\", group = \"g\", delay = {delay} }}")
    };
    format!("on = [{}]", actions.iter().map(rule).collect::<Vec<_>>().join(", "))
}

#[test]
fn actions_drive_a_member_s_clock() {
    let cases: [(&[(&str, f64)], f64); 7] = [
        (&[], 0.0),
        (&[("play", 0.0)], 4.0),
        (&[("play", 4.5)], 1.5),
        (&[("play", 0.0), ("pause", 2.0)], 2.0),
        (&[("play", 0.0), ("reverse", 5.0)], 3.0),
        (&[("play", 0.0), ("reset", 3.0)], 0.0),
        (&[("play", 0.0), ("reset", 5.0), ("play", 5.0)], 1.0),
    ];
    for (actions, x) in cases {
        let trolley = format!("id = \"it\", group = \"g\", {TROLLEY}, {}", rules("start", actions));
        let stage = throw(RESTING, STILL, "", &[SLAB, &trolley]);
        assert_at(place_of(&stage, &after(&stage, 6.0), "it"), [x, 9.0, 0.0], 1e-9);
    }
}

#[test]
fn each_event_sends_its_own_rules() {
    let senders = [
        ("touch", "shape.box = [4, 4, 1]", 1.0),
        ("enter", "shape.box = [4, 4, 1], body = \"trigger\"", 1.5),
        ("exit", "shape.box = [4, 4, 1], body = \"trigger\"", 2.5),
        ("collect", "pickup = {}", 1.0),
    ];
    for (when, keys, seconds) in senders {
        let sender = format!("position = [0, 0, -2], {keys}, {}", rules(when, &[("play", 0.0)]));
        let trolley = format!("id = \"it\", group = \"g\", {TROLLEY}");
        let stage = throw(STILL, [0.0, 0.0, -1.0], "gravity = 0", &[&sender, &trolley]);
        assert_near(place_of(&stage, &after(&stage, 3.0), "it").x, 3.0 - seconds, 0.01);
    }
}

#[test]
fn a_touch_platform_plays_its_group_unless_its_touch_is_disabled() {
    for (triggers, x) in [(true, 2.0), (false, 0.0)] {
        let floor = format!("{SLAB}, touch = {{ group = \"g\", triggers = {triggers} }}");
        let stage = throw(RESTING, STILL, "", &[&floor, &format!("id = \"it\", touch.group = \"g\", {TROLLEY}")]);
        assert_near(place_of(&stage, &after(&stage, 2.0), "it").x, x, 0.01);
    }
}

#[test]
fn a_hidden_parent_takes_its_children_s_bodies_with_it() {
    let bridge = |keys: &str| {
        let parent = format!("id = \"bridge\", group = \"g\", {keys}");
        coast(&throw([0.0, 3.0, 0.0], STILL, "", &[&parent, &format!("parent = \"bridge\", {SLAB}")]), 5.0)
    };
    assert!(with(&bridge("hidden = true"), EventKind::Touch).is_empty());
    let run = bridge(&format!("hidden = true, {}", rules("start", &[("show", 0.1), ("hide", 3.0)])));
    assert_at(run[ticks(3.0) - 1].position(), RESTING, 1e-3);
    assert_eq!(outcome(&run[run.len() - 1]), Some(Outcome::Fall));
}

#[test]
fn a_part_s_groups_are_private_to_each_instance() {
    let stage = stage(&format!(
        "start.position = [0, 0.5, 0]
         part.raft = [{{ position = [0, -0.5, 0], shape.box = [2, 1, 2], touch.group = \"g\" }},
                      {{ id = \"flag\", group = \"g\", {TROLLEY} }}]
         object = [{{ id = \"raft\", use = \"raft\", repeat = {{ count = 2, move = [0, 0, 9] }} }}]"
    ));
    let state = after(&stage, 2.0);
    assert_near(place_of(&stage, &state, "raft.0/flag").x, 2.0, 0.01);
    assert_eq!(place_of(&stage, &state, "raft.1/flag").x, 0.0);
}

#[test]
fn a_crate_that_appears_round_the_ball_puts_it_beside_itself_and_not_under_the_floor() {
    let appear = |size: f64, room: f64| {
        let keys = format!(
            "shape.box = [{size}, 3, {size}], hidden = true, group = \"g\", {}",
            rules("start", &[("show", 0.5)])
        );
        let room = format!("position = [0, {}, 0], shape.box = [{room}, {room}, {room}]", room / 2.0);
        after(&throw(RESTING, STILL, "", &[&room, ROOM_GOAL, &format!("position = [0.2, 1.5, 0], {keys}")]), 1.0)
    };
    assert_at(appear(4.0, 20.0).position(), [-2.3, 0.5, 0.0], 1e-3);
    assert_at(appear(30.0, 20.0).position(), [0.0, 3.5, 0.0], 1e-3);
    assert_eq!(outcome(&appear(30.0, 3.5)), Some(Outcome::Crushed));
}

#[test]
fn a_jump_somewhere_else_leaves_the_ball_in_its_closed_room() {
    let room = "position = [0, 5, 0], shape.box = [10, 10, 10]";
    let far = format!("position = [50, 0, 0], shape.box = [1, 1, 1], group = \"g\", {TROLLEY}");
    let shown = format!("{far}, hidden = true, {}", rules("start", &[("show", 0.5)]));
    let reset = format!("{far}, {}", rules("start", &[("play", 0.0), ("reset", 0.5)]));
    // The last room is reset too, but it had not moved.
    for (keys, other) in [("spin = [0, 10, 0]", shown), ("spin = [0, 10, 0]", reset)]
        .into_iter()
        .chain([("spin = [0, 10, 0], group = \"g\"", format!("{far}, {}", rules("start", &[("reset", 0.5)])))])
    {
        assert_at(
            after(&throw(RESTING, STILL, "", &[&format!("{room}, {keys}"), &other, ROOM_GOAL]), 1.0).position(),
            RESTING,
            1e-3,
        );
    }
}

#[test]
fn a_crate_that_is_reset_round_the_ball_puts_it_beside_itself() {
    let keys = "keys = [{ time = 0, position = [0.2, 1.5, 0] }, { time = 0.1, position = [0.2, 1.5, -9] }]";
    let actions = rules("start", &[("play", 0.0), ("reset", 1.0)]);
    let carrier = format!("id = \"a\", group = \"g\", animation = {{ play = \"once\", {keys} }}, {actions}");
    let stage =
        throw([0.0, 6.0, 0.0], STILL, "restitution = 0", &[SLAB, &carrier, "parent = \"a\", shape.box = [4, 3, 4]"]);
    assert_at(after(&stage, 1.5).position(), [-2.3, 0.5, 0.0], 1e-3);
}

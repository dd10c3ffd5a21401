use tiltway::sim::State;
use tiltway::stage::Stage;
use tiltway::stage::edit::Document;
use tiltway::stage::edit::drawing::{Action, Switch, Target};

use super::{assert_has, frames, load, open};
use crate::common::{HEADER, after, assert_near, place_of};

/// The ball falls on to the switch, and stays there.
const ROOM: &str = r#"start.position = [0, 0.6, 0]
numbers.tall = 3
[[object]]
position = [0, -0.5, 0]
shape.box = [4, 1, 4]
[[object]]
id = "door"
position = [0, "tall / 2", -10]
shape.box = [4, "tall", 0.5]
[[object]]
id = "shuttle"
shape.box = [4, 1, 4]
animation = { play = "ping-pong", keys = [{ time = 0, position = [9, 0, 0] }, { time = 9, position = [9, 9, 0] }] }
[[object]]
id = "map"
position = [20, 0, 0]
tiles = { size = 2, rows = ["ww"], legend.w = "wall" }
[[object]]
id = "finish"
position = [0, 0, -20]
goal.model = "gate"
[[part.wall]]
position = [0, 0.5, 0]
shape.box = [2, 3, 2]
"#;

fn room() -> Document {
    open(&format!("{HEADER}{ROOM}"))
}

fn switch(stage: &Stage) -> Switch {
    Switch::new(&stage.objects[0]).unwrap()
}

fn target(stage: &Stage, id: &str) -> Target {
    Target::new(stage, stage.find(id).unwrap(), frames(stage))
}

fn wired(id: &str, action: Action) -> Document {
    let mut document = room();
    let stage = load(&document);
    switch(&stage).wire(&mut document, &stage, &target(&stage, id), action).unwrap();
    document
}

fn height_after(document: &Document, id: &str, seconds: f64) -> f64 {
    let stage = load(document);
    place_of(&stage, &after(&stage, seconds), id).y
}

#[test]
fn a_wired_door_sinks_and_keeps_its_arithmetic() {
    let document = wired("door", Action::Play);
    assert_has(&document, r#"on = [{ when = "touch", action = "play", group = "door" }]"#);
    assert_has(&document, r#"position = [0, "tall / 2", -10]"#);
    assert_near(height_after(&document, "door", 0.02), 1.5, 0.01);
    assert_near(height_after(&document, "door", 2.0), -1.6, 1e-9);
    assert_near(height_after(&wired("door", Action::PlayForAWhile), "door", 8.0), 1.5, 1e-9);
}

#[test]
fn a_wire_to_a_piece_of_a_tile_sinks_that_tile_to_the_floor() {
    let mut document = room();
    let stage = load(&document);
    let tile = stage.find("map.1.0").unwrap();
    let piece = stage.objects.iter().position(|object| object.parent == Some(tile)).unwrap();
    let target = Target::new(&stage, piece, frames(&stage));
    assert_eq!(switch(&stage).wire(&mut document, &stage, &target, target.likely_action()).unwrap(), "map-1-0");
    assert_near(height_after(&document, "map.1.0", 2.0), -2.0, 1e-9);
    assert_near(height_after(&document, "map.0.0", 2.0), 0.0, 1e-9);
}

#[test]
fn every_action_makes_a_stage_with_no_warning_and_is_known_again() {
    for id in ["door", "shuttle", "map.0.0", "finish"] {
        for action in switch(&load(&room())).actions() {
            let document = wired(id, action);
            let stage = load(&document);
            // These undo what another switch does, and there is none.
            if !matches!(action, Action::Reverse | Action::Reset) {
                assert!(stage.warnings.0.is_empty(), "{}\n{}", stage.warnings, document.text());
            }
            let [link] = &switch(&stage).links(&document)[..] else { panic!("{}", document.text()) };
            assert_eq!((link.action, link.members(&stage).collect()), (Some(action), vec![stage.find(id).unwrap()]));
        }
    }
}

#[test]
fn a_thing_that_moved_by_itself_still_does_until_it_is_hidden_or_unwired() {
    let mut document = wired("shuttle", Action::Show);
    assert_near(height_after(&document, "shuttle", 2.0), 2.0, 0.02);
    let stage = load(&document);
    switch(&stage).unwire(&mut document, "shuttle", &[target(&stage, "shuttle")]).unwrap();
    assert_eq!(document.text(), room().text());
}

#[test]
fn another_action_replaces_the_rules_and_shows_what_nothing_else_would() {
    let mut document = wired("door", Action::ShowForAWhile);
    let stage = load(&document);
    assert!(!State::new(&stage).is_shown(&stage, 1));
    switch(&stage).set_action(&mut document, "door", &[target(&stage, "door")], Action::Toggle).unwrap();
    assert_has(&document, r#"on = [{ when = "touch", action = "toggle", group = "door" }]"#);
    let stage = load(&document);
    assert!(State::new(&stage).is_shown(&stage, 1));
    switch(&stage).unwire(&mut document, "door", &[target(&stage, "door")]).unwrap();
    assert_near(height_after(&document, "door", 2.0), 1.5, 1e-9);
}

/// The room with a wire to the door, whose rules are these.
fn with_rules(rules: &str) -> Document {
    let text = wired("door", Action::Play).text().replace("numbers.tall = 3", "numbers = { tall = 3, wait = 2 }");
    open(&text.replace(r#"{ when = "touch", action = "play", group = "door" }"#, rules))
}

fn choose(document: &mut Document, action: Action) {
    let stage = load(document);
    switch(&stage).set_action(document, "door", &[target(&stage, "door")], action).unwrap();
    assert_eq!(switch(&load(document)).links(document)[0].action, Some(action), "{}", document.text());
}

#[test]
fn what_was_written_by_hand_outlasts_a_choice() {
    let mut document = with_rules(
        r#"{ when = "touch", action = "play", group = "door", once = true, if.at_start = "door", speed = 2 },
           { when = "touch", action = "reverse", group = "door", delay = "wait" }"#,
    );
    let before = document.text().to_owned();
    choose(&mut document, Action::PlayForAWhile);
    assert_eq!(document.text(), before);

    let mut toggled = open(&before);
    choose(&mut toggled, Action::Toggle);
    for kept in ["once = true", r#"at_start = "door""#, "speed = 2"] {
        assert_has(&toggled, kept);
    }
    choose(&mut document, Action::ShowForAWhile);
    assert_has(&document, r#"action = "hide", group = "door", delay = "wait""#);
    assert!(!document.text().contains("speed"));
}

#[test]
fn a_rule_keeps_its_event_and_its_delay_but_not_the_speed_of_a_choice() {
    let mut document = with_rules(r#"{ when = "release", action = "play", group = "door", delay = "wait" }"#);
    choose(&mut document, Action::FastForward);
    choose(&mut document, Action::Toggle);
    assert_has(&document, r#"{ when = "release", action = "toggle", group = "door", delay = "wait" }"#);
    assert!(!document.text().contains(r#"when = "start""#));
}

#[test]
fn a_door_that_is_to_be_stopped_moves_until_then() {
    let mut document = with_rules(r#"{ when = "touch", action = "play", group = "door", delay = 3 }"#);
    choose(&mut document, Action::Pause);
    assert_near(height_after(&document, "door", 2.0), -1.6, 1e-9);
}

#[test]
fn a_target_is_wired_after_the_stage_has_been_loaded_with_fewer_objects() {
    let mut document = open(&room().text().replace(r#"["ww"]"#, r#"["w"]"#));
    let finish = target(&load(&open(&room().text().replace("ww", "wwwwwwwwwwwwwwwwwwww"))), "finish");
    let stage = load(&document);
    assert!(finish.object >= stage.objects.len());
    assert_eq!(switch(&stage).group_to(&document, &finish), None);
    assert_eq!(switch(&stage).wire(&mut document, &stage, &finish, Action::Hide).unwrap(), "finish");
}

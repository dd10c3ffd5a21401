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

use tiltway::math::{DVec3, Random};
use tiltway::stage::edit::Refusal;
use tiltway::stage::edit::drawing::{Grasp, Steps, docks};

use super::{SNAPPED, assert_has, drag_to, frames, handle, load, shape, stage_of};
use crate::common::{assert_at, assert_near};

const ROAD: &str = r#"[numbers]
run = 10
[[object]]
id = "road"
shape.track.width = 4
shape.track.path = [
  { straight = "run" }, # the way in
  { straight = 6, mark = "lip" },
]
"#;

#[test]
fn a_straight_becomes_a_turn_and_a_straight_again() {
    let mut document = stage_of(ROAD);
    let before = document.text().to_owned();
    assert_eq!(drag_to(&mut document, Grasp::End(2), [8.1, 0.0, -17.8]), "90° right, radius 8 m");
    assert_eq!(document.text(), before.replace("straight = 6", "turn = -90, radius = 8"));
    assert_at(handle(&document, Grasp::End(2)), [8.0, 0.0, -18.0], 1e-9);
    drag_to(&mut document, Grasp::End(2), [-12.0, 0.0, -10.0]);
    assert_has(&document, "{ turn = 180, radius = 6, mark");
    drag_to(&mut document, Grasp::End(2), [0.2, 0.0, -16.1]);
    assert_eq!(document.text(), before);
}

#[test]
fn arithmetic_is_added_to() {
    let mut document = stage_of(ROAD);
    drag_to(&mut document, Grasp::End(1), [0.0, 0.0, -12.4]);
    assert_has(&document, r#"{ straight = "run + 2.5" }, # the way in"#);
    drag_to(&mut document, Grasp::RightEdge(1), [3.0, 0.0, -12.5]);
    assert_has(&document, r#"{ straight = "run + 2.5", width = 6 }, # the way in"#);
}

#[test]
fn an_end_follows_the_pointer_whatever_the_frame_and_the_slope() {
    let mut random = Random::new(15);
    for _ in 0..40 {
        let [yaw, slope] = [random.between(-180.0, 180.0), random.between(-20.0, 20.0)].map(f64::round);
        let path = format!("[{{ turn = 40, radius = 9 }}, {{ straight = 9, slope = {slope} }}]");
        let keys = format!("position = [3, 1, 2], rotation = [0, {yaw}, 0], scale = [-2, 2, 2]");
        let mut document = stage_of(&format!("object = [{{ {keys}, shape.track.path = {path} }}]"));
        let aside = random.direction() * random.between(0.0, 7.0);
        let shift = DVec3::new(aside.x, 0.0, aside.y);
        let wanted = handle(&document, Grasp::End(2)) + shift;
        shape(&document).drag(&mut document, Grasp::End(2), shift, Steps::FINE).unwrap();
        // A turn of under 3° is taken for a straight, which is up to 0.7 m aside at this length.
        assert_at(handle(&document, Grasp::End(2)).with_y(wanted.y), wanted, 0.7);
    }
}

#[test]
fn no_drag_makes_a_track_that_cannot_load() {
    let mut random = Random::new(16);
    let path = "[{ straight = 5 }, { loop = 360, radius = 6, shift = 6 }, { turn = -720, radius = 8, slope = 5 }]";
    for _ in 0..60 {
        let mut document = stage_of(&format!("object = [{{ shape.track.path = {path} }}]"));
        let handles = shape(&document).handles();
        let grasp = handles[random.below(handles.len())].grasp;
        let reach = [0.1, 10.0, 1e7][random.below(3)];
        let shift = DVec3::from([(); 3].map(|()| random.between(-reach, reach)));
        shape(&document).drag(&mut document, grasp, shift, SNAPPED).unwrap();
        load(&document);
    }
}

#[test]
fn an_end_is_raised_by_its_slope() {
    for piece in ["straight = 20", "turn = 90, radius = 12"] {
        let mut document = stage_of(&format!("object = [{{ shape.track.path = [{{ {piece} }}] }}]"));
        shape(&document).drag(&mut document, Grasp::Height(1), DVec3::Y * 3.0, Steps::FINE).unwrap();
        assert_near(handle(&document, Grasp::End(1)).y, 3.0, 0.02);
    }
}

#[test]
fn a_width_or_a_bank_that_only_repeats_the_last_is_not_written() {
    let mut document = stage_of(ROAD);
    let before = document.text().to_owned();
    assert_eq!(drag_to(&mut document, Grasp::Bank(2), [2.0, 1.0, -16.0]), "bank 15°");
    assert!(handle(&document, Grasp::RightEdge(2)).y > 0.5);
    let lowered = handle(&document, Grasp::Bank(2)) - DVec3::Y;
    drag_to(&mut document, Grasp::Bank(2), lowered);
    assert_eq!(document.text(), before);
    assert_eq!(drag_to(&mut document, Grasp::LeftEdge(0), [-1.0, 0.0, 0.0]), "width 2 m");
    assert_eq!(document.text(), before.replace("width = 4", "width = 2"));
}

#[test]
fn pieces_are_added_and_removed() {
    let mut document = stage_of(ROAD);
    drag_to(&mut document, Grasp::NewPiece, [-5.0, 0.0, -21.0]);
    assert_has(&document, "mark = \"lip\" },\n  { turn = 90, radius = 5 },\n]");
    shape(&document).remove(&mut document, Grasp::End(2)).unwrap();
    assert_has(&document, "{ straight = \"run\", mark = \"lip\" }, # the way in\n  { turn = 90");
    shape(&document).remove(&mut document, Grasp::End(2)).unwrap();
    assert_eq!(shape(&document).remove(&mut document, Grasp::End(1)), Err(Refusal::OnlyPiece));
    assert_eq!(shape(&document).remove(&mut document, Grasp::End(2)), Err(Refusal::Missing));
    assert_eq!(shape(&document).drag(&mut document, Grasp::Bank(2), DVec3::Y, SNAPPED), Err(Refusal::Missing));
}

#[test]
fn a_track_is_led_to_every_dock_but_those_that_it_places_itself() {
    let others = r#"[[object]]
position = [30, 1.5, -40]
rotation = [0, 30, 0]
shape.box = [6, 1, 8]
[[object]]
id = "other"
position = [-30, -2, -40]
shape.track.path = [{ turn = 45, radius = 10 }]
[[object]]
id = "map"
position = [0, 0, -70]
tiles = { size = 4, rows = ["__"], legend._ = "floor" }
[[object]]
against.object = "road"
shape.box = [6, 1, 6]
[[part.floor]]
position = [0, -0.5, 0]
shape.box = [4, 1, 4]
"#;
    let document = stage_of(&format!("{ROAD}{others}"));
    let stage = load(&document);
    let docks = docks(&document, &stage, 0, frames(&stage));
    assert_eq!(docks.len(), 4 + 2 + 6);
    for (dock, grasp) in docks.iter().zip([Grasp::End(2), Grasp::NewPiece].into_iter().cycle()) {
        let mut document = stage_of(&format!("{ROAD}{others}"));
        shape(&document).join(&mut document, grasp, dock).unwrap();
        let last = Grasp::End(if grasp == Grasp::NewPiece { 3 } else { 2 });
        assert_at(handle(&document, last), dock.position, 1e-3);
        drag_to(&mut document, last, [20.2, dock.position.y, -30.0]);
        assert_at(handle(&document, last), [20.0, dock.position.y, -30.0], 1e-3);
    }
}

#[test]
fn a_piece_is_not_removed_if_a_child_would_lose_its_mark() {
    for (mark, at) in [("in", "end - in"), ("way-in", "way-in - 1")] {
        let road = ROAD.replace("\"run\" }", &format!("\"run\", mark = '{mark}' }}"));
        let mut document = stage_of(&format!("{road}[[object]]\nparent = 'road'\nat = '{at}'\nshape.sphere = 1"));
        assert_eq!(shape(&document).remove(&mut document, Grasp::End(1)), Err(Refusal::MarkInUse));
        assert_eq!(shape(&document).remove(&mut document, Grasp::End(3)), Err(Refusal::Missing));
        shape(&document).remove(&mut document, Grasp::End(2)).unwrap();
        assert!(!document.text().contains("lip"));
    }
}

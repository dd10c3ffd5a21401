//! What is added goes on along the road, stays attached, and lies on a slope.

use std::path::Path;

use tiltway::math::DVec3;
use tiltway::sim::{Layout, State};
use tiltway::source::Memory;
use tiltway::stage::edit::{Address, Document, Item, SurfacePoint, palette};

use super::{assert_at, load, place, stage_with, surveyed};

const ROAD: &str = r#"
[[object]]
id = "road"
shape.track = { width = 6, path = [{ turn = 90, radius = 10 }, { straight = 10, slope = -15, bank = 20 }, { straight = 10 }] }
"#;

fn items() -> Vec<Item> {
    palette(&Memory::default(), Path::new("stage.toml"), &stage_with(""))
}

fn item(name: &str) -> Item {
    items().into_iter().find(|item| item.name == name).unwrap()
}

fn add_after(document: &mut Document, item: &Item, ground: usize) -> usize {
    surveyed(document, |survey, document| survey.add_after(document, item, ground)).unwrap()
}

/// Adds an item on what is below a place, and gives that point.
fn add_under(document: &mut Document, item: &Item, x: f64, z: f64) -> SurfacePoint {
    let stage = load(document);
    let hit =
        Layout::new(&stage).cast_ray(&stage, &State::new(&stage), DVec3::new(x, 50.0, z), DVec3::NEG_Y * 99.0).unwrap();
    let at = SurfacePoint { object: hit.object, point: hit.point, normal: hit.normal };
    surveyed(document, |survey, document| survey.add_on(document, item, at, 0.5)).unwrap();
    at
}

#[test]
fn platforms_go_on_the_way_that_the_road_does_and_stay_with_it() {
    let mut document = stage_with("[[object]]\nid = \"road\"\nshape.track.path = [{ turn = 90, radius = 10 }]\n");
    for (ground, name) in ["Platform", "Platform", "Straight"].into_iter().enumerate() {
        add_after(&mut document, &item(name), ground);
    }
    assert!(!document.text().contains("\nposition"), "{}", document.text());
    assert_at(&document, "platform-2", [-19.0, -0.5, -10.0]);
    document.set(&Address::object(0).key("position"), &DVec3::Y.into()).unwrap();
    document.set(&Address::object(1).key("shape").key("box"), &DVec3::new(2.0, 3.0, 10.0).into()).unwrap();
    assert_at(&document, "platform-2", [-23.0, 0.5, -10.0]);
    assert_at(&document, "straight-1", [-26.0, 1.0, -10.0]);
}

#[test]
fn a_floor_goes_on_from_the_edge_that_is_clicked_and_the_next_keeps_going() {
    let mut document = stage_with("[[object]]\nposition = [0, -0.5, 0]\nshape.box = [6, 1, 6]\n");
    add_under(&mut document, &item("Platform"), 2.5, 1.0);
    add_after(&mut document, &item("Platform"), 1);
    assert_at(&document, "platform-2", [12.0, -0.5, 0.0]);
}

#[test]
fn a_floor_after_a_turntable_does_not_turn_with_it() {
    let mut document = stage_with("[[object]]\nshape.cylinder = { radius = 4, height = 1 }\nspin = [0, 30, 0]\n");
    add_after(&mut document, &item("Platform"), 0);
    assert!(place(&document, "platform-1", 2.0).translation.abs_diff_eq(DVec3::NEG_Z * 7.0, 0.01));
}

#[test]
fn a_thing_lies_on_the_slope_where_it_is_added() {
    let ramp = "[[object]]\nposition = [-25, 0, -10]\nrotation = [20, 30, 0]\nshape.box = [20, 1, 20]\n";
    let dome = "[[object]]\nposition = [-26, 0, -10]\nshape.sphere = 5\n";
    for ground in [ROAD, ramp, dome] {
        let mut document = stage_with(ground);
        let at = add_under(&mut document, &item("Block"), -25.0, -11.0);
        let block = place(&document, "block-1", 0.0);
        let foot = block.transform_point3(DVec3::NEG_Y * 0.75);
        assert!(block.matrix3.y_axis.dot(at.normal) > 0.999, "{}", document.text());
        assert!((foot - at.point).dot(at.normal).abs() < 0.03 && foot.distance(at.point) < 0.4, "{}", document.text());
        assert_eq!(document.parents()[1], Some(0));
    }
}

#[test]
fn all_of_the_palette_can_be_joined_to_a_track_and_to_a_floor() {
    let floor = "[[object]]\nposition = [-25, 0, -10]\nshape.box = [20, 1, 20]\n";
    let goal = "[[object]]\nposition = [90, 0, 0]\ngoal.model = \"pad\"\n";
    for (item, ground) in items().iter().flat_map(|item| [(item, ROAD), (item, floor)]) {
        let mut document = stage_with(&format!("{ground}{goal}"));
        add_after(&mut document, item, 0);
        add_under(&mut document, item, -18.0, -11.0);
        let mut warnings = load(&document).warnings.0;
        // The test's start is in the air.
        warnings.retain(|warning| warning.line > 3);
        assert_eq!(warnings, [], "{}", document.text());
    }
}

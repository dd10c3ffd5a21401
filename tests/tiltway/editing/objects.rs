//! Edits of whole objects, judged by the stage that they give.

use std::path::Path;

use tiltway::math::{DAffine3, DQuat, DVec3};
use tiltway::sim::{Layout, State};
use tiltway::source::{Kind, Memory};
use tiltway::stage::edit::{Address, Data, Document, Refusal, Spot, palette, sample, starter};
use tiltway::stage::fields;

use super::{STYLES, grip, load, open, place};

const NESTED: &str = r#"format = 1
name = "Nested"
start.position = [0, 9, 0]
object = [
  { id = "hub", position = [1, 2, 3], rotation = [10, 40, -20], scale = [-2, 2, 2] },
  { id = "road", parent = "hub", shape.track.path = [{ turn = 80, radius = 9, slope = 10 }] },
  { id = "still", parent = "road", at = 6, rotation = [0, 30, 0], shape.box = [1, 2, 3] },
  { id = "keyed", parent = "road", at = 3, animation.keys = [{ time = 0, position = [0, 1, 0] }, { time = 2, position = [4, 1, 0] }] },
  { position = [7, 0, 0], rotation = [0, 0, 45] },
]"#;

fn ids(document: &Document) -> Vec<&str> {
    (0..document.objects().len()).filter_map(|entry| document.id(entry)).collect()
}

#[test]
fn a_grip_works_in_the_world_whatever_the_parents() {
    let shift = DVec3::new(1.0, -2.0, 0.5);
    let turn = DQuat::from_xyzw(0.0, 0.6, 0.0, 0.8);
    for (id, object) in [("still", 2), ("keyed", 3)] {
        let mut document = open(NESTED);
        let before = place(&document, id, 1.0);
        let grip = grip(&load(&document), object);
        grip.move_by(&mut document, shift).unwrap();
        grip.turn_by(&mut document, turn).unwrap();
        let turned = (DAffine3::from_quat(turn) * before).matrix3;
        assert!(
            place(&document, id, 1.0)
                .abs_diff_eq(DAffine3::from_mat3_translation(turned, before.translation + shift), 0.005)
        );
    }
}

#[test]
fn one_key_can_be_moved_alone() {
    let mut document = open(NESTED);
    let before = [0.0, 1.0].map(|time| place(&document, "keyed", time));
    let mut grip = grip(&load(&document), 3);
    grip.key = Some(1);
    grip.move_by(&mut document, DVec3::Y * 2.0).unwrap();
    assert_eq!(place(&document, "keyed", 0.0), before[0]);
    assert!(place(&document, "keyed", 1.0).translation.abs_diff_eq(before[1].translation + DVec3::Y, 0.005));
}

#[test]
fn a_keyed_full_turn_stays_one_and_a_box_is_resized() {
    let mut document = open(STYLES);
    let grip = grip(&load(&document), 1);
    grip.turn_by(&mut document, DQuat::from_xyzw(0.0, 1.0, 0.0, 1.0).normalize()).unwrap();
    grip.scale_by(&mut document, DVec3::new(1.3, 1.0, 1.0), 0.5).unwrap();
    assert!(document.text().contains("rotation = [0, 450, 0]") && document.text().contains("box = [5, 1, 4]"));
}

#[test]
fn a_new_parent_leaves_an_object_where_it_is() {
    for (id, object, parent) in [("still", 2, Some(4)), ("keyed", 3, Some(4)), ("still", 2, None)] {
        let mut document = open(NESTED);
        let stage = load(&document);
        let before = place(&document, id, 1.0);
        let frame = |parent| (parent, Layout::new(&stage).frame(&stage, &State::new(&stage), parent, 1.0));
        grip(&stage, object).reparent(&mut document, parent.map(frame)).unwrap();
        assert_eq!(document.parents()[object], parent);
        assert!(place(&document, id, 1.0).abs_diff_eq(before, 0.005), "{}", document.text());
        assert_eq!(grip(&stage, 0).reparent(&mut document, Some(frame(1))), Err(Refusal::OwnAncestor));
    }
}

#[test]
fn ids_follow_a_rename_a_copy_and_a_deletion() {
    let mut document = open(STYLES);
    assert_eq!(document.duplicate(0), Ok(3));
    assert_eq!(ids(&document), ["road", "lift", "finish", "road-2", "finish-2"]);
    assert_eq!(document.parents(), [None, None, Some(0), None, Some(3)]);
    assert_eq!(document.text().matches("# the way in").count(), 2);
    assert_eq!(document.rename(1, "road"), Err(Refusal::IdTaken));
    document.rename(1, "hoist").unwrap();
    document.delete(0).unwrap();
    assert_eq!(ids(&document), ["hoist", "road-2", "finish-2"]);
    assert_eq!(load(&document).route, [0]);
    assert!(document.undo() && document.text() == STYLES);
}

#[test]
fn a_shortcut_loses_the_objects_that_are_deleted() {
    let objects = "[[object]]\nid = 'a'\n[[object]]\nid = 'b'\n";
    let mut document =
        open(&format!("format = 1\nname = 'A'\nshortcut = ['a', 'b']\nstart.position = [0, 0, 0]\n{objects}"));
    document.delete(0).unwrap();
    assert_eq!(load(&document).shortcut, [0]);
    document.delete(0).unwrap();
    assert_eq!(load(&document).shortcut, [0; 0]);
}

#[test]
fn all_of_the_palette_loads_and_can_be_taken_out_again() {
    let text = starter("Palette") + "\n[[part.post]]\nshape.sphere = 1\n";
    let items = palette(&Memory::default(), Path::new("stage.toml"), &open(&text));
    for section in ["Shapes", "Mechanics", "Goals", "Parts"] {
        assert!(items.iter().any(|item| item.section == section));
    }
    for (item, spot) in items.iter().flat_map(|item| [(item, Spot::TrackEnd(0)), (item, Spot::At(DVec3::X * 30.0))]) {
        let mut document = open(&text);
        let first = document.add(item, spot).unwrap();
        document.add(item, spot).unwrap();
        assert_eq!(load(&document).warnings.0, [], "{}", item.name);
        for entry in (first..document.objects().len()).rev() {
            document.delete(entry).unwrap();
        }
        if item.name == "Tile map" {
            // Its parts and their numbers stay, since other objects may have come to use them.
            for part in ["tile-moving-block", "tile-wall", "tile-floor"] {
                document.remove(&Address::TOP.key("part").key(part)).unwrap();
            }
            document.remove(&Address::TOP.key("numbers")).unwrap();
        }
        assert_eq!(document.text(), text);
    }
}

#[test]
fn every_shape_has_a_sample_that_loads() {
    let table = |kind: &'static Kind| match kind {
        Kind::List(of) => &**of,
        other => other,
    };
    let within = |kind: &'static Kind| if let Kind::Table(fields) = table(kind) { &fields[..] } else { &[] };
    let find = |fields: &'static [tiltway::source::Field], key| {
        within(&fields.iter().find(|field| field.key == key).unwrap().kind)
    };
    // The keys that are text or a flag belong to `mesh`, which needs a file.
    let shapes = find(find(fields(), "object"), "shape").iter();
    for shape in shapes.filter(|shape| !matches!(shape.kind, Kind::Text | Kind::Flag)) {
        let mut document = open(NESTED);
        let address = Address::object(4).key("shape").key(shape.key);
        document.set(&address, &sample(&address, &shape.kind)).unwrap();
        assert!(load(&document).objects[4].shape.is_some());
    }
}

#[test]
fn a_longer_list_still_loads() {
    let mut document = open(NESTED);
    let keys = Address::object(3).key("animation").key("keys");
    document.extend(&keys, &Kind::Free).unwrap();
    assert_eq!(document.data().at(&keys.item(2).key("time")), Some(&Data::Number(3.0)));
    assert_eq!(load(&document).cycle(3), Some(3.0));
}

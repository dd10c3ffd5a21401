//! Edits of several objects together, judged by the stage that they give.

use std::path::Path;

use tiltway::math::{DAffine3, DQuat, DVec3};
use tiltway::sim::{Layout, State};
use tiltway::source::Memory;
use tiltway::stage::Stage;
use tiltway::stage::edit::{Document, Edited, Refusal, Side, Summary, SurfacePoint, without_errors};

use super::{assert_at, grip, load, open, place, stage_with, surveyed};

const QUARTER_TURN: DQuat =
    DQuat::from_xyzw(0.0, std::f64::consts::FRAC_1_SQRT_2, 0.0, std::f64::consts::FRAC_1_SQRT_2);

const BLOCKS: &str = r#"object = [
  { id = "a", position = [0, 0, 0], shape.box = [2, 1, 2] },
  { id = "b", parent = "a", position = [3, 2, 1], shape.box = [1, 3, 2] },
  { id = "c", position = [12, -1, 5], shape.box = [4, 2, 2] },
]"#;

const MACHINES: &str = r#"numbers.gap = 3
object = [
  { id = "slab", position = [1, 2, 3], rotation = [0, 30, 0], shape.box = [6, 1, 6] },
  { id = "next", against.object = "slab", shape.box = [4, 1, 8] },
  { id = "road", position = [9, "gap", 0], rotation = [0, 20, 0], shape.track.path = [{ turn = 70, radius = 9, slope = 8 }] },
  { id = "coin", parent = "road", at = "end - 1", position = [1, 0.5, 0], pickup = {} },
  { id = "door", position = ["-gap", 0, 4], pivot = [1, 0, 0], rotation = [0, 25, 0], spin = [0, 40, 0], shape.box = [2, 2, 0.2] },
  { id = "lift", position = [5, 0, 9], shape.box = [1, 1, 1], wave.amplitude = [1, 2, 0], animation = { relative = true, keys = [
    { time = 0, position = [0, 0, 0] }, { time = 2, position = [3, 0, 1], rotation = [0, 50, 0] },
  ] } },
  { id = "post", position = [-8, 0, 0], shape.sphere = 1, repeat = { count = 3, move = ["gap", 0, 1] } },
]"#;
const MACHINE_IDS: [&str; 7] = ["slab", "next", "road", "coin", "door", "lift", "post.2"];

/// Each of the machines, at two moments.
fn machine_places(document: &Document, prefix: &str) -> Vec<DAffine3> {
    MACHINE_IDS.iter().flat_map(|id| [0.0, 0.7].map(|time| place(document, &format!("{prefix}{id}"), time))).collect()
}

fn drop_to_surface(document: &mut Document, entries: &[usize]) -> Edited {
    let stage = load(document);
    let below = |from| {
        let hits = Layout::new(&stage).pick(&stage, &State::new(&stage), from, DVec3::NEG_Y * 100.0).into_iter();
        hits.map(|hit| SurfacePoint { object: hit.object, point: hit.point, normal: hit.normal }).collect()
    };
    surveyed(document, |survey, document| survey.drop_to_surface(document, entries, below))
}

#[test]
fn a_drag_adds_to_arithmetic_and_leaves_the_other_axes_alone() {
    let text = "numbers.gap = 1\n[[object]]\nposition = [\"gap / 3\", 1.50, \"-gap\"]\nshape.box = [\"gap\", 1, 4]\n";
    let mut document = stage_with(text);
    let before = document.text().to_owned();
    let grip = grip(&load(&document), 0);
    grip.move_by(&mut document, DVec3::X * 1.5).unwrap();
    grip.scale_by(&mut document, DVec3::new(1.0, 1.0, 2.0), 0.5).unwrap();
    assert_eq!(document.text(), before.replace("gap / 3", "gap / 3 + 1.5").replace("1, 4]", "1, 8]"));
}

#[test]
fn a_grip_moves_whatever_places_the_object() {
    let shift = DVec3::new(1.0, -2.0, 0.5);
    for (entry, id) in MACHINE_IDS.into_iter().enumerate() {
        let mut document = stage_with(MACHINES);
        let before = place(&document, id, 0.7).translation;
        surveyed(&mut document, |survey, document| survey.grip(entry)?.move_by(document, shift)).unwrap();
        assert!(place(&document, id, 0.7).translation.abs_diff_eq(before + shift, 0.002), "{id}");
    }
}

#[test]
fn several_objects_turn_as_one() {
    let mut document = stage_with(MACHINES);
    let before = machine_places(&document, "");
    let centre = DVec3::new(2.0, 0.0, -1.0);
    surveyed(&mut document, |survey, document| {
        for entry in tiltway::stage::edit::Survey::leaders(document, &[0, 1, 2, 3, 4, 5, 6]) {
            survey.grip(entry).unwrap().turn_about(document, QUARTER_TURN, centre).unwrap();
        }
    });
    let turn = DAffine3::from_rotation_translation(QUARTER_TURN, centre - QUARTER_TURN * centre);
    for (old, new) in before.into_iter().zip(machine_places(&document, "")) {
        assert!(new.abs_diff_eq(turn * old, 0.005), "{old} became {new} in\n{}", document.text());
    }
}

#[test]
fn a_mirror_reflects_places_and_movements() {
    for normal in [DVec3::X, DVec3::Z] {
        let mut document = stage_with(MACHINES);
        let before = machine_places(&document, "");
        surveyed(&mut document, |survey, document| survey.mirror(document, &[0, 1, 2, 3, 4, 5, 6], normal)).unwrap();
        let after = machine_places(&document, "");
        let plane = before[0].translation.midpoint(after[0].translation);
        for (old, new) in before.into_iter().zip(after) {
            // A point on an object's own Y is the same whether or not a symmetric object is flipped.
            let old = old.transform_point3(DVec3::Y);
            let expected = old - 2.0 * (old - plane).project_onto(normal);
            assert!(new.transform_point3(DVec3::Y).abs_diff_eq(expected, 0.005), "{old} in\n{}", document.text());
        }
        assert!(document.objects()[6].get("scale").is_none(), "a sphere needs no negative scale");
    }
}

#[test]
fn aligning_and_spreading_allow_for_a_parent_that_moves_too() {
    let mut document = stage_with(BLOCKS);
    surveyed(&mut document, |survey, document| survey.align(document, &[0, 1, 2], 1, Side::Most)).unwrap();
    surveyed(&mut document, |survey, document| survey.spread(document, &[2, 1, 0], 0)).unwrap();
    assert_at(&document, "a", [0.0, -0.5, 0.0]);
    assert_at(&document, "b", [5.5, -1.5, 1.0]);
    assert_at(&document, "c", [12.0, -1.0, 5.0]);
    assert_eq!(
        surveyed(&mut document, |survey, document| survey.spread(document, &[0, 1], 0)),
        Err(Refusal::TooFewToSpread)
    );
}

#[test]
fn a_dropped_object_lies_on_the_slope_below_it() {
    let mut document = stage_with(
        r#"object = [
          { id = "ramp", rotation = [30, 0, 0], shape.box = [20, 0.001, 20] },
          { id = "block", position = [2, 7, 0], shape.box = [1, 2, 1] },
          { id = "coin", position = [-2, 0.2, 0], pickup = {} },
          { id = "far", position = [50, 0, 0], shape.sphere = 1 },
        ]"#,
    );
    drop_to_surface(&mut document, &[1, 2]).unwrap();
    let normal = place(&document, "ramp", 0.0).matrix3.y_axis;
    assert_at(&document, "block", (DVec3::X * 2.0 + normal).into());
    assert_at(&document, "coin", (DVec3::X * -2.0 + normal * 0.5).into());
    assert!(place(&document, "block", 0.0).matrix3.y_axis.abs_diff_eq(normal, 1e-4));
    assert_eq!(drop_to_surface(&mut document, &[3]), Err(Refusal::NothingBelow));
}

#[test]
fn what_was_against_a_deleted_object_stays_where_it_is() {
    let mut document = stage_with(MACHINES);
    let before = place(&document, "next", 0.0);
    surveyed(&mut document, |survey, document| survey.delete(document, &[0, 2])).unwrap();
    assert_eq!(document.objects().len(), 4);
    assert!(place(&document, "next", 0.0).abs_diff_eq(before, 0.002));
}

#[test]
fn the_start_stays_where_it_is_when_its_floor_goes() {
    let text = stage_with(MACHINES)
        .text()
        .replace("start.position = [0, 90, 0]", "start = { on = \"next\", position = [0, 0.5, 1] }");
    let before = load(&open(&text)).start;
    let mut documents = [open(&text), open(&text)];
    surveyed(&mut documents[0], |survey, document| survey.delete(document, &[1])).unwrap();
    surveyed(&mut documents[1], |survey, document| survey.make_part(document, &[1])).unwrap();
    for after in documents.map(|document| load(&document).start) {
        assert!(after.position.abs_diff_eq(before.position, 0.001) && after.yaw == 30.0, "{after:?}");
    }
}

#[test]
fn a_copy_with_a_position_of_its_own_moves_with_the_others() {
    let repeat = "repeat = { count = 2, move = [4, 0, 0], change = [{ copy = 1, position = [0, 1, 0] }] }";
    let mut document = stage_with(&format!("[[object]]\nid = \"post\"\n{repeat}\n"));
    grip(&load(&document), 0).move_by(&mut document, DVec3::Z).unwrap();
    assert_at(&document, "post.0", [0.0, 0.0, 1.0]);
    assert_at(&document, "post.1", [4.0, 1.0, 1.0]);
}

#[test]
fn a_part_made_of_the_selection_changes_nothing_in_the_world() {
    let mut document = stage_with(&format!("route = [\"coin\"]\n{MACHINES}"));
    let before = machine_places(&document, "");
    let user = surveyed(&mut document, |survey, document| survey.make_part(document, &[1, 2, 4, 5, 6, 0])).unwrap();
    assert_eq!((user, document.objects().len()), (0, 1));
    for (old, new) in before.into_iter().zip(machine_places(&document, "slab/")) {
        assert!(new.abs_diff_eq(old, 0.002), "{}", document.text());
    }
    assert_eq!(load(&document).route, [0]);
}

#[test]
fn a_part_keeps_its_comments_and_its_place_on_a_track() {
    let road = "\n[[object]]\nid = \"road\"\nshape.track.path = [{ turn = 70, radius = 9 }]\n";
    let mut document = stage_with(&format!(
        "{road}\n[[object]]\nid = \"post\"\nparent = \"road\"\nat = 4\nshape.sphere = 1 # round\n"
    ));
    surveyed(&mut document, |survey, document| survey.make_part(document, &[1])).unwrap();
    let user = "[[object]]\nid = \"post\"\nparent = \"road\"\nat = 4\nuse = \"post\"";
    let part = "[[part.post]]\nid = \"post\"\nshape.sphere = 1 # round";
    assert_eq!(document.text(), stage_with(&format!("{road}\n{user}\n\n{part}\n")).text());
}

#[test]
fn half_of_a_linked_pair_cannot_become_a_part() {
    let mut document = stage_with(
        r#"object = [
          { id = "in", wormhole.to = "out" },
          { id = "out", position = [9, 0, 0], wormhole.to = "in" },
          { shape.box = [1, 1, 1], on = [{ when = "touch", action = "show", group = "door" }] },
          { shape.box = [1, 1, 1], group = "door", hidden = true },
        ]"#,
    );
    for entry in 0..4 {
        assert_eq!(
            surveyed(&mut document, |survey, document| survey.make_part(document, &[entry])),
            Err(Refusal::Entangled)
        );
    }
    surveyed(&mut document, |survey, document| survey.make_part(document, &[2, 3])).unwrap();
    assert_eq!(load(&document).objects.len(), 5);
}

#[test]
fn a_stage_with_errors_loads_without_the_keys_that_have_them() {
    let text = stage_with(
        r#"route = ["nowhere"]
[[object]]
id = "road"
shape.track.path = [{ straight = 5 }, { turn = 90 }]
[[object]]
id = "coin"
parent = "road"
at = 3
[[object]]
id = "typo"
colur = "red"
position = [1, 2, 3]
[[object]]
id = "sum"
shape.box = [1, "1 / 0", 1]
[[object]]
id = "good"
shape.box = [1, 1, 1]
"#,
    );
    let path = Path::new("stage.toml");
    let mut bytes = text.to_bytes();
    let mut rounds = 0;
    while let Err(problems) = Stage::load(&Memory([(path.into(), bytes.clone())].into()), path) {
        bytes = without_errors(&bytes, path, &problems).unwrap_or_else(|| panic!("{problems}"));
        rounds += 1;
    }
    let rest = Document::from_bytes(&bytes).unwrap();
    assert!((1..=4).contains(&rounds));
    assert_at(&rest, "typo", [1.0, 2.0, 3.0]);
    let objects: Vec<_> = load(&rest).objects.iter().map(|object| (object.entry, object.shape.is_some())).collect();
    assert_eq!(objects, [(0, false), (1, false), (2, false), (3, false), (4, true)]);
}

#[test]
fn a_summary_says_what_an_object_is_and_does() {
    for (keys, expected) in [
        ("shape.box = [6, 1, \"width\"]\nrepeat.count = 3", "3 × box 6×1×width"),
        ("shape.box = [6, 1, 4]\nspin = [0, 9, 0]", "spinning floor 6×1×4"),
        ("shape.box = [6, 2, 0.5]\nhidden = true", "hidden wall 6×2×0.5"),
        ("at = \"end\"\npickup = {}", "pickup at end"),
        ("goal.model = \"gate\"", "goal gate"),
        ("shape.sphere = 1\non = [{ action = \"show\", group = \"door\" }]", "switch show door"),
        ("tiles.rows = [\"ab\", \"abc\"]", "tile map 3×2"),
        ("use = \"kit.toml#lamp\"\nposition = [1, 0, 2]", "lamp at 1, 0, 2"),
    ] {
        let Summary { kind, detail } = Summary::of(open(keys).data());
        assert_eq!(format!("{kind} {detail}"), expected);
    }
}

#[test]
fn a_mirror_goes_by_what_the_arithmetic_of_a_changed_copy_comes_to() {
    for copy in [0, 1] {
        let mut document = stage_with(&format!(
            "numbers.gap = 3\nobject = [
              {{ id = 'a', position = ['gap', 0, 0], shape.sphere = 1, repeat = {{ count = 3, move = [0, 0, 5], change = [
                {{ copy = {copy}, position = ['gap * 3', 0, 0] }},
              ] }} }},
              {{ position = [-9, 0, 0], shape.sphere = 1 }},
            ]"
        ));
        surveyed(&mut document, |survey, document| survey.mirror(document, &[0, 1], DVec3::X)).unwrap();
        assert_at(&document, &format!("a.{copy}"), [-9.0, 0.0, 5.0 * f64::from(copy)]);
        assert_at(&document, "a.2", [-3.0, 0.0, 10.0]);
    }
}

#[test]
fn an_edit_of_very_many_objects_is_one_splice_or_is_refused() {
    let all = Vec::from_iter(0..4000);
    let blocks = "\n[[object]]\nshape.sphere = 1\n".repeat(all.len());
    let mut document = stage_with(&blocks);
    document.delete_all(&all).unwrap();
    assert_eq!((document.text(), document.revision()), (stage_with("").text(), 1));

    let mut inline = stage_with(&format!("object = [{}]", "{ shape.sphere = 1 }, ".repeat(all.len())));
    assert_eq!(inline.delete_all(&all), Err(Refusal::TooManyObjects));
    assert_eq!(inline.paste(&blocks, None), Err(Refusal::TooManyObjects));
    assert_eq!(inline.revision(), 0);

    let too_much = blocks.repeat(3);
    assert_eq!(Document::check_clipping(&blocks), Ok(()));
    assert_eq!(Document::check_clipping(&too_much), Err(Refusal::TooMuchToPaste));
    assert_eq!(stage_with(&too_much).duplicate_all(&Vec::from_iter(0..12_000)), Err(Refusal::TooMuchToDuplicate));
}

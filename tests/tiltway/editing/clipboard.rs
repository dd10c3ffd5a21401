//! Copying objects as text, and pasting them.

use tiltway::stage::edit::{Data, Document, Refusal};

use super::{STYLES, assert_at, load, open, place, stage_with, surveyed};

const SOURCE: &str = r#"
[numbers]
unused = 9
width = 2
gap = "width * 2"

[parameters.wire]
width = "width / 2"

[[part.wire]]
id = "line"
position = ["width", 0, "gap"]
shape.box = [1, 1, 1]

[[part.other]]
shape.sphere = 1

[[object]]
id = "wires"
use = "wire" # the only one

[[object]]
id = "map"
position = [0, "gap", 0]
tiles = { size = 2, rows = ["ab"], legend = { a = ["wire"], b = { id = "middle" } } }

[[object]]
id = "switch"
against.object = "map.0.0"
shape.box = [1, 1, 1]
on = [{ when = "touch", action = "show", group = "door" }]

[[object]]
id = "door"
shape.box = [1, 1, 1]
group = "door"
hidden = true
"#;

fn ids(document: &Document) -> Vec<&str> {
    (0..document.objects().len()).filter_map(|entry| document.id(entry)).collect()
}

fn names<'a>(document: &'a Document, table: &str) -> Vec<&'a str> {
    document.data().get(table).map_or(&[][..], Data::entries).iter().map(|(name, _)| name.as_str()).collect()
}

#[test]
fn a_clipping_has_what_its_objects_need_and_no_more() {
    let expected = r#"[numbers]
width = 2
gap = "width * 2"

[parameters.wire]
width = "width / 2"

[[part.wire]]
id = "line"
position = ["width", 0, "gap"]
shape.box = [1, 1, 1]

[[object]]
id = "wires"
use = "wire" # the only one
"#;
    assert_eq!(stage_with(SOURCE).clipping(&[0]).unwrap(), expected);
}

#[test]
fn a_paste_in_the_same_stage_shares_its_definitions_and_mends_its_names() {
    let mut document = stage_with(SOURCE);
    let before = document.text().to_owned();
    assert_eq!(document.paste(&before, None), Ok(4..8));
    assert!(document.text().starts_with(&before));
    assert_eq!(ids(&document)[4..], ["wires-2", "map-2", "switch-2", "door-2"]);
    assert!(document.text().contains("against.object = \"map-2.0.0\"") && document.text().contains("middle-2"));
    assert_eq!(names(&document, "part"), ["wire", "other"]);
    let stage = load(&document);
    let object = |id| &stage.objects[stage.find(id).unwrap()];
    assert_eq!(object("switch-2").sends_to, [object("door-2").group.unwrap()]);
    assert_ne!(object("door-2").group, object("door").group);
    assert!(document.undo() && document.text() == before);
}

#[test]
fn a_switch_that_is_copied_alone_still_opens_the_same_door() {
    let mut document = stage_with(SOURCE);
    assert_eq!(document.duplicate_all(&[2]), Ok(vec![3]));
    let stage = load(&document);
    let object = |id| &stage.objects[stage.find(id).unwrap()];
    assert_eq!(object("switch-2").sends_to, object("switch").sends_to);
}

#[test]
fn names_that_mean_something_else_in_the_other_stage_are_changed_once() {
    let clipping = stage_with(SOURCE).clipping(&[0]).unwrap();
    let theirs = "[numbers]\nwidth = 7\ngap = \"width * 2\"\n[[part.wire]]\nshape.sphere = \"width\"\n";
    let mut document = stage_with(theirs);
    for _ in 0..2 {
        document.paste(&clipping, None).unwrap();
    }
    assert_eq!(names(&document, "numbers"), ["width", "gap", "gap_2", "width_2"]);
    assert_eq!(names(&document, "part"), ["wire", "wire-2"]);
    assert_at(&document, "wires/line", [1.0, 0.0, 4.0]);
    assert_at(&document, "wires-2/line", [1.0, 0.0, 4.0]);
}

#[test]
fn objects_that_leave_their_parent_behind_keep_their_place() {
    let mut source = stage_with(
        r#"object = [
          { id = "road", position = [1, 2, 3], shape.track.path = [{ turn = 90, radius = 8 }, { straight = 20, mark = "far" }] },
          { id = "coin", parent = "road", at = "far - 9", pickup = {}, repeat = { count = 3, along = 2 } },
          { id = "slab", parent = "road", against.face = "end", shape.box = [4, 1, 6] },
        ]"#,
    );
    let text = surveyed(&mut source, |survey, document| survey.detached_clipping(document, &[1, 2])).unwrap();
    assert_eq!(source.anchors(&[2])[0], "road");
    let mut target = stage_with("");
    target.paste(&text, None).unwrap();
    for id in ["coin.2", "slab"] {
        assert!(place(&target, id, 0.0).abs_diff_eq(place(&source, id, 0.0), 0.002), "{text}");
    }
}

#[test]
fn any_style_of_file_is_pasted_into_any_other() {
    let inline = "object = [{ id = \"lift\", shape.sphere = 1 }]\npart = { post = [{ shape.sphere = 2 }] }";
    let documents =
        || [open(STYLES), open(&STYLES.replace('\n', "\r\n")), stage_with(inline), stage_with(SOURCE), stage_with("")];
    for source in &documents()[..4] {
        for mut target in documents() {
            let expected = load(source).objects.len() + load(&target).objects.len();
            target.paste(source.text(), None).unwrap();
            assert_eq!(load(&target).objects.len(), expected);
        }
    }
}

#[test]
fn bare_keys_are_one_object_and_other_text_is_refused() {
    let mut document = stage_with(SOURCE);
    let before = document.text().to_owned();
    for text in ["", "hello", "[[object", "name = \"x\"", "object = 3", "object = [1]", "object = []", "\0"] {
        assert_eq!(document.paste(text, None), Err(Refusal::NoObjects), "{text}");
    }
    assert_eq!(document.paste(&"[[object]]\n".repeat(30_000), None), Err(Refusal::TooMuchToPaste));
    assert_eq!(document.text(), before);
    document.paste("id = \"ball\"\nshape.sphere = 1\nposition = [\"gap\", 0, 0]", None).unwrap();
    assert_at(&document, "ball", [4.0, 0.0, 0.0]);
}

#[test]
fn a_clipping_that_is_cut_short_anywhere_is_pasted_whole_or_not_at_all() {
    let text = stage_with(SOURCE).clipping(&[0, 1, 2, 3]).unwrap();
    for end in 0..text.len() {
        let mut document = open(STYLES);
        match document.paste(&text[..end], None) {
            Ok(entries) => assert_eq!(entries, 3..document.objects().len()),
            Err(_) => assert_eq!(document.text(), STYLES),
        }
    }
}

#[test]
fn a_new_id_reaches_every_key_that_names_the_object() {
    let mut document = open(
        r#"format = 1
name = "Names"
start = { on = "map.0.0", position = [0, 0.5, 0] }
object = [
  { id = "map", tiles = { size = 4, rows = ["a"], legend.a.shape.box = [4, 1, 4] } },
  { against.object = "map", shape.sphere = 1 },
  { position = [0, 0, 40], shape.track.path = [{ to = "map" }] },
]"#,
    );
    let expected = document.text().replace("\"map", "\"maze");
    document.rename(0, "maze").unwrap();
    assert_eq!(document.text(), expected);
    assert_eq!(load(&document).objects.len(), 4);
}

//! Editing a stage's text: only what is edited changes, and undo brings every byte back.

mod adding;
mod arranging;
mod at_random;
mod clipboard;
mod drawing;
mod named_files;
mod objects;
mod party;
mod snapping;

use std::path::Path;

use tiltway::math::{DAffine3, DVec3};
use tiltway::sim::{Layout, State};
use tiltway::source::Memory;
use tiltway::stage::Stage;
use tiltway::stage::edit::{Address, Data, Document, Grip, Refusal, Survey};

use crate::common::{files_in, stages_in};

/// Every way in which TOML can write a table or a list.
const STYLES: &str = r##"# Größe ✓
format = 1
name='Styles'   # tight
route = ["lift", "finish"]
start.position=[0,0.5,-1]

[[object]] # a header
id = "road"
shape.track = { width = 5, path = [
  # the way in
  { straight = 10 }, # first
  { turn = 90, radius = 8 },
] }
look.colour = "#112233"

  [[object]]
  id = "lift"
  position = [ 0x10, 1.50, -2e1 ]
  bumper.speed = 12
  [object.shape]
  box = [4, 1, 4]
  [[object.animation.keys]]
  time = 0
  [[object.animation.keys]]
  time = 2
  rotation = [0, 360, 0]
[physics]
"gravity" = 30
[[object]]
id="finish"
parent="road"
at="end"
goal={model="gate",warp=2}"##;

fn open(text: &str) -> Document {
    Document::from_bytes(text.as_bytes()).unwrap()
}

fn load(document: &Document) -> Stage {
    let files = Memory([("stage.toml".into(), document.to_bytes())].into());
    Stage::load(&files, Path::new("stage.toml")).unwrap_or_else(|problems| panic!("{problems}\n{}", document.text()))
}

/// A stage whose other keys and objects are `rest`.
fn stage_with(rest: &str) -> Document {
    open(&format!("format = 1\nname = \"Test\"\nstart.position = [0, 90, 0]\n{rest}"))
}

/// Makes an edit that goes by the stage as it now is.
fn surveyed<T>(document: &mut Document, edit: impl FnOnce(&Survey, &mut Document) -> T) -> T {
    let stage = load(document);
    let state = State::rehearsal(&stage, 0.0);
    let mut layout = Layout::new(&stage);
    edit(&Survey::new(&stage, |object| layout.frame(&stage, &state, object, 1.0)), document)
}

fn place(document: &Document, id: &str, time: f64) -> DAffine3 {
    let stage = load(document);
    let object = stage.find(id).unwrap_or_else(|| panic!("no `{id}` in\n{}", document.text()));
    Layout::new(&stage).frame(&stage, &State::rehearsal(&stage, time), object, 1.0).place
}

#[track_caller]
fn assert_at(document: &Document, id: &str, expected: [f64; 3]) {
    let found = place(document, id, 0.0).translation;
    assert!(found.abs_diff_eq(expected.into(), 0.002), "`{id}` is at {found} in\n{}", document.text());
}

fn grip(stage: &Stage, object: usize) -> Grip {
    let state = State::new(stage);
    let mut layout = Layout::new(stage);
    Grip::new(stage, object, |object| layout.frame(stage, &state, object, 1.0))
}

/// The lines that an edit took out, and those that it put in.
fn difference(before: &str, after: &str) -> [Vec<String>; 2] {
    let [old, new] = [before, after].map(|text| text.lines().map(String::from).collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    [old[start..old.len() - end].to_vec(), new[start..new.len() - end].to_vec()]
}

fn assert_edit(edit: impl FnOnce(&mut Document) -> Result<(), Refusal>, out: &[&str], put: &[&str]) {
    let mut document = open(STYLES);
    edit(&mut document).unwrap();
    assert_eq!(difference(STYLES, document.text()), [out, put]);
}

#[test]
fn opening_and_saving_changes_no_byte() {
    for path in files_in("stages", "toml") {
        let bytes = std::fs::read(&path).unwrap();
        assert_eq!(Document::from_bytes(&bytes).unwrap().to_bytes(), bytes, "{}", path.display());
    }
}

#[test]
fn an_edit_keeps_the_encoding_and_the_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let edited = STYLES.replace("warp=2}", "warp=2}\nposition = [1, 2, 3]");
    for (encode, end) in encodings.iter().flat_map(|encode| [(encode, "\n"), (encode, "\r\n")]) {
        let bytes = encode(&STYLES.replace('\n', end));
        let mut document = Document::from_bytes(&bytes).unwrap();
        assert_eq!(document.to_bytes(), bytes);
        document.set(&Address::object(2).key("position"), &DVec3::new(1.0, 2.0, 3.0).into()).unwrap();
        assert_eq!(document.to_bytes(), encode(&edited.replace('\n', end)));
    }
}

#[test]
fn moving_a_shipped_object_changes_only_its_position() {
    for stage in stages_in("stages") {
        let mut document = Document::from_bytes(&std::fs::read(&stage.path).unwrap()).unwrap();
        let before = document.text().to_owned();
        for entry in 0..document.objects().len().min(12) {
            let Some(object) = stage.objects.iter().position(|object| object.entry == entry) else { continue };
            let keys = document.objects()[entry].get("animation").map_or(&[][..], |animation| animation.list("keys"));
            let changes = document.objects()[entry].get("repeat").map_or(&[][..], |repeat| repeat.list("change"));
            let places = 1 + keys.iter().chain(changes).filter(|table| table.get("position").is_some()).count();
            grip(&stage, object).move_by(&mut document, DVec3::X).unwrap();
            let [out, put] = difference(&before, document.text());
            let changed: Vec<_> = put.iter().enumerate().filter(|(line, text)| out.get(*line) != Some(text)).collect();
            let is_its_own = changed.iter().all(|(_, line)| line.contains("position"));
            assert!((1..=places).contains(&changed.len()) && is_its_own, "{}: {out:?} {put:?}", stage.path.display());
            document.abandon();
        }
        assert_eq!(document.to_bytes(), std::fs::read(&stage.path).unwrap());
    }
}

#[test]
fn a_value_is_written_in_the_style_of_its_neighbours() {
    let road = Address::object(0);
    let lift = Address::object(1);
    let finish = Address::object(2);
    let path = road.key("shape").key("track").key("path");
    let moved = DVec3::new(16.0, 1.5, -19.0).into();
    assert_edit(
        |it| it.set(&lift.key("position"), &moved),
        &["  position = [ 0x10, 1.50, -2e1 ]"],
        &["  position = [ 0x10, 1.50, -19 ]"],
    );
    assert_edit(|it| it.set(&lift.key("hidden"), &Data::Flag(true)), &[], &["  hidden = true"]);
    assert_edit(|it| it.set(&road.key("look").key("gloss"), &0.5.into()), &[], &["look.gloss = 0.5"]);
    assert_edit(
        |it| it.set(&Address::TOP.key("name"), &"A \"B\"".into()),
        &["name='Styles'   # tight"],
        &["name='A \"B\"'   # tight"],
    );
    assert_edit(|it| it.push(&path, &Data::table([("straight", 4.0.into())])), &[], &["  { straight = 4 },"]);
    assert_edit(|it| it.remove(&path.item(0)), &["  { straight = 10 }, # first"], &[]);
    assert_edit(
        |it| it.remove(&finish.key("goal").key("model")),
        &["goal={model=\"gate\",warp=2}"],
        &["goal={warp=2}"],
    );
}

#[test]
fn a_mechanic_outlasts_its_last_key() {
    assert_edit(
        |it| it.remove(&Address::object(1).key("bumper").key("speed")),
        &["  bumper.speed = 12"],
        &["  bumper = {}"],
    );
}

#[test]
fn text_that_is_not_toml_is_kept_and_not_edited() {
    let mut document = open("name = [");
    assert_eq!(document.set(&Address::TOP.key("name"), &"A".into()), Err(Refusal::NotToml));
    assert_eq!(document.text(), "name = [");
    assert_eq!(Document::from_bytes(b"name = '\xe9'").err(), Some(Refusal::NotText));
}

#[test]
fn a_place_in_the_text_names_its_object() {
    let document = open(STYLES);
    let line = |words: &str| 1 + document.text().lines().position(|line| line.contains(words)).unwrap();
    let entries = ["format", "turn = 90", "time = 2", "gravity", "warp"].map(|words| document.entry_at(line(words), 3));
    assert_eq!(entries, [None, Some(0), Some(1), None, Some(2)]);
}

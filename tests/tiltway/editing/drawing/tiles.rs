use std::path::Path;

use tiltway::math::{DVec3, Random};
use tiltway::source::Memory;
use tiltway::stage::edit::drawing::{Cell, TileMap, add_to_legend, can_be_a_tile, legend};
use tiltway::stage::edit::{Document, Item, Refusal, Spot, palette, starter};

use super::{assert_has, frames, load, open, stage_of};
use crate::common::{HEADER, after, assert_at, place_of};

const MAZE: &str = r##"start = { on = "maze.1.1", position = [0, 0.5, 0] }
route = ["maze.2.0"]
[[object]]
id = "maze"
position = [1, 2, 3]
rotation = [0, 90, 0]
tiles.size = [2, 3]
tiles.rows = [
  '#__', # the top
  "#_",
]
tiles.legend._ = { position = [0, "row / 4 - column", 0], shape.box = [2, 1, 3] }
tiles.legend."#" = { shape.box = [2, 3, 3] }
tiles.change = [{ column = 2, row = 0, position = [0, 7, 0] }]
[[object]]
parent = "maze"
position = [2, 5, 0]
shape.sphere = 1
[[object]]
parent = "maze.0.1"
position = [0, 9, 0]
shape.sphere = 1
"##;

fn maze() -> Document {
    open(&format!("{HEADER}{MAZE}"))
}

fn map(document: &Document) -> TileMap {
    let stage = load(document);
    let object = stage.objects.iter().position(|object| object.get("tiles").is_some()).unwrap();
    TileMap::new(document, &stage, object, frames(&stage)).unwrap()
}

/// Where the start and each shape are.
fn places(document: &Document) -> Vec<DVec3> {
    let stage = load(document);
    let mut frame_of = frames(&stage);
    let shapes = (0..stage.objects.len()).filter(|&object| stage.objects[object].shape.is_some());
    shapes.map(|object| frame_of(object).origin()).chain([stage.start.position]).collect()
}

#[track_caller]
fn assert_nothing_moved(before: &[DVec3], document: &Document) {
    let after = places(document);
    for place in before {
        assert!(after.iter().any(|other| other.distance(*place) < 2e-3), "{place} has moved:\n{}", document.text());
    }
}

fn items(document: &Document) -> Vec<Item> {
    palette(&Memory::default(), Path::new("stage.toml"), document)
}

fn with_new_map() -> Document {
    let mut document = open(&starter("Maze"));
    let item = items(&document).into_iter().find(|item| item.name == "Tile map").unwrap();
    document.add(&item, Spot::At(DVec3::X * 20.0)).unwrap();
    document
}

#[test]
fn only_the_painted_rows_are_written_again() {
    let mut document = maze();
    let before = document.text().to_owned();
    map(&document).paint(&mut document, &[Cell::new(3, 1), Cell::new(1, 3)], '#').unwrap();
    assert_eq!(document.text(), before.replace("\"#_\",\n", "\"#_.#\",\n  \"....\",\n  \".#..\",\n"));
}

#[test]
fn a_map_grows_every_way_and_nothing_moves() {
    let mut document = maze();
    let before = places(&document);
    let wanted = map(&document).middle(Cell::new(-2, -1));
    map(&document).paint(&mut document, &[Cell::new(-2, -1)], '#').unwrap();
    assert_has(&document, "rows = [\n  \"#....\",\n  \"..#__\", # the top\n  \"..#_\",\n]");
    assert_at(places(&document)[0], wanted, 1e-9);
    map(&document).paint(&mut document, &[Cell::new(-1, 0)], '#').unwrap();
    assert_nothing_moved(&before, &document);
    for mended in ["on = \"maze.4.2\"", "[\"maze.5.1\"]", "column = 5, row = 1", "\"(row - 1) / 4 - (column - 3)\""] {
        assert_has(&document, mended);
    }
}

#[test]
fn a_map_that_is_placed_against_something_stays_still_too() {
    let mut random = Random::new(4);
    for face in ["front", "back", "left", "right", "top"] {
        let mut document = stage_of(&format!(
            "[[object]]\nid = 'slab'\nrotation = [0, 20, 0]\nshape.box = [4, 1, 4]\n\
             [[object]]\nagainst = {{ object = 'slab', face = '{face}' }}\nrotation = [0, 90, 0]\n\
             tiles = {{ size = [2, 3], rows = ['__'], legend._.shape.box = [2, 1, 3] }}"
        ));
        for _ in 0..6 {
            let before = places(&document);
            let cell = Cell::new(random.below(9) as i32 - 3, random.below(9) as i32 - 3);
            map(&document).paint(&mut document, &[cell], '_').unwrap();
            assert_nothing_moved(&before, &document);
        }
    }
}

#[test]
fn erasing_drops_a_tile_s_change_and_spares_one_that_is_named() {
    let mut document = open(&format!("{HEADER}{}", MAZE.replace("route = [\"maze.2.0\"]\n", "")));
    let all = Cell::new(-1, -1).rectangle_to(Cell::new(4, 4));
    assert_eq!(map(&document).erase(&mut document, &all), Ok(2));
    assert_has(&document, "\"...\", # the top\n  \"#_\",\n");
    assert!(!document.text().contains("change"));
    assert_eq!(map(&document).start_on(&mut document, &load(&maze()), Cell::new(0, 0)), Err(Refusal::NoTile));
}

#[test]
fn one_tile_is_changed_and_started_on() {
    let mut document = maze();
    let stage = load(&document);
    map(&document).nudge(&mut document, &stage, Cell::new(1, 0), "position", DVec3::Y).unwrap();
    assert_has(&document, "{ column = 1, row = 0, position = [0, \"row / 4 - column + 1\", 0] },\n]");
    map(&document).start_on(&mut document, &stage, Cell::new(1, 0)).unwrap();
    assert_at(load(&document).start.position, [1.0, 3.0, 1.0], 1e-9);
}

#[test]
fn a_line_of_cells_has_no_diagonal_step() {
    for end in Cell::new(-5, -5).rectangle_to(Cell::new(5, 5)) {
        let line = Cell::default().line_to(end);
        assert_eq!((line.len() as i32, line.last()), (end.column.abs() + end.row.abs() + 1, Some(&end)));
    }
}

#[test]
fn the_palette_s_map_has_a_legend_of_named_sizes() {
    let mut document = with_new_map();
    assert_has(&document, "tiles.size = \"tile_size\"\ntiles.rows = [\n  \"___\",\n  \"___\",\n  \"___\",\n]\n");
    assert_has(&document, "[\"tile-floor\", { position = [0, 0.5, 0], pickup = {} }]");
    let names: Vec<_> = legend(&document, 3).into_iter().map(|entry| entry.name).collect();
    assert_eq!(names, ["floor", "wall", "moving block", "pickup", "goal"]);
    let item = items(&document).into_iter().find(|item| item.name == "Tile map").unwrap();
    document.add(&item, Spot::At(DVec3::X * 40.0)).unwrap();
    assert_eq!(document.text().matches("[[part.tile-wall]]").count(), 1);
    assert!(load(&document).warnings.0.is_empty());
}

#[test]
fn every_item_that_is_offered_for_a_legend_can_be_painted_twice() {
    for item in items(&with_new_map()).iter().filter(|item| can_be_a_tile(item)) {
        let mut document = with_new_map();
        let count = load(&document).objects.len();
        let symbol = add_to_legend(&mut document, 3, item, true).unwrap();
        map(&document).paint(&mut document, &[Cell::new(4, 0), Cell::new(8, 0)], symbol).unwrap();
        assert!(load(&document).objects.len() >= count + 2, "{}", item.name);
        if item.name == "Ice" {
            assert_has(&document, "shape.box = [\"tile_size\", 1, \"tile_size\"], surface");
        }
    }
}

#[test]
fn a_stroke_that_is_behind_the_text_is_refused() {
    let mut document = maze();
    let stale = map(&document);
    stale.paint(&mut document, &[Cell::new(0, 5)], '#').unwrap();
    assert!(!document.is_settled());
    document.settle();
    assert!(document.is_settled());
    assert_eq!(stale.paint(&mut document, &[Cell::new(0, 2)], '#'), Err(Refusal::Missing));
}

#[test]
fn a_tile_whose_own_id_or_group_is_needed_is_spared() {
    let text = format!(
        r#"{HEADER}start = {{ on = "home", position = [0, 2, 0] }}
[[object]]
id = "map"
tiles.size = 2
tiles.rows = ["HDD_U_"]
tiles.legend._ = {{ shape.box = [2, 1, 2] }}
tiles.legend.x = {{ shape.box = [2, 2, 2] }}
tiles.legend.H = {{ id = "home", shape.box = [2, 1, 2] }}
tiles.legend.U = {{ id = "unused", shape.box = [2, 1, 2] }}
tiles.legend.D = {{ group = "doors", shape.box = [2, 1, 2] }}
tiles.change = [{{ column = 3, row = 0, group = "wired" }}]
[[object]]
position = [0, 0, 9]
shape.box = [2, 1, 2]
on = [{{ when = "touch", action = "hide", group = "doors" }}, {{ when = "touch", action = "hide", group = "wired" }}]
"#
    );
    let all = Cell::default().line_to(Cell::new(5, 0));
    let mut erased = open(&text);
    assert_eq!(map(&erased).erase(&mut erased, &all), Ok(3));
    assert_eq!(map(&erased).size(), Cell::new(6, 1));
    assert_has(&erased, "H.D_..");
    let mut painted = open(&text);
    assert_eq!(map(&painted).paint(&mut painted, &all, 'x'), Ok(2));
    assert_eq!(map(&painted).size(), Cell::new(6, 1));
    assert_has(&painted, "HxDxxx");
}

#[test]
fn a_map_that_turns_keeps_its_axis_as_it_grows() {
    let motions = [
        "spin = [0, 40, 0]",
        "pivot = [1, 2, 3]\nswing = { amplitude = [0, 0, 30], period = 5 }",
        "animation.keys = [{ time = 0, rotation = [0, 30, 0] }, { time = 4, rotation = [20, 120, 0] }]",
    ];
    for motion in motions {
        let mut document = stage_of(&format!(
            "[[object]]\nid = 'map'\nposition = [1, 2, 3]\nrotation = [0, 30, 0]\nscale = [2, 2, 2]\n{motion}\n\
             tiles = {{ size = [2, 3], rows = ['__'], legend._.shape.box = [2, 1, 3] }}"
        ));
        let place = |document: &Document, id| {
            let stage = load(document);
            place_of(&stage, &after(&stage, 1.0), id)
        };
        let before = place(&document, "map.1.0");
        map(&document).paint(&mut document, &[Cell::new(-2, -1)], '_').unwrap();
        assert_at(place(&document, "map.3.1"), before, 2e-3);
    }
}

//! Tile maps.

use tiltway::math::DVec3;

use crate::common::{after, origin_of, place_of, stage, try_stage};
use crate::mistakes::assert_says;

const FLOOR: &str = "[[part.floor]]\nposition = [0, -0.5, 0]\nshape.box = [2, 1, 3]\n";

/// A stage whose map has its `rows` on line 7.
fn map(rows: &str, more: &str) -> String {
    let start = "start.position = [0, 0.5, 0]";
    format!("{start}\n[[object]]\nid = 'map'\ntiles.size = [2, 3]\ntiles.rows = {rows}\n{more}\n{FLOOR}")
}

#[test]
fn tiles_stand_in_their_rows_and_columns() {
    let legend = "tiles.legend = { '#' = 'floor', 'é' = ['floor', { id = 'coin', position = [0, 'row', 0] }] }";
    let stage = stage(&map("['# #', '.#', '  é']", legend));
    assert_eq!(origin_of(&stage, "map.2.0"), DVec3::new(4.0, 0.0, 0.0));
    assert_eq!(origin_of(&stage, "map.1.1"), DVec3::new(2.0, 0.0, 3.0));
    assert_eq!(origin_of(&stage, "coin"), DVec3::new(4.0, 2.0, 6.0));
    assert_eq!(stage.objects.iter().filter(|object| object.tile().is_some()).count(), 4);
    assert!(stage.objects.iter().all(|object| object.entry == 0));
}

#[test]
fn one_tile_is_changed_and_others_name_tiles() {
    let legend = "tiles.legend.'#' = 'floor'\ntiles.change = [{ column = 1, row = 0, position = [0, 4, 0] }]";
    let text = map("['###']", &format!("{legend}\n[[object]]\nid = 'flag'\nparent = 'map.1.0'"));
    let stage = stage(&text.replacen("start.position", "start.on = 'map.2.0'\nstart.position", 1));
    assert_eq!(origin_of(&stage, "flag"), DVec3::new(2.0, 4.0, 0.0));
    assert_eq!(stage.start.position, DVec3::new(4.0, 0.5, 0.0));
}

#[test]
fn a_tile_can_be_a_switch_for_another_and_animates_in_its_own_place() {
    let switch =
        "{ position = [0, -0.5, 0], shape.box = [2, 1, 3], on = [{ when = 'touch', action = 'play', group = 'g' }] }";
    let keys = "[{ time = 0, position = [0, 0, 0] }, { time = 0.5, position = [0, 7, 0] }]";
    let lift = format!("{{ id = 'lift', use = 'floor', group = 'g', animation = {{ play = 'once', keys = {keys} }} }}");
    let stage = stage(&map("['S L']", &format!("tiles.legend = {{ S = {switch}, L = {lift} }}")));
    assert_eq!(place_of(&stage, &after(&stage, 1.0), "lift"), DVec3::new(4.0, 7.0, 0.0));
}

#[test]
fn the_ball_crosses_the_seams_of_a_map_as_if_it_were_one_floor() {
    let text = map("['##########', '##########']", "tiles.legend.'#' = 'floor'");
    let stage = stage(&text.replacen("start.position", "start.velocity = [12, 0, 2]\nstart.position", 1));
    let state = after(&stage, 1.0);
    assert!((state.position().y - 0.5).abs() < 1e-3, "{}", state.position());
    assert!((state.velocity().x / state.velocity().z - 6.0).abs() < 1e-6, "{}", state.velocity());
}

#[test]
fn each_mistake_of_a_map_is_named_on_its_line() {
    let floor = "tiles.legend.'#' = 'floor'";
    let huge = format!("[\n{}]", format!("'{}',\n", "#".repeat(1000)).repeat(2000));
    let mistakes = [
        (map("['#x#']", floor), 7, "the legend has no `x`"),
        (map("['#\t#']", floor), 7, "a tab or a special space"),
        (map("['#']", "tiles.legend.'#' = 'flor'"), 8, "did you mean `floor`?"),
        (map("[]", "tiles.legend.wall = 'floor'"), 8, "not one character"),
        (map("['##']", "tiles.legend.'#'.id = 'a'"), 8, "in the map only once"),
        (map("['#']", &format!("{floor}\ntiles.change = [{{ column = 1, row = 0 }}]")), 9, "no tile at column 1"),
        (map(&huge, floor), 108, "past the limit of 100000 objects"),
    ];
    for (text, line, words) in mistakes {
        assert_says(&try_stage(&text).expect_err(words), line, words);
    }
}

#[test]
fn one_copy_of_a_map_can_be_changed() {
    let keys =
        "tiles.legend = { '#' = 'floor' }\nrepeat = { count = 2, change = [{ copy = 1, position = [0, 5, 0] }] }";
    let stage = stage(&map("['##']", keys));
    assert_eq!(origin_of(&stage, "map.1"), DVec3::new(0.0, 5.0, 0.0));
    assert_eq!(stage.objects.iter().filter(|object| object.tile().is_some()).count(), 4);
}

//! Arenas in the catalogue. They need no proof, and have no board.

use serde_json::json;
use tiltway::pack::Pack;
use tiltway::party::Mode;
use tiltway::stage::edit::arena_starter;

use super::Site;
use super::harness::Player;
use super::runs::{lane_text, pushed, stage_of};
use super::site::text;
use crate::arena_tools::UNWINNABLE;
use crate::common::Sandbox;

on_each_database!(an_arena_is_listed_with_its_modes_and_has_no_board, an_arena_does_not_take_the_board_of_its_twin);

/// It has no proofs.
fn pack_of(files: &[(&str, &str)]) -> Vec<u8> {
    let folder = Sandbox::new();
    for (name, text) in files {
        folder.write(name, text);
    }
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.path(name)).collect();
    let (pack, _) = Pack::gather(&paths).unwrap();
    pack.to_bytes().unwrap()
}

fn lane_for_a_race() -> String {
    format!("party.modes = ['race']\n{}", lane_text("Sprint", 10))
}

fn an_arena_is_listed_with_its_modes_and_has_no_board(site: Site) {
    let designer = Player::new("designer");
    let sprint = lane_for_a_race();
    let course = "format = 1\n[course]\nname = 'Cup'\nstages = ['sprint.toml']";
    let files = [("course.toml", course), ("sprint.toml", &sprint), ("ring.toml", &arena_starter("Ring", Mode::Sumo))];
    let pack = text(&site.upload(&designer, pack_of(&files)).json()["id"]);
    let details = site.get(&format!("/api/packs/{pack}")).json();
    let modes = details["listings"].as_array().unwrap().iter().map(|listing| listing["modes"].clone());
    assert_eq!(Vec::from_iter(modes), [json!(["race"]), json!(["sumo"])], "the course has no listing");
    assert!(details["summary"]["difficulty"].is_null());

    let page = site.get(&format!("/packs/{pack}")).text();
    assert!(page.contains("An arena for sumo") && page.contains("stage=ring") && !page.contains("/boards/"), "{page}");
    let stage = stage_of(&sprint);
    site.get(&format!("/api/boards/{}", stage.digest())).assert_refused(404, "arena");
    site.submit(&designer, &stage, &pushed(&stage, 1.0)).assert_refused(404, "arena");
}

/// A stage's modes are no part of its digest.
fn an_arena_does_not_take_the_board_of_its_twin(site: Site) {
    let lane = lane_text("Lane", 10);
    let stage = stage_of(&lane);
    assert_eq!(stage.digest(), stage_of(&lane_for_a_race()).digest());
    site.upload(&Player::new("first"), pack_of(&[("sprint.toml", &lane_for_a_race())])).json();
    site.publish(&Player::new("second"), &[("lane.toml", &lane)]);
    assert_eq!(site.submit(&Player::new("player"), &stage, &pushed(&stage, 1.0)).json()["rank"], 1);
}

#[test]
fn an_arena_that_bots_cannot_play_is_refused() {
    let site = Site::on_sqlite();
    let pack = pack_of(&[("high.toml", UNWINNABLE)]);
    site.upload(&Player::new("designer"), pack).assert_refused(422, "high.toml cannot be played");
}

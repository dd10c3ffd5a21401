//! Saves go from one home to another in one file.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde_json::json;
use tiltway::save::{Edition, Record, Records, SaveArchive, Store};

use super::dropped::drop_on;
use super::rig::Rig;
use crate::game::library::{Library, StageSource};
use crate::game::platform::Storage;
use crate::game::play::arcade::{HighScores, Saved, SuspendedGames};
use crate::game::save_archive::import;
use crate::game::saves::Saves;
use crate::game::settings::{Quality, Settings};

const TOUR: &str = "course:name:Tour";

fn kept() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/saves-1.tiltsaves")
}

fn points(scores: &HighScores) -> Vec<u64> {
    scores.table(TOUR, &[], None).iter().map(|score| score.points).collect()
}

#[test]
fn a_record_and_its_replay_go_from_one_game_to_another() {
    let mut from = Rig::new();
    from.enter_first_stage();
    from.push(0, Vec2::Y);
    from.wait_for("New record!");
    from.push(0, Vec2::ZERO);
    let mut settings = from.app.world_mut().resource_mut::<Settings>();
    settings.volume = 0.3;
    settings.quality = Some(Quality::Low);
    settings.playtest.keeps_log = true;
    from.press(&[GamepadButton::East; 2]);
    from.choose("Files");
    from.choose("Export saves");
    from.app.world().resource::<Storage>().flush();
    let file = fs::read_dir(from.home.path().join("exports")).unwrap().next().unwrap().unwrap().path();
    let exported: Settings = SaveArchive::read(&file).unwrap().document().unwrap();
    assert_eq!(exported, Settings { volume: 0.3, ..default() });

    let mut to = Rig::new();
    drop_on(&mut to, file);
    to.wait_for("The saves are imported. New replays: 1. New files of stages: 0.");
    let records = to.app.world().resource::<Saves>().records().clone();
    assert_eq!(records.all("id:first"), from.saved_records().all("id:first"));
    assert!(to.home.path().join("replays").join(records.replays().next().unwrap()).is_file());
    assert_eq!(to.saved_records(), records);
}

#[test]
fn an_import_takes_effect_at_once_and_keeps_what_was_better_or_this_device_s_own() {
    let mut rig = Rig::new();
    let world = rig.app.world_mut();
    world.resource_mut::<Library>().add(StageSource::on_disk("Mine", rig.home.path().join("stages")));
    let edition = Edition { fingerprint: 3431982584034968126, physics: 2 };
    world.resource_mut::<Saves>().offer("id:formats/one", Record::new(edition, false, 1.5, 0));
    world.resource_mut::<Settings>().volume = 0.3;
    drop_on(&mut rig, kept());
    rig.wait_until("the pack was listed", |rig| rig.app.world().resource::<Library>().stages().count() == 3);

    let world = rig.app.world();
    let best = world.resource::<Saves>().records().best("id:formats/one", edition, false).unwrap();
    assert_eq!((best.time, best.score), (1.5, 3));
    assert_eq!(points(world.resource::<Saved<HighScores>>()), [31250, 9000]);
    assert_eq!(world.resource::<Saved<SuspendedGames>>().get(TOUR).unwrap().points, 5800);
    let settings = world.resource::<Settings>().clone();
    assert_eq!((settings.volume, settings.music_volume, &settings.playtest), (0.3, 0.5, &default()));
    rig.quit();
    assert_eq!(Store::<Settings>::new(rig.home.path()).open().document, settings);
}

#[test]
fn a_suspended_game_that_an_import_displaces_keeps_its_score() {
    let home = tempfile::tempdir().unwrap();
    let mut earlier: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/formats/suspended-games-1.json")).unwrap();
    earlier["courses"][TOUR]["began"] = json!(5);
    earlier["courses"][TOUR]["game"]["began"] = json!(5);
    earlier["courses"][TOUR]["game"]["points"] = json!(700);
    fs::write(home.path().join("suspended-games.json"), earlier.to_string()).unwrap();
    for _ in 0..2 {
        import(&Storage::at(home.path()), &kept()).unwrap();
        assert_eq!(points(&Store::new(home.path()).open().document), [31250, 700, 9000]);
        assert_eq!(Store::<SuspendedGames>::new(home.path()).open().document.get(TOUR).unwrap().points, 5800);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_changes_nothing() {
    let mut rig = Rig::new();
    let maker = tempfile::tempdir().unwrap();
    let cut = maker.path().join("cut.tiltsaves");
    fs::write(&cut, &fs::read(kept()).unwrap()[..3000]).unwrap();
    drop_on(&mut rig, cut);
    rig.wait_for("The saves were not imported: the file is cut short, or is not an export of saves.");
    assert_eq!(rig.saved_records(), Records::default());
}

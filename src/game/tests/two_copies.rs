//! Another copy of the game writes to the same home folder, and neither loses anything.

use bevy::prelude::*;
use serde_json::{Value, json};
use tiltway::save::{Records, SaveDocument, Store};

use super::rig::Rig;
use crate::game::platform::{SavesOverwritten, Storage};
use crate::game::play::arcade::{HighScores, Saved, SuspendedGames};
use crate::game::saves::Saves;
use crate::game::settings::Settings;

#[test]
fn each_copy_saves_only_the_settings_that_it_changed() {
    let mut rig = Rig::new();
    let store = Store::<Settings>::new(rig.home.path());
    let mut theirs = Settings { hints: false, volume: 0.1, ..default() };
    theirs.comfort.reduced_motion = true;
    store.save(&theirs).unwrap();

    for field_of_view in [70.0, 80.0] {
        let mut ours = rig.app.world_mut().resource_mut::<Settings>();
        ours.volume = 0.5;
        ours.comfort.field_of_view = field_of_view;
        rig.frames(1);
    }
    rig.quit();
    theirs.volume = 0.5;
    theirs.comfort.field_of_view = 80.0;
    assert_eq!(store.open().document, theirs);
}

#[test]
fn a_suspended_game_that_a_later_one_displaces_keeps_its_score() {
    const TOUR: &str = "course:name:Tour";
    let mut rig = Rig::new();
    let text = include_str!("../../../tests/formats/suspended-games-1.json");
    let store = Store::<SuspendedGames>::new(rig.home.path());
    std::fs::write(store.path(), text).unwrap();

    let mut later: Value = serde_json::from_str(text).unwrap();
    later["courses"][TOUR]["began"] = json!(u64::MAX);
    later["courses"][TOUR]["game"]["began"] = json!(u64::MAX);
    later["courses"][TOUR]["game"]["points"] = json!(0);
    rig.app.world_mut().resource_mut::<Saved<SuspendedGames>>().absorb(&serde_json::from_value(later).unwrap());
    let table = |rig: &Rig| Store::<HighScores>::new(rig.home.path()).open().document.table(TOUR, &[], None);
    rig.wait_until("the earlier game was scored", |rig| !table(rig).is_empty());
    rig.quit();
    assert_eq!(Vec::from_iter(table(&rig).iter().map(|score| score.points)), [5800]);
    assert_eq!(store.open().document.get(TOUR).unwrap().began, u64::MAX);
}

#[test]
fn what_another_tab_overwrote_is_saved_again() {
    let mut rig = Rig::new();
    let records: Records = serde_json::from_str(include_str!("../../../tests/formats/records-2.json")).unwrap();
    let games: SuspendedGames =
        serde_json::from_str(include_str!("../../../tests/formats/suspended-games-1.json")).unwrap();
    rig.app.world_mut().resource_mut::<Saves>().change_records(|ours| ours.absorb(&records));
    rig.app.world_mut().resource_mut::<Saved<SuspendedGames>>().absorb(&games);
    let storage = rig.app.world().resource::<Storage>().clone();
    rig.frames(2);
    storage.flush();
    let saved_records = storage.open_document::<Records>().document;
    assert_ne!(saved_records, Records::default());

    storage.change_document(|theirs: &mut Records| *theirs = default()).unwrap();
    storage.change_document(|theirs: &mut SuspendedGames| *theirs = default()).unwrap();
    rig.app.world_mut().trigger(SavesOverwritten);
    rig.frames(2);
    storage.flush();
    assert_eq!(storage.open_document::<Records>().document, saved_records);
    assert_eq!(storage.open_document::<SuspendedGames>().document, games);
}

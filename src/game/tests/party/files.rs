//! Arenas, packs and matches as files.

use std::path::PathBuf;

use bevy::prelude::GamepadButton::{DPadDown, DPadLeft, DPadUp, East, LeftTrigger, North, South, West};
use bevy::prelude::*;
use tiltway::pack::Pack;
use tiltway::party::Mode;

use super::{arena, ring};
use crate::game::library::{Library, StageSource};
use crate::game::platform::Storage;
use crate::game::play::party::MatchViewer;
use crate::game::screens::Screen;
use crate::game::tests::dropped::drop_on;
use crate::game::tests::rig::Rig;

impl Rig {
    /// Drops an arena's file on the game, and gives its path once the balls roll.
    fn try_ring(&mut self) -> PathBuf {
        let file = self.home.path().join("ring.toml");
        std::fs::write(&file, ring()).unwrap();
        drop_on(self, file.clone());
        self.wait_until_rolling();
        file
    }

    fn watched_tick(&mut self) -> u32 {
        let world = self.app.world_mut();
        world.query::<&MatchViewer>().single(world).unwrap().scene().game().tick()
    }
}

#[test]
fn a_match_is_listed_and_watched_from_any_ball_in_up_to_four_views() {
    let mut rig = Rig::party_of(1);
    rig.begin_sumo();
    rig.wait_for("End here");
    rig.choose("End here");
    rig.press(&[East; 5]);
    let header = rig.matches().remove(0).header;
    rig.choose("Replays");
    rig.press(&[LeftTrigger]);
    rig.wait_for("8 balls");
    rig.press(&[DPadDown, South]);
    rig.wait_for("Sumo · Ring");
    rig.press(&[North, West, West, West]);
    assert_eq!((rig.viewed(), rig.ticks().len()), (vec![1, 2, 3, 4], 4));
    rig.press(&[West, DPadUp]);
    assert_eq!(rig.viewed(), [1]);
    rig.wait_for("2×");

    rig.wait_for("Play");
    let end = rig.watched_tick();
    rig.squeeze(DPadLeft, 1.0);
    rig.frames(15);
    rig.squeeze(DPadLeft, 0.0);
    assert!(rig.watched_tick() < header.ticks);
    rig.press(&[South]);
    rig.wait_for("Play");
    assert_eq!(rig.watched_tick(), end);
    let world = rig.app.world_mut();
    assert_eq!(world.query::<&MatchViewer>().single(world).unwrap().scene().game().scores(), header.scores);
}

#[test]
fn a_dropped_match_is_watched_under_any_name_until_its_stage_changes() {
    let mut rig = Rig::new();
    let stage = rig.try_ring();
    rig.wait_for("One more round");
    rig.choose("Leave");
    let replay = rig.matches().remove(0);
    let files = ["sent.match", "sent.replay"].map(|name| rig.home.path().join(name));
    for file in &files {
        replay.write(file).unwrap();
        drop_on(&mut rig, file.clone());
        rig.wait_for("Sumo · Ring");
        rig.press(&[East]);
    }
    std::fs::write(stage, ring().replace("[20, 1, 20]", "[21, 1, 21]")).unwrap();
    drop_on(&mut rig, files[0].clone());
    rig.wait_for("it was recorded on another stage, or on another version of this one");
}

#[test]
fn only_the_latest_matches_are_kept_but_for_those_among_the_replays() {
    let mut rig = Rig::new();
    rig.try_ring();
    rig.quit();
    let replay = rig.matches().remove(0);
    let storage = Storage::at(&rig.home.path().join("other"));
    let treasured = storage.replays_folder().join("0.match");
    replay.write(&treasured).unwrap();
    let files: Vec<_> = (1000..1102).map(|number| storage.matches_folder().join(format!("{number}.match"))).collect();
    for file in &files {
        storage.write_match(file, &replay).unwrap();
    }
    let mut kept = storage.list_matches();
    kept.sort();
    assert_eq!(kept, [&files[2..], &[treasured]].concat());
}

#[test]
fn an_arena_s_file_is_played_against_bots_and_followed_as_it_is_saved() {
    let mut rig = Rig::new();
    let file = rig.try_ring();
    assert_eq!(rig.round().game().setup().players, 2);
    rig.press(&[South]);
    assert_eq!(rig.viewed(), [0], "the first device that is used has the waiting ball");

    std::fs::write(&file, ring().replace("sumo", "race")).unwrap();
    rig.wait_for("The last good stage is still in play");
    std::fs::write(&file, arena("Dash", "race", "[[object]]\nposition = [0, 0, -6]\ngoal.model = 'pad'")).unwrap();
    rig.wait_until("it was a race", |rig| rig.round().game().setup().mode == Mode::Race);
    assert!(!rig.shows("The last good stage is still in play"));
}

#[test]
fn a_pack_of_arenas_leads_to_the_lobby_and_on_to_its_arena() {
    let mut rig = Rig::new();
    rig.add_arenas();
    let stages = rig.home.path().join("stages");
    rig.app.world_mut().resource_mut::<Library>().add(StageSource::on_disk("Mine", stages));
    let [stage, pack] = ["gift.toml", "gift.tiltpack"].map(|name| rig.home.path().join(name));
    std::fs::write(&stage, arena("Gift", "sumo", "")).unwrap();
    Pack::gather(&[stage]).unwrap().0.write(&pack).unwrap();
    drop_on(&mut rig, pack);
    rig.wait_for("Added \"Gift\" to Party.");
    rig.wait_until("the lobby was up", |rig| rig.screen() == Screen::Lobby);
    rig.press(&[South; 4]);
    rig.wait_until_rolling();
    assert_eq!(rig.round().entry().name, "Gift");
}

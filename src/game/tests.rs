//! The whole game but its picture and sound, worked by device events on a hand-driven clock.

mod arcade;
mod desktop;
mod display;
mod dropped;
mod lists;
mod minimap;
mod navigation;
#[cfg(server)]
mod online;
mod order;
mod pad;
mod party;
mod phone_layout;
mod phone_rig;
mod playtest;
mod progress;
mod race;
mod renewal;
mod rewind;
mod rig;
mod save_archive;
mod touch;
mod two_copies;
mod waiting;

use bevy::prelude::GamepadButton::{DPadDown, DPadRight, East, North, South, Start, West};
use bevy::prelude::*;
use bevy::window::WindowFocused;
use tiltway::replay::Replay;
use tiltway::save::{Records, Store};

use super::input::Controls;
use super::settings::Settings;
use super::view::View;
use rig::Rig;

impl Rig {
    fn enter_first_stage(&mut self) {
        self.wait_for("Time trial");
        self.choose("Time trial");
        self.wait_for("1. First");
        self.press(&[South]);
        self.wait_for("Any key skips");
        self.press(&[South]);
    }

    /// With two pads, of which the second is pushed forward.
    fn enter_race_with_no_contact(&mut self) {
        self.choose("Party");
        self.press(&[South]);
        self.push(1, Vec2::Y);
        self.press(&[South]);
        self.wait_for("No contact");
        self.press(&[DPadRight, DPadRight, South]);
        self.wait_for("1. First");
        self.press(&[South]);
    }

    fn saved_records(&mut self) -> Records {
        self.quit();
        Store::new(self.home.path()).open().document
    }

    fn ticks(&mut self) -> Vec<u32> {
        self.app.world_mut().query::<&View>().iter(self.app.world()).map(|view| view.state.tick()).collect()
    }
}

#[test]
fn a_pad_alone_plays_from_the_title_to_a_saved_record() {
    let mut rig = Rig::new();
    rig.enter_first_stage();
    rig.push(0, Vec2::Y);
    rig.wait_for("New record!");
    let records = rig.saved_records();
    let [record] = records.all("id:first") else { panic!("{records:?}") };
    let replay = Replay::read(&rig.home.path().join("replays").join(record.replay.as_ref().unwrap())).unwrap();
    assert_eq!((replay.header.time, record.assisted), (record.time, false));
}

#[test]
fn a_replay_taken_over_is_practice_and_sets_no_record() {
    let mut rig = Rig::new();
    rig.enter_first_stage();
    rig.push(0, Vec2::NEG_Y);
    rig.wait_for("Watch the replay");
    rig.push(0, Vec2::ZERO);
    rig.press(&[DPadDown, South]);
    rig.wait_for("Take over");
    rig.press(&[West]);
    rig.push(0, Vec2::Y);
    rig.wait_for("Watch the replay");
    rig.wait_for("Goal!");
    assert!(rig.shows("Practice"));
    let mut only_the_first_fall = Records::default();
    only_the_first_fall.count_attempt("id:first");
    assert_eq!(rig.saved_records(), only_the_first_fall);
}

#[test]
fn losing_the_pad_or_the_focus_pauses_the_countdown() {
    let losses: [fn(&mut Rig); 2] = [
        |rig| rig.plug(0, false),
        |rig| {
            for focused in [true, false] {
                rig.app.world_mut().write_message(WindowFocused { window: Entity::PLACEHOLDER, focused });
                rig.frames(1);
            }
        },
    ];
    for lose in losses {
        let mut rig = Rig::new();
        rig.enter_first_stage();
        lose(&mut rig);
        rig.frames(100);
        assert!(rig.shows("Paused"));
        assert_eq!(rig.ticks(), [0]);
    }
}

#[test]
fn a_pause_takes_all_input_and_quitting_keeps_the_run() {
    let mut rig = Rig::new();
    rig.enter_first_stage();
    rig.push(0, Vec2::Y);
    rig.wait_for("Go!");
    rig.frames(5);
    rig.press(&[Start]);
    let ticks = rig.ticks();
    rig.frames(10);
    assert_eq!((rig.ticks(), rig.app.world().resource::<Controls>().tilt(None)), (ticks.clone(), Vec2::ZERO));
    rig.quit();
    let file = std::fs::read_dir(rig.home.path().join("replays")).unwrap().next().unwrap().unwrap();
    let replay = Replay::read(&file.path()).unwrap();
    assert_eq!((replay.header.outcome, replay.inputs.len()), (None, ticks[0] as usize));
}

#[test]
fn taps_within_one_frame_all_count_and_a_rebound_button_is_saved() {
    let mut rig = Rig::new();
    rig.choose("Settings");
    rig.wait_for("Hints");
    rig.press(&[DPadRight, DPadDown, South]);
    rig.wait_for("Tilt forward");
    rig.press(&[DPadDown, DPadRight, DPadRight, South, North]);
    rig.wait_for("Y means both “Tilt forward” and “Retry”.");
    rig.quit();
    let saved = Store::<Settings>::new(rig.home.path()).open().document;
    assert_eq!(saved.bindings.get(super::input::Action::TiltForward).button, Some(North));
}

#[test]
fn a_drifting_pad_never_fights_the_keyboard() {
    let mut rig = Rig::new();
    rig.enter_first_stage();
    rig.push(0, Vec2::X * 0.3);
    rig.key(KeyCode::ArrowUp);
    for drift in [0.26, 0.33, 0.29] {
        rig.push(0, Vec2::X * drift);
        assert_eq!(rig.app.world().resource::<Controls>().tilt(None), Vec2::Y);
    }
}

#[test]
fn each_racer_has_their_own_pad_and_run() {
    let mut rig = Rig::new();
    rig.plug(1, true);
    rig.enter_race_with_no_contact();
    rig.wait_for("Player 2 wins!");
    assert_eq!(rig.ticks().len(), 2);
    rig.press(&[East]);
    rig.wait_for("1. First");
    assert_eq!(rig.saved_records(), Records::default());
}

#[test]
fn settings_of_format_one_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Settings>::new(home.path());
    std::fs::write(store.path(), include_bytes!("../../tests/formats/settings-1.json")).unwrap();
    let opened = store.open();
    let settings = &opened.document;
    let retry = settings.bindings.get(super::input::Action::Retry);
    assert_eq!((opened.notice, settings.music_volume, retry.keys[0]), (None, 0.5, Some(KeyCode::KeyT)));
    assert!(settings.playtest.tester().is_some());
}

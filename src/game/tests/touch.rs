//! Playing by touch, and by tilting a phone.

use bevy::input::touch::TouchPhase::{Ended, Moved, Started};
use bevy::prelude::*;
use tiltway::replay::Replay;

use super::phone_rig::{SIDEWAYS, UPRIGHT};
use super::rig::Rig;
use crate::game::input::{Action, Controls, Stick, THUMB_REACH};
use crate::game::platform::phone::Insets;
use crate::game::platform::tilt::{Orientation, TiltSensor};
use crate::game::settings::Settings;

impl Rig {
    fn steering(&self) -> Vec2 {
        self.app.world().resource::<Controls>().tilt(None)
    }

    fn hold_phone(&mut self, beta: f32, gamma: f32) {
        let orientation = Orientation { beta, gamma, screen_angle: 0.0 };
        self.app.world_mut().resource_mut::<TiltSensor>().orientation = Some(orientation);
        self.frames(1);
    }
}

#[test]
fn a_thumb_alone_plays_from_the_title_to_a_record_with_its_replay() {
    let mut rig = Rig::phone(UPRIGHT);
    rig.tap_into_first_stage();
    rig.hold_stick(Vec2::new(0.0, -80.0));
    rig.wait_for("New record!");
    // The thumb is still down as the results come up, and lifting it presses nothing.
    let next = rig.label("Next stage").area.center();
    rig.touch(0, Ended, next);
    rig.frames(4);
    assert!(rig.shows("New record!"));
    rig.tap_on("Next stage");
    rig.wait_for("A tap skips");

    let records = rig.saved_records();
    let [record] = records.all("id:first") else { panic!("{records:?}") };
    let replay = Replay::read(&rig.home.path().join("replays").join(record.replay.as_ref().unwrap())).unwrap();
    assert_eq!(replay.header.time, record.time);
}

#[test]
fn the_stick_is_analogue_and_its_base_follows_a_thumb_that_goes_too_far() {
    let mut rig = Rig::phone(SIDEWAYS);
    rig.tap_into_first_stage();
    let start = Vec2::new(300.0, 250.0);
    rig.touch(0, Started, start);
    for (reaches, push) in [(0.0, 0.0), (0.5, 0.5), (3.0, 1.0), (2.0, 0.0), (1.5, -0.5)] {
        rig.touch(0, Moved, start + Vec2::X * reaches * THUMB_REACH);
        rig.frames(1);
        assert!(rig.steering().abs_diff_eq(Stick::default().shape(Vec2::X * push), 1e-5), "at {reaches}");
    }
    rig.lift_thumb();
    assert_eq!(rig.steering(), Vec2::ZERO);
}

#[test]
fn a_second_finger_works_the_buttons_while_the_thumb_steers() {
    let mut rig = Rig::phone(SIDEWAYS);
    rig.tap_into_first_stage();
    rig.hold_stick(Vec2::new(0.0, -20.0));
    let steering = rig.steering();
    assert!(steering.y > 0.0);
    rig.frames(20);

    let before = rig.ticks();
    let rewind = rig.button_for(Action::Rewind);
    rig.touch(1, Started, rewind);
    rig.frames(3);
    assert!(rig.ticks() < before && rig.shows("Practice"));
    rig.touch(1, Ended, rewind);

    rig.tap_on("Retry");
    assert_eq!(rig.ticks(), [0]);
    // A finger that misses a button does not take the stick.
    rig.touch(2, Started, Vec2::new(600.0, 200.0));
    rig.frames(1);
    assert_eq!(rig.steering(), steering);
    rig.tap_pause();
    assert!(rig.shows("Paused"));
}

#[test]
fn every_tap_of_one_frame_counts_and_none_reaches_the_next_screen() {
    let mut rig = Rig::phone(UPRIGHT);
    let settings = rig.label("Settings").area.center();
    for phase in [Started, Ended, Started, Ended] {
        rig.touch(0, phase, settings);
    }
    rig.frames(5);
    assert_eq!(*rig.app.world().resource::<Settings>(), Settings::default());

    for position in ["Hints", "My best too"].map(|words| rig.label(words).area.center()) {
        rig.touch(0, Started, position);
        rig.touch(0, Ended, position);
    }
    rig.frames(3);
    let settings = rig.app.world().resource::<Settings>();
    assert_eq!((settings.hints, settings.best_ghost_too), (false, true));
    rig.tap_on("Back");
    assert!(rig.shows("Time trial"));
}

#[test]
fn a_drag_scrolls_and_presses_nothing() {
    let mut rig = Rig::phone_with(Vec2::new(640.0, 280.0), Insets::default());
    rig.tap_on("Settings");
    rig.tap_on("Controls");
    let before = rig.label("Tilt to steer").area.center();
    rig.swipe(before, before - Vec2::Y * 30.0);
    assert!(rig.label("Tilt to steer").area.center().abs_diff_eq(before - Vec2::Y * 30.0, 1.0));
    assert_eq!(*rig.app.world().resource::<Settings>(), Settings::default());
    rig.tap_on("Steer with the mouse");
    assert!(rig.app.world().resource::<Settings>().stick.mouse);
}

#[test]
fn tilting_wins_a_stage_from_however_the_phone_was_held_and_a_tap_recentres() {
    let mut rig = Rig::phone(UPRIGHT);
    rig.tap_into_first_stage();
    rig.hold_phone(50.0, 10.0);
    assert!(!rig.app.world().resource::<TiltSensor>().is_wanted);
    rig.tap_pause();
    rig.tap_on("Tilt to steer");
    assert!(rig.app.world().resource::<TiltSensor>().is_wanted);
    rig.hold_phone(60.0, 0.0);
    rig.tap_on("Resume");
    assert_eq!(rig.steering(), Vec2::ZERO);

    rig.hold_phone(85.0, 0.0);
    assert!(rig.steering().abs_diff_eq(Vec2::NEG_Y, 1e-4));
    rig.tap_at(Vec2::splat(300.0));
    assert_eq!(rig.steering(), Vec2::ZERO);
    rig.hold_phone(60.0, 0.0);
    rig.wait_for("New record!");
}

#[test]
fn a_thumb_steers_when_the_sensor_never_answers() {
    let mut rig = Rig::phone(UPRIGHT);
    rig.app.world_mut().resource_mut::<Settings>().stick.phone_tilt = true;
    rig.tap_into_first_stage();
    rig.hold_stick(Vec2::X * THUMB_REACH);
    assert_eq!(rig.steering(), Vec2::X);
}

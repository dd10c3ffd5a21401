//! The party button reaches the ticks, whatever the frame rate and the device.

use bevy::input::ButtonState;
use bevy::input::mouse::MouseButtonInput;
use bevy::prelude::GamepadButton::{South, West};
use bevy::prelude::*;
use tiltway::save::Store;

use crate::game::input::{Action, Controls};
use crate::game::settings::Settings;
use crate::game::tests::phone_rig::SIDEWAYS;
use crate::game::tests::rig::Rig;

impl Rig {
    /// Quits, and counts the times that the first player's button went down in the recorded match.
    fn recorded_presses(&mut self) -> usize {
        self.quit();
        let replay = self.matches().remove(0);
        let is_down = |tick| replay.inputs_of(tick)[0].button;
        (1..replay.header.ticks).filter(|&tick| is_down(tick) && !is_down(tick - 1)).count()
    }
}

#[test]
fn two_taps_within_a_frame_both_count_in_a_slow_frame_and_in_one_with_no_tick() {
    for rate in [10.0, 2000.0] {
        let mut rig = Rig::party_of(1);
        rig.choose_balls(2);
        rig.begin_sumo();
        rig.set_frame_rate(rate);
        rig.press(&[South, South]);
        rig.set_frame_rate(25.0);
        rig.frames(3);
        assert_eq!(rig.recorded_presses(), 2, "at {rate} frames a second");
    }
}

#[test]
fn a_lone_player_has_the_mouse_s_button() {
    let mut rig = Rig::party_of(1);
    rig.begin_sumo();
    let click =
        MouseButtonInput { button: MouseButton::Left, state: ButtonState::Pressed, window: Entity::PLACEHOLDER };
    rig.app.world_mut().write_message(click);
    rig.frames(5);
    assert!(rig.round().game().charge(0) > 0.1);
}

#[test]
fn a_finger_works_the_button() {
    let mut rig = Rig::phone(SIDEWAYS);
    rig.add_arenas();
    for button in ["Party", "Join", "Choose a game", "Sumo", "Choose an arena", "Ring"] {
        rig.tap_on(button);
    }
    rig.wait_until_rolling();
    let button = rig.button_for(Action::PartyButton);
    rig.tap_at(button);
    assert_eq!(rig.recorded_presses(), 1);
}

#[test]
fn a_time_trial_hears_no_button() {
    let mut rig = Rig::rolling();
    rig.squeeze(South, 1.0);
    let controls = rig.app.world().resource::<Controls>();
    assert!(controls.control.is_some() && !controls.is_held(Action::PartyButton));
    assert_eq!(controls.devices_pressing(Action::PartyButton).count(), 0);
}

#[test]
fn settings_of_format_three_still_open() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::<Settings>::new(home.path());
    std::fs::write(store.path(), include_bytes!("../../../../tests/formats/settings-3.json")).unwrap();
    let opened = store.open();
    let button = opened.document.bindings.get(Action::PartyButton).button;
    assert_eq!((opened.notice, opened.document.rumble, button), (None, false, Some(West)));
}

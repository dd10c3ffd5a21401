//! The game among other windows: the focus, the screen's sleep, the keyboard's layout and a failing GPU.

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::GamepadButton::{DPadDown, DPadRight, South, Start};
use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::window::WindowFocused;
use tiltway::playtest::Report;
use tiltway::replay::Replay;
use tiltway::save::Store;

use super::rig::Rig;
use crate::game::input::{Controls, InputSettings};
use crate::game::platform::{KeepAwake, Storage};
use crate::game::playtest::crash;
use crate::game::settings::Settings;

impl Rig {
    /// Reports these changes of focus, all within one frame.
    fn change_focus(&mut self, changes: &[bool]) {
        for &focused in changes {
            self.app.world_mut().write_message(WindowFocused { window: Entity::PLACEHOLDER, focused });
        }
        self.frames(1);
    }

    fn tap(&mut self, key_code: KeyCode, logical_key: Key) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let logical_key = logical_key.clone();
            let input =
                KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window: Entity::PLACEHOLDER };
            self.app.world_mut().write_message(input);
        }
        self.frames(2);
    }

    fn keeps_awake(&self) -> bool {
        self.app.world().resource::<KeepAwake>().0
    }

    fn idle(&mut self, seconds: usize) {
        self.set_frame_rate(4.0);
        self.frames(4 * seconds);
    }
}

#[test]
fn a_pad_does_nothing_while_the_window_is_in_the_background() {
    let mut rig = Rig::rolling();
    rig.change_focus(&[true, false]);
    rig.wait_for("Paused");
    let ticks = rig.ticks();
    rig.press(&[Start]);
    rig.push(0, Vec2::NEG_Y);
    rig.push(0, Vec2::ZERO);
    rig.press(&[South]);
    assert!(rig.shows("Paused") && !rig.keeps_awake());
    assert_eq!(rig.ticks(), ticks);

    // The focus is still on Resume.
    rig.change_focus(&[true]);
    rig.press(&[South]);
    rig.wait_until("the same run went on", |rig| rig.ticks() > ticks);
    assert!(!rig.shows("Paused"));
}

#[test]
fn a_pad_works_in_a_window_that_never_had_the_focus() {
    let mut rig = Rig::new();
    rig.change_focus(&[false]);
    rig.choose("Settings");
    rig.wait_for("Hints");
}

#[test]
fn a_pad_or_a_run_keeps_the_screen_on_and_an_idle_menu_lets_it_go() {
    let mut rig = Rig::new();
    rig.frames(10);
    assert!(!rig.keeps_awake());
    rig.press(&[DPadDown]);
    rig.idle(170);
    assert!(rig.keeps_awake());
    rig.idle(15);
    assert!(!rig.keeps_awake(), "the title's demonstration does not count");

    let mut rig = Rig::rolling();
    rig.change_focus(&[true, false]);
    rig.wait_for("Paused");
    rig.change_focus(&[true]);
    assert!(!rig.keeps_awake());
    rig.tap(KeyCode::Enter, Key::Enter);
    rig.wait_until("the run alone kept the screen on", |rig| rig.keeps_awake());
}

#[test]
fn keys_are_named_by_what_they_type_with_no_modifier_or_accent() {
    let mut rig = Rig::new();
    rig.choose("Settings");
    rig.wait_for("Hints");
    rig.press(&[DPadRight, DPadDown, South]);
    rig.wait_for("Tilt forward");
    assert!(!rig.shows("Z"));
    rig.tap(KeyCode::KeyW, Key::Character("z".into()));
    assert!(rig.shows("Z") && !rig.shows("W"));
    // These also move the focus, and turn to another tab.
    rig.tap(KeyCode::KeyA, Key::Character("q".into()));
    rig.tap(KeyCode::BracketLeft, Key::Dead(Some('^')));
    rig.tap(KeyCode::KeyS, Key::Character("ŝ".into()));
    rig.key(KeyCode::AltRight);
    rig.tap(KeyCode::KeyD, Key::Character("ð".into()));

    let world = rig.app.world();
    let names = world.resource::<Controls>().names(world.resource::<InputSettings>());
    assert_eq!(names.hint("{tilt}; {rewind}"), "ZQSD or the arrow keys; W");
    assert_eq!(world.resource::<Settings>().bindings, default());
}

#[test]
fn a_gpu_error_writes_one_report_and_keeps_the_last_saves() {
    let mut rig = Rig::rolling();
    rig.app.add_plugins(crash::gpu_error_plugin);
    rig.app.world_mut().resource_mut::<Settings>().hints = false;
    let ticks = rig.ticks()[0];
    let error = RenderError { ty: ErrorType::DeviceLost, description: "a planned fault".into(), source: None };
    let handle = rig.app.world().resource::<RenderErrorHandler>().0;
    for _ in 0..2 {
        let policy = handle(&error, rig.app.world_mut(), &mut World::new());
        assert!(matches!(policy, RenderErrorPolicy::StopRendering));
    }

    // Bevy runs no frame after this.
    assert!(rig.app.should_exit().unwrap().is_error());
    assert!(!Store::<Settings>::new(rig.home.path()).open().document.hints);
    let storage = rig.app.world().resource::<Storage>();
    assert_eq!(Replay::read(&storage.list_replays()[0]).unwrap().inputs.len(), ticks as usize);
    let reports = Vec::from_iter(std::fs::read_dir(storage.outbox()).unwrap().flatten());
    let [report] = &reports[..] else { panic!("{reports:?}") };
    let details = Report::read(&report.path()).unwrap().details;
    assert_eq!(details.panic.unwrap(), "GPU error (DeviceLost): a planned fault");
    assert_eq!(details.tick, ticks);
    assert!(storage.take_crash_mark().is_some());
}

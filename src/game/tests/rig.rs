use std::sync::Arc;
use std::time::Duration;

use bevy::input::gamepad::*;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::GamepadButton::{DPadDown, DPadRight, South};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use tempfile::TempDir;
use tiltway::source::Memory;

use crate::game::library::{Library, StageSource};
use crate::game::order_frame;
use crate::game::platform::Storage;
use crate::game::play::ReadyPicture;
use crate::game::screens::{Destination, Navigation};
use crate::game::start::{Opening, core_plugin};
use crate::game::view::View;

/// The game at its title, with one world of two runways and one pad plugged in.
pub struct Rig {
    pub app: App,
    pub home: TempDir,
    pub pads: [Entity; 4],
}

/// While this exists, no new picture becomes ready.
#[derive(Resource)]
pub struct SlowPicture;

/// Stands in for the renderer.
fn finish_picture(views: Query<&View>, mut picture: ResMut<ReadyPicture>) {
    picture.0 = views.iter().next().map(|view| Arc::downgrade(&view.stage));
}

/// A course of two runways.
pub fn runways() -> Memory {
    let stage = |name: &str| {
        let id = name.to_lowercase();
        let text = format!(
            "format = 1\nname = '{name}'\nid = '{id}'\nstart.position = [0, 0.5, 0]\n\
             [[object]]\nposition = [0, -0.5, -4]\nshape.box = [4, 1, 12]\n\
             [[object]]\nposition = [0, 0, -6]\ngoal.model = 'pad'"
        );
        (format!("{id}.toml").into(), text.into())
    };
    let course = "format = 1\ncourse = { name = 'World', stages = ['first.toml', 'second.toml'] }";
    Memory([stage("First"), stage("Second"), ("course.toml".into(), course.into())].into())
}

pub fn library_of(files: Memory) -> Library {
    let mut library = Library::default();
    library.add(StageSource {
        name: "Tests".into(),
        files: Arc::new(files),
        root: default(),
        is_on_disk: false,
        is_built_in: false,
    });
    library
}

impl Rig {
    pub fn new() -> Self {
        let mut rig = Self::unstarted(tempfile::tempdir().unwrap());
        rig.plug(0, true);
        rig
    }

    /// Before its first frame, and with no pad.
    pub fn unstarted(home: TempDir) -> Self {
        Self::prepared(home, |_| {})
    }

    /// The same, with more of the engine added by `prepare`.
    pub fn prepared(home: TempDir, prepare: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        app.add_plugins((MinimalPlugins, StatesPlugin, InputPlugin, no_window));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(40)));
        app.init_resource::<Assets<Image>>();
        app.init_resource::<ReadyPicture>();
        app.add_systems(Last, finish_picture.run_if(not(resource_exists::<SlowPicture>)));
        app.insert_resource(Storage::at(home.path()));
        app.insert_resource(library_of(runways()));
        prepare(&mut app);
        app.add_plugins((order_frame, core_plugin));
        Opening::Title.open(&mut app);
        let pads = [(); 4].map(|()| app.world_mut().spawn_empty().id());
        Self { app, home, pads }
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.app.update();
        }
    }

    pub fn set_frame_rate(&mut self, rate: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / rate)));
    }

    pub fn open(&mut self, destination: impl Into<Destination>) {
        self.app.world_mut().commands().open_screen(destination);
        self.app.world_mut().flush();
    }

    pub fn plug(&mut self, pad: usize, is_in: bool) {
        let connected = GamepadConnection::Connected { name: "Pad".into(), vendor_id: None, product_id: None };
        let connection = if is_in { connected } else { GamepadConnection::Disconnected };
        self.app.world_mut().write_message(GamepadConnectionEvent::new(self.pads[pad], connection));
        self.frames(2);
    }

    /// Taps these buttons of the first pad, all within one frame.
    pub fn press(&mut self, buttons: &[GamepadButton]) {
        self.press_on(0, buttons);
    }

    pub fn press_on(&mut self, pad: usize, buttons: &[GamepadButton]) {
        for (&button, value) in buttons.iter().flat_map(|button| [(button, 1.0), (button, 0.0)]) {
            let event = RawGamepadButtonChangedEvent::new(self.pads[pad], button, value);
            self.app.world_mut().write_message(RawGamepadEvent::Button(event));
        }
        self.frames(2 * buttons.len() + 1);
    }

    /// Moves the focus to the button with this label, wherever it is, and presses it.
    pub fn choose(&mut self, words: &str) {
        // A button that has the focus is drawn larger.
        let mut buttons = self.app.world_mut().query::<(&UiTransform, &Children)>();
        for step in [[DPadDown].repeat(8), [DPadRight, DPadDown].repeat(8)].concat() {
            let world = self.app.world();
            let mut focused = buttons.iter(world).filter(|(place, _)| place.scale.x > 1.0).flat_map(|(_, parts)| parts);
            if focused.any(|&part| world.get::<Text>(part).is_some_and(|text| text.0 == words)) {
                return self.press(&[South]);
            }
            self.press(&[step]);
        }
        panic!("`{words}` could not be chosen");
    }

    pub fn push(&mut self, pad: usize, stick: Vec2) {
        for (axis, value) in [(GamepadAxis::LeftStickX, stick.x), (GamepadAxis::LeftStickY, stick.y)] {
            let event = RawGamepadAxisChangedEvent::new(self.pads[pad], axis, value);
            self.app.world_mut().write_message(RawGamepadEvent::Axis(event));
        }
        self.frames(1);
    }

    /// Holds a button or a trigger of the first pad, at a fraction of its travel.
    pub fn squeeze(&mut self, button: GamepadButton, travel: f32) {
        let event = RawGamepadButtonChangedEvent::new(self.pads[0], button, travel);
        self.app.world_mut().write_message(RawGamepadEvent::Button(event));
        self.frames(1);
    }

    /// Holds a key down.
    pub fn key(&mut self, key_code: KeyCode) {
        self.move_key(key_code, ButtonState::Pressed);
        self.frames(1);
    }

    /// Taps these keys, all within one frame.
    pub fn tap_keys(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.move_key(key, ButtonState::Pressed);
            self.move_key(key, ButtonState::Released);
        }
        self.frames(2 * keys.len() + 1);
    }

    fn move_key(&mut self, key_code: KeyCode, state: ButtonState) {
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    pub fn shows(&mut self, words: &str) -> bool {
        self.texts().iter().any(|text| text == words)
    }

    pub fn wait_for(&mut self, words: &str) {
        self.wait_until(&format!("`{words}` showed"), |rig| rig.shows(words));
    }

    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&mut Self) -> bool) {
        for _ in 0..5000 {
            if is_so(self) {
                return;
            }
            // Background work needs real time.
            std::thread::sleep(Duration::from_micros(500));
            self.frames(1);
        }
        panic!("It never came about that {what}. The screen has: {:?}", self.texts());
    }

    pub fn quit(&mut self) {
        self.app.world_mut().write_message(AppExit::Success);
        self.frames(1);
    }

    fn texts(&mut self) -> Vec<String> {
        self.app.world_mut().query::<&Text>().iter(self.app.world()).map(|text| text.0.clone()).collect()
    }
}

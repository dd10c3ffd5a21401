//! The editor's keys. They are read in the order pressed, so that a quick Ctrl+Z in a slow frame keeps its Ctrl.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui;

use super::Editor;
use super::commands::Command;
use super::handles::Tool;

/// The first chord of a command is the one that its button shows. Letters go by what is printed on the key.
const CHORDS: [(&str, Command); 19] = [
    ("Ctrl+S", Command::Save),
    ("Ctrl+Z", Command::Undo),
    ("Ctrl+Y", Command::Redo),
    ("Ctrl+Shift+Z", Command::Redo),
    ("Ctrl+D", Command::Duplicate),
    ("Ctrl+Q", Command::Leave),
    ("Delete", Command::Delete),
    ("Backspace", Command::Delete),
    ("Space", Command::Add),
    ("Escape", Command::Deselect),
    ("1", Command::Use(Tool::Translate)),
    ("2", Command::Use(Tool::Rotate)),
    ("3", Command::Use(Tool::Scale)),
    ("F", Command::Frame),
    ("Home", Command::FrameAll),
    ("F5", Command::Play),
    ("Shift+F5", Command::PlayHere),
    ("F6", Command::Solve),
    ("F7", Command::Rate),
];

pub fn plugin(app: &mut App) {
    app.init_resource::<Typed>().add_systems(PreUpdate, listen);
}

/// This frame's commands.
#[derive(Resource, Default)]
pub struct Typed(pub Vec<Command>);

pub fn chord(command: Command) -> &'static str {
    CHORDS.iter().find(|chord| chord.1 == command).map_or("", |chord| chord.0)
}

fn listen(
    mut keys: MessageReader<KeyboardInput>,
    mut focus: MessageReader<KeyboardFocusLost>,
    mut typed: ResMut<Typed>,
    mut held: Local<[bool; 2]>,
) {
    typed.0.clear();
    for key in keys.read() {
        let name = match (&key.logical_key, format!("{:?}", key.key_code)) {
            (Key::Control | Key::Super, _) => Err(0),
            (Key::Shift, _) => Err(1),
            (Key::Character(letter), _) if letter.chars().all(|c| c.is_ascii_alphabetic()) => Ok(letter.to_uppercase()),
            (_, place) => Ok(place.trim_start_matches("Digit").trim_start_matches("Key").into()),
        };
        match name {
            Err(modifier) => held[modifier] = key.state.is_pressed(),
            Ok(name) if key.state.is_pressed() => {
                let chord =
                    format!("{}{}{name}", ["", "Ctrl+"][usize::from(held[0])], ["", "Shift+"][usize::from(held[1])]);
                let command = CHORDS.iter().find(|known| known.0 == chord).map(|known| known.1);
                typed
                    .0
                    .extend(command.filter(|command| !key.repeat || matches!(command, Command::Undo | Command::Redo)));
            }
            Ok(_) => {}
        }
    }
    if focus.read().count() > 0 {
        *held = default();
    }
}

impl Editor {
    pub(super) fn hear_keys(&mut self, world: &World, context: &egui::Context) {
        let is_typing = self.is_typing || self.adding.is_some();
        for &command in world.resource::<Typed>().0.iter().filter(|_| self.question.is_none()) {
            let ends_typing = matches!(command, Command::Save | Command::Leave | Command::Play | Command::PlayHere);
            if ends_typing {
                context.memory_mut(egui::Memory::stop_text_input);
            }
            let closes_menu = command == Command::Deselect && self.has_menu_open;
            self.commands.extend((ends_typing || !is_typing && !closes_menu).then_some(command));
        }
    }
}

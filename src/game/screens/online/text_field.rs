//! One line of text, from a keyboard, the clipboard, a phone's own keyboard or a pad.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use crate::game::input::InputMethod;
use crate::game::platform::{Clipboard, phone};
use crate::game::ui::*;

const LONGEST: usize = 300;
/// How many of its last characters fit in the field.
const ROOM: usize = 42;
const PAD_KEYS: [&str; 4] = ["abcdefghijklm", "nopqrstuvwxyz", "0123456789", ".:-/"];

#[derive(Default)]
pub struct TextField {
    pub text: String,
    /// It follows the key's own messages, since a slow frame may hold both its press and its release.
    is_control_down: bool,
    is_in_capitals: bool,
}

#[derive(SystemParam)]
pub struct TextSources<'w, 's> {
    keys: MessageReader<'w, 's, KeyboardInput>,
    clipboard: ResMut<'w, Clipboard>,
}

impl TextField {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), ..default() }
    }

    /// The field, with the widgets that the player's device needs to fill it.
    pub fn show(&mut self, menu: &mut Menu, sources: &mut TextSources, question: &str) -> [Element; 2] {
        self.read(sources);
        let asks_the_phone = phone::CAN_ASK_FOR_TEXT && menu.is_touched();
        let chips = menu.row(|menu| {
            let mut chips = Vec::new();
            if asks_the_phone {
                chips.push(menu.chip("Type", WHITE, || self.ask_the_phone(question)));
            }
            chips.push(menu.chip("Paste", WHITE, || sources.clipboard.ask()));
            chips.push(menu.chip("Clear", WHITE, || self.text.clear()));
            chips
        });
        let mut helpers = column().gap(3.0).with(row().gap(4.0).centred().with_all(chips));
        if matches!(menu.names.method, InputMethod::Pad { .. }) || menu.is_touched() && !asks_the_phone {
            helpers = helpers.with_all(PAD_KEYS.map(|letters| self.key_row(menu, letters)));
        }
        [self.field(menu.time), helpers]
    }

    fn read(&mut self, sources: &mut TextSources) {
        for key in sources.keys.read() {
            match &key.logical_key {
                Key::Control | Key::Super => self.is_control_down = key.state.is_pressed(),
                _ if !key.state.is_pressed() => {}
                Key::Backspace => _ = self.text.pop(),
                _ if self.is_control_down && key.key_code == KeyCode::KeyV => sources.clipboard.ask(),
                _ => self.add(key.text.as_deref().unwrap_or_default()),
            }
        }
        if let Some(pasted) = sources.clipboard.take_answer() {
            self.add(pasted.trim());
        }
    }

    fn add(&mut self, more: &str) {
        let room = LONGEST.saturating_sub(self.text.chars().count());
        self.text.extend(more.chars().filter(|letter| !letter.is_control()).take(room));
    }

    fn ask_the_phone(&mut self, question: &str) {
        if let Some(typed) = phone::ask_for_text(question, &self.text) {
            self.text.clear();
            self.add(&typed);
        }
    }

    /// The last row has the keys that are no letters too.
    fn key_row(&mut self, menu: &mut Menu, letters: &str) -> Element {
        menu.row(|menu| {
            let mut keys = row().gap(2.0).centred().wrapping();
            for letter in letters.chars() {
                let letter = if self.is_in_capitals { letter.to_ascii_uppercase() } else { letter }.to_string();
                keys = keys.with(menu.chip(&letter, WHITE, || self.add(&letter)).width(28.0).pad(0.0, 0.0));
            }
            if PAD_KEYS.last() == Some(&letters) {
                keys = keys.with(menu.chip("Space", WHITE, || self.add(" ")));
                keys = keys.with(menu.chip("Capitals", WHITE, || self.is_in_capitals = !self.is_in_capitals));
                keys = keys.with(menu.chip("Delete", WHITE, || _ = self.text.pop()));
            }
            keys
        })
    }

    fn field(&self, time: f32) -> Element {
        let hidden = self.text.chars().count().saturating_sub(ROOM);
        let dots = if hidden > 0 { "…" } else { "" };
        let visible: String = self.text.chars().skip(hidden).collect();
        let caret = row().size(2.0, 18.0).fill(if time.fract() < 0.6 { INK } else { WHITE });
        let field = row().height(32.0).fill(WHITE).edge(INK, 2.0, 0.0).round(8.0).pad(8.0, 0.0).clipped();
        field.with(text(format!("{dots}{visible}"), BODY, INK)).with(caret)
    }
}

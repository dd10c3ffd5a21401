//! What is printed on each key of the player's keyboard. It changes only names: a binding goes by the key's place.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

/// The keys that differ between layouts, and what a US keyboard has on them. Every layout prints the digits alike.
const US_LAYOUT: [(KeyCode, char); 38] = {
    use KeyCode::*;
    [
        (KeyA, 'A'),
        (KeyB, 'B'),
        (KeyC, 'C'),
        (KeyD, 'D'),
        (KeyE, 'E'),
        (KeyF, 'F'),
        (KeyG, 'G'),
        (KeyH, 'H'),
        (KeyI, 'I'),
        (KeyJ, 'J'),
        (KeyK, 'K'),
        (KeyL, 'L'),
        (KeyM, 'M'),
        (KeyN, 'N'),
        (KeyO, 'O'),
        (KeyP, 'P'),
        (KeyQ, 'Q'),
        (KeyR, 'R'),
        (KeyS, 'S'),
        (KeyT, 'T'),
        (KeyU, 'U'),
        (KeyV, 'V'),
        (KeyW, 'W'),
        (KeyX, 'X'),
        (KeyY, 'Y'),
        (KeyZ, 'Z'),
        (Backquote, '`'),
        (Minus, '-'),
        (Equal, '='),
        (BracketLeft, '['),
        (BracketRight, ']'),
        (Backslash, '\\'),
        (Semicolon, ';'),
        (Quote, '\''),
        (Comma, ','),
        (Period, '.'),
        (Slash, '/'),
        (IntlBackslash, '<'),
    ]
};

/// A keyboard for any other script has the US letters on it too, and the game's font may not have its own.
const LAST_LATIN_LETTER: char = '\u{2af}';

const MODIFIERS: [KeyCode; 8] = {
    use KeyCode::*;
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyLayout {
    /// What is known to be on each key of [`US_LAYOUT`].
    labels: [Option<char>; US_LAYOUT.len()],
}

impl Default for KeyLayout {
    fn default() -> Self {
        Self { labels: [None; US_LAYOUT.len()] }
    }
}

impl KeyLayout {
    pub fn name(&self, key: KeyCode) -> String {
        if let Some(index) = index_of(key) {
            return self.labels[index].unwrap_or_else(|| self.guess(index)).into();
        }
        match key {
            KeyCode::ArrowUp => "Up",
            KeyCode::ArrowDown => "Down",
            KeyCode::ArrowLeft => "Left",
            KeyCode::ArrowRight => "Right",
            KeyCode::Escape => "Esc",
            KeyCode::Unidentified(_) => "?",
            _ => return format!("{key:?}").trim_start_matches("Digit").into(),
        }
        .into()
    }

    /// Notes what a key types with no modifier held.
    pub(super) fn learn(&mut self, key: KeyCode, typed: char) {
        let Some(index) = index_of(key) else { return };
        let (_, us_label) = US_LAYOUT[index];
        let is_readable = typed <= LAST_LATIN_LETTER && !typed.is_control() && !typed.is_whitespace();
        self.labels[index] = Some(if is_readable { capital(typed) } else { us_label });
    }

    /// Learns from a frame's presses. `follows_dead_key` is kept from one frame to the next.
    pub(super) fn learn_presses<'a>(
        &mut self,
        inputs: impl Iterator<Item = &'a KeyboardInput>,
        keys: &ButtonInput<KeyCode>,
        follows_dead_key: &mut bool,
    ) {
        let is_modified = keys.any_pressed(MODIFIERS) || keys.any_just_released(MODIFIERS);
        for input in inputs.filter(|input| input.state.is_pressed() && !MODIFIERS.contains(&input.key_code)) {
            // After a dead key, a key types its letter with an accent.
            let is_plain = !is_modified && !*follows_dead_key;
            *follows_dead_key = matches!(input.logical_key, Key::Dead(_));
            let typed = match &input.logical_key {
                Key::Character(text) => text.parse().ok(),
                Key::Dead(accent) => *accent,
                _ => None,
            };
            if is_plain && let Some(typed) = typed {
                self.learn(input.key_code, typed);
            }
        }
    }

    /// A letter that has turned up on another letter's key is taken to have changed places with it, as on AZERTY.
    fn guess(&self, index: usize) -> char {
        let (_, us_label) = US_LAYOUT[index];
        let holder = self.labels.iter().position(|&label| label == Some(us_label));
        let swapped = holder.map(|holder| US_LAYOUT[holder].1);
        swapped.filter(|swapped| swapped.is_alphabetic() && us_label.is_alphabetic()).unwrap_or(us_label)
    }
}

fn index_of(key: KeyCode) -> Option<usize> {
    US_LAYOUT.iter().position(|&(known, _)| known == key)
}

/// A letter whose capital is two letters, such as ß, stays as it is.
fn capital(letter: char) -> char {
    letter.to_uppercase().to_string().parse().unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use KeyCode::*;

    use super::*;

    fn names<const N: usize>(typed: &[(KeyCode, char)], keys: [KeyCode; N]) -> [String; N] {
        let mut layout = KeyLayout::default();
        for &(key, typed) in typed {
            layout.learn(key, typed);
        }
        keys.map(|key| layout.name(key))
    }

    #[test]
    fn a_key_is_named_by_what_is_printed_on_it() {
        assert_eq!(names(&[], [KeyZ, Comma, Digit2, Escape, Space]), ["Z", ",", "2", "Esc", "Space"]);
        let french = [(KeyZ, 'w'), (KeyM, ','), (Quote, 'ù'), (Digit2, 'é')];
        assert_eq!(names(&french, [KeyZ, KeyM, Quote, Digit2]), ["W", ",", "Ù", "2"]);
        assert_eq!(names(&[(Minus, 'ß')], [Minus]), ["ß"]);
        assert_eq!(names(&[(KeyW, 'ц'), (KeyA, 'ش'), (KeyS, '\u{13}')], [KeyW, KeyA, KeyS]), ["W", "A", "S"]);
    }

    #[test]
    fn a_letter_that_has_moved_is_not_also_on_its_old_key() {
        assert_eq!(names(&[(KeyW, 'z'), (KeyA, 'q')], [KeyZ, KeyQ, KeyX]), ["W", "A", "X"]);
        assert_eq!(names(&[(KeyW, 'z'), (KeyZ, 'y')], [KeyZ]), ["Y"]);
    }
}

//! What to call a key or a button on the screen.

use bevy::prelude::*;

use super::action::{Action, Cross, TILT};
use super::bindings::{Bindings, Control};
use super::layout::KeyLayout;

const PLACEHOLDERS: [(&str, Action); 10] = [
    ("{forward}", Action::TiltForward),
    ("{back}", Action::TiltBack),
    ("{left}", Action::TiltLeft),
    ("{right}", Action::TiltRight),
    ("{retry}", Action::Retry),
    ("{pause}", Action::Pause),
    ("{rewind}", Action::Rewind),
    ("{slow}", Action::Slow),
    ("{save}", Action::Save),
    ("{load}", Action::Load),
];

/// What the player last used.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum InputMethod {
    #[default]
    Keys,
    Mouse,
    Pad {
        right_stick: bool,
    },
    Touch {
        is_tilting: bool,
    },
}

/// ControlNames controls for whatever the player is holding.
#[derive(Clone, Default)]
pub struct ControlNames {
    pub bindings: Bindings,
    pub layout: KeyLayout,
    pub method: InputMethod,
}

impl ControlNames {
    pub fn of(&self, action: Action) -> String {
        // A button on the screen is named by what it does.
        if matches!(self.method, InputMethod::Touch { .. }) {
            return action.label().into();
        }
        let [first, second, button] = self.bindings.get(action).controls();
        let key = first.or(second);
        let control = if matches!(self.method, InputMethod::Pad { .. }) { button.or(key) } else { key.or(button) };
        control.map_or_else(|| "(unbound)".into(), |control| self.of_control(control))
    }

    pub fn of_control(&self, control: Control) -> String {
        match control {
            Control::Key(key) => self.layout.name(key),
            Control::Button(button) => button_name(button),
        }
    }

    /// The four keys of one side of the keyboard, such as "WASD".
    pub fn cross(&self, [forward, back, left, right]: Cross, side: usize) -> Option<String> {
        let keys = [forward, left, back, right].map(|action| self.bindings.get(action).keys[side]);
        let names: Vec<_> = keys.into_iter().map(|key| Some(self.layout.name(key?))).collect::<Option<_>>()?;
        Some(match names.concat() {
            all if all == "UpLeftDownRight" => "the arrow keys".into(),
            all if all.chars().count() == names.len() => all,
            _ => names.join(", "),
        })
    }

    /// A stage's hint, with its placeholders filled in.
    pub fn hint(&self, hint: &str) -> String {
        let steering = |way: &str| match self.method {
            InputMethod::Keys => None,
            InputMethod::Mouse => Some(format!("the mouse{way}")),
            InputMethod::Touch { is_tilting: false } => Some(format!("your thumb{way}")),
            InputMethod::Touch { is_tilting: true } => Some(format!("the phone{way}")),
            InputMethod::Pad { right_stick } => {
                Some(format!("the {} stick{way}", if right_stick { "right" } else { "left" }))
            }
        };
        let sides: Vec<_> = (0..2).filter_map(|side| self.cross(TILT, side)).collect();
        let keys = if sides.is_empty() { TILT.map(|action| self.of(action)).join(", ") } else { sides.join(" or ") };
        let mut hint = hint.replace("{tilt}", &steering("").unwrap_or(keys));
        for (word, action) in PLACEHOLDERS {
            let pushed = steering(&format!(" {}", word.trim_matches(['{', '}']))).filter(|_| TILT.contains(&action));
            hint = hint.replace(word, &pushed.unwrap_or_else(|| self.of(action)));
        }
        hint
    }
}

fn button_name(button: GamepadButton) -> String {
    match button {
        GamepadButton::South => "A",
        GamepadButton::East => "B",
        GamepadButton::West => "X",
        GamepadButton::North => "Y",
        GamepadButton::LeftTrigger => "LB",
        GamepadButton::RightTrigger => "RB",
        GamepadButton::LeftTrigger2 => "LT",
        GamepadButton::RightTrigger2 => "RT",
        GamepadButton::LeftThumb => "L3",
        GamepadButton::RightThumb => "R3",
        GamepadButton::DPadUp => "▲",
        GamepadButton::DPadDown => "▼",
        GamepadButton::DPadLeft => "◄",
        GamepadButton::DPadRight => "►",
        _ => return format!("{button:?}"),
    }
    .into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::input::bindings::Binding;

    #[test]
    fn a_hint_names_what_is_really_bound() {
        let mut names = ControlNames::default();
        let hint = "{tilt}; {forward}; {retry}; {other}";
        assert_eq!(names.hint(hint), "WASD or the arrow keys; W; R; {other}");
        names.bindings.set(Action::TiltForward, Binding { keys: [Some(KeyCode::Digit2), None], button: None });
        assert_eq!(names.hint(hint), "2ASD; 2; R; {other}");
        names.method = InputMethod::Pad { right_stick: false };
        assert_eq!(names.hint(hint), "the left stick; the left stick forward; Y; {other}");
        names.method = InputMethod::Touch { is_tilting: false };
        assert_eq!(names.hint(hint), "your thumb; your thumb forward; Retry; {other}");
    }
}

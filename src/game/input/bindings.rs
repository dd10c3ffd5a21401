//! Which keys and buttons mean which actions.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::action::{Action, InputContext};

/// The overlays, the editor and the report key.
pub const RESERVED_KEYS: [KeyCode; 3] = [KeyCode::F2, KeyCode::F3, KeyCode::F8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Key(KeyCode),
    Button(GamepadButton),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// One for each side of the keyboard, which in a race is one for each of two players.
    pub keys: [Option<KeyCode>; 2],
    pub button: Option<GamepadButton>,
}

impl Binding {
    /// The two keys, then the button.
    pub fn controls(self) -> [Option<Control>; 3] {
        [self.keys[0].map(Control::Key), self.keys[1].map(Control::Key), self.button.map(Control::Button)]
    }

    pub fn has(self, control: Control) -> bool {
        self.controls().contains(&Some(control))
    }
}

/// The bindings that the player has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bindings(BTreeMap<Action, Binding>);

impl Bindings {
    pub fn get(&self, action: Action) -> Binding {
        self.0.get(&action).copied().unwrap_or_else(|| standard(action))
    }

    pub fn set(&mut self, action: Action, binding: Binding) {
        self.0.insert(action, binding);
    }

    pub fn action(&self, control: Control, context: InputContext) -> Option<Action> {
        context.actions().find(|&action| self.get(action).has(control))
    }

    /// Another action that `control` also means, somewhere that both are heard.
    pub fn conflict(&self, action: Action, control: Control) -> Option<Action> {
        use InputContext::*;
        let contexts = [Menu, Rolling, Party, Card, Viewer, MatchViewer].into_iter();
        let mut others = contexts.filter(|context| context.hears(action)).flat_map(InputContext::actions);
        // On a card both of these close the pause menu, so they may share a key.
        let closes = |action| matches!(action, Action::Pause | Action::Cancel);
        others.find(|&other| other != action && !(closes(action) && closes(other)) && self.get(other).has(control))
    }
}

fn standard(action: Action) -> Binding {
    use GamepadButton as Pad;
    use KeyCode::*;
    let (first, second, button) = match action {
        Action::TiltForward | Action::Up => (KeyW, Some(ArrowUp), Some(Pad::DPadUp)),
        Action::TiltBack | Action::Down => (KeyS, Some(ArrowDown), Some(Pad::DPadDown)),
        Action::TiltLeft | Action::Left => (KeyA, Some(ArrowLeft), Some(Pad::DPadLeft)),
        Action::TiltRight | Action::Right => (KeyD, Some(ArrowRight), Some(Pad::DPadRight)),
        Action::Retry => (KeyR, Some(Backspace), Some(Pad::North)),
        Action::Pause => (Escape, Some(KeyP), Some(Pad::Start)),
        Action::Minimap => (KeyM, None, Some(Pad::Select)),
        Action::PartyButton => (Space, Some(Enter), Some(Pad::South)),
        Action::NextBall => (KeyB, None, Some(Pad::North)),
        Action::SplitViews => (KeyV, None, Some(Pad::West)),
        Action::Rewind => (KeyZ, None, Some(Pad::LeftTrigger2)),
        Action::Slow => (KeyX, None, Some(Pad::RightTrigger2)),
        Action::Save => (KeyC, None, Some(Pad::RightTrigger)),
        Action::Load => (KeyV, None, Some(Pad::LeftTrigger)),
        Action::Accept => (Enter, Some(Space), Some(Pad::South)),
        Action::Cancel => (Escape, None, Some(Pad::East)),
        Action::PreviousPage => (KeyQ, Some(PageUp), Some(Pad::LeftTrigger)),
        Action::NextPage => (KeyE, Some(PageDown), Some(Pad::RightTrigger)),
        Action::PlayOrStop => (Space, Some(Enter), Some(Pad::South)),
        Action::ScrubBack => (ArrowLeft, None, Some(Pad::DPadLeft)),
        Action::ScrubOn => (ArrowRight, None, Some(Pad::DPadRight)),
        Action::StepBack => (Comma, None, Some(Pad::LeftTrigger)),
        Action::StepOn => (Period, None, Some(Pad::RightTrigger)),
        Action::Slower => (ArrowDown, None, Some(Pad::DPadDown)),
        Action::Faster => (ArrowUp, None, Some(Pad::DPadUp)),
        Action::Camera => (KeyC, None, Some(Pad::North)),
        Action::TakeOver => (KeyT, None, Some(Pad::West)),
        Action::FlyForward => (KeyW, None, None),
        Action::FlyBack => (KeyS, None, None),
        Action::FlyLeft => (KeyA, None, None),
        Action::FlyRight => (KeyD, None, None),
        Action::LookUp => (KeyI, None, None),
        Action::LookDown => (KeyK, None, None),
        Action::LookLeft => (KeyJ, None, None),
        Action::LookRight => (KeyL, None, None),
        Action::MainStick | Action::OtherStick => return Binding { keys: [None; 2], button: None },
    };
    Binding { keys: [Some(first), second], button }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_bindings_have_no_conflict() {
        let bindings = Bindings::default();
        for action in Action::all() {
            for control in bindings.get(action).controls().into_iter().flatten() {
                assert_eq!(bindings.conflict(action, control), None, "{action:?}");
                assert!(!RESERVED_KEYS.map(Control::Key).contains(&control));
            }
        }
    }

    #[test]
    fn a_shared_key_conflicts_only_where_both_actions_are_heard() {
        let mut bindings = Bindings::default();
        bindings.set(Action::Retry, Binding { keys: [Some(KeyCode::KeyW), Some(KeyCode::KeyT)], button: None });
        assert_eq!(bindings.conflict(Action::Retry, Control::Key(KeyCode::KeyW)), Some(Action::TiltForward));
        assert_eq!(bindings.conflict(Action::Retry, Control::Key(KeyCode::KeyT)), None);
    }
}

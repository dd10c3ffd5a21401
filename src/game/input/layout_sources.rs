//! Keeps the [`KeyLayout`] up to date: from the system where it can say, and from the player's presses everywhere.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowFocused;

use super::controls::Controls;
use super::layout::KeyLayout;
use crate::game::platform::LayoutQuery;

#[derive(Default)]
pub(super) struct SystemLayout {
    query: LayoutQuery,
    /// The layout as it was when the system was last asked, or last answered.
    checked: Option<KeyLayout>,
    answer: Vec<(KeyCode, char)>,
}

pub(super) fn learn_from_presses(
    mut inputs: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
    mut controls: ResMut<Controls>,
    mut follows_dead_key: Local<bool>,
) {
    controls.layout.learn_presses(inputs.read(), &keys, &mut follows_dead_key);
}

/// It asks at the start, and again when the layout may have been switched: on getting the focus, or a surprising press.
pub(super) fn ask_system(
    mut focus_changes: MessageReader<WindowFocused>,
    mut controls: ResMut<Controls>,
    mut system: Local<SystemLayout>,
) {
    let has_gained_focus = focus_changes.read().filter(|change| change.focused).count() > 0;
    if has_gained_focus || system.checked != Some(controls.layout) {
        system.query.ask();
    }
    // The same answer again must not undo what presses have shown to be wrong with it.
    if let Some(answer) = system.query.take_answer()
        && answer != system.answer
    {
        controls.layout = KeyLayout::default();
        for &(key, typed) in &answer {
            controls.layout.learn(key, typed);
        }
        system.answer = answer;
    }
    system.checked = Some(controls.layout);
}

//! Closing the editor or the game without losing an edit.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::background::GAME_TITLE;
use super::question::{Departure, Question};
use super::state::{Editing, Editor};
use crate::game::input::Active;
use crate::game::platform::transfer;
use crate::game::screens::Navigation;

/// The editor may now give way to the one that it has loaded.
#[derive(Event)]
pub struct OpenNextStage;

/// Holds back a request to close the window while there are unsaved edits.
pub fn hold_close_request(
    mut editor: Single<&mut Editor, With<Active>>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
) {
    let could_lose_edits = editor.file.is_unsaved() || editor.file.is_saving();
    if could_lose_edits && !requests.is_empty() {
        requests.clear();
        editor.departure = Some(Departure::QuitGame);
    }
}

/// A browser sends no such request, and asks a question of its own.
pub fn guard_page(editors: Query<&Editor>) {
    transfer::set_has_unsaved_work(editors.iter().any(|editor| editor.file.is_unsaved() || editor.file.is_saving()));
}

/// Waits for any save to finish. Then it leaves, or asks first if an edit is still unsaved.
pub fn leave_when_saved(mut commands: Commands, mut editor: Editing<Editor>) {
    if editor.file.is_saving() {
        return;
    }
    let Some(departure) = editor.departure.take() else { return };
    if editor.file.is_unsaved() {
        editor.question.get_or_insert(Question::SaveBefore(departure));
    } else {
        depart(&mut commands, departure);
    }
}

pub fn depart(commands: &mut Commands, departure: Departure) {
    match departure {
        Departure::CloseEditor => commands.close_screen(),
        Departure::OpenNextStage => commands.trigger(OpenNextStage),
        Departure::QuitGame => {
            commands.write_message(AppExit::Success);
        }
    }
}

/// Closing the screen and quitting the game both despawn the editor.
pub fn close_editor(despawn: On<Despawn, Editor>, mut editors: Query<&mut Editor>, mut windows: Query<&mut Window>) {
    if let Ok(mut editor) = editors.get_mut(despawn.entity) {
        editor.file.close();
    }
    for mut window in &mut windows {
        window.title = GAME_TITLE.into();
    }
}

//! Takes in what the editor's background work has done, and keeps the recovery file and the window's title up to date.

use bevy::prelude::*;
use serde_json::json;

use super::jobs::Jobs;
use super::open_file::FileEvent;
use super::question::Question;
use super::state::Editor;
use crate::game::input::Active;
use crate::game::json_events::JsonEvents;
use crate::game::platform::Storage;
use crate::game::play::Shown;
use crate::game::saves::Saves;

pub const GAME_TITLE: &str = "Tiltway";

pub fn take_file_events(
    editor: Single<(&mut Editor, &mut Jobs), With<Shown>>,
    events: Res<JsonEvents>,
    saves: Res<Saves>,
    storage: Res<Storage>,
) {
    let (mut editor, mut jobs) = editor.into_inner();
    // The file may be read again, and its entries may then be in other places.
    let noted = editor.note_selection();
    let file_events = Vec::from_iter(std::iter::from_fn(|| editor.file.next_event()));
    editor.select_again(noted);
    for event in file_events {
        match event {
            FileEvent::Saved { proofs } => {
                events.print(json!({"event": "saved"}));
                editor.status = format!("Saved {}.", editor.file.path().display());
                if !editor.preview.has_errors() {
                    jobs.check_stored_runs(editor.file.path(), &editor.preview.stage, proofs, &saves, &storage);
                }
            }
            FileEvent::NotSaved(words) => {
                editor.status = words;
                editor.departure = None;
            }
            FileEvent::Reloaded => editor.status = "Something else changed the file, and it was read again.".into(),
            FileEvent::Clash => {
                editor.question.get_or_insert(Question::Clash);
                editor.departure = None;
            }
            FileEvent::SourcesChanged => editor.preview.is_stale = true,
            FileEvent::Status(words) => editor.status = words,
        }
    }
}

pub fn take_preview(editor: Single<&mut Editor, With<Shown>>, events: Res<JsonEvents>) {
    let editor = editor.into_inner().into_inner();
    editor.preview.follow(&editor.file);
    if editor.preview.take_is_new() {
        events.print(json!({"event": "loaded", "name": editor.preview.stage.name}));
    }
}

pub fn take_findings(mut jobs: Single<&mut Jobs, With<Shown>>) {
    jobs.take_findings();
}

/// It includes an editor that another screen covers.
pub fn keep_recovery_files(mut editors: Query<&mut Editor>) {
    for mut editor in &mut editors {
        editor.file.update_recovery_if_due();
    }
}

pub fn show_title(editor: Single<&Editor, With<Active>>, mut window: Single<&mut Window>) {
    let unsaved = if editor.file.is_unsaved() { " (unsaved)" } else { "" };
    let title = format!("{}{unsaved} - {GAME_TITLE}", editor.file.file_name());
    if window.title != title {
        window.title = title;
    }
}

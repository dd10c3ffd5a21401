//! Copy, cut and paste: of text while a field has the keyboard, and otherwise of objects.

use bevy::prelude::*;
use bevy_egui::egui::{Event, Key, Modifiers, OutputCommand};
use tiltway::stage::edit::{Document, Edited, Survey};

use super::arranging;
use super::command::EditorCommand;
use super::keys::{KeyboardFocus, PressedShortcuts, shortcut_of};
use super::state::{Editing, Editor};
use crate::game::overlay::EguiHost;
use crate::game::platform::Clipboard;

#[derive(Component, Default)]
pub struct Copying {
    last_copy: Option<LastCopy>,
    /// What the clipboard's text is for, while it is awaited.
    awaited_by: Option<PasteTarget>,
}

/// The clipboard's text must stand by itself, so its objects have left their parents. Pasted back into the stage that
/// they came from, they keep them.
struct LastCopy {
    detached: String,
    as_written: String,
    /// The ids of the parents and supports that `as_written` needs.
    needs: Vec<String>,
}

#[derive(Clone, Copy)]
enum PasteTarget {
    Field,
    Stage,
}

impl LastCopy {
    fn of(survey: &Survey, document: &Document, entries: &[usize]) -> Edited<Self> {
        let detached = survey.detached_clipping(document, entries)?;
        Ok(Self { detached, as_written: document.clipping(entries)?, needs: document.anchors(entries) })
    }
}

impl Copying {
    pub fn copy(&mut self, editor: &mut Editor, clipboard: &mut Clipboard) {
        if let Some(copied) = editor.arrange(|survey, document, entries| LastCopy::of(survey, document, entries)) {
            self.keep(copied, clipboard);
            editor.status = "Copied, as text that any stage or text editor takes.".into();
        }
    }

    /// It takes out nothing that could not be pasted back.
    pub fn cut(&mut self, editor: &mut Editor, clipboard: &mut Clipboard) {
        let copied = editor.arrange(|survey, document, entries| {
            let copied = LastCopy::of(survey, document, entries)?;
            Document::check_clipping(&copied.detached)?;
            Document::check_clipping(&copied.as_written)?;
            Ok(copied)
        });
        if let Some(copied) = copied {
            self.keep(copied, clipboard);
            arranging::delete(editor);
        }
    }

    fn keep(&mut self, copied: LastCopy, clipboard: &mut Clipboard) {
        clipboard.write(copied.detached.clone());
        self.last_copy = Some(copied);
    }

    pub fn ask_to_paste(&mut self, clipboard: &mut Clipboard) {
        self.awaited_by = Some(PasteTarget::Stage);
        clipboard.ask();
    }

    fn paste(&self, editor: &mut Editor, text: &str) {
        let document = &editor.file.document;
        let has_id = |id: &String| (0..document.objects().len()).any(|entry| document.id(entry) == Some(id));
        // Windows gives the text back with its own line ends.
        let is_own = |copy: &&LastCopy| copy.detached.lines().eq(text.lines()) && copy.needs.iter().all(has_id);
        let own = self.last_copy.as_ref().filter(is_own);
        let Some(entries) = editor.edit(|document| document.paste(own.map_or(text, |own| &own.as_written), None))
        else {
            return;
        };
        editor.file.document.settle();
        editor.select_entries(entries.rev().collect());
        editor.status = "Pasted and selected, in the place that it was copied from.".into();
        if own.is_none() {
            editor.pending.push(EditorCommand::FrameSelection);
        }
    }
}

/// It runs before the panels, whose text fields read these events.
pub fn take_keys_and_text(
    mut editor: Editing<Editor>,
    mut copying: Editing<Copying>,
    focus: Editing<KeyboardFocus>,
    pressed: Res<PressedShortcuts>,
    host: Res<EguiHost>,
    mut clipboard: ResMut<Clipboard>,
) {
    let Some(context) = host.context() else { return };
    let send = |event| context.input_mut(|input| input.events.push(event));
    for &command in pressed.0.iter().filter(|_| focus.is_typing) {
        context.input_mut(|input| restore_ctrl(&mut input.events, command));
        match command {
            EditorCommand::Copy => send(Event::Copy),
            EditorCommand::Cut => send(Event::Cut),
            EditorCommand::Paste => {
                copying.awaited_by = Some(PasteTarget::Field);
                clipboard.ask();
            }
            _ => {}
        }
    }
    let Some(text) = clipboard.take_answer() else { return };
    match copying.awaited_by.take() {
        Some(PasteTarget::Field) => send(Event::Paste(text)),
        Some(PasteTarget::Stage) => copying.paste(&mut editor, &text),
        None => {}
    }
}

/// egui is told only which modifiers are held as a frame begins. So in a slow frame, a quick Ctrl+V would type a `v`.
fn restore_ctrl(events: &mut Vec<Event>, command: EditorCommand) {
    let Some(letter) = shortcut_of(command).strip_prefix("Ctrl+").and_then(Key::from_name) else { return };
    let is_bare = |event: &Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if *key == letter && !modifiers.command);
    let Some(index) = events.iter().rposition(is_bare) else { return };
    if let Event::Key { modifiers, .. } = &mut events[index] {
        *modifiers = Modifiers::COMMAND;
    }
    // A key's text comes just before the key.
    if index > 0 && matches!(events[index - 1], Event::Text(_)) {
        events.remove(index - 1);
    }
}

/// It runs after the panels, and passes on what their text fields have copied.
pub fn write_copied_text(host: Res<EguiHost>, mut clipboard: ResMut<Clipboard>) {
    let Some(context) = host.context() else { return };
    for command in context.output(|output| output.commands.clone()) {
        if let OutputCommand::CopyText(text) = command {
            clipboard.write(text);
        }
    }
}

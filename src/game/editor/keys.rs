//! The editor's keys. They are read in the order pressed, so that a quick Ctrl+Z in a slow frame keeps its Ctrl.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui;

use super::adding::AddMenu;
use super::camera::Viewpoint;
use super::command::{Arrangement, EditorCommand, Tool};
use super::file_command::{FileCommand, Purpose};
use super::state::{Editing, Editor, IsEditing};
use crate::game::FrameSystems;
use crate::game::overlay::EguiHost;

/// The first shortcut of a command is the one that its button shows.
const SHORTCUTS: &[(&str, EditorCommand)] = &[
    ("Ctrl+S", EditorCommand::Save),
    ("Ctrl+Shift+S", EditorCommand::File(FileCommand::Choose(Purpose::SaveAs))),
    ("Ctrl+N", EditorCommand::File(FileCommand::Choose(Purpose::NewStage))),
    ("Ctrl+O", EditorCommand::File(FileCommand::Choose(Purpose::Open))),
    ("Ctrl+I", EditorCommand::File(FileCommand::Choose(Purpose::Import))),
    ("Ctrl+Z", EditorCommand::Undo),
    ("Ctrl+Y", EditorCommand::Redo),
    ("Ctrl+Shift+Z", EditorCommand::Redo),
    ("Ctrl+C", EditorCommand::Copy),
    ("Ctrl+X", EditorCommand::Cut),
    ("Ctrl+V", EditorCommand::Paste),
    ("Ctrl+A", EditorCommand::SelectAll),
    ("End", EditorCommand::Arrange(Arrangement::Drop)),
    ("Ctrl+D", EditorCommand::Duplicate),
    ("Ctrl+Q", EditorCommand::Leave),
    ("Delete", EditorCommand::Delete),
    ("Backspace", EditorCommand::Delete),
    ("Space", EditorCommand::Add),
    ("Escape", EditorCommand::Deselect),
    ("1", EditorCommand::Use(Tool::Translate)),
    ("2", EditorCommand::Use(Tool::Rotate)),
    ("3", EditorCommand::Use(Tool::Scale)),
    ("7", EditorCommand::Look(Viewpoint::Above)),
    ("8", EditorCommand::Look(Viewpoint::Front)),
    ("9", EditorCommand::Look(Viewpoint::Side)),
    ("0", EditorCommand::Look(Viewpoint::Free)),
    ("F", EditorCommand::FrameSelection),
    ("Home", EditorCommand::FrameStage),
    ("F5", EditorCommand::Play),
    ("Shift+F5", EditorCommand::PlayHere),
    ("F6", EditorCommand::Solve),
    ("F7", EditorCommand::Rate),
];

pub fn plugin(app: &mut App) {
    app.init_resource::<PressedShortcuts>();
    app.add_systems(PreUpdate, read_shortcuts.in_set(FrameSystems::ReadInput));
}

/// The commands whose keys were pressed in this frame.
#[derive(Resource, Default)]
pub struct PressedShortcuts(pub Vec<EditorCommand>);

/// What egui was doing with the keyboard as the last frame ended.
#[derive(Component, Default)]
pub struct KeyboardFocus {
    pub is_typing: bool,
    has_menu_open: bool,
}

#[derive(Default)]
struct HeldModifiers {
    /// Or Command, on a Mac.
    ctrl: bool,
    shift: bool,
}

/// Empty if the command has none.
pub fn shortcut_of(command: EditorCommand) -> &'static str {
    SHORTCUTS.iter().find(|(_, known)| *known == command).map_or("", |(shortcut, _)| shortcut)
}

fn read_shortcuts(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut pressed: ResMut<PressedShortcuts>,
    mut held: Local<HeldModifiers>,
) {
    pressed.0.clear();
    // The form for a report is up a frame after F8, but the keys that follow F8 are already its note.
    let mut is_note = false;
    for key in keys.read() {
        let is_down = key.state.is_pressed();
        match key.logical_key {
            Key::Control | Key::Super => held.ctrl = is_down,
            Key::Shift => held.shift = is_down,
            _ if !is_down || is_note => {}
            _ if key.key_code == KeyCode::F8 => is_note = true,
            _ => pressed.0.extend(command_of(key, &held)),
        }
    }
    if focus_losses.read().count() > 0 {
        *held = HeldModifiers::default();
    }
}

fn command_of(key: &KeyboardInput, held: &HeldModifiers) -> Option<EditorCommand> {
    let ctrl = if held.ctrl { "Ctrl+" } else { "" };
    // On AZERTY a digit is typed with Shift.
    let is_digit = matches!(&key.logical_key, Key::Character(text) if text.chars().all(|typed| typed.is_ascii_digit()));
    let shift = if held.shift && !is_digit { "Shift+" } else { "" };
    let typed = format!("{ctrl}{shift}{}", key_name(key, held));
    let &(_, command) = SHORTCUTS.iter().find(|(shortcut, _)| *shortcut == typed)?;
    let repeats = matches!(command, EditorCommand::Undo | EditorCommand::Redo);
    (repeats || !key.repeat).then_some(command)
}

/// With Ctrl, a Latin letter goes by what is printed on the key, as in any program. All else goes by the key's place,
/// as flying does, so that in no layout does one key do both.
fn key_name(key: &KeyboardInput, held: &HeldModifiers) -> String {
    match &key.logical_key {
        Key::Character(text) if held.ctrl && text.chars().all(|letter| letter.is_ascii_alphabetic()) => {
            text.to_uppercase()
        }
        _ => format!("{:?}", key.key_code).trim_start_matches("Digit").trim_start_matches("Key").into(),
    }
}

/// Queues the commands whose keys were not meant for a text field, a menu or a question.
pub fn queue_commands(
    editor: Single<(&mut Editor, &KeyboardFocus, &AddMenu), IsEditing>,
    pressed: Res<PressedShortcuts>,
    host: Res<EguiHost>,
) {
    let (mut editor, focus, add_menu) = editor.into_inner();
    let Some(context) = host.context() else { return };
    if editor.question.is_some() {
        return;
    }
    let is_typing = focus.is_typing || add_menu.is_open();
    for &command in &pressed.0 {
        let ends_typing = matches!(
            command,
            EditorCommand::Save | EditorCommand::Leave | EditorCommand::Play | EditorCommand::PlayHere
        );
        let closes_menu = command == EditorCommand::Deselect && focus.has_menu_open;
        if ends_typing {
            context.memory_mut(egui::Memory::stop_text_input);
        } else if is_typing || closes_menu {
            continue;
        }
        editor.pending.push(command);
    }
}

pub fn note_focus(mut focus: Editing<KeyboardFocus>, host: Res<EguiHost>) {
    let Some(context) = host.context() else { return };
    focus.is_typing = context.egui_wants_keyboard_input();
    focus.has_menu_open = egui::Popup::is_any_open(context);
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;

    use super::*;

    #[test]
    fn a_shortcut_is_where_its_label_says_in_any_layout() {
        let plain = HeldModifiers::default();
        let ctrl = HeldModifiers { ctrl: true, shift: false };
        let shift = HeldModifiers { ctrl: false, shift: true };
        for (layout, key_code, typed, held, command) in [
            ("AZERTY", KeyCode::KeyW, "z", &ctrl, Some(EditorCommand::Undo)),
            ("AZERTY", KeyCode::KeyZ, "w", &ctrl, None),
            ("AZERTY", KeyCode::Digit2, "é", &plain, Some(EditorCommand::Use(Tool::Rotate))),
            ("AZERTY", KeyCode::Digit2, "2", &shift, Some(EditorCommand::Use(Tool::Rotate))),
            ("QWERTZ", KeyCode::KeyZ, "y", &ctrl, Some(EditorCommand::Redo)),
            ("Russian", KeyCode::KeyZ, "я", &ctrl, Some(EditorCommand::Undo)),
            ("Colemak", KeyCode::KeyE, "f", &plain, None),
            ("Colemak", KeyCode::KeyF, "t", &plain, Some(EditorCommand::FrameSelection)),
        ] {
            let key = KeyboardInput {
                key_code,
                logical_key: Key::Character(typed.into()),
                state: ButtonState::Pressed,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            };
            assert!(command_of(&key, held) == command, "{typed} on {layout}");
        }
    }
}

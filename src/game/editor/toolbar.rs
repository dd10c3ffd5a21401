//! The bar of menus and tools.

use bevy::prelude::KeyCode;
use bevy_egui::egui::{self, Button, RichText, Ui};

use super::arrange_menu;
use super::command::{EditorCommand, Tool};
use super::file_menu;
use super::handles::Handles;
use super::keys::shortcut_of;
use super::state::{Editor, Selected};
use super::viewport::FLIGHT_KEYS;
use crate::game::input::KeyLayout;
use crate::game::overlay::{Overlays, egui_colour};
use crate::game::palette::{INK, MINT};
use crate::game::platform::transfer::HAS_FOLDERS;

const TOOLS: [(Tool, &str); 3] = [(Tool::Translate, "Move"), (Tool::Rotate, "Turn"), (Tool::Scale, "Scale")];
/// For Solve, and for Rate.
const STAGE_HELP: [&str; 2] = [
    "A simulated player looks for a way to the goal",
    "Simulated players of three skills play it, and their falls are drawn",
];
const ARENA_HELP: [&str; 2] = [
    "Bots play a round of each mode, and one must finish or score",
    "Equal bots play many rounds. Each start's wins are counted, and the falls are drawn",
];
const HELP: [(&str, &str); 9] = [
    ("Click", "Select. Again, for what is behind"),
    ("Ctrl+click, or Shift+click", "Select another, or one fewer"),
    ("Ctrl+drag", "Select all that is in a box"),
    ("Right-click", "Add something here"),
    ("Drag", "Orbit. In a view along an axis, pan"),
    ("Shift+drag, or middle drag", "Pan"),
    ("Right drag", "Look round"),
    ("Wheel", "Zoom"),
    ("Drag in the outline", "Give an object a new parent"),
];

pub fn show(ui: &mut Ui, editor: &mut Editor, handles: &mut Handles, overlays: &mut Overlays, layout: &KeyLayout) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        menus(ui, editor, overlays, layout);
        ui.separator();
        let help = "It goes on from the selected floor or track, and stays attached";
        button(ui, editor, Button::new("+ Add"), EditorCommand::Add, help);
        ui.separator();
        tools(ui, editor, handles);
        ui.separator();
        test_buttons(ui, editor);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_unsaved = editor.file.is_unsaved();
            let save = Button::new(if is_unsaved { "Save" } else { "Saved" }).selected(is_unsaved);
            button(ui, editor, save, EditorCommand::Save, "Save");
            ui.add(egui::Label::new(editor.file.file_name()).truncate());
        });
    });
    ui.add_space(1.0);
}

fn tools(ui: &mut Ui, editor: &mut Editor, handles: &mut Handles) {
    for (tool, name) in TOOLS {
        button(ui, editor, Button::new(name).selected(handles.tool == tool), EditorCommand::Use(tool), name);
    }
    ui.checkbox(&mut handles.is_local, "Own axes")
        .on_hover_text("Move and turn along the object's axes, not the world's");
    ui.checkbox(&mut editor.grid.snaps, "Snap").on_hover_text("To the ends of tracks, to faces, and to the grid");
    let step = match handles.tool {
        Tool::Rotate => egui::DragValue::new(&mut editor.grid.degrees).range(0.1..=180.0).suffix("°"),
        _ => egui::DragValue::new(&mut editor.grid.metres).range(0.01..=100.0).speed(0.05).suffix(" m"),
    };
    ui.add_enabled(editor.grid.snaps, step);
}

fn test_buttons(ui: &mut Ui, editor: &mut Editor) {
    let play = Button::new(RichText::new("▶ Play").color(egui_colour(INK))).fill(egui_colour(MINT));
    button(ui, editor, play, EditorCommand::Play, "From the start. Shift+F5 plays from under the mouse");
    mode_menu(ui, editor);
    let [solve_help, rate_help] = if editor.preview.stage.is_arena() { ARENA_HELP } else { STAGE_HELP };
    button(ui, editor, Button::new("Solve"), EditorCommand::Solve, solve_help);
    button(ui, editor, Button::new("Rate"), EditorCommand::Rate, rate_help);
}

/// For an arena of several modes: which one Play plays.
fn mode_menu(ui: &mut Ui, editor: &mut Editor) {
    let modes = &editor.preview.stage.party.modes;
    let Some(mut chosen) = editor.tested_mode().filter(|_| modes.len() > 1) else { return };
    egui::ComboBox::from_id_salt("mode").selected_text(chosen.name()).width(60.0).show_ui(ui, |ui| {
        for &mode in modes {
            ui.selectable_value(&mut chosen, mode, mode.name());
        }
    });
    editor.chosen_mode = Some(chosen);
}

fn menus(ui: &mut Ui, editor: &mut Editor, overlays: &mut Overlays, layout: &KeyLayout) {
    ui.menu_button("File", |ui| file_menu::show(ui, editor));
    ui.menu_button("Edit", |ui| {
        menu_item(ui, editor, "Undo", EditorCommand::Undo);
        menu_item(ui, editor, "Redo", EditorCommand::Redo);
        ui.separator();
        menu_item(ui, editor, "Cut", EditorCommand::Cut);
        menu_item(ui, editor, "Copy", EditorCommand::Copy);
        menu_item(ui, editor, "Paste", EditorCommand::Paste);
        menu_item(ui, editor, "Duplicate", EditorCommand::Duplicate);
        menu_item(ui, editor, "Delete", EditorCommand::Delete);
        ui.separator();
        menu_item(ui, editor, "Select all", EditorCommand::SelectAll);
    });
    ui.menu_button("Arrange", |ui| arrange_menu::show(ui, editor));
    ui.menu_button("View", |ui| {
        if ui.add(Button::new("Frame the selection").shortcut_text(layout.name(KeyCode::KeyF))).clicked() {
            editor.pending.push(EditorCommand::FrameSelection);
        }
        menu_item(ui, editor, "Frame the stage", EditorCommand::FrameStage);
        if HAS_FOLDERS {
            menu_item(ui, editor, "Testers' falls", EditorCommand::ReadPlaytests);
        }
        if ui.add(Button::new("Overlays").shortcut_text("F3")).clicked() {
            overlays.is_open = !overlays.is_open;
        }
    });
    ui.menu_button("Help", |ui| {
        egui::Grid::new("help").show(ui, |ui| {
            let flight_keys = FLIGHT_KEYS.map(|(key, _)| layout.name(key)).join(" ");
            for (how, what) in HELP.into_iter().chain([(flight_keys.as_str(), "Fly. Shift is faster")]) {
                ui.strong(how);
                ui.label(what);
                ui.end_row();
            }
        });
    });
}

fn menu_item(ui: &mut Ui, editor: &mut Editor, name: &str, command: EditorCommand) {
    let [can_undo, can_redo] = editor.file.document.can_undo_and_redo();
    let is_possible = match command {
        EditorCommand::Undo => can_undo,
        EditorCommand::Redo => can_redo,
        EditorCommand::Duplicate | EditorCommand::Delete if matches!(editor.selection(), Selected::PartyStart(_)) => {
            true
        }
        EditorCommand::Cut | EditorCommand::Copy | EditorCommand::Duplicate | EditorCommand::Delete => {
            editor.selected_entry().is_some()
        }
        _ => true,
    };
    if ui.add_enabled(is_possible, Button::new(name).shortcut_text(shortcut_of(command))).clicked() {
        editor.pending.push(command);
    }
}

fn button(ui: &mut Ui, editor: &mut Editor, button: Button, command: EditorCommand, help: &str) {
    if ui.add(button).on_hover_text(format!("{help} ({})", shortcut_of(command))).clicked() {
        editor.pending.push(command);
    }
}

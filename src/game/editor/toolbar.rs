//! The bar of menus and tools.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, RichText, Ui};

use super::Editor;
use super::commands::Command;
use super::handles::Tool;
use super::keys::chord;
use crate::game::overlay::{Easel, Overlays};
use crate::game::ui::{INK, MINT};

const TOOLS: [(Tool, &str); 3] = [(Tool::Translate, "Move"), (Tool::Rotate, "Turn"), (Tool::Scale, "Scale")];
const MOUSE: [(&str, &str); 8] = [
    ("Click", "Select. Again, for what is behind"),
    ("Right-click", "Add something here"),
    ("Drag", "Orbit"),
    ("Shift+drag, or middle drag", "Pan"),
    ("Right drag", "Look round"),
    ("Wheel", "Zoom"),
    ("W A S D, Q E", "Fly. Shift is faster"),
    ("Drag in the outline", "Give an object a new parent"),
];

impl Editor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, world: &mut World) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            self.menus(ui, world);
            ui.separator();
            self.button(
                ui,
                Button::new("+ Add"),
                Command::Add,
                "Beside the selection, or at the end of a selected track",
            );
            ui.separator();
            for (tool, name) in TOOLS {
                self.button(ui, Button::new(name).selected(self.handles.tool == tool), Command::Use(tool), name);
            }
            ui.checkbox(&mut self.handles.is_local, "Own axes")
                .on_hover_text("Move and turn along the object's axes, not the world's");
            ui.checkbox(&mut self.handles.snaps, "Snap");
            let step = match self.handles.tool {
                Tool::Rotate => egui::DragValue::new(&mut self.handles.degrees).range(0.1..=180.0).suffix("°"),
                _ => egui::DragValue::new(&mut self.handles.metres).range(0.01..=100.0).speed(0.05).suffix(" m"),
            };
            ui.add_enabled(self.handles.snaps, step);
            ui.separator();
            let play = Button::new(RichText::new("▶ Play").color(Easel::colour(INK))).fill(Easel::colour(MINT));
            self.button(ui, play, Command::Play, "From the start. Shift+F5 plays from under the mouse");
            self.button(ui, Button::new("Solve"), Command::Solve, "A simulated player looks for a way to the goal");
            self.button(
                ui,
                Button::new("Rate"),
                Command::Rate,
                "Simulated players of three skills play it, and their falls are drawn",
            );
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let is_unsaved = self.desk.is_unsaved();
                self.button(
                    ui,
                    Button::new(if is_unsaved { "Save" } else { "Saved" }).selected(is_unsaved),
                    Command::Save,
                    "Save",
                );
                ui.add(egui::Label::new(self.desk.path.file_name().unwrap_or_default().to_string_lossy()).truncate());
            });
        });
        ui.add_space(1.0);
    }

    fn menus(&mut self, ui: &mut Ui, world: &mut World) {
        let ([can_undo, can_redo], has_object) = (self.desk.document.can_undo_and_redo(), self.entry().is_some());
        let file =
            [("Save", Command::Save, true), ("Save and pack", Command::Pack, true), ("Close", Command::Leave, true)];
        let edit = [
            ("Undo", Command::Undo, can_undo),
            ("Redo", Command::Redo, can_redo),
            ("Duplicate", Command::Duplicate, has_object),
            ("Delete", Command::Delete, has_object),
        ];
        ui.menu_button("File", |ui| self.items(ui, &file));
        ui.menu_button("Edit", |ui| self.items(ui, &edit));
        ui.menu_button("View", |ui| {
            self.items(
                ui,
                &[("Frame the selection", Command::Frame, true), ("Frame the stage", Command::FrameAll, true)],
            );
            self.items(ui, &[("Testers' falls", Command::Testers, true)]);
            world.resource_mut::<Overlays>().is_open ^= ui.add(Button::new("Overlays").shortcut_text("F3")).clicked();
        });
        ui.menu_button("Help", |ui| {
            egui::Grid::new("help").show(ui, |ui| {
                for (how, what) in MOUSE {
                    ui.strong(how);
                    ui.label(what);
                    ui.end_row();
                }
            });
        });
    }

    fn items(&mut self, ui: &mut Ui, items: &[(&str, Command, bool)]) {
        for &(name, command, is_possible) in items {
            let item = ui.add_enabled(is_possible, Button::new(name).shortcut_text(chord(command)));
            self.commands.extend(item.clicked().then_some(command));
        }
    }

    fn button(&mut self, ui: &mut Ui, button: Button, command: Command, help: &str) {
        let button = ui.add(button).on_hover_text(format!("{help} ({})", chord(command)));
        self.commands.extend(button.clicked().then_some(command));
    }
}

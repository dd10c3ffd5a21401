//! The open course: its keys, its stages in order, and what can be made of it.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Button, Label, Layout, RichText, Ui};
use tiltway::course::Course;
use tiltway::source::{Field, Kind};
use tiltway::stage::edit::Data;

use super::command::EditorCommand;
use super::file_command::{FileCommand, Publication, Purpose};
use super::inspector;
use super::open_course::{CourseSlot, OpenCourse};
use super::state::{Editing, Editor, without_markdown};
use crate::game::overlay::EguiHost;
use crate::game::platform::files;
use crate::game::platform::transfer::{HAS_FOLDERS, with_known_paths};
use crate::game::ui::short;

const WIDTH: f32 = 330.0;
const FIRST_PLACE: egui::Pos2 = egui::pos2(200.0, 36.0);
/// The keys and the stages scroll within this fraction of the window's height.
const TALLEST: f32 = 0.5;

/// The keys of the `course` table, but for `stages`.
static PLAIN_FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let tables = Course::fields().iter().filter_map(|field| match &field.kind {
        Kind::Table(fields) if field.key == "course" => Some(fields),
        _ => None,
    });
    tables.flatten().filter(|field| field.key != "stages").cloned().collect()
});

pub fn show_course(mut editor: Editing<Editor>, mut slot: ResMut<CourseSlot>, host: Res<EguiHost>) {
    let (Some(context), Some(course)) = (host.context(), &mut slot.0) else { return };
    course.follow_disk();
    let mut is_given_up = false;
    egui::Area::new("course".into()).default_pos(FIRST_PLACE).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            heading(ui, course);
            let tallest = context.viewport_rect().height() * TALLEST;
            egui::ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| {
                keys(ui, course);
                ui.separator();
                stages(ui, course, &mut editor);
            });
            for words in [&course.trouble, &course.notice].into_iter().filter(|words| !words.is_empty()) {
                let words = without_markdown(&short(&with_known_paths(words), 300));
                ui.add(Label::new(RichText::new(words).color(ui.visuals().error_fg_color)).wrap());
            }
            if course.has_failed_to_save() {
                ui.horizontal(|ui| {
                    if ui.button("Save again").clicked() {
                        course.write();
                    }
                    is_given_up = ui.button("Close without saving").clicked();
                });
            }
            ui.separator();
            publishing_buttons(ui, &mut editor);
        });
    });
    // A drag is one edit.
    if course.is_closing || !context.input(|input| input.pointer.any_down()) {
        course.save();
    }
    if is_given_up || course.is_closing && !course.is_unsaved() {
        slot.0 = None;
    }
}

fn heading(ui: &mut Ui, course: &mut OpenCourse) {
    ui.horizontal(|ui| {
        ui.heading("Course");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Close").on_hover_text("Every change is saved as you make it").clicked() {
                course.is_closing = true;
                if course.has_failed_to_save() {
                    course.write();
                }
            }
            let [can_undo, _] = course.document.can_undo_and_redo();
            if ui.add_enabled(can_undo, Button::new("Undo")).clicked() {
                course.document.undo();
            }
            let name = course.path().file_name().unwrap_or_default().to_string_lossy();
            ui.add(Label::new(RichText::new(name).weak()).truncate());
        });
    });
}

fn keys(ui: &mut Ui, course: &mut OpenCourse) {
    let address = OpenCourse::table_address();
    let entries = course.document.data().at(&address).map_or(&[][..], Data::entries);
    let table = Data::Table(entries.iter().filter(|(key, _)| key != "stages").cloned().collect());
    course.edit(|document| inspector::show_table(ui, document, &PLAIN_FIELDS, &address, &table));
}

fn stages(ui: &mut Ui, course: &mut OpenCourse, editor: &mut Editor) {
    let open_stage = files::whole_path(editor.file.path());
    let paths = course.stage_paths();
    let names: Vec<String> = course.stage_names().into_iter().map(String::from).collect();
    for (index, (name, path)) in names.iter().zip(&paths).enumerate() {
        ui.horizontal(|ui| {
            ui.label(format!("{}.", index + 1));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                order_buttons(ui, course, index, names.len());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    stage_button(ui, editor, name, index, *path == open_stage);
                });
            });
        });
    }
    ui.horizontal(|ui| {
        let is_missing = !paths.contains(&open_stage);
        if ui.add_enabled(is_missing, Button::new("+ This stage")).clicked() {
            editor.pending.push(EditorCommand::File(FileCommand::AddToCourse));
        }
        if ui.button("+ Another stage…").clicked() {
            editor.pending.push(EditorCommand::File(FileCommand::Choose(Purpose::AddToCourse)));
        }
    });
}

fn stage_button(ui: &mut Ui, editor: &mut Editor, name: &str, index: usize, is_open: bool) {
    if ui.add(Button::new(name).selected(is_open).truncate()).on_hover_text("Edit this stage").clicked() {
        editor.pending.push(EditorCommand::File(FileCommand::EditFromCourse(index)));
    }
}

/// They are laid out from the right.
fn order_buttons(ui: &mut Ui, course: &mut OpenCourse, index: usize, count: usize) {
    let list = OpenCourse::stages_address();
    let mut is_clicked = |label: &str, help: &str, is_possible: bool| {
        ui.add_enabled(is_possible, Button::new(label).small()).on_hover_text(help).clicked()
    };
    if is_clicked("×", "Take it out of the course. Its file stays", count > 1) {
        course.edit(|document| document.remove(&list.item(index)));
    }
    if is_clicked("⏷", "Play it later", index + 1 < count) {
        course.edit(|document| document.swap(&list, index, index + 1));
    }
    if is_clicked("⏶", "Play it earlier", index > 0) {
        course.edit(|document| document.swap(&list, index - 1, index));
    }
}

fn publishing_buttons(ui: &mut Ui, editor: &mut Editor) {
    let mut button = |ui: &mut Ui, name: &str, help: &str, publication| {
        if ui.button(name).on_hover_text(help).clicked() {
            editor.pending.push(EditorCommand::File(FileCommand::Publish(publication)));
        }
    };
    ui.horizontal(|ui| {
        let help = "Prove every stage, and set the medals of those that have none";
        button(ui, "Prove all", help, Publication::ProveCourse);
        ui.menu_button("Take pictures", |ui| {
            button(ui, "Of the stages that have none", "For the menus", Publication::MissingPictures);
            button(ui, "Of every stage", "This replaces the pictures that they have", Publication::AllPictures);
        });
        let name = if HAS_FOLDERS { "Make the pack" } else { "Download the pack" };
        button(ui, name, "One file to share, with all that the course needs", Publication::PackCourse);
        button(ui, "Publish", "Put it in your server's catalogue, and copy its link", Publication::UploadCourse);
    });
}

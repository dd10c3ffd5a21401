//! The scene graph, as a list. Dragging one row on to another gives it that parent.

use std::sync::Arc;

use bevy::prelude::Component;
use bevy_egui::egui::{self, Button, RichText, Sense, Ui};
use tiltway::mechanics::{Definition, SurfaceOverride};
use tiltway::stage::edit::{Data, Document};

use super::command::EditorCommand;
use super::state::{Editor, Selected};
use crate::game::ui::short;

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 8;
/// The keys that say least about what an object is.
const PLAIN_KEYS: [&str; 11] =
    ["id", "parent", "position", "rotation", "scale", "at", "level", "look", "shape", "repeat", SurfaceOverride::KEY];

#[derive(Component, Default)]
pub struct Outline {
    rows: Vec<OutlineRow>,
    /// The revision of the text that the rows were made from.
    revision: Option<u64>,
    /// The selection that was last scrolled into view.
    scrolled_to: Selected,
}

#[derive(Clone, Copy)]
struct OutlineRow {
    subject: Selected,
    depth: usize,
}

impl Outline {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let document = &editor.file.document;
        if self.revision != Some(document.revision()) {
            self.revision = Some(document.revision());
            self.rows = rows(document);
        }
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.spacing().interact_size.y;
        let faulty = editor.preview.faulty_entries();
        let scroll_target = self.take_scroll_target(editor.selection());
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, self.rows.len(), |ui, visible| {
            if let Some(index) = scroll_target {
                let top = ui.cursor().min + egui::vec2(0.0, (index as f32 - visible.start as f32) * height);
                ui.scroll_to_rect(egui::Rect::from_min_size(top, egui::vec2(1.0, height)), None);
            }
            for row in &self.rows[visible] {
                ui.horizontal(|ui| {
                    ui.add_space(INDENT * row.depth.min(DEEPEST_INDENT) as f32);
                    let is_faulty = matches!(row.subject, Selected::Object(entry) if faulty.contains(&entry));
                    show_row(ui, editor, row.subject, is_faulty, height);
                });
            }
        });
    }

    /// The row of a new selection, once.
    fn take_scroll_target(&mut self, selection: Selected) -> Option<usize> {
        if self.scrolled_to == selection {
            return None;
        }
        let index = self.rows.iter().position(|row| row.subject == selection)?;
        self.scrolled_to = selection;
        Some(index)
    }
}

fn show_row(ui: &mut Ui, editor: &mut Editor, subject: Selected, is_faulty: bool, height: f32) {
    let document = &editor.file.document;
    let name = match subject {
        Selected::Stage => document.data().get("name").and_then(Data::as_text),
        Selected::Start => Some("Start"),
        Selected::Object(entry) => document.id(entry),
    };
    let kind = match subject {
        Selected::Stage => "stage",
        Selected::Start => "",
        Selected::Object(entry) => document.objects().get(entry).map_or("", kind_of),
    };
    let is_selected = editor.is_selected(subject);
    // A row with no name has its kind in the name's place.
    let mut title = RichText::new(short(name.unwrap_or(kind), 40));
    let aside = RichText::new(if name.is_some() { kind } else { "" }).size(10.5);
    if is_faulty && !is_selected {
        title = title.color(ui.visuals().error_fg_color);
    }
    let button = Button::selectable(is_selected, title).right_text(aside).truncate();
    let row = ui.add(button.sense(Sense::click_and_drag()).min_size(egui::vec2(ui.available_width(), height)));
    if row.clicked() {
        editor.select(subject);
    }
    if row.double_clicked() {
        editor.pending.push(EditorCommand::FrameSelection);
    }

    if let Selected::Object(entry) = subject {
        row.dnd_set_drag_payload(entry);
    }
    let can_be_parent = |dragged: &Arc<usize>| subject != Selected::Start && subject != Selected::Object(**dragged);
    if row.dnd_hover_payload().filter(can_be_parent).is_some() {
        ui.painter().rect_stroke(row.rect, 4.0, (1.5, ui.visuals().selection.bg_fill), egui::StrokeKind::Inside);
    }
    if let Some(child) = row.dnd_release_payload().filter(can_be_parent) {
        reparent(editor, *child, subject);
    }
}

fn reparent(editor: &mut Editor, child: usize, parent: Selected) {
    let Some(object) = editor.preview.object_of(&editor.file.document, child) else {
        editor.status = "Mend the errors first.".into();
        return;
    };
    let grip = editor.preview.grip(object);
    let mut new_parent = None;
    if let Selected::Object(entry) = parent
        && let Some(object) = editor.preview.object_of(&editor.file.document, entry)
    {
        new_parent = Some((entry, editor.preview.frame(object)));
    }
    editor.edit(|document| grip.reparent(document, new_parent));
    editor.select(Selected::Object(child));
}

/// Parents are followed by their children. Entries in a cycle come last.
fn rows(document: &Document) -> Vec<OutlineRow> {
    let parents = document.parents();
    let mut children = vec![Vec::new(); parents.len()];
    for (entry, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent {
            children[parent].push(entry);
        }
    }
    let mut rows =
        vec![OutlineRow { subject: Selected::Stage, depth: 0 }, OutlineRow { subject: Selected::Start, depth: 1 }];
    let mut is_listed = vec![false; parents.len()];
    let roots = (0..parents.len()).filter(|&entry| parents[entry].is_none());
    for first in roots.chain(0..parents.len()) {
        let mut stack = vec![(first, 1)];
        while let Some((entry, depth)) = stack.pop() {
            if is_listed[entry] {
                continue;
            }
            is_listed[entry] = true;
            rows.push(OutlineRow { subject: Selected::Object(entry), depth });
            stack.extend(children[entry].iter().rev().map(|&child| (child, depth + 1)));
        }
    }
    rows
}

/// A word for what an object is: its first behaviour, or its shape, or that it uses a part.
fn kind_of(object: &Data) -> &str {
    let is_behaviour =
        |(key, data): &&(String, Data)| matches!(data, Data::Table(_)) && !PLAIN_KEYS.contains(&key.as_str());
    let shape = || object.get("shape")?.entries().first();
    match object.entries().iter().find(is_behaviour).or_else(shape) {
        Some((key, _)) => key,
        None if object.get("use").is_some() => "part",
        None => "empty",
    }
}

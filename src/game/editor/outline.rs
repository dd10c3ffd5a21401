//! The scene graph, as a list. Dragging one row on to another gives it that parent.

use bevy_egui::egui::{self, Button, RichText, Sense, Ui};
use tiltway::mechanics::{Definition, SurfaceOverride};
use tiltway::stage::edit::{Data, Document};

use super::commands::Command;
use super::{Editor, Selection};
use crate::game::ui::short;

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 8;
/// The keys that say least about what an object is.
const PLAIN_KEYS: [&str; 11] =
    ["id", "parent", "position", "rotation", "scale", "at", "level", "look", "shape", "repeat", SurfaceOverride::KEY];

#[derive(Default)]
pub struct Outline {
    pub must_scroll: bool,
    /// Each with its depth, and the revision that they are of.
    rows: Vec<(Selection, usize)>,
    revision: Option<u64>,
}

impl Editor {
    pub(super) fn outline(&mut self, ui: &mut Ui) {
        let document = &self.desk.document;
        if self.outline.revision.replace(document.revision()) != Some(document.revision()) {
            self.outline.rows = rows(document);
        }
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (height, faulty) = (ui.spacing().interact_size.y, self.preview.faulty_entries());
        let wanted = self.outline.rows.iter().position(|row| row.0 == self.selection);
        let wanted = wanted.filter(|_| std::mem::take(&mut self.outline.must_scroll));
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, self.outline.rows.len(), |ui, shown| {
            if let Some(row) = wanted {
                let top = ui.cursor().min + egui::vec2(0.0, (row as f32 - shown.start as f32) * height);
                ui.scroll_to_rect(egui::Rect::from_min_size(top, egui::vec2(1.0, height)), None);
            }
            for row in shown {
                let (selection, depth) = self.outline.rows[row];
                ui.horizontal(|ui| {
                    ui.add_space(INDENT * depth.min(DEEPEST_INDENT) as f32);
                    let is_faulty = matches!(selection, Selection::Object(entry) if faulty.contains(&entry));
                    self.row(ui, selection, is_faulty, height);
                });
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, selection: Selection, is_faulty: bool, height: f32) {
        let document = &self.desk.document;
        let (name, kind) = match selection {
            Selection::Stage => (document.data().get("name").and_then(Data::as_text), "stage"),
            Selection::Start => (Some("Start"), ""),
            Selection::Object(entry) => (document.id(entry), document.objects().get(entry).map_or("", kind)),
        };
        let (name, kind) = name.map_or((kind, ""), |name| (name, kind));
        let name = RichText::new(short(name, 40));
        let name =
            if is_faulty && self.selection != selection { name.color(ui.visuals().error_fg_color) } else { name };
        let button =
            Button::selectable(self.selection == selection, name).right_text(RichText::new(kind).size(10.5)).truncate();
        let row = ui.add(button.sense(Sense::click_and_drag()).min_size(egui::vec2(ui.available_width(), height)));
        if row.clicked() {
            self.select(selection);
        }
        self.commands.extend(row.double_clicked().then_some(Command::Frame));
        if let Selection::Object(entry) = selection {
            row.dnd_set_drag_payload(entry);
        }
        let is_other =
            |dragged: &std::sync::Arc<usize>| ![Selection::Start, Selection::Object(**dragged)].contains(&selection);
        if row.dnd_hover_payload().filter(is_other).is_some() {
            ui.painter().rect_stroke(row.rect, 4.0, (1.5, ui.visuals().selection.bg_fill), egui::StrokeKind::Inside);
        }
        if let Some(child) = row.dnd_release_payload().filter(is_other) {
            self.reparent(*child, selection);
        }
    }

    fn reparent(&mut self, child: usize, parent: Selection) {
        let object_of = |entry| self.preview.object_of(&self.desk.document, entry);
        let parent =
            if let Selection::Object(entry) = parent { object_of(entry).map(|object| (entry, object)) } else { None };
        let Some(object) = object_of(child) else { return self.status = "Mend the errors first.".into() };
        let (grip, parent) =
            (self.preview.grip(object), parent.map(|(entry, object)| (entry, self.preview.frame(object))));
        self.edit(|document| grip.reparent(document, parent));
        self.select(Selection::Object(child));
    }
}

/// Parents are followed by their children. Entries in a cycle come last.
fn rows(document: &Document) -> Vec<(Selection, usize)> {
    let parents = document.parents();
    let mut children = vec![Vec::new(); parents.len()];
    (0..parents.len()).for_each(|entry| parents[entry].into_iter().for_each(|parent| children[parent].push(entry)));
    let (mut rows, mut is_listed) = (vec![(Selection::Stage, 0), (Selection::Start, 1)], vec![false; parents.len()]);
    for root in (0..parents.len()).filter(|&entry| parents[entry].is_none()).chain(0..parents.len()) {
        let mut waiting = vec![(root, 1)];
        while let Some((entry, depth)) = waiting.pop() {
            if !std::mem::replace(&mut is_listed[entry], true) {
                rows.push((Selection::Object(entry), depth));
                waiting.extend(children[entry].iter().rev().map(|&child| (child, depth + 1)));
            }
        }
    }
    rows
}

/// A word for what an object is: its first behaviour, or its part, or its shape.
fn kind(object: &Data) -> &str {
    let is_telling =
        |(key, data): &&(String, Data)| matches!(data, Data::Table(_)) && !PLAIN_KEYS.contains(&key.as_str());
    let shape = || object.get("shape")?.entries().first();
    let key = object.entries().iter().find(is_telling).or_else(shape).map(|entry| entry.0.as_str());
    key.or(object.get("use").map(|_| "part")).unwrap_or("empty")
}

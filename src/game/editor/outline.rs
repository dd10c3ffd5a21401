//! The scene graph, as a list. Dragging one row on to another gives it that parent.

use std::sync::Arc;

use bevy::prelude::Component;
use bevy_egui::egui::{self, Button, RichText, Sense, Ui};
use tiltway::stage::edit::{Data, Document, Summary};

use super::command::EditorCommand;
use super::state::{Editor, Selected};
use crate::game::ui::short;

const INDENT: f32 = 12.0;
const DEEPEST_INDENT: usize = 8;
/// About as many as fit in the panel before it is made wider.
const LETTERS_IN_A_ROW: usize = 22;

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
                    if show_row(ui, editor, row.subject, is_faulty, height) {
                        self.choose(editor, row.subject, ui.input(|input| input.modifiers));
                    }
                });
            }
        });
    }

    /// With Shift, it selects every row from the main selected one to this.
    fn choose(&self, editor: &mut Editor, subject: Selected, modifiers: egui::Modifiers) {
        let Selected::Object(entry) = subject else { return editor.select(subject) };
        let row_of = |subject| self.rows.iter().position(|row| row.subject == subject);
        match (row_of(editor.selection()), row_of(subject)) {
            (Some(from), Some(to)) if modifiers.shift => {
                let between = self.rows[from.min(to)..=from.max(to)].iter().filter_map(|row| match row.subject {
                    Selected::Object(other) if other != entry => Some(other),
                    _ => None,
                });
                let between: Vec<_> = between.chain([entry]).collect();
                let mut entries = editor.selected_entries();
                entries.retain(|selected| !between.contains(selected));
                editor.select_entries([entries, between].concat());
            }
            _ if modifiers.command || editor.chooses_many => editor.toggle(entry),
            _ => editor.select(subject),
        }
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

/// A row's name, the few words beside it, and all that there is to say of it.
fn words_for(document: &Document, subject: Selected) -> [String; 3] {
    let entry = match subject {
        Selected::Stage => {
            let name = document.data().get("name").and_then(Data::as_text).unwrap_or_default();
            return [name, "stage", "The stage's own keys"].map(String::from);
        }
        Selected::Start => return ["Start", "", "Where the ball begins"].map(String::from),
        Selected::PartyStart(index) => {
            return [format!("Party start {}", index + 1), String::new(), "Where a ball of a match begins".into()];
        }
        Selected::Object(entry) => entry,
    };
    let Some(Summary { kind, detail }) = document.objects().get(entry).map(Summary::of) else {
        return Default::default();
    };
    let whole = format!("{kind} {detail}");
    match document.id(entry) {
        Some(id) if id.len() + kind.len() <= LETTERS_IN_A_ROW => [id.into(), kind, whole],
        // The last word says the most, and leaves room for the id.
        Some(id) => [id.into(), kind.rsplit(' ').next().unwrap_or_default().into(), whole],
        None => [whole.clone(), String::new(), whole],
    }
}

/// Says whether it was clicked.
fn show_row(ui: &mut Ui, editor: &mut Editor, subject: Selected, is_faulty: bool, height: f32) -> bool {
    let [name, aside, whole] = words_for(&editor.file.document, subject);
    let is_selected = editor.is_selected(subject);
    let mut title = RichText::new(short(&name, 60));
    let aside = RichText::new(if is_faulty { "error".into() } else { short(&aside, 18) }).size(10.5);
    if is_faulty && !is_selected {
        title = title.color(ui.visuals().error_fg_color);
    }
    let button = Button::selectable(is_selected, title).right_text(aside).truncate();
    let row = ui.add(button.sense(Sense::click_and_drag()).min_size(egui::vec2(ui.available_width(), height)));
    let row = row.on_hover_text(short(&whole, 200));
    if row.double_clicked() {
        editor.pending.push(EditorCommand::FrameSelection);
    }

    if let Selected::Object(entry) = subject {
        row.dnd_set_drag_payload(entry);
    }
    let can_be_parent = |dragged: &Arc<usize>| !subject.is_start() && subject != Selected::Object(**dragged);
    if row.dnd_hover_payload().filter(can_be_parent).is_some() {
        ui.painter().rect_stroke(row.rect, 4.0, (1.5, ui.visuals().selection.bg_fill), egui::StrokeKind::Inside);
    }
    if let Some(child) = row.dnd_release_payload().filter(can_be_parent) {
        reparent(editor, *child, subject);
    }
    row.clicked()
}

/// A selected row takes the rest of the selection with it.
fn reparent(editor: &mut Editor, child: usize, parent: Selected) {
    if !editor.is_selected(Selected::Object(child)) {
        editor.select(Selected::Object(child));
    }
    let parent = if let Selected::Object(entry) = parent { Some(entry) } else { None };
    if let Some(doubt) = editor.doubt_about(parent.as_slice()) {
        editor.status = doubt.into();
        return;
    }
    editor.arrange(|survey, document, entries| survey.reparent(document, entries, parent));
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
    let party_starts = (0..document.party_start_count()).map(Selected::PartyStart);
    rows.extend(party_starts.map(|subject| OutlineRow { subject, depth: 1 }));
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

//! Lays out a table's rows, with the tables and lists within it.

use bevy_egui::egui::collapsing_header::CollapsingState;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use tiltway::source::{Field, Kind, Literal, Presence};
use tiltway::stage::edit::{Address, Data};

use super::row::{FieldEdit, FieldRow};
use super::suggestions::Suggestions;
use super::{new_name, widgets};
use crate::game::editor::state::without_markdown;
use crate::game::ui::short;

const LABEL_WIDTH: f32 = 78.0;
const ITEM_LABEL_WIDTH: f32 = 16.0;
const REMOVE_BUTTON_WIDTH: f32 = 24.0;
/// A longer list starts folded.
const MOST_UNFOLDED_ITEMS: usize = 12;
/// These hold whole objects, which would bury the other keys.
const FOLDED: [&str; 2] = ["part", "legend"];
const MOST_ITEMS: usize = 400;
/// A table with no more fields than this shows its defaults. In a longer one they would bury what is written.
const MOST_FIELDS_WITH_DEFAULTS: usize = 7;
/// A longer menu of keys has two columns.
const LONGEST_COLUMN: usize = 14;
/// An object shows these even when they are not written.
const ALWAYS_SHOWN: [&str; 3] = ["id", "position", "rotation"];
/// A table has only one key of each of these.
const EXCLUSIVE_KEYS: [&[&str]; 2] =
    [&["box", "sphere", "mesh", "cylinder", "prism", "lathe", "track"], &["straight", "turn", "loop", "to"]];
/// The buttons under a track's path, each with the keys of the piece that it adds.
const TRACK_PIECES: [(&str, &[(&str, f64)]); 4] = [
    ("+ Straight", &[("straight", 8.0)]),
    ("+ Left", &[("turn", 90.0), ("radius", 8.0)]),
    ("+ Right", &[("turn", -90.0), ("radius", 8.0)]),
    ("+ Loop", &[("loop", 360.0), ("radius", 6.0), ("shift", 6.0)]),
];

/// Draws a value, and gathers the edits that are made to it.
pub struct InspectorForm<'a> {
    suggestions: Suggestions<'a>,
    pub edits: Vec<FieldEdit>,
}

impl<'a> InspectorForm<'a> {
    pub fn new(suggestions: Suggestions<'a>) -> Self {
        Self { suggestions, edits: Vec::new() }
    }

    pub fn table(&mut self, ui: &mut Ui, fields: &'static [Field], address: &Address, table: &Data) {
        let is_object = address.entry().is_some_and(|entry| *address == Address::object(entry));
        let is_shown = |field: &Field| match field.presence {
            _ if table.get(field.key).is_some() => true,
            _ if is_object => ALWAYS_SHOWN.contains(&field.key),
            Presence::Default(_) => fields.len() <= MOST_FIELDS_WITH_DEFAULTS,
            _ => field.presence == Presence::Required,
        };
        let mut addable = Vec::new();
        for field in fields.iter().filter(|field| is_inspected(field, address)) {
            if is_shown(field) {
                self.field(ui, field, address, table);
            } else {
                addable.push(field);
            }
        }
        for (key, _) in table.entries() {
            if fields.iter().all(|field| field.key != key) {
                ui.horizontal(|ui| {
                    ui.colored_label(ui.visuals().error_fg_color, format!("{} is not a key", short(key, 24)));
                    self.remove_button(ui, &address.key(key));
                });
            }
        }
        if !addable.is_empty() {
            let table_name = address.last_key().unwrap_or("stage");
            let label = if is_object { "+ Key or behaviour".into() } else { format!("+ {table_name} key") };
            ui.menu_button(label, |ui| self.menu_of_keys(ui, &addable, address, table));
        }
    }

    fn field(&mut self, ui: &mut Ui, field: &'static Field, table_address: &Address, table: &Data) {
        let default = if let Presence::Default(literal) = field.presence { Some(literal.into()) } else { None };
        let row = FieldRow {
            label: field.key,
            help: field.help,
            kind: &field.kind,
            address: &table_address.key(field.key),
            data: table.get(field.key),
            default: default.as_ref(),
            is_removable: field.presence != Presence::Required,
        };
        self.row(ui, row, None);
    }

    fn menu_of_keys(&mut self, ui: &mut Ui, fields: &[&'static Field], address: &Address, table: &Data) {
        let rows = if fields.len() > LONGEST_COLUMN { fields.len().div_ceil(2) } else { fields.len() };
        ui.horizontal_top(|ui| {
            for column in fields.chunks(rows) {
                ui.vertical(|ui| {
                    for field in column {
                        if ui.button(field.key).on_hover_text(without_markdown(field.help)).clicked() {
                            self.add_key(field, address, table);
                        }
                    }
                });
            }
        });
    }

    fn add_key(&mut self, field: &'static Field, table_address: &Address, table: &Data) {
        let address = table_address.key(field.key);
        let data = match field.presence {
            Presence::Default(Literal::Flag(flag)) => Data::Flag(!flag),
            Presence::Default(literal) => literal.into(),
            _ => self.suggestions.start_for(&address, &field.kind),
        };
        self.edits.push(FieldEdit::Set(address, data));
        let rivals = EXCLUSIVE_KEYS.into_iter().filter(|keys| keys.contains(&field.key)).flatten();
        for rival in rivals.filter(|key| table.get(key).is_some()) {
            self.edits.push(FieldEdit::Remove(table_address.key(rival)));
        }
    }

    /// `move_up` is the edit that moves an item up its list.
    fn row(&mut self, ui: &mut Ui, row: FieldRow, move_up: Option<FieldEdit>) {
        ui.push_id(row.address, |ui| {
            let Some(data) = row.nested_data() else {
                ui.horizontal(|ui| self.first_line(ui, row, move_up));
                return;
            };
            let starts_open =
                !row.is_item() && data.items().len() <= MOST_UNFOLDED_ITEMS && !FOLDED.contains(&row.label);
            let state = CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("fold"), starts_open);
            ui.spacing_mut().indent = 12.0;
            state.show_header(ui, |ui| self.first_line(ui, row, move_up)).body(|ui| self.nested_rows(ui, row, data));
        });
    }

    /// The label, the value or a summary of it, and the buttons.
    fn first_line(&mut self, ui: &mut Ui, row: FieldRow, move_up: Option<FieldEdit>) {
        show_label(ui, row);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if row.is_removable && row.data.is_some() {
                self.remove_button(ui, row.address);
            } else {
                ui.add_space(REMOVE_BUTTON_WIDTH);
            }
            if let Some(move_up) = move_up
                && ui.small_button("⏶").on_hover_text("Move up").clicked()
            {
                self.edits.push(move_up);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                self.edits.extend(widgets::way_button(ui, row, &self.suggestions));
                if let Some(data) = row.nested_data() {
                    ui.add(egui::Label::new(RichText::new(summary(data)).weak()).truncate());
                } else if let Some(edit) = widgets::show(ui, row, &self.suggestions) {
                    self.edits.push(edit);
                }
            });
        });
    }

    fn nested_rows(&mut self, ui: &mut Ui, parent: FieldRow, data: &Data) {
        let child = FieldRow { help: "", default: None, is_removable: true, ..parent };
        match parent.written_kind() {
            Kind::Table(fields) => self.table(ui, fields, parent.address, data),
            Kind::Names(kind) => {
                for (label, value) in data.entries().iter().take(MOST_ITEMS) {
                    let address = &parent.address.key(label);
                    self.row(ui, FieldRow { label, kind, address, data: Some(value), ..child }, None);
                }
                let added =
                    ui.horizontal_wrapped(|ui| new_name::show(ui, parent.address, data, kind, &self.suggestions));
                self.edits.extend(added.inner);
            }
            Kind::List(kind) => {
                for (index, item) in data.items().iter().enumerate().take(MOST_ITEMS) {
                    let label = &(index + 1).to_string();
                    let address = &parent.address.item(index);
                    let move_up = (index > 0).then(|| FieldEdit::MoveUp(parent.address.clone(), index));
                    self.row(ui, FieldRow { label, kind, address, data: Some(item), ..child }, move_up);
                }
                ui.horizontal_wrapped(|ui| self.add_item_buttons(ui, parent.address, kind));
            }
            _ => {}
        }
    }

    fn add_item_buttons(&mut self, ui: &mut Ui, list: &Address, kind: &'static Kind) {
        let is_track_path = fields_in(kind).iter().any(|field| field.key == "straight");
        if is_track_path {
            for (name, keys) in TRACK_PIECES {
                if ui.small_button(name).clicked() {
                    let piece = Data::table(keys.iter().map(|&(key, number)| (key, number.into())));
                    self.edits.push(FieldEdit::Push(list.clone(), piece));
                }
            }
        } else if ui.button("+ Another").clicked() {
            self.edits.push(FieldEdit::Extend(list.clone(), kind));
        }
    }

    fn remove_button(&mut self, ui: &mut Ui, address: &Address) {
        if ui.add(egui::Button::new("×").small().frame_when_inactive(false)).on_hover_text("Take out").clicked() {
            self.edits.push(FieldEdit::Remove(address.clone()));
        }
    }
}

/// The outline has the objects, `format` is not for editing, and a free table such as `meta` is for other tools.
fn is_inspected(field: &Field, table: &Address) -> bool {
    let is_of_stage = *table == Address::TOP && matches!(field.key, "object" | "format");
    !is_of_stage && !matches!(field.kind, Kind::Free)
}

fn show_label(ui: &mut Ui, row: FieldRow) {
    let mut text = RichText::new(row.label);
    if row.nested_data().is_some() {
        text = text.strong();
    } else if row.data.is_none() {
        text = text.weak();
    }
    let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(egui::vec2(if row.is_item() { ITEM_LABEL_WIDTH } else { LABEL_WIDTH }, size.y));
        ui.add(egui::Label::new(text).truncate())
    });
    label.inner.on_hover_text(format!("{}\n{}", without_markdown(row.help), row.kind.describe()).trim());
}

/// The fields of a table, or of each table in a list.
pub fn fields_in(kind: &Kind) -> &[Field] {
    match kind {
        Kind::Table(fields) => fields,
        Kind::List(item) => fields_in(item),
        _ => &[],
    }
}

/// A few words for a table that may be folded: its plain values.
fn summary(data: &Data) -> String {
    let words = data.entries().iter().take(4).filter_map(|(key, data)| match data {
        Data::Text(text) => Some(format!("{key} {}", short(text, 16))),
        Data::Number(number) => Some(format!("{key} {number}")),
        Data::Flag(true) => Some(key.clone()),
        Data::List(_) if data.as_vector().is_some() && key != "box" => Some(data.to_string()),
        _ => None,
    });
    words.collect::<Vec<_>>().join(", ")
}

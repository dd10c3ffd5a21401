//! A widget for each kind of plain value. Each gives the new value, if it was changed.

use bevy::prelude::{ColorToPacked, Srgba};
use bevy_egui::egui::{self, Ui};
use tiltway::source::Kind;
use tiltway::stage::edit::{Address, Data, sample, way_written};

use super::numbers::{self, number_or_arithmetic};
use super::row::{FieldEdit, FieldRow};
use super::suggestions::{Suggestions, has_suggestions};
use super::text_field::text_field;
use crate::game::ui::short;

pub fn show(ui: &mut Ui, row: FieldRow, suggestions: &Suggestions) -> Option<FieldEdit> {
    let data = match value(ui, row, row.written_kind(), row.data.or(row.default), suggestions)? {
        Data::Text(text) if text.is_empty() && row.is_removable => return Some(FieldEdit::Remove(row.address.clone())),
        Data::Text(text) if ways(row.kind).iter().any(|way| matches!(way, Kind::Number { .. })) => {
            number_or_arithmetic(&text)
        }
        data => data,
    };
    Some(FieldEdit::Set(row.address.clone(), data))
}

/// For a value that can be written in several ways: a button that goes on to the next, and keeps what it can.
pub fn way_button(ui: &mut Ui, row: FieldRow, suggestions: &Suggestions) -> Option<FieldEdit> {
    let ways = ways(row.kind);
    let current = ways.iter().position(|&way| std::ptr::eq(way, row.written_kind())).filter(|_| ways.len() > 1)?;
    let next = ways[(current + 1) % ways.len()];
    if !ui.small_button("↔").on_hover_text(format!("Write it as {}", next.describe())).clicked() {
        return None;
    }
    let kept = row.data.and_then(|data| rewritten(data, row.written_kind(), next));
    let data = kept.or_else(|| suggestions.first(row.address, next)).unwrap_or_else(|| sample(row.address, next));
    Some(FieldEdit::Set(row.address.clone(), data))
}

fn ways(kind: &'static Kind) -> Vec<&'static Kind> {
    if let Kind::Either(kinds) = kind { kinds.iter().flat_map(ways).collect() } else { vec![kind] }
}

/// The same value as another kind, if it can be one.
fn rewritten(data: &Data, from: &Kind, to: &'static Kind) -> Option<Data> {
    let first = || data.items().first().cloned();
    match (from, to) {
        (_, Kind::List(_)) => Some(Data::List(vec![data.clone()])),
        (Kind::List(_), _) => first().filter(|first| way_written(std::slice::from_ref(to), first).is_some()),
        (Kind::Number { .. }, Kind::Pair { .. }) => Some(Data::List(vec![data.clone(); 2])),
        (Kind::Pair { .. }, Kind::Number { .. }) => first(),
        (Kind::Text | Kind::Name, Kind::Table(fields)) if fields.iter().any(|field| field.key == "use") => {
            Some(Data::table([("use", data.clone())]))
        }
        _ => None,
    }
}

fn value(ui: &mut Ui, row: FieldRow, kind: &Kind, data: Option<&Data>, suggestions: &Suggestions) -> Option<Data> {
    if let Some(data) = data.filter(|data| numbers::can_show(kind, data)) {
        return numbers::show(ui, row.address, kind, data);
    }
    match (kind, data) {
        (Kind::Flag, Some(&Data::Flag(mut flag))) => ui.checkbox(&mut flag, "").changed().then_some(Data::Flag(flag)),
        (Kind::Colour, Some(Data::Text(text))) => colour(ui, text),
        (Kind::Choice(words), Some(Data::Text(text))) => choice(ui, text, words),
        (Kind::Text | Kind::Object | Kind::Name, None | Some(Data::Text(_))) => {
            let picked = menu_of_names(ui, row.address, kind, suggestions);
            let written = data.and_then(Data::as_text).unwrap_or_default();
            let typed = text_field(ui, row.address, written, f32::INFINITY);
            picked.or(typed).map(Data::Text)
        }
        _ => ui.button("Missing or wrong: mend it").clicked().then(|| sample(row.address, kind)),
    }
}

fn menu_of_names(ui: &mut Ui, address: &Address, kind: &Kind, suggestions: &Suggestions) -> Option<String> {
    if !has_suggestions(address, kind) {
        return None;
    }
    let mut picked = None;
    ui.menu_button("⏷", |ui| {
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            let names = suggestions.all(address, kind);
            if names.is_empty() {
                ui.label("There are none yet.");
            }
            for name in names {
                if ui.button(short(&name, 40)).clicked() {
                    picked = Some(name);
                }
            }
        });
    });
    picked
}

fn colour(ui: &mut Ui, text: &str) -> Option<Data> {
    let mut channels = Srgba::hex(text).unwrap_or(Srgba::WHITE).to_u8_array_no_alpha();
    let is_changed = ui.color_edit_button_srgb(&mut channels).changed();
    ui.weak(short(text, 9));
    is_changed.then(|| Data::Text(Srgba::from_u8_array_no_alpha(channels).to_hex().to_lowercase()))
}

fn choice(ui: &mut Ui, text: &str, words: &[&'static str]) -> Option<Data> {
    let mut chosen = text;
    egui::ComboBox::from_id_salt("choice").selected_text(short(text, 16)).height(400.0).show_ui(ui, |ui| {
        for word in words {
            ui.selectable_value(&mut chosen, word, *word);
        }
    });
    (chosen != text).then(|| chosen.into())
}

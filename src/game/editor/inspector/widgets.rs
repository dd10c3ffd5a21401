//! A widget for each kind of plain value. Each gives the new value, if it was changed.

use std::ops::RangeInclusive;

use bevy::prelude::{ColorToPacked, Srgba};
use bevy_egui::egui::{self, DragValue, Ui};
use tiltway::source::Kind;
use tiltway::stage::edit::{Data, sample};

use super::row::{FieldEdit, FieldRow};
use super::suggestions::{Suggestions, has_suggestions};
use crate::game::ui::short;

/// How a number is dragged and shown.
struct NumberFormat {
    range: RangeInclusive<f64>,
    /// The change for each point that the mouse moves.
    speed: f64,
    decimals: usize,
    suffix: String,
}

impl NumberFormat {
    fn new(range: RangeInclusive<f64>, unit: &str) -> Self {
        let speed = match unit {
            "m" | "s" => 0.05,
            "m/s" | "m/s²" => 0.1,
            "degrees" | "degrees a second" => 1.0,
            "per metre" => 0.001,
            _ => 0.01,
        };
        Self { range, speed, decimals: 3, suffix: String::new() }
    }

    /// A lone number has room for a short unit.
    fn with_suffix(range: RangeInclusive<f64>, unit: &str) -> Self {
        let suffix = match unit {
            "degrees" => "°".into(),
            "m" | "s" | "m/s" => format!(" {unit}"),
            _ => String::new(),
        };
        Self { suffix, ..Self::new(range, unit) }
    }

    fn whole(range: RangeInclusive<f64>) -> Self {
        Self { range, speed: 0.05, decimals: 0, suffix: String::new() }
    }
}

pub fn show(ui: &mut Ui, row: FieldRow, suggestions: &Suggestions) -> Option<FieldEdit> {
    match value(ui, row, row.kind, row.data.or(row.default), suggestions)? {
        Data::Text(text) if text.is_empty() && row.is_removable => Some(FieldEdit::Remove(row.address.clone())),
        data => Some(FieldEdit::Set(row.address.clone(), data)),
    }
}

fn value(ui: &mut Ui, row: FieldRow, kind: &Kind, data: Option<&Data>, suggestions: &Suggestions) -> Option<Data> {
    match (kind, data) {
        (Kind::Either(kinds), Some(data)) => either(ui, row, kinds, data, suggestions),
        (Kind::Number { min, max, unit }, Some(&Data::Number(old))) => {
            number(ui, old, &NumberFormat::with_suffix(*min..=*max, unit), ui.available_width()).map(Data::Number)
        }
        (Kind::Whole { min, max }, Some(&Data::Number(old))) => {
            number(ui, old, &NumberFormat::whole(*min..=*max), ui.available_width()).map(|new| new.round().into())
        }
        (Kind::Flag, Some(&Data::Flag(mut flag))) => ui.checkbox(&mut flag, "").changed().then_some(Data::Flag(flag)),
        (Kind::Vector { max, unit }, Some(data)) if fits(kind, data) => {
            numbers(ui, data, &NumberFormat::new(-max..=*max, unit))
        }
        (Kind::Direction, Some(data)) if fits(kind, data) => numbers(ui, data, &NumberFormat::new(-1e9..=1e9, "")),
        (Kind::Pair { min, max }, Some(data)) if fits(kind, data) => {
            numbers(ui, data, &NumberFormat::new(*min..=*max, "m"))
        }
        (Kind::Colour, Some(Data::Text(text))) => colour(ui, text),
        (Kind::Choice(words), Some(Data::Text(text))) => choice(ui, text, words),
        (Kind::Text | Kind::Object | Kind::Name, None | Some(Data::Text(_))) => {
            let picked = menu_of_names(ui, row.label, kind, suggestions);
            let typed = text_field(ui, row, data.and_then(Data::as_text).unwrap_or_default());
            picked.or(typed).map(Data::Text)
        }
        _ => ui.button("Missing or wrong: mend it").clicked().then(|| sample(row.address, kind)),
    }
}

/// A value that can be written in several ways, with a button that goes on to the next way.
fn either(ui: &mut Ui, row: FieldRow, kinds: &[Kind], data: &Data, suggestions: &Suggestions) -> Option<Data> {
    let current = kinds.iter().position(|kind| fits(kind, data)).unwrap_or(0);
    let next = &kinds[(current + 1) % kinds.len()];
    let is_switched = ui.small_button("↔").on_hover_text(format!("Write it as {}", next.describe())).clicked();
    let changed = value(ui, row, &kinds[current], Some(data), suggestions);
    if changed.is_none() && is_switched {
        if matches!(next, Kind::List(_)) {
            return Some(Data::List(vec![data.clone()]));
        }
        return Some(suggestions.first(row.label, next).unwrap_or_else(|| sample(row.address, next)));
    }
    changed
}

fn menu_of_names(ui: &mut Ui, key: &str, kind: &Kind, suggestions: &Suggestions) -> Option<String> {
    if !has_suggestions(key, kind) {
        return None;
    }
    let mut picked = None;
    ui.menu_button("⏷", |ui| {
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            let names = suggestions.all(key, kind);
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

/// What is typed counts when the field is left, so that half a name is never looked up.
fn text_field(ui: &mut Ui, row: FieldRow, written: &str) -> Option<String> {
    let id = egui::Id::new(row.address);
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.into());
    let field = ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(f32::INFINITY));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != written).then_some(typed)
}

fn fits(kind: &Kind, data: &Data) -> bool {
    let are_numbers = |count| data.items().len() == count && data.items().iter().all(|item| item.as_number().is_some());
    match kind {
        Kind::Number { .. } | Kind::Whole { .. } => data.as_number().is_some(),
        Kind::Vector { .. } | Kind::Direction => are_numbers(3),
        Kind::Pair { .. } => are_numbers(2),
        _ => data.as_text().is_some(),
    }
}

fn numbers(ui: &mut Ui, old: &Data, format: &NumberFormat) -> Option<Data> {
    let spacing = ui.spacing_mut();
    spacing.item_spacing.x = 2.0;
    spacing.button_padding.x = 2.0;
    spacing.interact_size.x = 24.0;
    let width = ui.available_width() / old.items().len() as f32 - 2.0;
    let mut items = Vec::new();
    for item in old.items() {
        let changed = number(ui, item.as_number()?, format, width);
        items.push(changed.map_or_else(|| item.clone(), Data::Number));
    }
    let new = Data::List(items);
    (new != *old).then_some(new)
}

fn number(ui: &mut Ui, old: f64, format: &NumberFormat, width: f32) -> Option<f64> {
    let mut new = old;
    let widget = DragValue::new(&mut new)
        .range(format.range.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(format.speed)
        .suffix(format.suffix.as_str())
        .max_decimals(format.decimals)
        // Adding zero turns -0 into 0.
        .custom_formatter(|number, _| format!("{}", (number * 1000.0).round() / 1000.0 + 0.0));
    let response = ui.add_sized([width.clamp(24.0, 90.0), ui.spacing().interact_size.y], widget);
    // Leaving a field gives back its rounded text, which is no edit.
    (response.changed() && new.is_finite() && (new - old).abs() > 0.0005).then_some(new)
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

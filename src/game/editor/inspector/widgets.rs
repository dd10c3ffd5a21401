//! A widget for each kind of plain value.

use bevy::prelude::{ColorToPacked, Srgba};
use bevy_egui::egui::{self, DragValue, Ui};
use tiltway::source::Kind;
use tiltway::stage::edit::{Data, sample};

use super::{Change, Form, Slot};
use crate::game::ui::short;

impl Form<'_> {
    pub(super) fn widget(&mut self, ui: &mut Ui, slot: Slot) {
        let changed = self.value(ui, slot, slot.kind, slot.data.or(slot.default));
        self.changes.extend(changed.map(|data| match data {
            Data::Text(text) if text.is_empty() && slot.can_go => Change::Remove(slot.address.clone()),
            data => Change::Set(slot.address.clone(), data),
        }));
    }

    /// Gives the new value, if it was changed.
    fn value(&self, ui: &mut Ui, slot: Slot, kind: &Kind, data: Option<&Data>) -> Option<Data> {
        match (kind, data) {
            (Kind::Either(kinds), Some(data)) => {
                let own = kinds.iter().position(|kind| fits(kind, data)).unwrap_or(0);
                let next = &kinds[(own + 1) % kinds.len()];
                let switch = ui.small_button("↔").on_hover_text(format!("Write it as {}", next.describe())).clicked();
                let switched =
                    switch.then(|| self.names.first(slot.label, next).unwrap_or_else(|| sample(slot.address, next)));
                self.value(ui, slot, &kinds[own], Some(data)).or(switched)
            }
            (Kind::Number { min, max, unit }, Some(&Data::Number(value))) => {
                number(ui, value, (*min, *max), unit).map(Data::Number)
            }
            (Kind::Whole { min, max }, Some(&Data::Number(value))) => {
                number(ui, value, (*min, *max), "whole").map(|it| it.round().into())
            }
            (Kind::Flag, Some(&Data::Flag(mut flag))) => {
                ui.checkbox(&mut flag, "").changed().then_some(Data::Flag(flag))
            }
            (Kind::Vector { max, unit }, Some(data)) if fits(kind, data) => numbers(ui, data, (-max, *max), unit),
            (Kind::Direction, Some(data)) if fits(kind, data) => numbers(ui, data, (-1e9, 1e9), ""),
            (Kind::Pair { min, max }, Some(data)) if fits(kind, data) => numbers(ui, data, (*min, *max), "m"),
            (Kind::Colour, Some(Data::Text(text))) => colour(ui, text),
            (Kind::Choice(words), Some(Data::Text(text))) => choice(ui, text, words),
            (Kind::Text | Kind::Object | Kind::Name, None | Some(Data::Text(_))) => {
                self.text(ui, slot, kind, data.and_then(Data::as_text).unwrap_or_default()).map(Data::Text)
            }
            _ => ui.button("Missing or wrong: mend it").clicked().then(|| sample(slot.address, kind)),
        }
    }

    /// What is typed counts when the field is left, so that half a name is never looked up.
    fn text(&self, ui: &mut Ui, slot: Slot, kind: &Kind, written: &str) -> Option<String> {
        let mut picked = None;
        if super::names::has_names(slot.label, kind) {
            ui.menu_button("⏷", |ui| {
                egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    let names = self.names.all(slot.label, kind);
                    if names.is_empty() {
                        ui.label("There are none yet.");
                    }
                    picked = names.into_iter().filter(|name| ui.button(short(name, 40)).clicked()).last();
                });
            });
        }
        let id = egui::Id::new(slot.address);
        let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| written.into());
        let field = ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(f32::INFINITY));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed.clone()));
        }
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        picked.or((field.lost_focus() && !is_cancelled && typed != written).then_some(typed))
    }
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

fn number(ui: &mut Ui, old: f64, range: (f64, f64), unit: &str) -> Option<f64> {
    let suffix = match unit {
        "degrees" => "°".into(),
        "m" | "s" | "m/s" => format!(" {unit}"),
        _ => String::new(),
    };
    dragged(ui, old, range, unit, &suffix, ui.available_width())
}

fn numbers(ui: &mut Ui, data: &Data, range: (f64, f64), unit: &str) -> Option<Data> {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) =
        (2.0, 2.0, 24.0);
    let width = ui.available_width() / data.items().len() as f32 - 2.0;
    let item =
        |item: &Data| dragged(ui, item.as_number()?, range, unit, "", width).map(Data::Number).or(Some(item.clone()));
    data.items().iter().map(item).collect::<Option<_>>().map(Data::List).filter(|new| new != data)
}

fn dragged(ui: &mut Ui, old: f64, (min, max): (f64, f64), unit: &str, suffix: &str, width: f32) -> Option<f64> {
    let speed = match unit {
        "m" | "s" | "whole" => 0.05,
        "m/s" | "m/s²" => 0.1,
        "degrees" | "degrees a second" => 1.0,
        "per metre" => 0.001,
        _ => 0.01,
    };
    let mut new = old;
    let widget = DragValue::new(&mut new).range(min..=max).clamp_existing_to_range(false).update_while_editing(false);
    let widget = widget.speed(speed).suffix(suffix).max_decimals(if unit == "whole" { 0 } else { 3 });
    let widget = widget.custom_formatter(|number, _| format!("{}", (number * 1000.0).round() / 1000.0 + 0.0));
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
        words.iter().for_each(|word| _ = ui.selectable_value(&mut chosen, word, *word));
    });
    (chosen != text).then(|| chosen.into())
}

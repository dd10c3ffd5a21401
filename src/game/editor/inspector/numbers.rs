//! The widgets for a number and for a vector. Any number can be typed as arithmetic, and is then shown as that text.

use std::cell::Cell;
use std::ops::RangeInclusive;

use bevy_egui::egui::{DragValue, Ui};
use tiltway::source::Kind;
use tiltway::stage::edit::{Address, Data};

use super::text_field::text_field;

/// A vector with longer arithmetic than this has a line for each of its numbers.
const LONGEST_BESIDE_OTHERS: usize = 6;
const WIDEST_NUMBER: f32 = 90.0;
/// What a text field adds to the width of its text.
const FIELD_MARGIN: f32 = 8.0;

/// How a number is dragged and shown.
struct NumberFormat {
    range: RangeInclusive<f64>,
    /// The change for each point that the mouse moves.
    speed: f64,
    decimals: usize,
    suffix: String,
}

impl NumberFormat {
    fn of(kind: &Kind) -> Self {
        match *kind {
            Kind::Number { min, max, unit } => Self::with_suffix(min..=max, unit),
            Kind::Whole { min, max } => Self { range: min..=max, speed: 0.05, decimals: 0, suffix: String::new() },
            Kind::Vector { max, unit } => Self::new(-max..=max, unit),
            Kind::Pair { min, max } => Self::new(min..=max, "m"),
            _ => Self::new(-1e9..=1e9, ""),
        }
    }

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
}

/// Whether the kind is of numbers, and as many are written as it takes.
pub fn can_show(kind: &Kind, data: &Data) -> bool {
    let is_one = |data: &Data| matches!(data, Data::Number(_) | Data::Text(_));
    let are = |count| data.items().len() == count && data.items().iter().all(is_one);
    match kind {
        Kind::Number { .. } | Kind::Whole { .. } => is_one(data),
        Kind::Vector { .. } | Kind::Direction => are(3),
        Kind::Pair { .. } => are(2),
        _ => false,
    }
}

/// Gives the new value, if it was changed.
pub fn show(ui: &mut Ui, address: &Address, kind: &Kind, data: &Data) -> Option<Data> {
    let format = NumberFormat::of(kind);
    let Data::List(old) = data else { return one(ui, address, data, &format, ui.available_width()) };
    let spacing = ui.spacing_mut();
    spacing.item_spacing.x = 2.0;
    spacing.button_padding.x = 2.0;
    spacing.interact_size.x = 24.0;
    let is_stacked = old.iter().filter_map(Data::as_text).any(|text| text.len() > LONGEST_BESIDE_OTHERS);
    let width = ui.available_width() / if is_stacked { 1.0 } else { old.len() as f32 } - 2.0;
    let mut new = old.clone();
    let mut show_each = |ui: &mut Ui| {
        for (index, item) in old.iter().enumerate() {
            if let Some(changed) = one(ui, &address.item(index), item, &format, width) {
                new[index] = changed;
            }
        }
    };
    if is_stacked {
        ui.vertical(show_each);
    } else {
        show_each(ui);
    }
    (new != *old).then_some(Data::List(new))
}

pub fn number_or_arithmetic(typed: &str) -> Data {
    let typed = typed.trim().replace('−', "-");
    match typed.parse::<f64>() {
        Ok(number) if number.is_finite() => Data::Number(number),
        _ => Data::Text(typed),
    }
}

fn one(ui: &mut Ui, address: &Address, old: &Data, format: &NumberFormat, width: f32) -> Option<Data> {
    let new = match old {
        Data::Text(text) => number_or_arithmetic(&text_field(ui, address, text, width - FIELD_MARGIN)?),
        _ => number(ui, old.as_number()?, format, width)?,
    };
    (new.as_text() != Some("")).then_some(new)
}

fn number(ui: &mut Ui, old: f64, format: &NumberFormat, width: f32) -> Option<Data> {
    let mut new = old;
    let arithmetic = Cell::new(None);
    let parse = |typed: &str| {
        let data = number_or_arithmetic(typed);
        let number = data.as_number();
        arithmetic.set(number.is_none().then_some(data));
        number
    };
    let widget = DragValue::new(&mut new)
        .range(format.range.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(format.speed)
        .suffix(format.suffix.as_str())
        .max_decimals(format.decimals)
        .custom_parser(parse)
        // Adding zero turns -0 into 0.
        .custom_formatter(|number, _| format!("{}", (number * 1000.0).round() / 1000.0 + 0.0));
    let response = ui.add_sized([width.clamp(24.0, WIDEST_NUMBER), ui.spacing().interact_size.y], widget);
    // Leaving a field gives back its rounded text, which is no edit.
    let is_changed = response.changed() && new.is_finite() && (new - old).abs() > 0.0005;
    let new = if format.decimals == 0 { new.round() } else { new };
    arithmetic.take().or(is_changed.then_some(Data::Number(new)))
}

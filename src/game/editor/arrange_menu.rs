//! The toolbar's Arrange menu.

use bevy_egui::egui::{self, Button, Ui};
use tiltway::stage::edit::Side;

use super::command::{Arrangement, EditorCommand};
use super::keys::shortcut_of;
use super::state::Editor;

/// Each axis, with the names of its least side, its middle and its most side, as the start faces.
const AXES: [(&str, [&str; 3]); 3] =
    [("X", ["Left", "Middle", "Right"]), ("Y", ["Bottom", "Middle", "Top"]), ("Z", ["Front", "Middle", "Back"])];
const SIDES: [Side; 3] = [Side::Least, Side::Middle, Side::Most];

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let count = editor.selected_entries().len();
    let mut item = |ui: &mut Ui, name: &str, arrangement| {
        let (fewest, help) = needs_and_help(arrangement);
        let command = EditorCommand::Arrange(arrangement);
        let button = ui.add_enabled(count >= fewest, Button::new(name).shortcut_text(shortcut_of(command)));
        if button.on_hover_text(help).on_disabled_hover_text(format!("{help}. Select {fewest} or more")).clicked() {
            editor.pending.push(command);
        }
    };
    egui::Grid::new("arrange").show(ui, |ui| {
        for (title, arrangement) in
            [("Mirror", Arrangement::Mirror as fn(usize) -> Arrangement), ("Spread", Arrangement::Spread)]
        {
            ui.weak(title);
            for (axis, (name, _)) in AXES.into_iter().enumerate() {
                item(ui, name, arrangement(axis));
            }
            ui.end_row();
        }
        for (axis, (name, sides)) in AXES.into_iter().enumerate() {
            ui.weak(format!("Align {name}"));
            for (side, name) in SIDES.into_iter().zip(sides) {
                item(ui, name, Arrangement::Align(axis, side));
            }
            ui.end_row();
        }
    });
    ui.separator();
    item(ui, "Drop to the surface", Arrangement::Drop);
    item(ui, "Make a part", Arrangement::MakePart);
}

/// The fewest objects that it takes, and what it does.
fn needs_and_help(arrangement: Arrangement) -> (usize, &'static str) {
    match arrangement {
        Arrangement::Mirror(_) => (1, "Flip the selection along this axis"),
        Arrangement::Align(..) => (2, "Line the selection up with the object that was selected last"),
        Arrangement::Spread(_) => (3, "Make the gaps along this axis equal"),
        Arrangement::Drop => (1, "Stand each object on what is below it, and lay it on the slope"),
        Arrangement::MakePart => (1, "Make the selection a part that can be used again"),
    }
}

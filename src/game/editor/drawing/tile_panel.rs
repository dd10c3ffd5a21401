//! The panel that changes one picked tile.

use bevy::math::DVec3;
use bevy_egui::egui::{self, Align2, Context, Rect, Ui, vec2};
use tiltway::stage::edit::drawing::{Cell, TileMap};

use super::wiring::NO_WIRE_HERE;
use crate::game::editor::inspector::{self, NearbyFiles};
use crate::game::editor::state::Editor;

const WIDTH: f32 = 290.0;
const MARGIN: egui::Vec2 = vec2(4.0, -4.0);

/// Says whether it stays open.
pub fn show(
    context: &Context,
    picture: Rect,
    editor: &mut Editor,
    files: &NearbyFiles,
    map: &TileMap,
    cell: Cell,
) -> bool {
    let area = egui::Area::new("tile".into()).pivot(Align2::LEFT_BOTTOM).fixed_pos(picture.left_bottom() + MARGIN);
    let mut stays_open = map.symbol(cell).is_some();
    area.show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.horizontal(|ui| {
                stays_open &= !ui.small_button("×").on_hover_text("Close").clicked();
                ui.strong(format!("The tile in column {}, row {}", cell.column, cell.row));
            });
            ui.weak(NO_WIRE_HERE);
            ui.horizontal_wrapped(|ui| buttons(ui, editor, map, cell));
            if let Some(change) = map.change(&editor.file.document, cell) {
                let height = picture.height() / 2.0;
                let list = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                list.show(ui, |ui| inspector::show_tile_change(ui, editor, files, &change));
            }
        });
    });
    stays_open
}

fn buttons(ui: &mut Ui, editor: &mut Editor, map: &TileMap, cell: Cell) {
    let step = editor.grid.metres;
    let nudges = [
        ("Turn left", "rotation", DVec3::Y * 90.0),
        ("Raise", "position", DVec3::Y * step),
        ("Lower", "position", DVec3::NEG_Y * step),
    ];
    let stage = editor.preview.stage.clone();
    for (name, key, by) in nudges {
        if ui.button(name).clicked() {
            editor.edit(|document| map.nudge(document, &stage, cell, key, by));
        }
    }
    if map.change(&editor.file.document, cell).is_none() {
        if ui.button("Other keys").on_hover_text("Give this tile any key that an object can have").clicked() {
            editor.edit(|document| map.open_change(document, cell));
        }
    } else if ui.button("Reset").on_hover_text("Make it as the legend has it").clicked() {
        editor.edit(|document| map.drop_change(document, cell));
    }
}

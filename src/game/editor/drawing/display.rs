//! Draws the selection's knobs, cells, brushes and menus over the picture.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Painter, Pos2, Rect, vec2};

use super::gesture::{Gesture, Popup, Work};
use super::knobs::{Knob, tag, uncrowded};
use super::lens::Lens;
use super::painting::Brush;
use super::state::Drawing;
use super::{painting, shaping, tile_panel, wiring};
use crate::game::editor::control_report::name_point;
use crate::game::editor::inspector::NearbyFiles;
use crate::game::editor::state::{Editing, Editor, IsEditing};
use crate::game::overlay::{EguiHost, Sketch};
use crate::game::palette::{GRAPE, SUN};
use crate::game::view::View;

/// From the pointer to the words beside it.
const BESIDE: egui::Vec2 = vec2(16.0, 14.0);

pub fn show_tools(
    mut editor: Editing<Editor>,
    tools: Single<(&mut Drawing, &NearbyFiles), IsEditing>,
    cameras: Query<&Camera, With<View>>,
    host: Res<EguiHost>,
    mut sketch: ResMut<Sketch>,
) {
    let (mut drawing, nearby_files) = tools.into_inner();
    let editor = &mut **editor;
    drawing.follow_selection(editor);
    let Some((context, camera)) = host.context().zip(cameras.iter().next()) else { return };
    let Some((entry, picture)) = drawing.entry.zip(drawing.picture) else { return };
    let lens = Lens::new(camera, &editor.camera, context);
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(picture);

    if editor.file.document.objects().get(entry).is_some_and(|object| object.get("tiles").is_some()) {
        drawing.bar.show(context, picture, editor, entry);
        show_cells(&mut drawing, editor, nearby_files, &painter, &lens);
    } else {
        drawing.bar.brush = None;
    }
    if let Some(Popup::Wire(menu)) = &mut drawing.popup
        && !menu.show(context, picture, editor)
    {
        drawing.popup = None;
    }
    drawing.knobs = if drawing.has_brush() { Vec::new() } else { place_knobs(editor, &painter, &lens, picture) };
    paint_knobs(&drawing, &painter);
    if let Some(gesture) = &drawing.gesture {
        paint_gesture(gesture, &painter, &lens, &mut sketch);
    }
}

fn show_cells(drawing: &mut Drawing, editor: &mut Editor, nearby_files: &NearbyFiles, painter: &Painter, lens: &Lens) {
    let (map, pointer) = match &drawing.gesture {
        Some(Gesture { work: Work::Stroke(stroke), pointer, .. }) => (Some(stroke.map().clone()), Some(*pointer)),
        _ => (painting::map(editor), drawing.hover),
    };
    let Some(map) = map else { return };
    painting::paint_cells(&map, painter, lens, drawing.has_brush());
    if let Some(cell) = pointer.filter(|_| drawing.has_brush()).and_then(|at| painting::cell_under(&map, lens, at)) {
        painting::light_cell(&map, painter, lens, cell, SUN);
    }
    drawing.popup.take_if(|popup| matches!(popup, Popup::Tile(_)) && drawing.bar.brush != Some(Brush::Change));
    if let Some(Popup::Tile(cell)) = drawing.popup {
        painting::light_cell(&map, painter, lens, cell, GRAPE);
        if !tile_panel::show(painter.ctx(), painter.clip_rect(), editor, nearby_files, &map, cell) {
            drawing.popup = None;
        }
    }
}

/// It also draws the lines that join them.
fn place_knobs(editor: &mut Editor, painter: &Painter, lens: &Lens, picture: Rect) -> Vec<Knob> {
    let mut knobs = Vec::new();
    if let Some(grip) = shaping::grip(editor) {
        shaping::paint_outlines(&grip, painter, lens);
        knobs.extend(grip.handles().into_iter().filter_map(|handle| Knob::of_handle(handle, lens)));
    }
    wiring::show_wires(editor, painter, lens, &mut knobs);
    uncrowded(knobs, picture)
}

fn paint_knobs(drawing: &Drawing, painter: &Painter) {
    let hovered = drawing.hovered_knob();
    // The first knobs matter most, and so are drawn over the others' stalks.
    for (index, knob) in drawing.knobs.iter().enumerate().rev() {
        knob.paint(painter, hovered.is_some_and(|hovered| hovered.purpose == knob.purpose));
        name_point(painter.ctx(), ("knob", index), knob.at, || knob.name());
    }
    if let Some((knob, pointer)) = hovered.zip(drawing.hover) {
        say(painter, pointer, &format!("{}\n{}", knob.name(), knob.help()));
    }
}

fn paint_gesture(gesture: &Gesture, painter: &Painter, lens: &Lens, sketch: &mut Sketch) {
    match &gesture.work {
        Work::Shape(drag) => drag.paint_docks(painter, lens),
        Work::Wire(drag) => drag.paint(painter, lens, sketch, gesture.pointer),
        _ => {}
    }
    if let Some(words) = &gesture.words {
        say(painter, gesture.pointer, words);
    }
}

fn say(painter: &Painter, pointer: Pos2, words: &str) {
    tag(painter, pointer + BESIDE, Align2::LEFT_TOP, words, false);
}

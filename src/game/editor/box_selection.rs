//! Selecting all that is inside a box that is dragged in the picture.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton, Pos2};

use super::preview::Preview;
use super::state::Editor;
use crate::game::overlay::{bounds_of, egui_colour};
use crate::game::palette::GRAPE;

#[derive(Component, Default)]
pub struct BoxSelection {
    /// Where the drag began, while it lasts.
    corner: Option<Pos2>,
}

impl BoxSelection {
    /// Says whether it has the mouse. `on_screen` gives a point of the world in egui's points, if it is in front.
    pub fn follow_mouse(
        &mut self,
        editor: &mut Editor,
        area: &egui::Response,
        on_screen: impl Fn(DVec3) -> Option<Pos2>,
    ) -> bool {
        let modifiers = area.ctx.input(|input| input.modifiers);
        if area.drag_started_by(PointerButton::Primary) && (editor.chooses_many || modifiers.command) {
            self.corner = area.ctx.input(|input| input.pointer.press_origin());
        }
        let Some((corner, pointer)) = self.corner.zip(area.ctx.pointer_latest_pos()) else { return false };
        let dragged = egui::Rect::from_two_pos(corner, pointer);
        if area.dragged() {
            let colour = egui_colour(GRAPE);
            let painter = area.ctx.layer_painter(area.layer_id).with_clip_rect(area.rect);
            painter.rect(dragged, 0.0, colour.gamma_multiply(0.15), (1.5, colour), egui::StrokeKind::Inside);
            return true;
        }
        self.corner = None;
        // Escape ends egui's drag while the button is still down.
        if area.ctx.input(|input| input.pointer.primary_released()) && editor.preview.matches(&editor.file.document) {
            let inside =
                entries_inside(&mut editor.preview, |point| on_screen(point).is_some_and(|at| dragged.contains(at)));
            let mut entries = if modifiers.shift { editor.selected_entries() } else { Vec::new() };
            entries.retain(|entry| !inside.contains(entry));
            entries.extend(inside);
            editor.select_entries(entries);
        }
        true
    }
}

/// The entries that are wholly inside, from the last. A track's box is mostly air, so it goes by its ends and marks.
fn entries_inside(preview: &mut Preview, is_inside: impl Fn(DVec3) -> bool) -> Vec<usize> {
    let stage = preview.stage.clone();
    let mut entries = Vec::new();
    for (index, object) in stage.objects.iter().enumerate() {
        let points: Vec<_> = if object.shape.is_some() && object.marks.is_empty() {
            bounds_of(&stage, index).corners().into()
        } else {
            object.marks.iter().map(|mark| mark.position).chain([DVec3::ZERO]).collect()
        };
        let place = preview.frame(index).place;
        entries.resize(entries.len().max(object.entry + 1), None);
        let so_far = entries[object.entry].unwrap_or(true);
        entries[object.entry] =
            Some(so_far && points.into_iter().all(|point| is_inside(place.transform_point3(point))));
    }
    (0..entries.len()).rev().filter(|&entry| entries[entry] == Some(true)).collect()
}

//! Prints where each control is on the screen, for a program that works the editor with a real mouse.
//!
//! The names and places are those that egui gives to screen readers, so no button needs code for this.

use std::hash::Hash;

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2, accesskit};
use bevy_egui::{EguiOutput, EguiPostUpdateSet};
use serde_json::{Value, json};

use super::state::{Editor, IsEditing};
use crate::game::FrameSystems;
use crate::game::json_events::JsonEvents;
use crate::game::overlay::EguiHost;
use crate::game::play::ReadyPicture;

/// Without this resource, nothing is printed.
#[derive(Resource, Default)]
pub struct ControlReport {
    /// How many times a button of the mouse has been pressed or let go.
    button_changes: usize,
    /// Until the first picture, the camera is not yet in its place.
    has_had_picture: bool,
    printed: Value,
}

pub fn plugin(app: &mut App) {
    let report = report.run_if(resource_exists::<ControlReport>);
    app.add_systems(PostUpdate, report.after(EguiPostUpdateSet::ProcessOutput).after(FrameSystems::PlaySound));
}

/// Lists a point that is painted, and so is not one of egui's widgets. `key` tells it from every other.
pub fn name_point(context: &egui::Context, key: impl Hash + std::fmt::Debug, at: Pos2, name: impl FnOnce() -> String) {
    context.accesskit_node_builder(egui::Id::new(key), |node| {
        node.set_role(accesskit::Role::Button);
        node.set_label(name());
        node.set_bounds(accesskit::Rect::new(at.x.into(), at.y.into(), at.x.into(), at.y.into()));
    });
}

fn report(
    mut report: ResMut<ControlReport>,
    editor: Single<&Editor, IsEditing>,
    output: Single<&EguiOutput>,
    host: Res<EguiHost>,
    picture: Res<ReadyPicture>,
    events: Res<JsonEvents>,
) {
    let Some(context) = host.context() else { return };
    context.enable_accesskit();
    let is_button = |event: &&egui::Event| matches!(event, egui::Event::PointerButton { .. });
    report.button_changes += context.input(|input| input.events.iter().filter(is_button).count());
    let Some(tree) = &output.platform_output.accesskit_update else { return };
    let in_pixels = |at: Pos2| [at.x, at.y].map(|points| (points * output.pixels_per_point).round() as i32);
    let mut controls: Vec<_> = tree.nodes.iter().filter_map(|(_, node)| control(node)).collect();
    controls.retain(|&(_, at)| context.viewport_rect().contains(at));
    controls.sort_by(|a, b| a.1.y.total_cmp(&b.1.y).then(a.1.x.total_cmp(&b.1.x)).then(a.0.cmp(b.0)));
    report.has_had_picture |= picture.0.is_some();
    let is_behind = !editor.preview.is_current(&editor.file.document) || !editor.pending.is_empty();
    let event = json!({
        "event": "controls",
        "pointer": context.pointer_latest_pos().map(in_pixels),
        "button_changes": report.button_changes,
        "busy": is_behind || !report.has_had_picture,
        "controls": Vec::from_iter(controls.into_iter().map(|(name, at)| json!({"name": name, "at": in_pixels(at)}))),
    });
    if event != report.printed {
        events.print(event.clone());
        report.printed = event;
    }
}

/// Its name and its middle.
fn control(node: &accesskit::Node) -> Option<(&str, Pos2)> {
    let bounds = node.bounds().filter(|_| !node.is_disabled())?;
    let middle = Pos2::new((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0);
    Some((node.label()?, middle))
}

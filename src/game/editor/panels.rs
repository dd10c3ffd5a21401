//! Lays the panels out round the picture.

use bevy::prelude::*;
use bevy_egui::egui::{self, Panel};

use super::handles::Handles;
use super::inspector::{self, NearbyFiles};
use super::jobs::Jobs;
use super::outline::Outline;
use super::state::{Editing, Editor, IsEditing};
use super::time_slider::TimeSlider;
use super::viewport::PictureArea;
use super::{problems, toolbar, view_buttons};
use crate::game::input::Controls;
use crate::game::overlay::{EguiHost, Overlays};
use crate::game::platform::FrameClock;

/// What the panels show, besides the [`Editor`] itself.
#[derive(bevy::ecs::query::QueryData)]
#[query_data(mutable)]
pub struct PanelState {
    handles: &'static mut Handles,
    nearby_files: &'static NearbyFiles,
    outline: &'static mut Outline,
    slider: &'static mut TimeSlider,
    jobs: &'static mut Jobs,
    picture: &'static mut PictureArea,
}

pub fn show_panels(
    mut editor: Editing<Editor>,
    mut panels: Single<PanelState, IsEditing>,
    host: Res<EguiHost>,
    mut overlays: ResMut<Overlays>,
    controls: Res<Controls>,
    clock: FrameClock,
) {
    let Some(context) = host.context() else { return };
    let editor = &mut **editor;
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "editor".into(), whole);
    Panel::top("toolbar")
        .show(ui, |ui| toolbar::show(ui, editor, &mut panels.handles, &mut overlays, &controls.layout));
    // The inspector comes before the outline, so that what was being typed goes to the object that it was typed for.
    let inspector_panel = Panel::right("inspector").default_size(300.0).min_size(270.0);
    inspector_panel.show(ui, |ui| inspector::show(ui, editor, panels.nearby_files));
    Panel::left("outline").default_size(190.0).show(ui, |ui| panels.outline.show(ui, editor));
    Panel::bottom("problems").show(ui, |ui| {
        panels.slider.show(ui, editor, clock.seconds());
        problems::show(ui, editor, &mut panels.jobs);
    });
    view_buttons::show(context, ui.available_rect_before_wrap(), editor);
    panels.picture.0 = Some(ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::CLICK | egui::Sense::DRAG));
}

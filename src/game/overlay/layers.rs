//! Which overlays are on.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui;

use super::egui_host::EguiHost;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OverlayLayer {
    Bodies,
    Contacts,
    Traces,
    GravityRay,
    Wind,
    Paths,
    Links,
    EventLog,
    FrameTimes,
}

/// Each with the name on its switch, in the order of the enum.
pub(super) const LAYERS: [(OverlayLayer, &str); 9] = [
    (OverlayLayer::Bodies, "Bodies"),
    (OverlayLayer::Contacts, "Contacts and normals"),
    (OverlayLayer::Traces, "Trailing traces"),
    (OverlayLayer::GravityRay, "Gravity ray"),
    (OverlayLayer::Wind, "Wind"),
    (OverlayLayer::Paths, "Paths of moving parts"),
    (OverlayLayer::Links, "Links"),
    (OverlayLayer::EventLog, "Triggers and rules"),
    (OverlayLayer::FrameTimes, "Frame time"),
];

/// Whether each layer is on.
type LayerSwitches = [bool; LAYERS.len()];

#[derive(Resource)]
pub struct Overlays {
    /// Whether the panel is up. In a run, nothing is drawn without it.
    pub is_open: bool,
    /// The editor sets it in each frame in which it shows a stage and not a run.
    pub editor: Option<EditorViewport>,
    switches_in_run: LayerSwitches,
    switches_in_editor: LayerSwitches,
}

#[derive(Clone, Copy)]
pub struct EditorViewport {
    /// What to draw round, in place of the ball.
    pub focus: DVec3,
    /// The top left of the picture that the editor's panels leave.
    pub corner: egui::Pos2,
}

impl Default for Overlays {
    fn default() -> Self {
        let switches_in_editor =
            LAYERS.map(|(layer, _)| matches!(layer, OverlayLayer::Wind | OverlayLayer::Paths | OverlayLayer::Links));
        Self { is_open: false, editor: None, switches_in_run: [true; LAYERS.len()], switches_in_editor }
    }
}

impl Overlays {
    pub(super) fn are_drawn(&self) -> bool {
        self.is_open || self.editor.is_some()
    }

    pub(super) fn shows(&self, layer: OverlayLayer) -> bool {
        let switches = if self.editor.is_some() { &self.switches_in_editor } else { &self.switches_in_run };
        self.are_drawn() && switches[layer as usize]
    }

    pub(super) fn switches_mut(&mut self) -> &mut LayerSwitches {
        if self.editor.is_some() { &mut self.switches_in_editor } else { &mut self.switches_in_run }
    }
}

pub(super) fn toggle_panel(
    keys: Res<ButtonInput<KeyCode>>,
    mut overlays: ResMut<Overlays>,
    mut host: ResMut<EguiHost>,
) {
    if keys.just_pressed(KeyCode::F3) {
        overlays.is_open = !overlays.is_open;
    }
    if overlays.is_open {
        host.is_wanted = true;
    }
}

pub(super) fn forget_editor(mut overlays: ResMut<Overlays>) {
    overlays.editor = None;
}

//! The overlays' panel: a switch for each, the log and the graph.

use bevy::prelude::*;
use bevy_egui::egui::{self, Rect, RichText, Ui, pos2, vec2};

use super::egui_host::{EguiHost, egui_colour};
use super::event_log::EventLog;
use super::frame_times::{FrameHistory, FrameSample, KEPT_FRAMES};
use super::layers::{LAYERS, OverlayLayer, Overlays};
use super::lines::{MOVING_COLOUR, STILL_COLOUR, TRIGGER_COLOUR};
use crate::game::palette::{CORAL, MINT, SKY};

const BAR_WIDTH: f32 = 2.0;
const WIDTH: f32 = BAR_WIDTH * KEPT_FRAMES as f32;
/// Clear of the clock and the targets.
const PLACE_IN_A_RUN: egui::Pos2 = pos2(8.0, 110.0);

/// One colour of the graph's stacked bars.
struct GraphSeries {
    name: &'static str,
    colour: Color,
    milliseconds: fn(&FrameSample) -> f32,
}

const SERIES: [GraphSeries; 3] = [
    GraphSeries { name: "physics", colour: CORAL, milliseconds: |frame| frame.physics },
    GraphSeries { name: "game", colour: MINT, milliseconds: |frame| frame.game },
    GraphSeries { name: "drawing", colour: SKY, milliseconds: |frame| frame.drawing },
];

pub(super) fn show_panel(
    host: Res<EguiHost>,
    mut overlays: ResMut<Overlays>,
    log: Res<EventLog>,
    history: Res<FrameHistory>,
) {
    let Some(context) = host.context() else { return };
    if !overlays.is_open {
        return;
    }
    let corner = overlays.editor.map_or(PLACE_IN_A_RUN, |editor| editor.corner + vec2(6.0, 6.0));
    egui::Area::new("overlays".into()).fixed_pos(corner).show(context, |ui| {
        egui::Frame::popup(ui.style()).multiply_with_opacity(0.92).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().interact_size.y = 16.0;
            switches(ui, &mut overlays);
            if overlays.shows(OverlayLayer::Bodies) {
                ui.horizontal(|ui| {
                    legend(ui, STILL_COLOUR, "still");
                    legend(ui, MOVING_COLOUR, "moving");
                    legend(ui, TRIGGER_COLOUR, "trigger");
                });
            }
            if overlays.shows(OverlayLayer::FrameTimes) {
                graph(ui, &history);
            }
            if overlays.shows(OverlayLayer::EventLog) {
                for line in &log.0 {
                    let text = RichText::new(format!("{:5.2} {}", line.time, line.text)).monospace();
                    ui.add(egui::Label::new(text).truncate());
                }
            }
        });
    });
}

fn switches(ui: &mut Ui, overlays: &mut Overlays) {
    let is_editing = overlays.editor.is_some();
    egui::CollapsingHeader::new("Overlays (F3)").id_salt(is_editing).default_open(is_editing).show(ui, |ui| {
        for (is_on, (_, name)) in overlays.switches_mut().iter_mut().zip(LAYERS) {
            ui.checkbox(is_on, name).surrender_focus();
        }
    });
}

fn legend(ui: &mut Ui, colour: Color, words: &str) {
    let (swatch, _) = ui.allocate_exact_size(vec2(9.0, 9.0), egui::Sense::hover());
    ui.painter().rect(swatch, 2.0, egui_colour(colour), (1.0, egui::Color32::GRAY), egui::StrokeKind::Outside);
    ui.label(RichText::new(words).size(11.0));
}

fn graph(ui: &mut Ui, history: &FrameHistory) {
    let mean_work: f32 = SERIES.iter().map(|series| history.mean(series.milliseconds)).sum();
    let top = (1.5 * mean_work).max(1000.0 / 60.0);
    ui.label(format!("{:.1} ms a frame, graphed to {top:.0}", history.mean(|frame| frame.interval)));
    let (area, _) = ui.allocate_exact_size(vec2(WIDTH, 48.0), egui::Sense::hover());
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
    for (index, frame) in history.frames.iter().enumerate() {
        let mut foot = area.left_bottom() + vec2(BAR_WIDTH * index as f32, 0.0);
        for series in &SERIES {
            let head = foot - vec2(0.0, (series.milliseconds)(frame) / top * area.height());
            painter.rect_filled(Rect::from_two_pos(foot, head + vec2(BAR_WIDTH, 0.0)), 0.0, egui_colour(series.colour));
            foot = head;
        }
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for series in &SERIES {
            legend(ui, series.colour, &format!("{} {:.2}", series.name, history.mean(series.milliseconds)));
        }
    });
}

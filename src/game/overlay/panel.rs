//! The overlays' panel: a switch for each, the log and the graph.

use bevy::prelude::*;
use bevy_egui::egui::{self, Rect, RichText, Ui, pos2, vec2};

use super::frame_times::KEPT;
use super::log::Log;
use super::survey::KINDS;
use super::{Easel, FrameTimes, LAYERS, Layer, Overlays};
use crate::game::ui::{CORAL, MINT, SKY};

const PARTS: [(&str, Color); 3] = [("physics", CORAL), ("game", MINT), ("drawing", SKY)];
const WIDTH: f32 = 2.0 * KEPT as f32;
/// Clear of the clock and the targets.
const PLACE_IN_A_RUN: egui::Pos2 = pos2(8.0, 110.0);

pub fn show(easel: Res<Easel>, mut overlays: ResMut<Overlays>, log: Res<Log>, times: Res<FrameTimes>) {
    let Some(context) = easel.context.as_ref().filter(|_| overlays.is_open) else { return };
    let corner = overlays.editing.map_or(PLACE_IN_A_RUN, |editing| editing.corner + vec2(6.0, 6.0));
    egui::Area::new("overlays".into()).fixed_pos(corner).show(context, |ui| {
        egui::Frame::popup(ui.style()).multiply_with_opacity(0.92).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().interact_size.y = 16.0;
            let is_editing = overlays.editing.is_some();
            egui::CollapsingHeader::new("Overlays (F3)").id_salt(is_editing).default_open(is_editing).show(ui, |ui| {
                for (is_on, (_, name)) in overlays.layers[usize::from(is_editing)].iter_mut().zip(LAYERS) {
                    ui.checkbox(is_on, name).surrender_focus();
                }
            });
            if overlays.shows(Layer::Bodies) {
                ui.horizontal(|ui| KINDS.iter().for_each(|&(name, colour)| key(ui, colour, name)));
            }
            if overlays.shows(Layer::FrameTimes) {
                graph(ui, &times);
            }
            for (time, line) in log.0.iter().filter(|_| overlays.shows(Layer::Log)) {
                ui.add(egui::Label::new(RichText::new(format!("{time:5.2} {line}")).monospace()).truncate());
            }
        });
    });
}

fn key(ui: &mut Ui, colour: Color, words: &str) {
    let (swatch, _) = ui.allocate_exact_size(vec2(9.0, 9.0), egui::Sense::hover());
    ui.painter().rect(swatch, 2.0, Easel::colour(colour), (1.0, egui::Color32::GRAY), egui::StrokeKind::Outside);
    ui.label(RichText::new(words).size(11.0));
}

fn graph(ui: &mut Ui, times: &FrameTimes) {
    let mean =
        |part: usize| times.frames.iter().map(|frame| frame[part]).sum::<f32>() / times.frames.len().max(1) as f32;
    let top = (1.5 * (0..PARTS.len()).map(mean).sum::<f32>()).max(1000.0 / 60.0);
    ui.label(format!("{:.1} ms a frame, graphed to {top:.0}", mean(3)));
    let (area, _) = ui.allocate_exact_size(vec2(WIDTH, 48.0), egui::Sense::hover());
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 0.0, ui.visuals().extreme_bg_color);
    for (index, frame) in times.frames.iter().enumerate() {
        let mut foot = area.left_bottom() + vec2(2.0 * index as f32, 0.0);
        for (took, (_, colour)) in frame.iter().zip(PARTS) {
            let head = foot - vec2(0.0, took / top * area.height());
            painter.rect_filled(Rect::from_two_pos(foot, head + vec2(2.0, 0.0)), 0.0, Easel::colour(colour));
            foot = head;
        }
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        PARTS
            .iter()
            .enumerate()
            .for_each(|(part, &(name, colour))| key(ui, colour, &format!("{name} {:.2}", mean(part))));
    });
}

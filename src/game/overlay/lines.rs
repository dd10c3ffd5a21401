//! The overlays that are lines in the world.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::forces::ForceField;
use super::layers::{OverlayLayer, Overlays};
use super::nearby::{MOST_OF_A_KIND, NearbyObjects};
use super::sketch::{Pen, Sketch, bounds_of};
use crate::game::palette::{CORAL, GRAPE, INK, MINT, SUN, TANGERINE, WHITE};
use crate::game::play::RunFrame;

const MOST_WIRES: usize = 9000;
/// A link is an arch of this many equal steps. The last two are its arrow.
const LINK_STEPS: u32 = 16;

pub(super) const STILL_COLOUR: Color = INK;
pub(super) const MOVING_COLOUR: Color = TANGERINE;
pub(super) const TRIGGER_COLOUR: Color = MINT;

/// Follows the first seat.
pub(super) fn draw_lines(
    frames: Query<&RunFrame, Changed<RunFrame>>,
    overlays: Res<Overlays>,
    mut sketch: ResMut<Sketch>,
    mut cache: Local<Option<NearbyObjects>>,
) {
    let Some(frame) = frames.iter().find(|frame| frame.seat.index == 0) else { return };
    if !overlays.are_drawn() {
        return;
    }
    let focus = overlays.editor.map_or(frame.state.position(), |editor| editor.focus);
    cache.take_if(|nearby| !nearby.is_good_for(&frame.stage, focus));
    let nearby = cache.get_or_insert_with(|| NearbyObjects::new(&frame.stage, &frame.state, focus));
    if overlays.shows(OverlayLayer::Contacts) {
        draw_contacts(&mut sketch, nearby, frame);
    }
    if overlays.shows(OverlayLayer::Traces) {
        draw_traces(&mut sketch, nearby, frame);
    }
    if overlays.shows(OverlayLayer::GravityRay) {
        draw_gravity_ray(&mut sketch, nearby, frame);
    }
    if overlays.shows(OverlayLayer::Wind) {
        draw_forces(&mut sketch, nearby, frame);
    }
    if overlays.shows(OverlayLayer::Paths) {
        for path in &nearby.paths {
            sketch.strip(Pen::Thin(MOVING_COLOUR), path);
        }
    }
    if overlays.shows(OverlayLayer::Links) {
        draw_links(&mut sketch, nearby, frame);
    }
    if overlays.shows(OverlayLayer::Bodies) {
        draw_bodies(&mut sketch, nearby, frame, focus);
    }
}

fn draw_bodies(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame, focus: DVec3) {
    for wire in nearby.layout.wires(&frame.stage, &frame.state, focus, MOST_WIRES) {
        let colour = if !wire.is_hard {
            TRIGGER_COLOUR
        } else if frame.stage.objects[wire.object].moves {
            MOVING_COLOUR
        } else {
            STILL_COLOUR
        };
        sketch.line(Pen::Thin(colour), wire.ends[0], wire.ends[1]);
    }
}

fn draw_contacts(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame) {
    for contact in nearby.layout.contacts(&frame.stage, &frame.state) {
        sketch.ring(Pen::Over(CORAL), contact.point, contact.normal, 0.12);
        sketch.arrow(Pen::Bold(CORAL), contact.point, contact.normal * 1.2);
    }
}

fn draw_traces(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame) {
    for trace in nearby.layout.traces(&frame.stage, &frame.state).into_iter().take(MOST_OF_A_KIND) {
        let pen = Pen::Bold(if trace.is_inside { MINT } else { WHITE });
        sketch.line(pen, trace.ends[0], trace.ends[1]);
        sketch.cross(pen, trace.ends[0], 0.05);
    }
}

fn draw_gravity_ray(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame) {
    let Some((ray, hit)) = nearby.layout.gravity_ray(&frame.stage, &frame.state) else { return };
    let centre = frame.state.position();
    let pen = Pen::Over(GRAPE);
    match hit {
        Some(hit) => {
            sketch.arrow(pen, centre, hit.point - centre);
            sketch.ring(pen, hit.point, hit.normal, 0.3);
        }
        None => sketch.arrow(pen, centre, ray),
    }
}

fn draw_forces(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame) {
    let stage = &frame.stage;
    for &object in &nearby.forces {
        if !frame.state.is_shown(stage, object) {
            continue;
        }
        let pose = nearby.layout.frame(stage, &frame.state, object, frame.fraction);
        for force in ForceField::all_of(&stage.objects[object]) {
            force.draw(sketch, &pose, bounds_of(stage, object));
        }
    }
}

fn draw_links(sketch: &mut Sketch, nearby: &mut NearbyObjects, frame: &RunFrame) {
    for &(source, target) in &nearby.links {
        let from = nearby.layout.frame(&frame.stage, &frame.state, source, frame.fraction).origin();
        let to = nearby.layout.frame(&frame.stage, &frame.state, target, frame.fraction).origin();
        let point = |step: u32| Sketch::link_point(from, to, f64::from(step) / f64::from(LINK_STEPS));
        let arrow_step = LINK_STEPS - 2;
        sketch.strip(Pen::Over(SUN), &Vec::from_iter((0..=arrow_step).map(point)));
        sketch.arrow(Pen::Over(SUN), point(arrow_step), to - point(arrow_step));
    }
}

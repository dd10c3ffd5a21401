//! The lines that the editor draws: the handles, the selection, its jump arcs, what cannot otherwise be seen, and runs.

use std::collections::BTreeSet;

use bevy::gizmos::transform_gizmo::{TransformGizmoFocus, TransformGizmoState};
use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::mechanics::Spring;
use tiltway::physics::BALL_RADIUS;
use tiltway::stage::Object;

use super::findings::Finding;
use super::handles::Handles;
use super::jobs::Jobs;
use super::preview::Preview;
use super::state::{Editor, Selected, ShowsStage};
use crate::game::overlay::{Pen, Sketch, bounds_of};
use crate::game::palette::{CORAL, GRAPE, INK, MINT, PARTY_COLOURS, SKY, SUN, WHITE};

/// Of the selection's copies, of its marks, and of the objects that cannot be seen.
const MOST_BOXES: usize = 300;
const MOST_LIPS: usize = 8;
/// The speeds in m/s that arcs are drawn for, each with its colour.
pub const ARC_SPEEDS: [(f64, Color); 3] = [(10.0, MINT), (15.0, SKY), (20.0, GRAPE)];
const ARC_STEP_SECONDS: f64 = 0.04;
const ARC_STEPS: u32 = 60;

/// Where the ball leaves a track's lip or a spring, in the object's own frame.
struct TakeOff {
    position: DVec3,
    /// The way that the ball is rolling.
    direction: DVec3,
    /// The velocity that a spring adds.
    boost: DVec3,
}

pub fn draw_guides(
    editor: Single<(&mut Editor, &Handles, &Jobs), ShowsStage>,
    stand_in: Query<&Transform, With<TransformGizmoFocus>>,
    gizmo_state: Res<TransformGizmoState>,
    mut sketch: ResMut<Sketch>,
) {
    let (mut editor, handles, jobs) = editor.into_inner();
    if let Ok(stand_in) = stand_in.single() {
        handles.draw(&mut sketch, stand_in, &gizmo_state, editor.camera.eye().position);
    }
    draw_unseen(&mut sketch, &mut editor.preview);
    let level = editor.working_level();
    editor.grid.draw(&mut sketch, &editor.camera, level);
    if editor.preview.matches(&editor.file.document) {
        let faulty = editor.preview.faulty_entries();
        let selected = editor.selected_entries().into_iter().collect();
        draw_entries(&mut sketch, &mut editor.preview, &(&faulty - &selected), CORAL);
        draw_entries(&mut sketch, &mut editor.preview, &selected, GRAPE);
    }
    if let Some(object) = editor.selected_object() {
        draw_marks(&mut sketch, &mut editor.preview, object);
        draw_arcs(&mut sketch, &mut editor.preview, object);
    }
    draw_starts(&mut sketch, &editor);
    for finding in jobs.findings() {
        draw_finding(&mut sketch, finding);
    }
}

/// The picture has a ball only at the stage's own start, so a party's are drawn in their first players' colours.
fn draw_starts(sketch: &mut Sketch, editor: &Editor) {
    for (subject, start) in editor.starts() {
        let mut colour = WHITE;
        if let Selected::PartyStart(index) = subject {
            colour = PARTY_COLOURS[index % PARTY_COLOURS.len()];
            for axis in DVec3::AXES {
                sketch.ring(Pen::Over(colour), start.position, axis, BALL_RADIUS);
            }
        }
        let facing = (Quat::from_rotation_y(start.yaw.to_radians() as f32) * Vec3::NEG_Z).as_dvec3();
        sketch.arrow(Pen::Over(colour), start.position + facing * 0.7, facing * 1.6);
        if editor.selection() == subject {
            sketch.cuboid(Pen::Over(SUN), Bounds::around(start.position, BALL_RADIUS), &default());
        }
    }
}

fn draw_box(sketch: &mut Sketch, preview: &mut Preview, pen: Pen, object: usize) {
    let transform = preview.frame(object).place;
    sketch.cuboid(pen, bounds_of(&preview.stage, object), &transform);
}

fn draw_unseen(sketch: &mut Sketch, preview: &mut Preview) {
    let objects: Vec<_> = preview.unseen.iter().copied().take(MOST_BOXES).collect();
    for object in objects {
        draw_box(sketch, preview, Pen::Thin(WHITE), object);
    }
}

fn draw_entries(sketch: &mut Sketch, preview: &mut Preview, entries: &BTreeSet<usize>, colour: Color) {
    let stage = preview.stage.clone();
    let maps: BTreeSet<_> =
        stage.objects.iter().filter(|object| object.tile().is_some()).map(|tile| tile.entry).collect();
    // A box round the origin of each tile would hide what is painted there.
    let is_boxed =
        |object: &Object| entries.contains(&object.entry) && (object.shape.is_some() || !maps.contains(&object.entry));
    let copies = stage.objects.iter().enumerate().filter(|(_, object)| is_boxed(object));
    for (index, copy) in copies.take(MOST_BOXES) {
        // A track's box is mostly air, and should not hide what is in it.
        let pen =
            if copy.marks.is_empty() && !maps.contains(&copy.entry) { Pen::Over(colour) } else { Pen::Faint(colour) };
        draw_box(sketch, preview, pen, index);
    }
}

fn draw_marks(sketch: &mut Sketch, preview: &mut Preview, object: usize) {
    let transform = preview.frame(object).place;
    for mark in preview.stage.objects[object].marks.iter().take(MOST_BOXES) {
        sketch.cross(Pen::Over(SUN), transform.transform_point3(mark.position), 0.5);
    }
}

fn draw_finding(sketch: &mut Sketch, finding: &Finding) {
    for path in &finding.paths {
        // A dark line under it keeps it clear on a floor of any colour.
        let under: Vec<_> = path.iter().map(|&point| point - DVec3::splat(0.08)).collect();
        sketch.strip(Pen::Over(INK), &under);
        sketch.strip(Pen::Bold(finding.colour), path);
    }
    for &fall in &finding.falls {
        sketch.cross(Pen::Bold(CORAL), fall, 0.35);
    }
    if let Some(furthest) = finding.furthest {
        sketch.ring(Pen::Bold(finding.colour), furthest.position, DVec3::Y, 1.0);
        sketch.arrow(Pen::Bold(finding.colour), furthest.position + DVec3::Y * 4.0, DVec3::NEG_Y * 4.0);
    }
    for ring in &finding.rings {
        sketch.ring(Pen::Bold(SUN), ring.centre, DVec3::Y, ring.radius);
    }
}

pub fn has_arcs(object: &Object) -> bool {
    !object.lips.is_empty() || object.has::<Spring>()
}

fn take_offs(preview: &Preview, index: usize) -> Vec<TakeOff> {
    let object = &preview.stage.objects[index];
    let mut take_offs = Vec::new();
    if let Some(spring) = object.mechanic::<Spring>() {
        let boost = spring.velocity;
        let top = DVec3::Y * bounds_of(&preview.stage, index).max.y;
        let direction = DVec3::NEG_Z.reject_from_normalized(boost.normalize_or_zero());
        take_offs.push(TakeOff { position: top, direction, boost });
    }
    for lip in object.lips.iter().take(MOST_LIPS) {
        take_offs.push(TakeOff { position: lip.position, direction: lip.direction, boost: DVec3::ZERO });
    }
    take_offs
}

fn draw_arcs(sketch: &mut Sketch, preview: &mut Preview, object: usize) {
    let frame = preview.frame(object);
    for take_off in take_offs(preview, object) {
        let centre = frame.place.transform_point3(take_off.position) + frame.turn.y_axis * BALL_RADIUS;
        for (speed, colour) in ARC_SPEEDS {
            let velocity = frame.turn * (take_off.direction * speed + take_off.boost);
            draw_arc(sketch, preview, Pen::Over(colour), centre, velocity);
        }
    }
}

/// A free flight, with no stick and no wind, up to the first floor.
fn draw_arc(sketch: &mut Sketch, preview: &mut Preview, pen: Pen, start: DVec3, velocity: DVec3) {
    let gravity = preview.stage.physics.gravity;
    let point = |step: u32| {
        let time = f64::from(step) * ARC_STEP_SECONDS;
        start + velocity * time + DVec3::NEG_Y * gravity * time * time / 2.0
    };
    let lowest = preview.stage.extent().min.y - 3.0;
    for step in (0..ARC_STEPS).take_while(|&step| point(step).y > lowest) {
        let from = point(step);
        let to = point(step + 1);
        sketch.line(pen, from, to);
        let underside = from + DVec3::NEG_Y * (BALL_RADIUS - 0.05);
        if let Some(hit) = preview.cast_ray(underside, to - from) {
            sketch.ring(pen, hit.point, hit.normal, BALL_RADIUS);
            return;
        }
    }
}

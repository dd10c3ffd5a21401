//! The lines that the editor draws: the selection, its jump arcs, what cannot otherwise be seen, and runs.

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::mechanics::Spring;
use tiltway::physics::BALL_RADIUS;

use super::preview::Preview;
use super::{Editor, Selection};
use crate::game::overlay::{Pen, Sketch, bounds_of};
use crate::game::ui::{CORAL, GRAPE, MINT, SKY, SUN, WHITE};

/// Of the selection's copies, and of the objects that cannot be seen.
const MOST_BOXES: usize = 300;
/// The speeds in m/s that arcs are drawn for.
pub const SPEEDS: [(f64, Color); 3] = [(10.0, MINT), (15.0, SKY), (20.0, GRAPE)];
const ARC_STEP: f64 = 0.04;
const ARC_STEPS: u32 = 60;

impl Editor {
    pub(super) fn draw_guides(&mut self, world: &mut World) {
        if !world.contains_resource::<Sketch>() {
            return;
        }
        self.handles.draw(world, self.camera.eye().position);
        let (object, sketch) = (self.object(), &mut *world.resource_mut::<Sketch>());
        let (stage, preview) = (self.preview.stage.clone(), &mut self.preview);
        for index in preview.unseen.iter().copied().take(MOST_BOXES).collect::<Vec<_>>() {
            sketch.cuboid(Pen::Thin(WHITE), bounds_of(&stage, index), &preview.frame(index).place);
        }
        if let Some(object) = object {
            let entry = stage.objects[object].entry;
            for (index, _) in
                stage.objects.iter().enumerate().filter(|(_, other)| other.entry == entry).take(MOST_BOXES)
            {
                // A track's box is mostly air, and should not hide what is in it.
                let pen = if stage.objects[index].marks.is_empty() { Pen::Over(SUN) } else { Pen::Thin(SUN) };
                sketch.cuboid(pen, bounds_of(&stage, index), &preview.frame(index).place);
            }
            let place = preview.frame(object).place;
            let marks = stage.objects[object].marks.iter().take(MOST_BOXES);
            marks.for_each(|mark| sketch.cross(Pen::Over(SUN), place.transform_point3(mark.position), 0.5));
            launches(preview, object).into_iter().for_each(|launch| draw_arc(preview, sketch, launch));
        }
        let facing = (Quat::from_rotation_y(stage.start.yaw.to_radians() as f32) * Vec3::NEG_Z).as_dvec3();
        sketch.arrow(Pen::Over(WHITE), stage.start.position + facing * 0.7, facing * 1.6);
        if self.selection == Selection::Start {
            sketch.cuboid(Pen::Over(SUN), Bounds::around(stage.start.position, BALL_RADIUS), &default());
        }
        for finding in self.jobs.findings.iter().flatten() {
            finding.paths.iter().for_each(|path| sketch.strip(Pen::Over(finding.colour), path));
            finding.falls.iter().for_each(|&fall| sketch.cross(Pen::Bold(CORAL), fall, 0.35));
            finding.rings.iter().for_each(|&(centre, radius)| sketch.ring(Pen::Bold(SUN), centre, DVec3::Y, radius));
        }
    }
}

/// Where the ball's centre leaves a track's lips or a spring, and with what velocity, at each of the speeds.
fn launches(preview: &mut Preview, object: usize) -> Vec<(DVec3, DVec3, Color)> {
    let (frame, own) = (preview.frame(object), &preview.stage.objects[object]);
    let lips = own.lips.iter().take(8).map(|lip| (lip.position, lip.direction, DVec3::ZERO));
    let top = DVec3::Y * bounds_of(&preview.stage, object).max.y;
    let spring = own.mechanic::<Spring>().map(|spring| spring.velocity);
    let spring = spring.map(|thrown| (top, DVec3::NEG_Z.reject_from_normalized(thrown.normalize_or_zero()), thrown));
    let launches = spring.into_iter().chain(lips).flat_map(|(from, way, thrown)| {
        let from = frame.place.transform_point3(from) + frame.turn.y_axis * BALL_RADIUS;
        SPEEDS.map(|(speed, colour)| (from, frame.turn * (way * speed + thrown), colour))
    });
    launches.collect()
}

/// A free flight, with no stick and no wind, up to the first floor.
fn draw_arc(preview: &mut Preview, sketch: &mut Sketch, (from, velocity, colour): (DVec3, DVec3, Color)) {
    let point = |step: u32| {
        let time = f64::from(step) * ARC_STEP;
        from + velocity * time + DVec3::NEG_Y * preview.stage.physics.gravity * time * time / 2.0
    };
    let lowest = preview.stage.extent().min.y - 3.0;
    for [from, to] in (0..ARC_STEPS).map(|step| [point(step), point(step + 1)]).take_while(|[from, _]| from.y > lowest)
    {
        sketch.line(Pen::Over(colour), from, to);
        let sole = from + DVec3::NEG_Y * (BALL_RADIUS - 0.05);
        if let Some(hit) = preview.layout.cast_ray(&preview.stage, &preview.state, sole, to - from) {
            return sketch.ring(Pen::Over(colour), hit.point, hit.normal, BALL_RADIUS);
        }
    }
}

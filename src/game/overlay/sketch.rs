//! Lines in the world, which last a frame.

use std::f32::consts::TAU;

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::stage::{Shape, Stage};

const RING_SIDES: u8 = 40;
/// The bits of a box's corner's number that stand for X, Y and Z.
const AXIS_BITS: [usize; 3] = [1, 2, 4];

pub(super) fn plugin(app: &mut App) {
    let pen = |width, depth_bias| GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias, ..default() };
    app.init_resource::<Sketch>();
    app.insert_gizmo_config(DefaultGizmoConfigGroup, pen(1.2, -0.003));
    app.insert_gizmo_config(FaintLines, pen(1.0, -0.8));
    app.insert_gizmo_config(OverLines, pen(2.0, -0.9));
    app.insert_gizmo_config(BoldLines, pen(4.0, -1.0));
}

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct FaintLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct OverLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct BoldLines;

#[derive(Clone, Copy)]
pub enum Pen {
    /// Hidden by what is in front of it.
    Thin(Color),
    /// As thin, but drawn over the stage.
    Faint(Color),
    /// Drawn over the stage.
    Over(Color),
    /// Drawn over everything.
    Bold(Color),
}

/// This frame's lines.
#[derive(Resource, Default)]
pub struct Sketch(Vec<SketchLine>);

struct SketchLine {
    pen: Pen,
    from: Vec3,
    to: Vec3,
}

impl Sketch {
    pub fn line(&mut self, pen: Pen, from: DVec3, to: DVec3) {
        self.0.push(SketchLine { pen, from: from.as_vec3(), to: to.as_vec3() });
    }

    pub fn strip(&mut self, pen: Pen, points: &[DVec3]) {
        for ends in points.windows(2) {
            self.line(pen, ends[0], ends[1]);
        }
    }

    pub fn arrow(&mut self, pen: Pen, from: DVec3, vector: DVec3) {
        let Some(direction) = vector.try_normalize() else { return };
        let length = vector.length();
        let head_length = (length * 0.2).min(0.8f64.max(length * 0.12));
        let tip = from + vector;
        self.line(pen, from, tip);
        let (across, up) = direction.any_orthonormal_pair();
        for side in [across, up, -across, -up] {
            self.line(pen, tip, tip + (side * 0.35 - direction) * head_length);
        }
    }

    /// A point of the arc that shows a link between two objects.
    pub fn link_point(from: DVec3, to: DVec3, fraction: f64) -> DVec3 {
        let rise = DVec3::Y * (1.0 + from.distance(to) * 0.6);
        from.lerp(to, fraction) + rise * fraction * (1.0 - fraction)
    }

    pub fn cross(&mut self, pen: Pen, centre: DVec3, radius: f64) {
        for axis in DVec3::AXES {
            self.line(pen, centre - axis * radius, centre + axis * radius);
        }
    }

    pub fn ring(&mut self, pen: Pen, centre: DVec3, normal: DVec3, radius: f64) {
        let (across, up) = normal.any_orthonormal_pair();
        let corner = |index: u8| {
            let unit = Vec2::from_angle(f32::from(index) / f32::from(RING_SIDES) * TAU).as_dvec2();
            centre + (across * unit.x + up * unit.y) * radius
        };
        self.strip(pen, &Vec::from_iter((0..=RING_SIDES).map(corner)));
    }

    pub fn cuboid(&mut self, pen: Pen, bounds: Bounds, transform: &DAffine3) {
        let corner = |number: usize| {
            let is_at_max = BVec3::from(AXIS_BITS.map(|bit| number & bit != 0));
            transform.transform_point3(DVec3::select(is_at_max, bounds.max, bounds.min))
        };
        for number in 0..8 {
            for bit in AXIS_BITS {
                if number & bit == 0 {
                    self.line(pen, corner(number), corner(number | bit));
                }
            }
        }
    }
}

/// A box round an object's shape, or a small one round its origin, in its own frame.
pub fn bounds_of(stage: &Stage, object: usize) -> Bounds {
    match &stage.objects[object].shape {
        Some(Shape::Sphere(radius)) => Bounds::around(DVec3::ZERO, *radius),
        shape => shape.as_ref().and_then(Shape::mesh).map_or(Bounds::around(DVec3::ZERO, 0.4), |mesh| mesh.bounds()),
    }
}

/// Hands the lines to Bevy's gizmos.
pub(super) fn draw_sketch(
    mut sketch: ResMut<Sketch>,
    mut thin: Gizmos,
    mut faint: Gizmos<FaintLines>,
    mut over: Gizmos<OverLines>,
    mut bold: Gizmos<BoldLines>,
) {
    for SketchLine { pen, from, to } in sketch.0.drain(..) {
        match pen {
            Pen::Thin(colour) => thin.line(from, to, colour),
            Pen::Faint(colour) => faint.line(from, to, colour),
            Pen::Over(colour) => over.line(from, to, colour),
            Pen::Bold(colour) => bold.line(from, to, colour),
        }
    }
}

//! Lines in the world, which last a frame.

use bevy::math::{DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::stage::{Shape, Stage};

pub fn add_pens(app: &mut App) {
    let pen = |width, depth_bias| GizmoConfig { line: GizmoLineConfig { width, ..default() }, depth_bias, ..default() };
    app.init_resource::<Sketch>().insert_gizmo_config(DefaultGizmoConfigGroup, pen(1.2, -0.003));
    app.insert_gizmo_config(OverLines, pen(2.0, -0.9)).insert_gizmo_config(BoldLines, pen(4.0, -1.0));
}

#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct OverLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub struct BoldLines;

#[derive(Clone, Copy)]
pub enum Pen {
    /// Hidden by what is in front of it.
    Thin(Color),
    Over(Color),
    Bold(Color),
}

#[derive(Resource, Default)]
pub struct Sketch(Vec<(Pen, [Vec3; 2])>);

impl Sketch {
    pub fn line(&mut self, pen: Pen, from: DVec3, to: DVec3) {
        self.0.push((pen, [from.as_vec3(), to.as_vec3()]));
    }

    pub fn strip(&mut self, pen: Pen, points: &[DVec3]) {
        points.windows(2).for_each(|ends| self.line(pen, ends[0], ends[1]));
    }

    pub fn arrow(&mut self, pen: Pen, from: DVec3, line: DVec3) {
        let Some(way) = line.try_normalize() else { return };
        let ((a, b), head) = (way.any_orthonormal_pair(), (line.length() * 0.2).min(0.8f64.max(line.length() * 0.12)));
        self.line(pen, from, from + line);
        [a, b, -a, -b]
            .into_iter()
            .for_each(|side| self.line(pen, from + line, from + line + (side * 0.35 - way) * head));
    }

    pub fn cross(&mut self, pen: Pen, centre: DVec3, reach: f64) {
        DVec3::AXES.into_iter().for_each(|axis| self.line(pen, centre - axis * reach, centre + axis * reach));
    }

    pub fn ring(&mut self, pen: Pen, centre: DVec3, normal: DVec3, radius: f64) {
        const SIDES: u8 = 40;
        let (a, b) = normal.any_orthonormal_pair();
        let turns = (0..=SIDES)
            .map(|side| Vec2::from_angle(f32::from(side) / f32::from(SIDES) * std::f32::consts::TAU).as_dvec2());
        self.strip(pen, &turns.map(|turn| centre + (a * turn.x + b * turn.y) * radius).collect::<Vec<_>>());
    }

    pub fn cuboid(&mut self, pen: Pen, bounds: Bounds, place: &DAffine3) {
        let corner =
            |bits: usize| DVec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), bounds.max, bounds.min);
        for (bits, bit) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))).filter(|(bits, bit)| bits & bit == 0)
        {
            self.line(pen, place.transform_point3(corner(bits)), place.transform_point3(corner(bits | bit)));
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

/// An object's id, or its place in the file.
pub fn label(stage: &Stage, object: usize) -> String {
    let object = &stage.objects[stage.objects[object].part_of.unwrap_or(object)];
    object.id.as_deref().map_or_else(|| format!("object {}", object.entry + 1), |id| crate::game::ui::short(id, 30))
}

pub fn flush(mut sketch: ResMut<Sketch>, mut thin: Gizmos, mut over: Gizmos<OverLines>, mut bold: Gizmos<BoldLines>) {
    for (pen, [from, to]) in sketch.0.drain(..) {
        match pen {
            Pen::Thin(colour) => thin.line(from, to, colour),
            Pen::Over(colour) => over.line(from, to, colour),
            Pen::Bold(colour) => bold.line(from, to, colour),
        }
    }
}

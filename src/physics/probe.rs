//! The service's bodies and traces, read out for the overlays. Nothing here is used in a step.

use super::{BALL_RADIUS, Ball, Form, Space};
use crate::geometry::Triangle;
use crate::math::{Bounds, DAffine3, DVec3, sin_cos};

const CIRCLE_SIDES: u32 = 24;
/// A surface this near to the ball is touching it.
const TOUCHING: f64 = 0.005;
/// Contacts whose normals agree this well are one, as on the facets of a curve.
const SAME_WAY: f64 = 0.98;

enum Part<'a> {
    Triangle([DVec3; 3]),
    Whole(&'a Form, DAffine3),
}

impl Space<'_> {
    /// Gives the lines that outline each body in a region, with the body.
    pub fn outline(&mut self, region: Bounds, mut line: impl FnMut(usize, [DVec3; 2])) {
        self.each_part(region, |body, part| match part {
            Part::Triangle([a, b, c]) => [[a, b], [b, c], [c, a]].into_iter().for_each(|ends| line(body, ends)),
            Part::Whole(form, place) => {
                let place =
                    if let Form::Reach(_) = form { DAffine3::from_translation(place.translation) } else { place };
                form.outline().into_iter().for_each(|ends| line(body, ends.map(|end| place.transform_point3(end))));
            }
        });
    }

    /// Each point at which a ball at `centre` touches a hard body, with the body.
    pub fn touches(&mut self, centre: DVec3) -> Vec<(usize, DVec3)> {
        let (service, reach, mut points) = (self.service, BALL_RADIUS + TOUCHING, Vec::new());
        self.each_part(Bounds::around(centre, reach), |body, part| {
            let nearest = match part {
                _ if !service.bodies[body].is_hard() => None,
                Part::Triangle(corners) => Some(Triangle::new(corners).closest(centre).0),
                Part::Whole(form, place) => form.nearest(&place, centre, reach),
            };
            points.extend(nearest.filter(|point| point.distance(centre) <= reach).map(|point| (body, point)));
        });
        points.sort_by(|a, b| a.1.distance(centre).total_cmp(&b.1.distance(centre)));
        let (way, mut distinct) = (|point: DVec3| (point - centre).normalize_or_zero(), Vec::<(usize, DVec3)>::new());
        for (body, point) in points {
            if distinct.iter().all(|other| way(other.1).dot(way(point)) < SAME_WAY) {
                distinct.push((body, point));
            }
        }
        distinct
    }

    /// Each trailing trace in the world: its body, its older anchor and its tip, and whether the tip is inside.
    pub fn traces(&mut self, ball: &Ball) -> Vec<(usize, [DVec3; 2], bool)> {
        let traces = ball.traces.iter().map(|trace| {
            let body = &self.service.bodies[trace.body];
            let place = self.frame(body.owner, 1.0).place;
            let place =
                if let Form::Reach(_) = body.form { DAffine3::from_translation(place.translation) } else { place };
            (trace.body, [trace.tail(), trace.tip].map(|end| place.transform_point3(end)), trace.inside)
        });
        traces.collect()
    }

    fn each_part(&mut self, region: Bounds, mut visit: impl FnMut(usize, Part)) {
        let service = self.service;
        service.fixed_tree.within(region, |item| {
            let fixed = &service.fixed[item];
            visit(fixed.body as usize, Part::Triangle(fixed.triangle.corners));
        });
        service.free_tree.within(region, |item| {
            let (id, body) = (service.free[item].body, &service.bodies[service.free[item].body]);
            if !service.free[item].reach.meets(region) || !self.is_shown(id) {
                return;
            }
            let place = if body.is_hard() { self.hard_place(id, 1.0) } else { self.frame(body.owner, 1.0).place };
            let Form::Mesh(mesh) = &body.form else { return visit(id, Part::Whole(&body.form, place)) };
            mesh.tree().within(region.transformed(&place.inverse()), |index| {
                visit(id, Part::Triangle(mesh.corners(index).map(|corner| place.transform_point3(corner))));
            });
        });
    }
}

impl super::Service {
    /// How far the ray along *down* looks.
    pub fn ray_reach(&self) -> f64 {
        self.sensed.1
    }
}

impl super::Body {
    pub fn is_hard(&self) -> bool {
        matches!(self.role, super::Role::Hard(_))
    }
}

impl Form {
    fn outline(&self) -> Vec<[DVec3; 2]> {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        match *self {
            Self::Mesh(_) => Vec::new(),
            Self::Sphere(radius) | Self::Reach(radius) => [(x, y), (y, z), (z, x)]
                .into_iter()
                .flat_map(|(a, b)| circle(DVec3::ZERO, a * radius, b * radius))
                .collect(),
            Self::Cylinder { radius, height } => {
                let ends =
                    [DVec3::ZERO, y * height].into_iter().flat_map(|centre| circle(centre, x * radius, z * radius));
                ends.chain([x, z, -x, -z].map(|side| [side * radius, side * radius + y * height])).collect()
            }
            Self::Opening { width, height } => {
                let (side, top) = (x * width / 2.0, y * height);
                vec![[-side, side], [side, side + top], [side + top, top - side], [top - side, -side]]
            }
        }
    }
}

fn circle(centre: DVec3, a: DVec3, b: DVec3) -> impl Iterator<Item = [DVec3; 2]> {
    let point = move |side: u32| {
        let (sin, cos) = sin_cos(f64::from(side) * 360.0 / f64::from(CIRCLE_SIDES));
        centre + a * cos + b * sin
    };
    (0..CIRCLE_SIDES).map(move |side| [point(side), point(side + 1)])
}

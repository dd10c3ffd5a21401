//! The service's bodies and traces, read out for the overlays. Nothing here is used in a step.

use super::{BALL_RADIUS, Ball, Collider, Meter, Space};
use crate::geometry::Triangle;
use crate::math::{Bounds, DAffine3, DVec3, sin_cos};

const CIRCLE_SIDES: u32 = 24;
/// A surface this near to the ball is touching it.
const TOUCHING: f64 = 0.005;
/// Contacts whose normals agree this well are one, as on the facets of a curve.
const SAME_WAY: f64 = 0.98;

/// One triangle of a mesh in the world, or a whole collider of another kind with its transform.
enum Primitive<'a> {
    Triangle([DVec3; 3]),
    Whole(&'a Collider, DAffine3),
}

impl Space<'_> {
    /// Gives the lines that outline each body in a region, with the body.
    pub fn outline(&mut self, region: Bounds, mut line: impl FnMut(usize, [DVec3; 2])) {
        self.each_primitive(region, |body, primitive| match primitive {
            Primitive::Triangle([a, b, c]) => {
                for ends in [[a, b], [b, c], [c, a]] {
                    line(body, ends);
                }
            }
            Primitive::Whole(collider, place) => {
                let place = if let Collider::Reach(_) = collider {
                    DAffine3::from_translation(place.translation)
                } else {
                    place
                };
                for ends in collider.outline() {
                    line(body, ends.map(|end| place.transform_point3(end)));
                }
            }
        });
    }

    /// Each point at which a ball at `centre` touches a hard body, with the body.
    pub fn touches(&mut self, centre: DVec3) -> Vec<(usize, DVec3)> {
        let service = self.service;
        let reach = BALL_RADIUS + TOUCHING;
        let mut points = Vec::new();
        let mut meter = Meter::UNLIMITED;
        self.each_primitive(Bounds::around(centre, reach), |body, primitive| {
            let nearest = match primitive {
                _ if !service.bodies[body].is_hard() => None,
                Primitive::Triangle(corners) => Some(Triangle::new(corners).closest(centre).0),
                Primitive::Whole(collider, place) => collider.nearest(&place, centre, reach, &mut meter),
            };
            if let Some(point) = nearest
                && point.distance(centre) <= reach
            {
                points.push((body, point));
            }
        });
        points.sort_by(|a, b| a.1.distance(centre).total_cmp(&b.1.distance(centre)));
        let way = |point: DVec3| (point - centre).normalize_or_zero();
        let mut distinct = Vec::<(usize, DVec3)>::new();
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
            let place = if let Collider::Reach(_) = body.collider {
                DAffine3::from_translation(place.translation)
            } else {
                place
            };
            (trace.body, [trace.tail(), trace.tip].map(|end| place.transform_point3(end)), trace.inside)
        });
        traces.collect()
    }

    fn each_primitive(&mut self, region: Bounds, mut visit: impl FnMut(usize, Primitive)) {
        let service = self.service;
        service.static_bvh.within(region, |item| {
            let fixed = &service.static_triangles[item];
            visit(fixed.body as usize, Primitive::Triangle(fixed.triangle.corners));
        });
        service.proxy_bvh.within(region, |item| {
            let id = service.proxies[item].body;
            let body = &service.bodies[service.proxies[item].body];
            if !service.proxies[item].reach.meets(region) || !self.is_shown(id) {
                return;
            }
            let place = if body.is_hard() { self.hard_transform(id, 1.0) } else { self.frame(body.owner, 1.0).place };
            let Collider::Mesh(mesh) = &body.collider else {
                return visit(id, Primitive::Whole(&body.collider, place));
            };
            mesh.bvh().within(region.transformed(&place.inverse()), |index| {
                visit(id, Primitive::Triangle(mesh.corners(index).map(|corner| place.transform_point3(corner))));
            });
        });
    }
}

impl super::Service {
    /// How far the ray along *down* looks.
    pub fn ray_reach(&self) -> f64 {
        self.down_ray_length
    }
}

impl super::Body {
    pub fn is_hard(&self) -> bool {
        matches!(self.role, super::Role::Hard(_))
    }
}

impl Collider {
    fn outline(&self) -> Vec<[DVec3; 2]> {
        let x = DVec3::X;
        let y = DVec3::Y;
        let z = DVec3::Z;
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
                let side = x * width / 2.0;
                let top = y * height;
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

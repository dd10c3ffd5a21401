//! Questions about where bodies are, which change nothing.

use super::service::BodyProxy;
use super::{BALL_RADIUS, Collider, Meter, Service};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::{Bounds, DAffine3, DVec3};
use crate::scene::{Frame, Poses, Scene, Timeline};

/// The work of computing one transform.
const TRANSFORM_WORK: usize = 3;

/// The bodies as they stand during one tick.
pub(crate) struct Space<'a> {
    pub service: &'a Service,
    pub scene: &'a Scene,
    pub timeline: &'a Timeline,
    pub poses: &'a mut Poses,
    pub meter: &'a mut Meter,
    /// How far yielding bodies are lowered.
    pub sunk: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RayHit {
    pub body: usize,
    /// Which of the body's triangles.
    pub index: usize,
    /// How far along the line it is, from 0 to 1.
    pub along: f64,
    /// Faces the line's start.
    pub normal: DVec3,
}

impl Space<'_> {
    #[inline]
    pub fn frame(&mut self, object: usize, fraction: f64) -> Frame {
        let before = self.poses.computed;
        let frame = self.poses.frame(self.scene, self.timeline, object, fraction);
        self.meter.charge(TRANSFORM_WORK * (self.poses.computed - before));
        frame
    }

    /// The velocity over the tick of the point of an object that is at `point` at `fraction`.
    pub fn velocity_at(&mut self, object: usize, point: DVec3, fraction: f64) -> DVec3 {
        if !self.scene.moves(object) {
            return DVec3::ZERO;
        }
        let local = self.frame(object, fraction).place.inverse().transform_point3(point);
        let [start, end] = [0.0, 1.0].map(|fraction| self.frame(object, fraction).place.transform_point3(local));
        (end - start) / crate::scene::TICK
    }

    #[inline]
    pub fn is_shown(&self, body: usize) -> bool {
        self.scene.is_shown(self.service.bodies[body].owner, self.timeline)
    }

    pub fn hard_transform(&mut self, body: usize, fraction: f64) -> DAffine3 {
        let mut place = self.frame(self.service.bodies[body].owner, fraction).place;
        if self.service.surface(body).yielding {
            place.translation += self.sunk;
        }
        place
    }

    /// The first hard body that is `wanted` on the line from `from` to `from + line`.
    pub fn cast_ray(
        &mut self,
        fraction: f64,
        from: DVec3,
        line: DVec3,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<RayHit> {
        let mut best: Option<RayHit> = None;
        let rank = |hit: &RayHit| (hit.along, hit.body, hit.index);
        self.each_crossing(fraction, from, line, |hit| {
            if best.is_none_or(|best| rank(&hit) < rank(&best)) && wanted(hit.body) {
                best = Some(hit);
            }
        });
        best
    }

    /// Visits, in no order, each place where the line from `from` to `from + line` meets a hard body.
    pub(super) fn each_crossing(&mut self, fraction: f64, from: DVec3, line: DVec3, mut visit: impl FnMut(RayHit)) {
        let service = self.service;
        let mut offer = |body: usize, index: usize, along: f64, normal: DVec3| {
            visit(RayHit { body, index, along, normal: -normal * normal.dot(line).signum() });
        };
        let static_visits = service.static_bvh.along(from, line, |item| {
            let fixed = &service.static_triangles[item];
            if let Some((along, _)) = fixed.triangle.crossing(from, line) {
                offer(fixed.body as usize, fixed.index as usize, along, fixed.triangle.normal);
            }
        });
        let region = Bounds::of([from, from + line]);
        let proxy_visits = service.proxy_bvh.along(from, line, |item| {
            let proxy = &service.proxies[item];
            if !self.is_hard_and_in(proxy, region) {
                return;
            }
            let place = self.hard_transform(proxy.body, fraction);
            if let Collider::Mesh(mesh) = &service.bodies[proxy.body].collider {
                let inverse = place.inverse();
                let visits =
                    mesh.bvh().along(inverse.transform_point3(from), inverse.transform_vector3(line), |index| {
                        let triangle = Triangle::new(mesh.corners(index).map(|corner| place.transform_point3(corner)));
                        if let Some((along, _)) = triangle.crossing(from, line) {
                            offer(proxy.body, index, along, triangle.normal);
                        }
                    });
                self.meter.charge(visits);
            } else {
                let offset = from - place.translation;
                let radius = service.bodies[proxy.body].collider.radius_in(&place);
                let mut fractions = line_through_sphere(offset, line, radius).into_iter().flatten();
                if let Some(along) = fractions.find(|along| (0.0..=1.0).contains(along)) {
                    offer(proxy.body, 0, along, (offset + line * along).normalize());
                }
            }
        });
        self.meter.charge(static_visits + proxy_visits);
    }

    /// Whether a body is hard, is shown, and can be in `region`.
    #[inline]
    pub(super) fn is_hard_and_in(&mut self, proxy: &BodyProxy, region: Bounds) -> bool {
        if !proxy.hard || !proxy.reach.meets(region) {
            return false;
        }
        self.meter.charge(proxy.work());
        !self.meter.is_exhausted() && self.is_shown(proxy.body)
    }

    /// Visits, in the world, at least those triangles of a hard mesh that meet `region`. `place` is its transform.
    pub fn triangles_of(
        &mut self,
        body: usize,
        place: &DAffine3,
        region: Bounds,
        mut visit: impl FnMut(usize, &Triangle),
    ) {
        let service = self.service;
        let Some(mesh) = service.bodies[body].collider.mesh() else { return };
        let visits = if service.traits[body].is_static {
            service.static_bvh.within(region, |item| {
                let fixed = &service.static_triangles[item];
                if fixed.body as usize == body && fixed.triangle.bounds().meets(region) {
                    visit(fixed.index as usize, &fixed.triangle);
                }
            })
        } else {
            mesh.placed_triangles(place, region.transformed(&place.inverse()), visit)
        };
        self.meter.charge(visits);
    }

    /// The nearest point of any hard body that is `wanted`, within `reach`, as the tick ends.
    pub fn nearest(&mut self, point: DVec3, reach: f64, wanted: impl Fn(usize) -> bool) -> Option<(usize, DVec3)> {
        self.nearest_at(1.0, point, reach, wanted)
    }

    pub fn nearest_at(
        &mut self,
        fraction: f64,
        point: DVec3,
        reach: f64,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<(usize, DVec3)> {
        let service = self.service;
        let region = Bounds::around(point, reach);
        let mut nearest = None;
        // The distance, the body and the triangle, so that the order of the visits cannot decide a tie.
        let mut best_rank = (reach, usize::MAX, 0);
        let mut offer = |body: usize, index: u32, near: DVec3| {
            let rank = (near.distance(point), body, index);
            if rank < best_rank {
                best_rank = rank;
                nearest = Some((body, near));
            }
        };
        let static_visits = service.static_bvh.within(region, |item| {
            let fixed = &service.static_triangles[item];
            if wanted(fixed.body as usize) {
                offer(fixed.body as usize, fixed.index, fixed.triangle.closest(point).0);
            }
        });
        let proxy_visits = service.proxy_bvh.within(region, |item| {
            let proxy = &service.proxies[item];
            if self.is_hard_and_in(proxy, region) && wanted(proxy.body) {
                let place = self.hard_transform(proxy.body, fraction);
                if let Some(near) = service.bodies[proxy.body].collider.nearest(&place, point, reach, self.meter) {
                    offer(proxy.body, 0, near);
                }
            }
        });
        self.meter.charge(static_visits + proxy_visits);
        nearest
    }

    /// Whether a ball at `position` would be more than `slack` inside a body that does not yield.
    pub fn is_blocked(&mut self, position: DVec3, slack: f64) -> bool {
        let service = self.service;
        self.nearest(position, BALL_RADIUS - slack, |body| !service.surface(body).yielding).is_some()
    }

    /// The gap between the ball and the nearest yielding body, if it is less than the ball's diameter.
    pub fn gap_to_yielding(&mut self, position: DVec3) -> Option<f64> {
        let service = self.service;
        let (_, near) = self.nearest(position, 3.0 * BALL_RADIUS, |body| service.surface(body).yielding)?;
        Some(near.distance(position) - BALL_RADIUS)
    }
}

impl Collider {
    /// The radius of a placed sphere.
    #[inline]
    pub(super) fn radius_in(&self, place: &DAffine3) -> f64 {
        if let Self::Sphere(radius) = self { radius * place.matrix3.x_axis.length() } else { 0.0 }
    }

    /// The nearest point on the surface of a placed mesh or sphere. It may be found beyond `reach`.
    pub(crate) fn nearest(&self, place: &DAffine3, point: DVec3, reach: f64, meter: &mut Meter) -> Option<DVec3> {
        match self {
            Self::Mesh(mesh) => {
                let region = Bounds::around(point, reach).transformed(&place.inverse());
                let (nearest, visits) = mesh.nearest_in(place, region, point);
                meter.charge(visits);
                nearest
            }
            _ => Some(place.translation + (point - place.translation).normalize_or(DVec3::Y) * self.radius_in(place)),
        }
    }

    /// Whether a point of the collider's own space is inside it.
    pub(crate) fn contains(&self, point: DVec3, meter: &mut Meter) -> bool {
        match *self {
            Self::Mesh(ref mesh) => {
                let (is_inside, visits) = mesh.contains_counted(point);
                meter.charge(visits);
                is_inside
            }
            Self::Sphere(radius) | Self::Reach(radius) => point.length_squared() < radius * radius,
            Self::Cylinder { radius, height } => {
                point.with_y(0.0).length() < radius && (0.0..height).contains(&point.y)
            }
            Self::Opening { .. } => false,
        }
    }
}

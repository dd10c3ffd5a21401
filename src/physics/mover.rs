//! Hard bodies that are not in the static BVH, placed for one moment of a tick.

use super::Collider;
use super::step::Stepper;
use crate::geometry::{Mesh, Triangle};
use crate::math::{Bounds, DAffine3, DVec3};
use crate::scene::TICK;

impl Stepper<'_> {
    /// A nearby hard body that is not in the static BVH, as it stands at `fraction`, if it can be in `region`.
    #[inline]
    pub(super) fn mover(&mut self, item: usize, region: Bounds, fraction: f64) -> Option<Mover> {
        let proxy = &self.work.nearby.proxies[item];
        if self.space.is_hard_and_in(proxy, region) { self.place_mover(proxy.body, region, fraction) } else { None }
    }

    pub(super) fn place_mover(&mut self, body: usize, region: Bounds, fraction: f64) -> Option<Mover> {
        let [first, last] = self.work.substep;
        let start = self.space.hard_transform(body, first);
        let end = self.space.hard_transform(body, last);
        let mix = |from: f64, to: f64| blend(&start, from, &end, to);
        let moves = self.space.scene.moves(self.space.service.bodies[body].owner);
        let is_still = start == end;
        self.work.met_mover |= !is_still;
        // A body's reach covers its whole journey, and for most of that it is elsewhere.
        if let Collider::Mesh(mesh) = &self.space.service.bodies[body].collider {
            let first = mesh.bounds().transformed(&start);
            let last = mesh.bounds().transformed(&end);
            let travel = (last.min - first.min).abs().max((last.max - first.max).abs()).max_element();
            if !first.join(last).grown(travel + 0.1).meets(region) {
                return None;
            }
        }
        let along = (fraction - first) / (last - first);
        let now = if is_still || fraction == first { start } else { mix(1.0 - along, along) };
        let per_second = 1.0 / ((last - first) * TICK);
        let motion = (!is_still).then(|| (end, mix(-per_second, per_second)));
        Some(Mover { body, now, inverse: now.inverse(), motion, moves })
    }
}

/// A hard body that is not in the static BVH, during the rest of one substep.
pub(super) struct Mover {
    pub body: usize,
    pub now: DAffine3,
    pub inverse: DAffine3,
    /// Where it ends the substep, and the map from its own points to their velocities.
    motion: Option<(DAffine3, DAffine3)>,
    pub moves: bool,
}

impl Mover {
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.motion.map_or(DVec3::ZERO, |(_, rate)| rate.transform_point3(self.inverse.transform_point3(point)))
    }

    /// Where a point at the end of the substep is relative to the body, if the body stayed as it is now.
    pub fn as_seen_now(&self, point: DVec3) -> DVec3 {
        self.motion.map_or(point, |(end, _)| self.now.transform_point3(end.inverse().transform_point3(point)))
    }

    /// Visits, in world space, at least the triangles that meet `region`. Gives the work that it took.
    #[inline]
    pub fn triangles(&self, mesh: &Mesh, region: Bounds, visit: impl FnMut(usize, &Triangle)) -> usize {
        mesh.placed_triangles(&self.now, region.transformed(&self.inverse), visit)
    }
}

/// The sum of two transforms, each times its weight.
#[inline]
pub(super) fn blend(a: &DAffine3, a_weight: f64, b: &DAffine3, b_weight: f64) -> DAffine3 {
    DAffine3 {
        matrix3: a.matrix3 * a_weight + b.matrix3 * b_weight,
        translation: a.translation * a_weight + b.translation * b_weight,
    }
}

//! Where a line meets a trigger, in the trigger's own frame.

use super::{Collider, Meter};
use crate::geometry::{Triangle, line_through_sphere};
use crate::math::DVec3;

impl Collider {
    /// Where a line passes through an opening. It is a change of sign, which is exact at any length.
    pub(crate) fn passage(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let &Self::Opening { width, height } = self else { return None };
        let along = from.z / (from.z - to.z);
        let point = from.lerp(to, along);
        ((from.z > 0.0) != (to.z > 0.0) && point.x.abs() <= width / 2.0 && (0.0..=height).contains(&point.y))
            .then_some(along)
    }

    /// Splits the line from `from` to `to` at `cuts`, and calls `found` with whether each stretch is inside and the
    /// fraction at which it begins. `cuts` are fractions of the trailing line from `start`, so they are first
    /// projected onto this one.
    pub(super) fn classify(
        &self,
        start: DVec3,
        [from, to]: [DVec3; 2],
        cuts: &mut Vec<f64>,
        meter: &mut Meter,
        mut found: impl FnMut(bool, f64),
    ) {
        let length = from.distance(to);
        if start != from {
            for cut in cuts.iter_mut() {
                *cut = ((start.lerp(to, *cut) - from).dot(to - from) / (length * length)).clamp(0.0, 1.0);
            }
        }
        cuts.extend([0.0, 1.0]);
        cuts.sort_unstable_by(f64::total_cmp);
        for part in cuts.windows(2).filter(|part| (part[1] - part[0]) * length > 1e-9) {
            if meter.is_exhausted() {
                return;
            }
            found(self.contains(from.lerp(to, (part[0] + part[1]) / 2.0), meter), part[0]);
        }
        if start != from {
            found(self.contains(to, meter), 1.0);
        }
    }

    /// Adds every fraction of a line at which it may meet the surface.
    pub(super) fn cut(&self, from: DVec3, to: DVec3, cuts: &mut Vec<f64>, meter: &mut Meter) {
        // Looking a little past both ends catches a surface that one of them lies on.
        const OVER: f64 = 1e-4;
        let line = to - from;
        let mut offer = |along: f64| {
            if (-OVER..=1.0 + OVER).contains(&along) {
                cuts.push(along.clamp(0.0, 1.0));
            }
        };
        match *self {
            Self::Mesh(ref mesh) => {
                let start = from - line * OVER;
                let long = line * (1.0 + 2.0 * OVER);
                let visits = mesh.bvh().along(start, long, |index| {
                    if let Some((along, _)) = Triangle::new(mesh.corners(index)).crossing(start, long) {
                        offer(along * (1.0 + 2.0 * OVER) - OVER);
                    }
                });
                meter.charge(visits);
            }
            Self::Sphere(radius) | Self::Reach(radius) => {
                if let Some([entry, exit]) = line_through_sphere(from, line, radius) {
                    offer(entry);
                    offer(exit);
                }
            }
            Self::Cylinder { radius, height } => {
                if let Some([entry, exit]) = line_through_sphere(from.with_y(0.0), line.with_y(0.0), radius) {
                    offer(entry);
                    offer(exit);
                }
                for cap in [0.0, height] {
                    offer((cap - from.y) / line.y);
                }
            }
            Self::Opening { .. } => {}
        }
    }
}

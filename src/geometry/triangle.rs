use crate::math::{Bounds, DVec3};

/// A line that passes this near an edge, as a fraction of the triangle, hits it, so that none slips through a seam.
const EDGE_SLACK: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [DVec3; 3],
    /// Of unit length, or zero if the triangle has no area.
    pub normal: DVec3,
}

impl Triangle {
    #[inline]
    pub fn new(corners: [DVec3; 3]) -> Self {
        let [a, b, c] = corners;
        let cross = (b - a).cross(c - a);
        let area = cross.length_squared();
        Self { corners, normal: if area > 1e-24 { cross / area.sqrt() } else { DVec3::ZERO } }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// The nearest point of the triangle, and whether it lies on the face rather than on an edge.
    #[inline(always)]
    pub fn closest(&self, point: DVec3) -> (DVec3, bool) {
        let [a, b, c] = self.corners;
        let mut nearest = point;
        let mut least_distance = f64::INFINITY;
        // Only an edge that has the point on its outer side can hold the nearest point.
        let mut try_edge = |from: DVec3, to: DVec3| {
            let edge = to - from;
            let offset = point - from;
            if edge.cross(offset).dot(self.normal) <= 0.0 {
                let along = offset.dot(edge);
                let length = edge.length_squared();
                let near = match along {
                    ..=0.0 => from,
                    _ if along >= length => to,
                    _ => from + edge * (along / length),
                };
                let distance = near.distance_squared(point);
                if distance < least_distance {
                    least_distance = distance;
                    nearest = near;
                }
            }
        };
        // Written out, because the compiler does not unroll a loop over them.
        try_edge(a, b);
        try_edge(b, c);
        try_edge(c, a);
        if least_distance.is_finite() {
            (nearest, false)
        } else {
            (point - self.normal * (point - a).dot(self.normal), true)
        }
    }

    /// Where the line from `from` to `from + line` meets the triangle, as a fraction of the line, and whether it meets
    /// it well clear of the edges.
    pub fn crossing(&self, from: DVec3, line: DVec3) -> Option<(f64, bool)> {
        let [a, b, c] = self.corners.map(|corner| corner - from);
        let weights = DVec3::new(b.cross(c).dot(line), c.cross(a).dot(line), a.cross(b).dot(line));
        let least = (weights / weights.element_sum()).min_element();
        let fraction = a.dot(self.normal) / line.dot(self.normal);
        (least >= -EDGE_SLACK && (0.0..=1.0).contains(&fraction)).then_some((fraction, least > EDGE_SLACK))
    }
}

/// The fractions of `line` at which it enters and leaves a sphere about the origin. They may lie outside 0 to 1.
pub(crate) fn line_through_sphere(from: DVec3, line: DVec3, radius: f64) -> Option<[f64; 2]> {
    let a = line.length_squared();
    let b = from.dot(line);
    let discriminant = b * b - a * (from.length_squared() - radius * radius);
    (discriminant > 0.0).then(|| [-1.0, 1.0].map(|side| (side * discriminant.sqrt() - b) / a))
}

#[cfg(test)]
mod tests {
    use parry3d_f64::query::PointQuery;

    use super::*;
    use crate::math::Random;

    #[test]
    fn the_closest_point_agrees_with_parry() {
        let mut random = Random::new(1);
        let mut point = || [(); 3].map(|()| random.between(-3.0, 3.0));
        for _ in 0..20_000 {
            let corners = [point(), point(), point()];
            let query = point();
            let [a, b, c] = corners.map(Into::into);
            let expected = parry3d_f64::shape::Triangle::new(a, b, c).project_local_point(query.into(), true).point;
            let (found, _) = Triangle::new(corners.map(DVec3::from)).closest(query.into());
            assert!(found.distance(expected.to_array().into()) < 1e-9, "{corners:?} from {query:?}");
        }
    }

    #[test]
    fn a_triangle_with_no_area_is_its_edges() {
        let sliver = Triangle::new([DVec3::ZERO, DVec3::X, DVec3::X * 2.0]);
        assert_eq!(sliver.closest(DVec3::new(1.5, 1.0, 0.0)), (DVec3::X * 1.5, false));
        assert_eq!(sliver.crossing(DVec3::new(1.0, 1.0, 0.0), DVec3::NEG_Y * 2.0), None);
    }
}

//! Which of a mesh's seams stand for a curve. It is judged in the mesh's own frame, so no stretch changes it.

use super::{Mesh, Triangle};
use crate::math::{DVec3, sin_cos};

/// The sine of the sharpest bend between two facets of any built-in curve that is still smooth: 7 degrees.
pub(crate) const FACET_BEND: f64 = 0.122;
/// The cosine of the sharpest bend that is smooth, whatever a mesh's normals say: 31 degrees, for a ring of 12 sides.
const SHARPEST_SMOOTH: f64 = 0.857;
/// Two directions are one if their cosine is over this. Normals that were stored as `f32` agree about this well.
const SAME_DIRECTION: f64 = 1.0 - 1e-7;

impl Mesh {
    /// Whether two triangles, which the ball touches one after the other, lie in one plane.
    pub(crate) fn is_flat_between(&self, a: usize, b: usize) -> bool {
        a == b || self.bend_cosine(a, b) > 1.0 - 1e-12
    }

    /// Whether two triangles, which the ball touches one after the other, are facets of one curve.
    pub(crate) fn is_smooth_between(&self, a: usize, b: usize) -> bool {
        let cosine = self.bend_cosine(a, b);
        if !self.curved || cosine < SHARPEST_SMOOTH {
            return false;
        }
        if !self.normals.is_empty() {
            return self.share_a_normal(a, b) || is_slight(cosine) && self.is_rounded(a) && self.is_rounded(b);
        }
        let is_track = !self.path_frames.is_empty();
        is_slight(cosine) || if is_track { self.share_a_vertex(a, b) } else { self.are_neighbouring_sides(a, b) }
    }

    /// Whether it is a round lathe with few sides, that the ball can roll round the inside of.
    pub(crate) fn is_coarse_tube(&self) -> bool {
        sin_cos(self.side_angle).0 > FACET_BEND && self.has_inner_wall
    }

    /// Whether a triangle can be a facet of a curve. In a model, a flat-shaded one is not.
    #[inline]
    pub(crate) fn is_rounded(&self, triangle: usize) -> bool {
        if self.normals.is_empty() {
            return self.curved;
        }
        let own = self.face_normal(triangle);
        self.triangles[triangle].iter().any(|&vertex| self.normals[vertex as usize].dot(own).abs() < SAME_DIRECTION)
    }

    /// A track shares vertices only within one face of its cross-section. A sharp bend in a rail is a real corner.
    fn share_a_vertex(&self, a: usize, b: usize) -> bool {
        !self.is_rail(a) && self.triangles[a].iter().any(|vertex| self.triangles[b].contains(vertex))
    }

    /// Whether one triangle faces as the other does, when it is turned by at most one of a lathe's sides.
    fn are_neighbouring_sides(&self, a: usize, b: usize) -> bool {
        let a = self.face_normal(a);
        let b = self.face_normal(b);
        let (_, least_cosine) = sin_cos(self.side_angle + 0.01);
        (a.y - b.y).abs() < 1e-6 && a.dot(b) > least_cosine
    }

    /// Whether two triangles have a corner at one place with one normal, which is how a file says smooth.
    fn share_a_normal(&self, a: usize, b: usize) -> bool {
        let are_one = |a: u32, b: u32| {
            let [a, b] = [a, b].map(|vertex| vertex as usize);
            self.positions[a].abs_diff_eq(self.positions[b], 1e-5)
                && self.normals[a].dot(self.normals[b]) > SAME_DIRECTION
        };
        self.triangles[a].iter().any(|&a| self.triangles[b].iter().any(|&b| are_one(a, b)))
    }

    /// The cosine of the bend between two triangles. They are two-sided, so the way that they are wound does not count.
    pub(crate) fn bend_cosine(&self, a: usize, b: usize) -> f64 {
        self.face_normal(a).dot(self.face_normal(b)).abs()
    }

    fn face_normal(&self, triangle: usize) -> DVec3 {
        Triangle::new(self.corners(triangle)).normal
    }
}

fn is_slight(cosine: f64) -> bool {
    1.0 - cosine * cosine < FACET_BEND * FACET_BEND
}

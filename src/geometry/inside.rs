//! Whether a mesh has an inside, and whether a point is in it.

use super::{Mesh, Triangle};
use crate::math::{Bounds, DVec3, Hasher};

/// Directions that no edge of a designer's mesh is likely to lie along.
const RAYS: [[f64; 3]; 3] = [[0.3127, 0.8791, 0.3597], [-0.7713, 0.2939, 0.5645], [0.4391, -0.5233, -0.7303]];

/// One edge of one triangle.
#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    /// A hash of the edge's ends, to a hundredth of a millimetre.
    pub edge: u64,
    pub triangle: u32,
    /// Which way the triangle runs along the edge.
    pub is_forwards: bool,
}

/// What one ray from a point to beyond the mesh met.
pub(super) struct RayCount {
    /// A ray that grazes an edge may count it twice.
    pub is_clear_of_edges: bool,
    pub visits: usize,
}

impl Mesh {
    /// Whether the mesh has an inside: every edge, judged by where its ends are, has triangles in pairs.
    pub fn is_closed(&self) -> bool {
        *self.closed.get_or_init(|| {
            // Summing by exclusive or cancels each pair of edges, and needs no table.
            let mut unpaired = 0;
            self.each_edge(|half| unpaired ^= half.edge);
            unpaired == 0
        })
    }

    pub(super) fn each_edge(&self, mut visit: impl FnMut(HalfEdge)) {
        // The odd offset keeps round numbers away from the borders between cells.
        let cell = |corner: DVec3| (corner * 1e5 + 0.2371).floor().as_i64vec3().to_array();
        for triangle in 0..self.triangles.len() {
            let [a, b, c] = self.corners(triangle).map(cell);
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
                let mut edge = Hasher::default();
                for &cell in [from.min(to), from.max(to)].as_flattened() {
                    edge.word(cell as u64);
                }
                visit(HalfEdge { edge: edge.finish(), triangle: triangle as u32, is_forwards: from < to });
            }
        }
    }

    /// Whether a point is inside a closed mesh, or inside any of the overlapping solids that make it up.
    pub fn contains(&self, point: DVec3) -> bool {
        self.contains_counted(point).0
    }

    /// Like [`contains`](Self::contains), with the count of the BVH's visits.
    pub(crate) fn contains_counted(&self, point: DVec3) -> (bool, usize) {
        let mut inside = false;
        let mut visits = 0;
        for ray in self.rays_out_of(point) {
            let mut crossings = 0;
            let mut winding = 0;
            let count = self.count_crossings(point, ray, |_, sign| {
                crossings += 1;
                winding += sign;
            });
            visits += count.visits;
            inside = crossings % 2 == 1 || winding != 0 && self.has_consistent_winding();
            if count.is_clear_of_edges {
                break;
            }
        }
        (inside, visits)
    }

    /// Lines that lead from a point to beyond the mesh. A point outside its bounds needs none.
    pub(super) fn rays_out_of(&self, point: DVec3) -> impl Iterator<Item = DVec3> {
        let is_within = self.bounds().holds(Bounds::around(point, 0.0));
        let length = self.bounds().size().length() + 1.0;
        RAYS.into_iter().filter(move |_| is_within).map(move |ray| DVec3::from(ray) * length)
    }

    /// Visits each triangle on a ray, with 1 if the ray comes from behind it and −1 if from its front.
    pub(super) fn count_crossings(&self, point: DVec3, ray: DVec3, mut visit: impl FnMut(usize, i32)) -> RayCount {
        let mut is_clear_of_edges = true;
        let visits = self.bvh().along(point, ray, |index| {
            let triangle = Triangle::new(self.corners(index));
            if let Some((_, is_clear)) = triangle.crossing(point, ray) {
                visit(index, if triangle.normal.dot(ray) > 0.0 { 1 } else { -1 });
                is_clear_of_edges &= is_clear;
            }
        });
        RayCount { is_clear_of_edges, visits }
    }

    /// Whether neighbouring triangles face the same way, so that their directions say what is inside.
    fn has_consistent_winding(&self) -> bool {
        *self.consistent_winding.get_or_init(|| {
            let mut balance = 0u64;
            self.each_edge(|half| {
                balance = balance.wrapping_add(if half.is_forwards { half.edge } else { half.edge.wrapping_neg() });
            });
            balance == 0
        })
    }
}

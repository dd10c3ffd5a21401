use std::sync::OnceLock;

use super::{Bvh, Triangle};
use crate::math::{Bounds, DAffine3, DQuat, DVec3, Hasher};

/// Which part of a built-in shape a vertex belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Floor,
    Side,
    Rail,
}

/// Triangles in an object's own frame. Built-in shapes wind outwards, and share vertices only where they are smooth.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex of a built-in shape.
    pub zones: Vec<Zone>,
    /// For each vertex of a track: metres across and along it.
    pub path_coordinates: Vec<[f32; 2]>,
    /// For each triangle of a track: how the path is turned there.
    pub(crate) path_frames: Vec<DQuat>,
    /// Whether the facets stand for a curve, and so cost the ball no speed.
    pub(crate) curved: bool,
    /// For each vertex of a glTF mesh that is `smooth`: the unit normal of the curve that it stands for.
    pub(crate) normals: Vec<DVec3>,
    bvh: OnceLock<Bvh>,
    closed: OnceLock<bool>,
    consistent_winding: OnceLock<bool>,
    bounds: OnceLock<Bounds>,
    hash: OnceLock<u64>,
}

impl Mesh {
    pub(crate) fn cuboid(size: DVec3) -> Self {
        let mut mesh = Self::default();
        for normal in [DVec3::X, DVec3::Y, DVec3::Z, -DVec3::X, -DVec3::Y, -DVec3::Z] {
            let across = DVec3::new(normal.y, normal.z, normal.x);
            let along = normal.cross(across);
            let zone = if normal.y > 0.0 { Zone::Floor } else { Zone::Side };
            let corners = [-across - along, across - along, across + along, along - across];
            let vertices = corners.map(|corner| mesh.vertex((normal + corner) * size / 2.0, zone));
            mesh.quad(vertices);
        }
        mesh
    }

    pub(super) fn vertex(&mut self, position: DVec3, zone: Zone) -> u32 {
        self.positions.push(position);
        self.zones.push(zone);
        self.positions.len() as u32 - 1
    }

    /// Adds a triangle, unless two of its corners are one point.
    pub(super) fn face(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        if a != b && b != c && c != a {
            self.triangles.push(corners);
        }
    }

    pub(super) fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.face([a, b, c]);
        self.face([a, c, d]);
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    #[inline]
    pub(crate) fn is_rail(&self, triangle: usize) -> bool {
        !self.path_frames.is_empty() && self.zones[self.triangles[triangle][0] as usize] == Zone::Rail
    }

    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.bounds_in(&DAffine3::IDENTITY))
    }

    /// The tight box round the triangles, once they are placed.
    pub fn bounds_in(&self, frame: &DAffine3) -> Bounds {
        Bounds::of(self.triangles.as_flattened().iter().map(|&v| frame.transform_point3(self.positions[v as usize])))
    }

    pub(crate) fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| Bvh::new(self.triangles.len(), |triangle| Bounds::of(self.corners(triangle))))
    }

    /// Whether the mesh has an inside: every edge, judged by where its ends are, has triangles in pairs.
    pub fn is_closed(&self) -> bool {
        *self.closed.get_or_init(|| {
            // Summing by exclusive or cancels each pair of edges, and needs no table.
            let mut unpaired = 0;
            self.each_edge(|edge, _| unpaired ^= edge);
            unpaired == 0
        })
    }

    /// Gives a hash of each edge's ends, to a hundredth of a millimetre, and which way its triangle runs along it.
    fn each_edge(&self, mut visit: impl FnMut(u64, bool)) {
        // The odd offset keeps round numbers away from the borders between cells.
        let cell = |corner: DVec3| (corner * 1e5 + 0.2371).floor().as_i64vec3().to_array();
        for triangle in 0..self.triangles.len() {
            let [a, b, c] = self.corners(triangle).map(cell);
            for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
                let mut edge = Hasher::default();
                for &cell in [from.min(to), from.max(to)].as_flattened() {
                    edge.word(cell as u64);
                }
                visit(edge.finish(), from < to);
            }
        }
    }

    /// Whether a point is inside a closed mesh, or inside any of the overlapping solids that make it up.
    pub fn contains(&self, point: DVec3) -> bool {
        const RAYS: [[f64; 3]; 3] = [[0.3127, 0.8791, 0.3597], [-0.7713, 0.2939, 0.5645], [0.4391, -0.5233, -0.7303]];
        if !self.bounds().holds(Bounds::around(point, 0.0)) {
            return false;
        }
        let mut inside = false;
        let length = self.bounds().size().length() + 1.0;
        for ray in RAYS.map(|ray| DVec3::from(ray) * length) {
            let mut crossings = 0;
            let mut winding = 0;
            let mut clean = true;
            self.bvh().along(point, ray, |index| {
                let triangle = Triangle::new(self.corners(index));
                if let Some((_, clear_of_edges)) = triangle.crossing(point, ray) {
                    crossings += 1;
                    winding += if triangle.normal.dot(ray) > 0.0 { 1 } else { -1 };
                    clean &= clear_of_edges;
                }
            });
            inside = crossings % 2 == 1 || winding != 0 && self.has_consistent_winding();
            // A ray that grazes an edge may count it twice, so the next ray is tried.
            if clean {
                break;
            }
        }
        inside
    }

    /// Whether neighbouring triangles face the same way, so that their directions say what is inside.
    fn has_consistent_winding(&self) -> bool {
        *self.consistent_winding.get_or_init(|| {
            let mut balance = 0u64;
            self.each_edge(|edge, forwards| {
                balance = balance.wrapping_add(if forwards { edge } else { edge.wrapping_neg() })
            });
            balance == 0
        })
    }

    /// The point of the mesh nearest to `point`, if there is one within `reach`.
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<DVec3> {
        self.nearest_in(&DAffine3::IDENTITY, Bounds::around(point, reach), point)
            .filter(|near| near.distance(point) <= reach)
    }

    /// The nearest point, after placing by `frame`, of the triangles that meet `region` of the mesh's own space.
    pub(crate) fn nearest_in(&self, frame: &DAffine3, region: Bounds, point: DVec3) -> Option<DVec3> {
        let mut nearest = None;
        // The squared distance, and then the triangle, so that the order of the visits cannot decide a tie.
        let mut best_rank = (f64::INFINITY, 0);
        self.bvh().within(region, |index| {
            let (near, _) =
                Triangle::new(self.corners(index).map(|corner| frame.transform_point3(corner))).closest(point);
            let rank = (near.distance_squared(point), index);
            if rank < best_rank {
                best_rank = rank;
                nearest = Some(near);
            }
        });
        nearest
    }

    pub(crate) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut hasher = Hasher::default();
            hasher.word(self.curved.into());
            for &vertex in self.triangles.as_flattened() {
                hasher.vector(self.positions[vertex as usize]);
                if let Some(&normal) = self.normals.get(vertex as usize) {
                    hasher.vector(normal);
                }
            }
            hasher.finish()
        })
    }
}

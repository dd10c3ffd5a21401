use std::sync::OnceLock;

use super::shells::Shells;
use super::{Bvh, Triangle};
use crate::math::{Bounds, DAffine3, DQuat, DVec3, Hasher};
use crate::pausing::run_through;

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
    /// For a lathe that is meant to be round: the degrees from one side to the next.
    pub(crate) side_angle: f64,
    /// For a lathe: whether it is open or has a bore, so that the ball can be inside its wall.
    pub(super) has_inner_wall: bool,
    pub(super) closed: OnceLock<bool>,
    pub(super) consistent_winding: OnceLock<bool>,
    pub(super) shells: OnceLock<Shells>,
    bvh: OnceLock<Bvh>,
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

    /// Whether a triangle is in the cap that closes a stretch of track.
    pub(crate) fn is_end_face(&self, triangle: usize) -> bool {
        let Some(path) = self.path_frames.get(triangle) else { return false };
        let is_side = self.zones[self.triangles[triangle][0] as usize] == Zone::Side;
        is_side && Triangle::new(self.corners(triangle)).normal.dot(*path * DVec3::Z).abs() > 0.99
    }

    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.bounds_in(&DAffine3::IDENTITY))
    }

    /// The tight box round the triangles, once they are placed.
    pub fn bounds_in(&self, frame: &DAffine3) -> Bounds {
        Bounds::of(self.triangles.as_flattened().iter().map(|&v| frame.transform_point3(self.positions[v as usize])))
    }

    pub(crate) fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| run_through(self.build_bvh()))
    }

    /// Builds the tree of its triangles, which its first query would otherwise build with no pause.
    #[doc(hidden)]
    pub async fn prepare_queries(&self) {
        if self.bvh.get().is_none() {
            let bvh = self.build_bvh().await;
            self.bvh.get_or_init(|| bvh);
        }
    }

    async fn build_bvh(&self) -> Bvh {
        Bvh::new(self.triangles.len(), |triangle| Bounds::of(self.corners(triangle))).await
    }

    /// Visits each triangle whose box meets `region` of the mesh's own space, after placing it by `frame`. Gives the
    /// count of the BVH's visits.
    #[inline]
    pub(crate) fn placed_triangles(
        &self,
        frame: &DAffine3,
        region: Bounds,
        mut visit: impl FnMut(usize, &Triangle),
    ) -> usize {
        self.bvh().within(region, |index| {
            let [a, b, c] = self.corners(index);
            if region.meets(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }) {
                visit(index, &Triangle::new([a, b, c].map(|corner| frame.transform_point3(corner))));
            }
        })
    }

    /// The point of the mesh nearest to `point`, if there is one within `reach`.
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<DVec3> {
        let (nearest, _) = self.nearest_in(&DAffine3::IDENTITY, Bounds::around(point, reach), point);
        nearest.filter(|near| near.distance(point) <= reach)
    }

    /// How far `point` is from the nearest triangle whose corners `counts` accepts, or `reach` if that is less.
    ///
    /// It comes with the count of boxes and triangles that were looked at, by which a caller can bound its work.
    pub fn clearance(&self, point: DVec3, reach: f64, counts: impl Fn(&[DVec3; 3]) -> bool) -> (f64, usize) {
        self.bvh().least_distance(point, reach, |index| {
            let corners = self.corners(index);
            if counts(&corners) { Triangle::new(corners).closest(point).0.distance(point) } else { reach }
        })
    }

    /// For a track: how its path is turned at the triangle nearest to `point`, if one is about `reach` away or less.
    pub(crate) fn path_frame_near(&self, point: DVec3, reach: f64) -> Option<DQuat> {
        self.path_frames.get(self.triangle_near(point, reach)?).copied()
    }

    /// For a track: about how many metres along it `point` is, if that is within `reach` of it.
    pub(crate) fn distance_along(&self, point: DVec3, reach: f64) -> Option<f64> {
        let triangle = self.triangle_near(point, reach)?;
        let (near, _) = Triangle::new(self.corners(triangle)).closest(point);
        let corner = self.triangles[triangle][0] as usize;
        let [_, along] = *self.path_coordinates.get(corner)?;
        let onward = *self.path_frames.get(triangle)? * DVec3::NEG_Z;
        (near.distance(point) <= reach).then(|| f64::from(along) + (near - self.positions[corner]).dot(onward))
    }

    fn triangle_near(&self, point: DVec3, reach: f64) -> Option<usize> {
        let mut nearest = (f64::INFINITY, usize::MAX);
        self.bvh().within(Bounds::around(point, reach), |index| {
            let (near, _) = Triangle::new(self.corners(index)).closest(point);
            let rank = (near.distance_squared(point), index);
            if rank < nearest {
                nearest = rank;
            }
        });
        (nearest.1 < self.triangles.len()).then_some(nearest.1)
    }

    /// The nearest point, after placing by `frame`, of the triangles that meet `region` of the mesh's own space.
    /// It comes with the count of the BVH's visits.
    pub(crate) fn nearest_in(&self, frame: &DAffine3, region: Bounds, point: DVec3) -> (Option<DVec3>, usize) {
        let mut nearest = None;
        // The squared distance, and then the triangle, so that the order of the visits cannot decide a tie.
        let mut best_rank = (f64::INFINITY, 0);
        let visits = self.bvh().within(region, |index| {
            let (near, _) =
                Triangle::new(self.corners(index).map(|corner| frame.transform_point3(corner))).closest(point);
            let rank = (near.distance_squared(point), index);
            if rank < best_rank {
                best_rank = rank;
                nearest = Some(near);
            }
        });
        (nearest, visits)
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

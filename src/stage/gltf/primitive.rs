//! The triangles of a mesh's primitives: counting them, and reading them into their places.

use super::deform::{MorphWeight, influences, nonzero_weights};
use super::json::{Attribute, Primitive, Topology, Whole};
use super::{GltfError, GltfFile, item};
use crate::math::{DAffine3, DMat3, DVec3};

/// Metres. A skin at rest moves its vertices by no more than the rounding of its matrices. That is ignored, so that
/// the mesh still lies flush with its neighbours, and has the fingerprint that it would have with no skin.
const SKIN_ROUNDING: f64 = 1e-4;

/// The size of one mesh.
#[derive(Default)]
pub(super) struct MeshCounts {
    /// Those that have triangles.
    pub primitives: Vec<CountedPrimitive>,
    pub triangles: u64,
    /// No more than this many are read.
    pub vertices: u64,
    /// The most that one vertex has.
    pub joints: u64,
    pub weights: Vec<MorphWeight>,
}

#[derive(Clone, Copy)]
pub(super) struct CountedPrimitive {
    pub index: usize,
    pub triangles: u64,
}

/// A primitive in one instance of its mesh.
pub(super) struct PlacedPrimitive<'a> {
    pub primitive: &'a Primitive,
    pub triangles: u64,
    pub place: DAffine3,
    pub weights: &'a [MorphWeight],
    pub skin: Option<Whole>,
}

/// A primitive's triangles, in the scene's frame.
#[derive(Default)]
pub(super) struct IndexedTriangles {
    /// Which of the accessors' elements each vertex is.
    pub vertices: Vec<u32>,
    pub positions: Vec<DVec3>,
    /// Of unit length, or zero where the file's has no direction. It is empty if there are none, or none are wanted.
    pub normals: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl GltfFile {
    pub(super) fn counted(&self, index: Whole) -> Result<&MeshCounts, GltfError> {
        let mesh = item(&self.root.meshes, index, "mesh")?;
        let count = || {
            let weights = nonzero_weights(mesh.weights.as_deref().unwrap_or_default());
            let mut counts = MeshCounts { weights, ..MeshCounts::default() };
            for (index, primitive) in mesh.primitives.iter().enumerate() {
                self.count(index, primitive, &mut counts)?;
            }
            Ok(counts)
        };
        self.counts[index.index()].get_or_init(count).as_ref().map_err(Clone::clone)
    }

    fn count(&self, index: usize, primitive: &Primitive, counts: &mut MeshCounts) -> Result<(), GltfError> {
        let Some(&positions) = primitive.attributes.get(&Attribute::Position) else { return Ok(()) };
        let vertices = self.accessor(positions)?.count as u64;
        let corners = self.optional_accessor(primitive.indices)?.map_or(vertices, |indices| indices.count as u64);
        let triangles = match primitive.topology() {
            Some(Topology::Triangles) => corners / 3,
            Some(Topology::Strip | Topology::Fan) => corners.saturating_sub(2),
            None => 0,
        };
        if triangles > 0 {
            counts.primitives.push(CountedPrimitive { index, triangles });
            counts.triangles = counts.triangles.saturating_add(triangles);
            counts.vertices = counts.vertices.saturating_add(vertices.clamp(1, triangles.saturating_mul(3)));
            counts.joints = counts.joints.max(4 * influences(primitive).count() as u64);
        }
        Ok(())
    }

    pub(super) fn read(&self, placed: &PlacedPrimitive, with_normals: bool) -> Result<IndexedTriangles, GltfError> {
        let &PlacedPrimitive { primitive, place, weights, .. } = placed;
        let points = self.morphed(primitive, Attribute::Position, weights)?.expect("it has triangles");
        let mut read = self.indexed(placed, points.base.count)?;
        // Normals that cannot be read are done without, since the triangles need none.
        let normals = with_normals.then(|| self.morphed(primitive, Attribute::Normal, weights).ok().flatten());
        let normals = normals.flatten().filter(|normals| normals.base.count >= points.base.count);
        let skinning = placed.skin.map(|skin| self.skinning(skin, primitive)).transpose()?;
        let turn = normal_turn(&place);
        let mut is_mirrored = place.matrix3.determinant() < 0.0;
        for vertex in read.vertices.iter().map(|&vertex| vertex as usize) {
            let point = points.get(vertex).unwrap_or_default();
            let mut position = place.transform_point3(point);
            let mut turn = turn;
            // Joints place a vertex in the scene by themselves, wherever the mesh's own node is.
            if let Some(skinning) = &skinning
                && let Some(skinned) = skinning.place(vertex)?
            {
                let posed = skinned.transform_point3(point);
                if !posed.abs_diff_eq(position, SKIN_ROUNDING) {
                    position = posed;
                }
                turn = normal_turn(&skinned);
                is_mirrored = skinned.matrix3.determinant() < 0.0;
            }
            read.positions.push(position);
            if let Some(normals) = &normals {
                read.normals.push((turn * normals.get(vertex).unwrap_or_default()).normalize_or_zero());
            }
        }
        if read.triangles.as_flattened().iter().any(|&vertex| !read.positions[vertex as usize].is_finite()) {
            return Err(GltfError::VertexNotFinite);
        }
        if is_mirrored {
            for triangle in &mut read.triangles {
                triangle.swap(1, 2);
            }
        }
        Ok(read)
    }

    /// The triangles and vertices of a primitive that has `count` points, with no positions yet.
    fn indexed(&self, placed: &PlacedPrimitive, count: usize) -> Result<IndexedTriangles, GltfError> {
        let indices = self.optional_accessor(placed.primitive.indices)?;
        let corner = |k: usize| indices.as_ref().and_then(|all| all.get(k)).map_or(k as u32, |[index]| index as u32);
        let topology = placed.primitive.topology();
        let corners_of = |k: usize| match topology {
            Some(Topology::Strip) => [k, k + 1 + k % 2, k + 2 - k % 2],
            Some(Topology::Fan) => [k + 1, k + 2, 0],
            _ => [3 * k, 3 * k + 1, 3 * k + 2],
        };
        let mut triangles: Vec<_> = (0..placed.triangles as usize).map(|k| corners_of(k).map(corner)).collect();
        if let Some(corner) = triangles.as_flattened().iter().position(|&index| index as usize >= count) {
            return Err(GltfError::MissingVertex { triangle: corner / 3, count });
        }
        // Primitives may share one long list of vertices, which must not be copied for each.
        let vertices: Vec<u32> = if count > 3 * triangles.len() {
            let used = triangles.as_flattened().to_vec();
            for (corner, index) in triangles.as_flattened_mut().iter_mut().zip(0..) {
                *corner = index;
            }
            used
        } else {
            (0..count as u32).collect()
        };
        let positions = Vec::with_capacity(vertices.len());
        Ok(IndexedTriangles { vertices, positions, normals: Vec::new(), triangles })
    }
}

fn normal_turn(place: &DAffine3) -> DMat3 {
    place.matrix3.inverse().transpose()
}

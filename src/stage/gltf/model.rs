use std::sync::Arc;

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::material::texture_mapping;
use super::scene::FlatScene;
use super::{GltfError, GltfFile, Material, item};
use crate::geometry::Mesh;
use crate::math::{DAffine3, DVec2, DVec3};

/// A glTF scene or subtree.
pub struct Model {
    /// All its triangles, as they are hit.
    pub mesh: Arc<Mesh>,
    selection: Selection,
}

/// One primitive of a model, placed in the model's frame. Attributes that it does not have are empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Submesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub colours: Vec<[f32; 4]>,
    /// Three for each triangle, anticlockwise from its front.
    pub indices: Vec<u32>,
    pub material: Option<Material>,
}

/// The meshes of a scene or subtree, counted but not yet read.
#[derive(Clone)]
pub(in crate::stage) struct Selection {
    file: Arc<GltfFile>,
    instances: Vec<(Index<json::Mesh>, DAffine3)>,
    pub triangles: u64,
}

/// Primitives of a mesh, each with its number of triangles.
pub(super) type TriangleCounts = Vec<(usize, u64)>;

/// A primitive's triangles.
struct IndexedTriangles {
    /// Which of the accessors' elements each vertex is.
    vertices: Vec<u32>,
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl GltfFile {
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.root.nodes.iter().filter_map(|node| node.name.as_deref())
    }

    /// Those of a mesh's primitives that have triangles, and how many.
    fn counted(&self, mesh: Index<json::Mesh>) -> Result<&TriangleCounts, GltfError> {
        let written = &item(&self.root.meshes, mesh, "mesh")?.primitives;
        let count = || {
            let counts = written.iter().map(|primitive| self.triangle_count(primitive));
            let counts = counts.collect::<Result<Vec<_>, _>>()?.into_iter().enumerate();
            Ok(counts.filter(|(_, count)| *count > 0).collect())
        };
        self.counts[mesh.value()].get_or_init(count).as_ref().map_err(Clone::clone)
    }

    fn triangle_count(&self, primitive: &Primitive) -> Result<u64, GltfError> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(0) };
        let vertices = self.accessor(positions)?.count;
        let corners =
            primitive.indices.map_or(Ok(vertices), |indices| self.accessor(indices).map(|all| all.count))? as u64;
        Ok(match primitive.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        })
    }

    fn read(&self, primitive: &Primitive, count: u64, place: &DAffine3) -> Result<IndexedTriangles, GltfError> {
        let points = self.accessor(primitive.attributes[&Valid(Semantic::Positions)])?;
        let indices = primitive.indices.map(|indices| self.accessor(indices)).transpose()?;
        let corner =
            |k: usize| indices.as_ref().and_then(|indices| indices.get(k)).map_or(k as u32, |index| index[0] as u32);
        let corners_of = |k: usize| match primitive.mode {
            Valid(Mode::TriangleStrip) => [k, k + 1 + k % 2, k + 2 - k % 2],
            Valid(Mode::TriangleFan) => [k + 1, k + 2, 0],
            _ => [3 * k, 3 * k + 1, 3 * k + 2],
        };
        let mut triangles: Vec<_> = (0..count as usize).map(|k| corners_of(k).map(corner)).collect();
        if let Some(&index) = triangles.as_flattened().iter().find(|&&index| index as usize >= points.count) {
            return Err(GltfError::MissingVertex { index, count: points.count });
        }
        // Primitives may share one long list of vertices, which must not be copied for each.
        let vertices: Vec<u32> = if points.count > 3 * triangles.len() {
            let used = triangles.as_flattened().to_vec();
            for (corner, index) in triangles.as_flattened_mut().iter_mut().zip(0..) {
                *corner = index;
            }
            used
        } else {
            (0..points.count as u32).collect()
        };
        let position = |&vertex: &u32| DVec3::from_slice(&points.get(vertex as usize).unwrap_or_default());
        let positions: Vec<_> = vertices.iter().map(|vertex| place.transform_point3(position(vertex))).collect();
        if triangles.as_flattened().iter().any(|&vertex| !positions[vertex as usize].is_finite()) {
            return Err(GltfError::VertexNotFinite);
        }
        if place.matrix3.determinant() < 0.0 {
            for triangle in &mut triangles {
                triangle.swap(1, 2);
            }
        }
        Ok(IndexedTriangles { vertices, positions, triangles })
    }
}

impl Selection {
    /// The default scene or, with a `name`, the first subtree of that name in it. Gives `None` if there is none.
    pub fn of(file: &Arc<GltfFile>, name: Option<&str>) -> Result<Option<Self>, GltfError> {
        let scene = file.scene.get_or_init(|| FlatScene::of(&file.root)).as_ref().map_err(Clone::clone)?;
        let Some(instances) = scene.instances(name) else { return Ok(None) };
        let mut all = Self { file: file.clone(), instances: Vec::new(), triangles: 0 };
        for &(mesh, place) in instances {
            let counted = file.counted(mesh)?;
            all.triangles = counted.iter().fold(all.triangles, |sum, (_, count)| sum.saturating_add(*count));
            if !counted.is_empty() {
                all.instances.push((mesh, place));
            }
            // Past the limit the sum no longer matters, and a hostile file could make it slow.
            if all.triangles > crate::stage::MAX_TRIANGLES {
                break;
            }
        }
        Ok(Some(all))
    }

    fn each(&self) -> impl Iterator<Item = (&Primitive, u64, &DAffine3)> {
        self.instances.iter().flat_map(|(mesh, place)| {
            let written = &self.file.root.meshes[mesh.value()].primitives;
            let counted = self.file.counted(*mesh).into_iter().flatten();
            counted.map(move |&(primitive, count)| (&written[primitive], count, place))
        })
    }

    /// With `smooth` the mesh keeps the file's normals and is a curve, unless the file has none.
    pub fn build(&self, smooth: bool) -> Result<Model, GltfError> {
        let mut mesh = Mesh::default();
        for (primitive, count, place) in self.each() {
            let read = self.file.read(primitive, count, place)?;
            if smooth {
                let normals = primitive.attributes.get(&Valid(Semantic::Normals));
                let normals = normals.map(|&normals| self.file.accessor(normals)).transpose()?;
                let turn = place.matrix3.inverse().transpose();
                let normal = |&vertex: &u32| Some(turn * DVec3::from_slice(&normals.as_ref()?.get(vertex as usize)?));
                mesh.normals.extend(read.vertices.iter().map(|v| normal(v).unwrap_or_default().normalize_or_zero()));
            }
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(read.positions);
            mesh.triangles.extend(read.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        }
        mesh.curved = mesh.normals.iter().any(|&normal| normal != DVec3::ZERO);
        if mesh.curved {
            fill_missing_normals(&mut mesh);
        } else {
            mesh.normals = Vec::new();
        }
        Ok(Model { mesh: Arc::new(mesh), selection: self.clone() })
    }
}

/// Makes each triangle flat that has a normal of zero at a corner, by giving it vertices of its own.
fn fill_missing_normals(mesh: &mut Mesh) {
    for triangle in 0..mesh.triangles.len() {
        if mesh.triangles[triangle].iter().all(|&vertex| mesh.normals[vertex as usize] != DVec3::ZERO) {
            continue;
        }
        let [a, b, c] = mesh.corners(triangle);
        let first = mesh.positions.len() as u32;
        mesh.triangles[triangle] = [first, first + 1, first + 2];
        mesh.positions.extend([a, b, c]);
        mesh.normals.extend([(b - a).cross(c - a).normalize_or(DVec3::Y); 3]);
    }
    // No triangle has these vertices any more.
    for normal in mesh.normals.iter_mut().filter(|normal| **normal == DVec3::ZERO) {
        *normal = DVec3::Y;
    }
}

impl Model {
    /// The model as it is drawn. This decodes its textures, so keep the result.
    pub fn submeshes(&self) -> Vec<Submesh> {
        let file = &self.selection.file;
        let submesh = |(primitive, count, place): (&Primitive, u64, &DAffine3)| {
            let read = file.read(primitive, count, place).ok()?;
            let attribute = |semantic| {
                let accessor = file.accessor(*primitive.attributes.get(&Valid(semantic))?).ok()?;
                read.vertices.iter().map(|&vertex| accessor.get(vertex as usize)).collect::<Option<Vec<_>>>()
            };
            let values = |semantic| attribute(semantic).into_iter().flatten();
            let material = primitive.material.and_then(|material| file.root.materials.get(material.value()));
            let (set, mapped) = texture_mapping(material);
            let turn = place.matrix3.inverse().transpose();
            let normal = |xyz: [f64; 4]| (turn * DVec3::from_slice(&xyz)).normalize_or(DVec3::Y).as_vec3().to_array();
            Some(Submesh {
                positions: read.positions.iter().map(|position| position.as_vec3().to_array()).collect(),
                normals: values(Semantic::Normals).map(normal).collect(),
                uvs: values(Semantic::TexCoords(set))
                    .map(|uv| mapped(DVec2::from_slice(&uv)).as_vec2().to_array())
                    .collect(),
                colours: values(Semantic::Colors(0)).map(|rgba| rgba.map(|channel| channel as f32)).collect(),
                indices: read.triangles.as_flattened().to_vec(),
                material: material.map(|material| file.material(material)),
            })
        };
        self.selection.each().filter_map(submesh).collect()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Model({} triangles)", self.mesh.triangles.len())
    }
}

use std::ops::Range;
use std::sync::Arc;

use super::deform::morph_weights;
use super::json::Attribute;
use super::material::TextureMapping;
use super::primitive::PlacedPrimitive;
use super::scene::{FlatScene, ModelSize, PlacedMesh};
use super::{GltfError, GltfFile, Material};
use crate::geometry::Mesh;
use crate::math::{DVec2, DVec3};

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
    /// Into the flat scene's meshes.
    meshes: Range<usize>,
    pub size: ModelSize,
}

impl GltfFile {
    fn flat_scene(&self) -> Result<&FlatScene, GltfError> {
        self.scene.get_or_init(|| FlatScene::of(self)).as_ref().map_err(Clone::clone)
    }
}

impl Selection {
    /// The default scene or, with a `name`, the first subtree of that name in it. Gives `None` if there is none.
    pub fn of(file: &Arc<GltfFile>, name: Option<&str>) -> Result<Option<Self>, GltfError> {
        let scene = file.flat_scene()?;
        let Some(meshes) = scene.subtree(name) else { return Ok(None) };
        Ok(Some(Self { file: file.clone(), size: scene.size(meshes.clone())?, meshes }))
    }

    /// Visits each primitive of each instance of each mesh.
    fn each(&self, mut visit: impl FnMut(&PlacedPrimitive) -> Result<(), GltfError>) -> Result<(), GltfError> {
        let file = &self.file;
        for &PlacedMesh { node, mesh, place } in &file.flat_scene()?.meshes[self.meshes.clone()] {
            let node = &file.root.nodes[node];
            let counts = file.counted(mesh)?;
            let weights = morph_weights(node, counts);
            let instances = file.instances(node)?;
            for instance in 0..instances.as_ref().map_or(1, |instances| instances.count) {
                let place = instances.as_ref().map_or(place, |instances| place * instances.place(instance));
                for counted in &counts.primitives {
                    visit(&PlacedPrimitive {
                        primitive: &file.root.meshes[mesh.index()].primitives[counted.index],
                        triangles: counted.triangles,
                        place,
                        weights: &weights,
                        skin: node.skin,
                    })?;
                }
            }
        }
        Ok(())
    }

    /// With `smooth` the mesh keeps the file's normals and is a curve, unless the file has none.
    pub fn build(&self, smooth: bool) -> Result<Model, GltfError> {
        let mut mesh = Mesh::default();
        mesh.triangles.reserve_exact(self.size.triangles as usize);
        self.each(|placed| {
            let read = self.file.read(placed, smooth)?;
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(read.positions);
            mesh.triangles.extend(read.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
            if smooth {
                mesh.normals.extend(read.normals);
                mesh.normals.resize(mesh.positions.len(), DVec3::ZERO);
            }
            Ok(())
        })?;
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
        let mut submeshes = Vec::new();
        let read = self.selection.each(|placed| {
            submeshes.push(self.selection.file.submesh(placed)?);
            Ok(())
        });
        read.expect("the same triangles were read when the model was built");
        submeshes
    }
}

impl GltfFile {
    fn submesh(&self, placed: &PlacedPrimitive) -> Result<Submesh, GltfError> {
        let read = self.read(placed, true)?;
        let attribute = |attribute| {
            let accessor = self.accessor(*placed.primitive.attributes.get(&attribute)?).ok()?;
            read.vertices.iter().map(|&vertex| accessor.get(vertex as usize)).collect::<Option<Vec<[f64; 4]>>>()
        };
        let values = |name| attribute(name).into_iter().flatten();
        let material = placed.primitive.material.and_then(|material| self.root.materials.get(material.index()));
        let mapping = TextureMapping::of(material.and_then(|material| material.drawn_textures().next()));
        let mapped = |uv: [f64; 4]| mapping.apply(DVec2::from_slice(&uv)).as_vec2().to_array();
        Ok(Submesh {
            positions: read.positions.iter().map(|position| position.as_vec3().to_array()).collect(),
            normals: read.normals.iter().map(|normal| normal.normalize_or(DVec3::Y).as_vec3().to_array()).collect(),
            uvs: values(mapping.coordinates()).map(mapped).collect(),
            colours: values(Attribute::Colour).map(|rgba| rgba.map(|channel| channel as f32)).collect(),
            indices: read.triangles.as_flattened().to_vec(),
            material: material.map(|material| self.material(material)),
        })
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Model({} triangles)", self.mesh.triangles.len())
    }
}

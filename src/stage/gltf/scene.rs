//! A glTF file's scene, walked and counted once however many objects take a node from it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::accessor::Accessor;
use super::deform::morph_weights;
use super::json::{self, Whole};
use super::{GltfError, GltfFile, item};
use crate::math::{DAffine3, DQuat, DVec3};

/// One node's counts stop here, far past every limit, so that sums of them cannot overflow.
const MOST_COUNTED: u64 = 1 << 40;

pub(super) struct FlatScene {
    /// The nodes that have triangles, in an order that keeps a subtree's together.
    pub meshes: Vec<PlacedMesh>,
    /// The size of the meshes before each, and last that of them all.
    sizes_before: Vec<ModelSize>,
    /// Why some of the meshes cannot be read. That matters only to an object that takes one of them.
    errors: BTreeMap<usize, GltfError>,
    /// The meshes under the first node of each name.
    subtrees: BTreeMap<String, Range<usize>>,
}

pub(super) struct PlacedMesh {
    pub node: usize,
    pub mesh: Whole,
    pub place: DAffine3,
}

/// The work of building some meshes, with every instance.
#[derive(Clone, Copy, Default)]
pub(in crate::stage) struct ModelSize {
    pub triangles: u64,
    pub primitives: u64,
    /// Vertices, times the morph targets and joints that move each.
    pub deformations: u64,
}

/// Where a node puts the instances of its mesh, in its own frame.
pub(super) struct Instances<'a> {
    pub count: usize,
    /// Translation, rotation and scale.
    attributes: [Option<Accessor<'a>>; 3],
}

enum Visit<'a> {
    Enter(Whole, DAffine3),
    Leave(&'a str),
}

impl FlatScene {
    /// The default scene, or else the first.
    pub fn of(file: &GltfFile) -> Result<Self, GltfError> {
        let root = &file.root;
        let chosen = root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first());
        let mut scene = Self {
            meshes: Vec::new(),
            sizes_before: vec![ModelSize::default()],
            errors: BTreeMap::new(),
            subtrees: BTreeMap::new(),
        };
        let mut reached = vec![false; root.nodes.len()];
        let mut waiting = Vec::new();
        // Each node is marked as it joins the stack, so the stack is never longer than the list of nodes.
        let mut wait_for = |nodes: Option<&Vec<Whole>>, above, waiting: &mut Vec<Visit>| {
            for &node in nodes.into_iter().flatten().rev() {
                item(&root.nodes, node, "node")?;
                if std::mem::replace(&mut reached[node.index()], true) {
                    return Err(GltfError::NodeReachedTwice(node.0));
                }
                waiting.push(Visit::Enter(node, above));
            }
            Ok(())
        };
        wait_for(chosen.and_then(|scene| scene.nodes.as_ref()), DAffine3::IDENTITY, &mut waiting)?;
        while let Some(visit) = waiting.pop() {
            let (index, above) = match visit {
                Visit::Enter(index, above) => (index.index(), above),
                Visit::Leave(name) => {
                    if let Some(subtree) = scene.subtrees.get_mut(name) {
                        subtree.end = scene.meshes.len();
                    }
                    continue;
                }
            };
            let node = &root.nodes[index];
            if let Some(name) = node.name.as_deref().filter(|&name| !scene.subtrees.contains_key(name)) {
                scene.subtrees.insert(name.into(), scene.meshes.len()..scene.meshes.len());
                waiting.push(Visit::Leave(name));
            }
            let place = above * placement(node);
            if let Some(mesh) = node.mesh {
                scene.add(PlacedMesh { node: index, mesh, place }, file.size_of(node, mesh));
            }
            wait_for(node.children.as_ref(), place, &mut waiting)?;
        }
        Ok(scene)
    }

    fn add(&mut self, mesh: PlacedMesh, size: Result<ModelSize, GltfError>) {
        let mut sum = self.sizes_before[self.meshes.len()];
        match size {
            Ok(size) if size.triangles == 0 => return,
            Ok(size) => {
                sum.triangles += size.triangles;
                sum.primitives += size.primitives;
                sum.deformations += size.deformations;
            }
            Err(error) => {
                self.errors.insert(self.meshes.len(), error);
            }
        }
        self.meshes.push(mesh);
        self.sizes_before.push(sum);
    }

    /// All its meshes or, with a `name`, those under that node.
    pub fn subtree(&self, name: Option<&str>) -> Option<Range<usize>> {
        name.map_or(Some(0..self.meshes.len()), |name| self.subtrees.get(name).cloned())
    }

    pub fn size(&self, meshes: Range<usize>) -> Result<ModelSize, GltfError> {
        if let Some((_, error)) = self.errors.range(meshes.clone()).next() {
            return Err(error.clone());
        }
        let before = self.sizes_before[meshes.start];
        let after = self.sizes_before[meshes.end];
        Ok(ModelSize {
            triangles: after.triangles - before.triangles,
            primitives: after.primitives - before.primitives,
            deformations: after.deformations - before.deformations,
        })
    }
}

impl GltfFile {
    fn size_of(&self, node: &json::Node, mesh: Whole) -> Result<ModelSize, GltfError> {
        let counts = self.counted(mesh)?;
        let instances = self.instances(node)?.map_or(1, |instances| instances.count as u64);
        let targets = morph_weights(node, counts).len() as u64;
        let joints = if node.skin.is_some() { counts.joints } else { 0 };
        let of_all = |each: u64| each.saturating_mul(instances).min(MOST_COUNTED);
        Ok(ModelSize {
            triangles: of_all(counts.triangles),
            primitives: of_all(counts.primitives.len() as u64),
            deformations: of_all(counts.vertices.saturating_mul(targets + joints)),
        })
    }

    /// `None` for a node that does not use `EXT_mesh_gpu_instancing`.
    pub(super) fn instances(&self, node: &json::Node) -> Result<Option<Instances<'_>>, GltfError> {
        let instancing = node.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
        let Some(json::Instancing { attributes: written }) = instancing else { return Ok(None) };
        let attributes = [
            self.optional_accessor(written.translation)?,
            self.optional_accessor(written.rotation)?,
            self.optional_accessor(written.scale)?,
        ];
        let mut counts = attributes.iter().flatten().map(|accessor| accessor.count);
        let Some(count) = counts.next() else { return Ok(None) };
        if counts.any(|other| other != count) {
            return Err(GltfError::UnevenInstances);
        }
        Ok(Some(Instances { count, attributes }))
    }

    /// Where each node stands, whichever scene it is in. A skin's joints need not be in its mesh's.
    pub(super) fn node_places(&self) -> &[DAffine3] {
        self.node_places.get_or_init(|| {
            let nodes = &self.root.nodes;
            let children = |node: usize| nodes[node].children.iter().flatten().map(|child| child.index());
            let mut is_unplaced_child = vec![false; nodes.len()];
            for child in (0..nodes.len()).flat_map(children).filter(|&child| child < nodes.len()) {
                is_unplaced_child[child] = true;
            }
            let mut places: Vec<_> = nodes.iter().map(placement).collect();
            let mut waiting: Vec<_> = (0..nodes.len()).filter(|&node| !is_unplaced_child[node]).collect();
            while let Some(parent) = waiting.pop() {
                for child in children(parent) {
                    if is_unplaced_child.get_mut(child).is_some_and(std::mem::take) {
                        places[child] = places[parent] * places[child];
                        waiting.push(child);
                    }
                }
            }
            places
        })
    }
}

impl Instances<'_> {
    pub fn place(&self, instance: usize) -> DAffine3 {
        let [translation, rotation, scale] = self.attributes.each_ref().map(Option::as_ref);
        composed(
            translation.and_then(|all| all.get(instance)),
            rotation.and_then(|all| all.get(instance)),
            scale.and_then(|all| all.get(instance)),
        )
    }
}

fn placement(node: &json::Node) -> DAffine3 {
    if let Some(matrix) = &node.matrix {
        return DAffine3::from_mat4(glam::DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    composed(
        node.translation.map(|xyz| xyz.map(f64::from)),
        node.rotation.map(|xyzw| xyzw.map(f64::from)),
        node.scale.map(|xyz| xyz.map(f64::from)),
    )
}

fn composed(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn).normalize()),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

//! A glTF file's scene, walked once however many objects take a node from it.

use std::collections::BTreeMap;
use std::ops::Range;

use gltf::json::{self, Index, Root};

use super::{GltfError, item};
use crate::math::{DAffine3, DQuat, DVec3};

pub(super) struct FlatScene {
    /// Each mesh where it stands, in an order that keeps a subtree's together.
    instances: Vec<(Index<json::Mesh>, DAffine3)>,
    /// The instances under the first node of each name.
    subtrees: BTreeMap<String, Range<usize>>,
}

enum Visit<'a> {
    Enter(Index<json::Node>, DAffine3),
    Leave(&'a str),
}

impl FlatScene {
    /// The default scene, or else the first.
    pub fn of(root: &Root) -> Result<Self, GltfError> {
        let chosen = root.scene.map(|scene| item(&root.scenes, scene, "scene")).transpose()?.or(root.scenes.first());
        let roots = chosen.into_iter().flat_map(|scene| &scene.nodes);
        let mut waiting: Vec<_> = roots.rev().map(|&node| Visit::Enter(node, DAffine3::IDENTITY)).collect();
        let mut instances = Vec::new();
        let mut subtrees = BTreeMap::<String, Range<usize>>::new();
        let mut reached = vec![false; root.nodes.len()];
        while let Some(visit) = waiting.pop() {
            let (index, above) = match visit {
                Visit::Enter(index, above) => (index, above),
                Visit::Leave(name) => {
                    if let Some(subtree) = subtrees.get_mut(name) {
                        subtree.end = instances.len();
                    }
                    continue;
                }
            };
            let node = item(&root.nodes, index, "node")?;
            if reached[index.value()] {
                return Err(GltfError::NodeReachedTwice(index.value()));
            }
            reached[index.value()] = true;
            if let Some(name) = node.name.as_deref().filter(|&name| !subtrees.contains_key(name)) {
                subtrees.insert(name.into(), instances.len()..instances.len());
                waiting.push(Visit::Leave(name));
            }
            let place = above * placement(node);
            if let Some(mesh) = node.mesh {
                instances.push((mesh, place));
            }
            waiting.extend(node.children.iter().flatten().rev().map(|&child| Visit::Enter(child, place)));
        }
        Ok(Self { instances, subtrees })
    }

    /// All its meshes or, with a `name`, those under that node.
    pub fn instances(&self, name: Option<&str>) -> Option<&[(Index<json::Mesh>, DAffine3)]> {
        name.map_or(Some(&self.instances[..]), |name| Some(&self.instances[self.subtrees.get(name)?.clone()]))
    }
}

fn placement(node: &json::Node) -> DAffine3 {
    if let Some(matrix) = node.matrix {
        return DAffine3::from_mat4(glam::DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    let vector = |written: Option<[f32; 3]>, default| written.map_or(default, |xyz| DVec3::from(xyz.map(f64::from)));
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn.0.map(f64::from)).normalize());
    DAffine3::from_scale_rotation_translation(
        vector(node.scale, DVec3::ONE),
        rotation,
        vector(node.translation, DVec3::ZERO),
    )
}

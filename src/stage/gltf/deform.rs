//! Morph targets at their default weights, and skins in the pose in which their joints stand.

use std::borrow::Cow;

use glam::DMat4;

use super::accessor::Accessor;
use super::json::{self, Attribute, Primitive, Whole};
use super::primitive::MeshCounts;
use super::{GltfError, GltfFile, item};
use crate::math::{DAffine3, DVec3};

/// A morph target whose weight is not zero.
#[derive(Clone, Copy)]
pub(super) struct MorphWeight {
    target: usize,
    weight: f64,
}

/// One attribute of a primitive, with the morph targets that move it.
pub(super) struct Morphed<'a> {
    pub base: Accessor<'a>,
    targets: Vec<(Accessor<'a>, f64)>,
}

/// A skin, with the joints and weights of one primitive's vertices.
pub(super) struct Skinning<'a> {
    joints: &'a [Whole],
    node_places: &'a [DAffine3],
    inverse_binds: Option<Accessor<'a>>,
    /// Each gives four joints for each vertex, and their weights.
    influences: Vec<(Accessor<'a>, Accessor<'a>)>,
}

pub(super) fn nonzero_weights(weights: &[f32]) -> Vec<MorphWeight> {
    let nonzero = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
    nonzero.map(|(target, &weight)| MorphWeight { target, weight: weight.into() }).collect()
}

/// A node's own weights, or else those of its mesh.
pub(super) fn morph_weights<'a>(node: &json::Node, mesh: &'a MeshCounts) -> Cow<'a, [MorphWeight]> {
    node.weights.as_deref().map_or(Cow::Borrowed(&mesh.weights), |own| nonzero_weights(own).into())
}

/// The accessors of each set of joints, and of their weights.
pub(super) fn influences(primitive: &Primitive) -> impl Iterator<Item = (Whole, Whole)> {
    let accessor = |attribute| primitive.attributes.get(&attribute).copied();
    (0..=u8::MAX).map_while(move |set| accessor(Attribute::Joints(set)).zip(accessor(Attribute::Weights(set))))
}

impl GltfFile {
    /// `None` if the primitive does not have the attribute.
    pub(super) fn morphed(
        &self,
        primitive: &Primitive,
        attribute: Attribute,
        weights: &[MorphWeight],
    ) -> Result<Option<Morphed<'_>>, GltfError> {
        let Some(&base) = primitive.attributes.get(&attribute) else { return Ok(None) };
        let written = primitive.targets.as_deref().unwrap_or_default();
        let mut targets = Vec::new();
        for &MorphWeight { target, weight } in weights {
            if let Some(&offsets) = written.get(target).and_then(|target| target.get(&attribute)) {
                targets.push((self.accessor(offsets)?, weight));
            }
        }
        Ok(Some(Morphed { base: self.accessor(base)?, targets }))
    }

    pub(super) fn skinning(&self, skin: Whole, primitive: &Primitive) -> Result<Skinning<'_>, GltfError> {
        let skin = item(&self.root.skins, skin, "skin")?;
        let read = |(joints, weights)| Ok((self.accessor(joints)?, self.accessor(weights)?));
        Ok(Skinning {
            joints: &skin.joints,
            node_places: self.node_places(),
            inverse_binds: self.optional_accessor(skin.inverse_bind_matrices)?,
            influences: influences(primitive).map(read).collect::<Result<_, GltfError>>()?,
        })
    }
}

impl Morphed<'_> {
    pub fn get(&self, vertex: usize) -> Option<DVec3> {
        let mut value = DVec3::from(self.base.get(vertex)?);
        for (offsets, weight) in &self.targets {
            value += DVec3::from(offsets.get(vertex).unwrap_or_default()) * *weight;
        }
        Some(value)
    }
}

impl Skinning<'_> {
    /// What takes a vertex to its place in the scene. It is `None` for a vertex that has no joint.
    pub fn place(&self, vertex: usize) -> Result<Option<DAffine3>, GltfError> {
        let mut blend = DMat4::ZERO;
        let mut total = 0.0;
        for (joints, weights) in &self.influences {
            let joints: [f64; 4] = joints.get(vertex).unwrap_or_default();
            let weights: [f64; 4] = weights.get(vertex).unwrap_or_default();
            for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                blend += self.joint(joint as usize)? * weight;
                total += weight;
            }
        }
        Ok((total > 0.0).then(|| DAffine3::from_mat4(blend / total)))
    }

    fn joint(&self, joint: usize) -> Result<DMat4, GltfError> {
        let node = *self.joints.get(joint).ok_or(GltfError::MissingJoint)?;
        let place = DMat4::from(*item(self.node_places, node, "node")?);
        let Some(inverse_binds) = &self.inverse_binds else { return Ok(place) };
        Ok(place * DMat4::from_cols_array(&inverse_binds.get(joint).ok_or(GltfError::MissingJoint)?))
    }
}

//! Objects as they stand at the start of a run, and their sizes.

use bevy::math::{Affine3A, DAffine3, DVec3};
use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::stage::{Object, Shape, Stage};

use super::look::InheritedLook;

/// An object whose appearance is being chosen, and what that may depend on.
pub struct Subject<'a> {
    pub index: usize,
    pub object: &'a Object,
    pub look: InheritedLook<'a>,
    /// Its own and its ancestors' together.
    pub scale: DVec3,
}

impl<'a> Subject<'a> {
    pub fn new(stage: &'a Stage, index: usize, place: &DAffine3) -> Self {
        let look = InheritedLook::of(stage, index);
        Self { index, object: &stage.objects[index], look, scale: scale_of(place) }
    }

    /// Of its shape, in its own frame.
    pub fn local_size(&self) -> DVec3 {
        self.object.shape.as_ref().map_or(DVec3::ZERO, |shape| bounds_of(shape).size())
    }

    /// Of its shape, in metres.
    pub fn size(&self) -> Vec3 {
        self.local_size().as_vec3() * self.scale.as_vec3()
    }

    /// Whether its `shape` table has one of these keys.
    pub fn has_shape_among(&self, keys: &[&str]) -> bool {
        self.object.get("shape").is_some_and(|shape| keys.iter().any(|key| shape.has(key)))
    }
}

/// An object's shape, placed in the group of meshes that it is baked into.
pub struct PlacedShape<'a> {
    pub index: usize,
    pub object: &'a Object,
    pub shape: &'a Shape,
    /// From its own frame to its group's.
    pub place: DAffine3,
    pub bounds: Bounds,
}

impl<'a> PlacedShape<'a> {
    pub fn new(stage: &'a Stage, index: usize, place: DAffine3) -> Option<Self> {
        let object = &stage.objects[index];
        let shape = object.shape.as_ref()?;
        Some(Self { index, object, shape, place, bounds: bounds_of(shape).transformed(&place).grown(0.1) })
    }

    /// To its group's frame, from its own frame with its scale already applied.
    pub fn unscaled(&self) -> Affine3A {
        (self.place * DAffine3::from_scale(scale_of(&self.place).recip())).as_affine3a()
    }

    /// Whether its surface is within `reach` of a point in its group's frame.
    pub fn is_near(&self, point: DVec3, reach: f64) -> bool {
        let Some(mesh) = self.shape.mesh() else { return false };
        if !self.bounds.holds(Bounds::around(point, 0.0)) {
            return false;
        }
        mesh.nearest(self.place.inverse().transform_point3(point), reach / scale_of(&self.place).min_element())
            .is_some_and(|near| self.place.transform_point3(near).distance(point) <= reach)
    }

    /// Whether a point in its own frame is inside it.
    pub fn contains(&self, point: DVec3) -> bool {
        match self.shape.mesh() {
            Some(mesh) => mesh.contains(point),
            None => point.length() < bounds_of(self.shape).max.x,
        }
    }
}

pub fn bounds_of(shape: &Shape) -> Bounds {
    match shape {
        Shape::Built(mesh) => mesh.bounds(),
        Shape::Model(model) => model.mesh.bounds(),
        Shape::Sphere(radius) => Bounds::around(DVec3::ZERO, *radius),
    }
}

pub fn scale_of(place: &DAffine3) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| place.matrix3.col(axis).length()))
}

pub fn to_transform(place: DAffine3) -> Transform {
    let (scale, rotation, translation) = place.to_scale_rotation_translation();
    Transform { translation: translation.as_vec3(), rotation: rotation.as_quat().normalize(), scale: scale.as_vec3() }
}

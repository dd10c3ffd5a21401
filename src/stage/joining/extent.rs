//! The box that an object counts as when another is placed against it.

use crate::math::{Bounds, DAffine3, DVec3};
use crate::stage::expand::Expansion;
use crate::stage::{BodyKind, Shape};

/// Areas that differ by less than this many square metres are the same.
const SAME_AREA: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub whole: Bounds,
    /// Round the widest shape in it, or the lowest of those. Its top is taken to be the floor.
    deck: Bounds,
}

impl Extent {
    pub const EMPTY: Self = Self { whole: Bounds::EMPTY, deck: Bounds::EMPTY };

    pub fn of_shape(shape: &Shape) -> Self {
        let bounds = match shape {
            Shape::Sphere(radius) => Bounds::around(DVec3::ZERO, *radius),
            _ => shape.mesh().map_or(Bounds::EMPTY, |mesh| mesh.bounds()),
        };
        Self { whole: bounds, deck: bounds }
    }

    pub fn is_empty(self) -> bool {
        self.whole.is_empty()
    }

    pub fn transformed(self, by: &DAffine3) -> Self {
        Self { whole: self.whole.transformed(by), deck: self.deck.transformed(by) }
    }

    pub fn join(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let area = |deck: Bounds| deck.size().x * deck.size().z;
        let wider_by = area(other.deck) - area(self.deck);
        let is_other = if wider_by.abs() < SAME_AREA { other.floor() < self.floor() } else { wider_by > 0.0 };
        Self { whole: self.whole.join(other.whole), deck: if is_other { other.deck } else { self.deck } }
    }

    /// The height of its floor.
    pub fn floor(self) -> f64 {
        if self.is_empty() { 0.0 } else { self.deck.max.y }
    }
}

/// For each object: the children that count towards its box if it has no shape. `targets` are what each object is
/// placed against.
pub(super) fn contents(expansion: &Expansion, targets: &[Option<usize>]) -> Vec<Vec<usize>> {
    let objects = &expansion.objects;
    let mut is_met_by_child = vec![false; objects.len()];
    for (expanded, &target) in objects.iter().zip(targets) {
        if let Some(parent) = expanded.parent.filter(|&parent| target == Some(parent)) {
            is_met_by_child[parent] |= expanded.scope != objects[parent].scope;
        }
    }
    let mut contents = vec![Vec::new(); objects.len()];
    for (object, expanded) in objects.iter().enumerate() {
        let Some(parent) = expanded.parent else { continue };
        let keys = expansion.keys(object);
        let is_solid = !keys.has("shape") || BodyKind::of(keys) == BodyKind::Hard;
        // A child that is placed against something may depend on the box. One in a part cannot, unless another of that
        // part is placed against the object that uses it.
        let is_in_part = expanded.scope != objects[parent].scope;
        let is_outside = targets[object].is_some() && (!is_in_part || is_met_by_child[parent]);
        if is_solid && !is_outside && expanded.part_of != Some(parent) {
            contents[parent].push(object);
        }
    }
    contents
}

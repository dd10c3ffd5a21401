//! The box that an object counts as when another is placed against it.

use crate::math::{Bounds, DAffine3, DVec3};
use crate::stage::Shape;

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

//! The points of a shape that can be dragged, and the steps that a drag snaps to.

use crate::math::DVec3;

/// Figures are written to a thousandth.
const GRAIN: f64 = 1000.0;

/// A point to drag, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub grasp: Grasp,
    pub position: DVec3,
    pub freedom: Freedom,
    /// The way in which it is drawn a little off `position`, to be clear of another handle there. It may be zero.
    pub aside: DVec3,
}

/// What a handle changes. A track's end 0 is its start, and its end 1 is that of its first piece. A prism's ring 0 is
/// its outline, and its ring 1 is its first hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grasp {
    End(usize),
    Height(usize),
    LeftEdge(usize),
    RightEdge(usize),
    Bank(usize),
    NewPiece,
    Corner {
        ring: usize,
        index: usize,
    },
    /// The middle of the edge that follows a corner.
    NewCorner {
        ring: usize,
        after: usize,
    },
}

impl Grasp {
    /// Whether it stands for a piece or a corner.
    pub fn is_removable(self) -> bool {
        matches!(self, Self::End(_) | Self::Corner { .. })
    }
}

/// The ways in which a handle can move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    /// In the plane with this normal.
    Plane(DVec3),
    Line(DVec3),
}

/// What dragged lengths and turns are multiples of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steps {
    pub metres: f64,
    pub degrees: f64,
}

impl Steps {
    /// With snapping off.
    pub const FINE: Self = Self { metres: 0.01, degrees: 1.0 };

    /// A size, which is at least `least` and at least one step.
    pub(super) fn size(self, metres: f64, least: f64) -> f64 {
        let fewest = (least / self.metres).ceil().max(1.0);
        snapped(metres.max(fewest * self.metres), self.metres)
    }

    pub(super) fn coordinate(self, metres: f64) -> f64 {
        snapped(metres, self.metres)
    }

    pub(super) fn turn(self, degrees: f64) -> f64 {
        snapped(degrees, self.degrees)
    }

    /// Banks are small angles, so they have finer steps than turns.
    pub(super) fn bank(self, degrees: f64) -> f64 {
        snapped(degrees, self.degrees.min(5.0))
    }

    /// Slopes are smaller still.
    pub(super) fn slope(self, degrees: f64) -> f64 {
        snapped(degrees, (self.degrees / 10.0).min(1.0))
    }
}

pub(super) fn snapped(number: f64, step: f64) -> f64 {
    to_thousandths((number / step).round() * step)
}

pub(super) fn to_thousandths(number: f64) -> f64 {
    // Adding zero turns −0 into 0.
    (number * GRAIN).round() / GRAIN + 0.0
}

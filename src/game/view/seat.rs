//! Split screen, and the other balls that a view shows.

use bevy::prelude::*;
use tiltway::math::DVec3;

/// Another run's ball, or another racer's.
#[derive(Clone, Copy, Debug)]
pub struct Ghost {
    pub position: DVec3,
    pub tint: Color,
}

/// A share of a split screen, for one to four. The camera's `order` is the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    pub index: usize,
    pub count: usize,
}

impl Seat {
    pub const ALONE: Self = Self { index: 0, count: 1 };

    /// Its part of the window, from (0, 0) at the top left to (1, 1). Two sit side by side, and more in quarters.
    pub fn area(self) -> Rect {
        let size = Vec2::new(if self.count > 1 { 0.5 } else { 1.0 }, if self.count > 2 { 0.5 } else { 1.0 });
        let corner = Vec2::new((self.index % 2) as f32, (self.index / 2) as f32) * size;
        Rect::from_corners(corner, corner + size)
    }
}

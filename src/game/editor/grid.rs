//! The grid: snapping to it, and drawing it.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::camera::{OrbitCamera, Viewpoint};
use crate::game::overlay::{Pen, Sketch};
use crate::game::palette::{CORAL, INK, MINT, SKY};

/// With snapping off, a dragged length is still rounded to this many metres.
const FINEST_STEP: f64 = 0.01;
/// How many lines are drawn on each side of the pivot.
const LINES: i32 = 40;
/// Of every so many lines, one is darker.
const MAJOR: i32 = 5;

/// The lines of the world that dragged things snap to. They pass through the world's origin.
#[derive(Clone, Copy)]
pub struct Grid {
    pub is_shown: bool,
    pub snaps: bool,
    pub metres: f64,
    pub degrees: f64,
}

impl Default for Grid {
    fn default() -> Self {
        Self { is_shown: true, snaps: true, metres: 0.5, degrees: 15.0 }
    }
}

impl Grid {
    /// In metres.
    pub fn step(&self) -> f64 {
        if self.snaps { self.metres } else { FINEST_STEP }
    }

    /// The nearest multiple of the step. It serves for a length, and for one coordinate of a point in the world.
    pub fn snap_length(&self, metres: f64) -> f64 {
        (metres / self.step()).round() * self.step()
    }

    /// The nearest crossing of the grid.
    pub fn snap_point(&self, point: DVec3) -> DVec3 {
        point.map(|metres| self.snap_length(metres))
    }

    /// It faces a view along an axis. In the free view it is level, at the height `level`.
    pub fn draw(&self, sketch: &mut Sketch, camera: &OrbitCamera, level: f64) {
        if !self.is_shown {
            return;
        }
        let axes = match camera.viewpoint {
            Viewpoint::Free | Viewpoint::Above => [0, 2],
            Viewpoint::Front => [0, 1],
            Viewpoint::Side => [2, 1],
        };
        let spacing = self.spacing(camera.distance);
        let mut centre = (camera.pivot / spacing).round() * spacing;
        if camera.viewpoint == Viewpoint::Free {
            centre.y = level;
        }
        for [across, along] in [axes, [axes[1], axes[0]]] {
            let reach = DVec3::AXES[along] * spacing * f64::from(LINES);
            for line in -LINES..=LINES {
                let middle = centre + DVec3::AXES[across] * spacing * f64::from(line);
                let colour = match (middle[across] / spacing).round() as i32 {
                    0 => [CORAL, MINT, SKY][along].with_alpha(0.8),
                    number if number % MAJOR == 0 => INK.with_alpha(0.4),
                    _ => INK.with_alpha(0.16),
                };
                let pen = if camera.viewpoint == Viewpoint::Free { Pen::Thin(colour) } else { Pen::Faint(colour) };
                sketch.line(pen, middle - reach, middle + reach);
            }
        }
    }

    /// The step, doubled until the lines fill a picture that is seen from this far.
    fn spacing(&self, distance: f64) -> f64 {
        let mut spacing = self.metres;
        while spacing * f64::from(LINES) < distance {
            spacing *= 2.0;
        }
        spacing
    }
}

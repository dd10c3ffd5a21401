//! The editor's camera, which orbits a pivot and flies by carrying the pivot along.

use std::f32::consts::FRAC_PI_2;

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::camera::{Eye, overview};
use tiltway::math::Bounds;
use tiltway::stage::Stage;

const RADIANS_A_POINT: f32 = 0.006;
const STEEPEST_PITCH: f32 = 1.55;
const NEAREST: f64 = 1.0;
const FURTHEST: f64 = 200_000.0;
/// The picture's height at the pivot, for each metre of the pivot's distance.
pub const HEIGHT_A_METRE: f32 = 1.15;

/// The way that the camera looks. Each but the first is along an axis, with no perspective.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewpoint {
    Free,
    /// Down, with −Z at the top of the picture.
    Above,
    /// Along −Z.
    Front,
    /// Along −X, with −Z to the right.
    Side,
}

pub struct OrbitCamera {
    pub pivot: DVec3,
    pub distance: f64,
    pub viewpoint: Viewpoint,
    /// Radians about Y, of the free view.
    yaw: f32,
    /// Radians upwards, of the free view.
    pitch: f32,
}

impl OrbitCamera {
    pub fn over(stage: &Stage) -> Self {
        let (yaw, pitch, _) = overview(stage).rotation.as_quat().to_euler(EulerRot::YXZ);
        let mut camera = Self { pivot: DVec3::ZERO, distance: 1.0, viewpoint: Viewpoint::Free, yaw, pitch };
        camera.frame(whole_stage(stage));
        camera
    }

    pub fn frame(&mut self, bounds: Bounds) {
        self.pivot = bounds.centre();
        self.distance = (bounds.size().length() * 1.3).clamp(12.0, FURTHEST);
    }

    pub fn eye(&self) -> Eye {
        let (yaw, pitch) = self.angles();
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0).as_dquat().normalize();
        Eye { position: self.pivot + rotation * DVec3::Z * self.distance, rotation }
    }

    /// The metres from the picture's top to its bottom, if it has no perspective.
    pub fn orthographic_height(&self) -> Option<f32> {
        (self.viewpoint != Viewpoint::Free).then_some(self.distance as f32 * HEIGHT_A_METRE)
    }

    pub fn yaw_degrees(&self) -> f64 {
        self.angles().0.to_degrees().into()
    }

    /// The yaw and the pitch.
    fn angles(&self) -> (f32, f32) {
        match self.viewpoint {
            Viewpoint::Free => (self.yaw, self.pitch),
            Viewpoint::Above => (0.0, -FRAC_PI_2),
            Viewpoint::Front => (0.0, 0.0),
            Viewpoint::Side => (FRAC_PI_2, 0.0),
        }
    }

    /// A view along an axis becomes a free one.
    pub fn orbit(&mut self, dragged: Vec2) {
        if dragged == Vec2::ZERO {
            return;
        }
        (self.yaw, self.pitch) = self.angles();
        self.viewpoint = Viewpoint::Free;
        self.yaw -= dragged.x * RADIANS_A_POINT;
        self.pitch = (self.pitch - dragged.y * RADIANS_A_POINT).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// Turns where it stands.
    pub fn look(&mut self, dragged: Vec2) {
        let before = self.eye().position;
        self.orbit(dragged * 0.6);
        self.pivot += before - self.eye().position;
    }

    /// Moves along its own axes, by fractions of the distance to the pivot.
    pub fn slide(&mut self, by: Vec3) {
        self.pivot += self.eye().rotation * by.as_dvec3() * self.distance;
    }

    /// Comes nearer by a factor, keeping `towards` still in the picture.
    pub fn zoom(&mut self, factor: f32, towards: DVec3) {
        let distance = (self.distance * f64::from(factor)).clamp(NEAREST, FURTHEST);
        self.pivot = towards.lerp(self.pivot, distance / self.distance);
        self.distance = distance;
    }
}

/// A box round the stage and its start.
pub fn whole_stage(stage: &Stage) -> Bounds {
    stage.extent().join(Bounds::around(stage.start.position, 1.0))
}

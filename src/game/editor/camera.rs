//! The editor's camera, which orbits a pivot and flies by carrying the pivot along.

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::camera::{Eye, overview};
use tiltway::math::Bounds;
use tiltway::stage::Stage;

const RADIANS_A_POINT: f32 = 0.006;
const STEEPEST_PITCH: f32 = 1.55;
const NEAREST: f64 = 1.0;
const FURTHEST: f64 = 200_000.0;

pub struct OrbitCamera {
    pub pivot: DVec3,
    pub distance: f64,
    /// Radians about Y.
    yaw: f32,
    /// Radians upwards.
    pitch: f32,
}

impl OrbitCamera {
    pub fn over(stage: &Stage) -> Self {
        let (yaw, pitch, _) = overview(stage).rotation.as_quat().to_euler(EulerRot::YXZ);
        let mut camera = Self { pivot: DVec3::ZERO, distance: 1.0, yaw, pitch };
        camera.frame(whole_stage(stage));
        camera
    }

    pub fn frame(&mut self, bounds: Bounds) {
        self.pivot = bounds.centre();
        self.distance = (bounds.size().length() * 1.3).clamp(12.0, FURTHEST);
    }

    pub fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0).as_dquat();
        Eye { position: self.pivot + rotation * DVec3::Z * self.distance, rotation }
    }

    pub fn yaw_degrees(&self) -> f64 {
        self.yaw.to_degrees().into()
    }

    pub fn orbit(&mut self, dragged: Vec2) {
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

//! The editor's camera, which orbits a pivot and flies by carrying the pivot along.

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::camera::{Eye, overview};
use tiltway::math::Bounds;
use tiltway::stage::Stage;

const RADIANS_A_POINT: f32 = 0.006;
const STEEPEST: f32 = 1.55;
const DISTANCES: (f64, f64) = (1.0, 200_000.0);

pub struct Orbit {
    pub pivot: DVec3,
    pub distance: f64,
    /// Radians about Y, and then up.
    angles: Vec2,
}

impl Orbit {
    pub fn over(stage: &Stage) -> Self {
        let (yaw, pitch, _) = overview(stage).rotation.as_quat().to_euler(EulerRot::YXZ);
        let mut orbit = Self { pivot: DVec3::ZERO, distance: 1.0, angles: Vec2::new(yaw, pitch) };
        orbit.frame(whole(stage));
        orbit
    }

    pub fn frame(&mut self, bounds: Bounds) {
        (self.pivot, self.distance) = (bounds.centre(), (bounds.size().length() * 1.3).clamp(12.0, DISTANCES.1));
    }

    pub fn eye(&self) -> Eye {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.angles.x, self.angles.y, 0.0).as_dquat();
        Eye { position: self.pivot + rotation * DVec3::Z * self.distance, rotation }
    }

    /// Degrees about Y.
    pub fn yaw(&self) -> f64 {
        self.angles.x.to_degrees().into()
    }

    pub fn orbit(&mut self, dragged: Vec2) {
        self.angles -= dragged * RADIANS_A_POINT;
        self.angles.y = self.angles.y.clamp(-STEEPEST, STEEPEST);
    }

    /// Turns where it stands.
    pub fn look(&mut self, dragged: Vec2) {
        let before = self.eye().position;
        self.orbit(dragged * 0.6);
        self.pivot += before - self.eye().position;
    }

    /// Moves along its own axes, by shares of the distance to the pivot.
    pub fn slide(&mut self, by: Vec3) {
        self.pivot += self.eye().rotation * by.as_dvec3() * self.distance;
    }

    /// Comes nearer by a factor, keeping `towards` still in the picture.
    pub fn zoom(&mut self, factor: f32, towards: DVec3) {
        let distance = (self.distance * f64::from(factor)).clamp(DISTANCES.0, DISTANCES.1);
        (self.pivot, self.distance) = (towards.lerp(self.pivot, distance / self.distance), distance);
    }
}

pub fn whole(stage: &Stage) -> Bounds {
    stage.extent().join(Bounds::around(stage.start.position, 1.0))
}

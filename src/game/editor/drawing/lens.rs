//! Goes between points of the world and points of the window.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

use crate::game::editor::camera::OrbitCamera;

/// A direction that is shorter than this on the screen, against one that lies across it, points at the eye.
const END_ON: f32 = 0.25;
/// The sine of the shallowest angle at which a ray meets a plane well enough to drag in it.
const GRAZING: f64 = 0.03;

/// The editor's camera as it now is. Points of the window are in egui's units.
pub struct Lens<'a> {
    camera: &'a Camera,
    eye: GlobalTransform,
    zoom: f32,
}

pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl<'a> Lens<'a> {
    pub fn new(camera: &'a Camera, orbit: &OrbitCamera, context: &egui::Context) -> Self {
        let eye = orbit.eye();
        let eye = Transform::from_translation(eye.position.as_vec3()).with_rotation(eye.rotation.as_quat());
        Self { camera, eye: eye.into(), zoom: context.zoom_factor() }
    }

    /// Gives `None` for a point behind the eye.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let in_window = self.camera.world_to_viewport(&self.eye, point.as_vec3()).ok()? / self.zoom;
        Some(Pos2::new(in_window.x, in_window.y))
    }

    pub fn ray(&self, at: Pos2) -> Option<Ray> {
        let ray = self.camera.viewport_to_world(&self.eye, Vec2::new(at.x, at.y) * self.zoom).ok()?;
        Some(Ray { origin: ray.origin.as_dvec3(), direction: ray.direction.as_dvec3() })
    }

    /// How far a metre along `direction` goes on the screen at a point. Gives `None` if it points at the eye.
    pub fn metre_along(&self, point: DVec3, direction: DVec3) -> Option<egui::Vec2> {
        let along = self.step(point, direction)?;
        (along.length() > END_ON * self.metre_up(point)?.length()).then_some(along)
    }

    /// How far a metre straight up the screen goes at a point.
    pub fn metre_up(&self, point: DVec3) -> Option<egui::Vec2> {
        self.step(point, self.eye.up().as_dvec3())
    }

    /// The point of a plane that is under a point of the window.
    pub fn on_plane(&self, at: Pos2, origin: DVec3, normal: DVec3) -> Option<DVec3> {
        let ray = self.ray(at)?;
        let slant = ray.direction.dot(normal);
        let distance = (origin - ray.origin).dot(normal) / slant;
        (slant.abs() > GRAZING && distance > 0.0).then(|| ray.origin + ray.direction * distance)
    }

    /// The same, but a plane that is seen edge on is moved across too, along the line that it makes.
    pub fn dragged_in_plane(&self, at: Pos2, origin: DVec3, normal: DVec3) -> Option<DVec3> {
        let to_origin = self.ray(self.project(origin)?)?.direction;
        if to_origin.dot(normal).abs() > GRAZING {
            return self.on_plane(at, origin, normal);
        }
        let facing = self.on_plane(at, origin, to_origin)?;
        Some(origin + (facing - origin).reject_from_normalized(normal))
    }

    fn step(&self, point: DVec3, direction: DVec3) -> Option<egui::Vec2> {
        Some(self.project(point + direction * 0.5)? - self.project(point - direction * 0.5)?)
    }
}

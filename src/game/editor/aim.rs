//! What is under the mouse, or else in the middle of the picture.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use tiltway::physics::BALL_RADIUS;
use tiltway::stage::edit::SurfacePoint;

use super::state::{Editor, Selected};

/// The length of the ray, in metres.
const REACH: f64 = 1e6;
/// In multiples of the distance to the camera's pivot.
const FURTHEST_GRID: f64 = 3.0;

/// A ray from the eye through a point of the window.
#[derive(Component, Clone, Copy, Default)]
pub struct Aim {
    pub on_screen: Pos2,
    origin: DVec3,
    direction: DVec3,
}

/// Where the ray meets the stage.
pub struct AimedPoint {
    pub position: DVec3,
    pub normal: DVec3,
}

impl Aim {
    pub fn new(on_screen: Pos2, ray: Ray3d) -> Self {
        Self { on_screen, origin: ray.origin.as_dvec3(), direction: ray.direction.as_dvec3() }
    }

    /// If the ray meets nothing, the point is in the air, as far off as the camera's pivot.
    pub fn point(&self, editor: &mut Editor) -> AimedPoint {
        match editor.preview.cast_ray(self.origin, self.direction * REACH) {
            Some(hit) => AimedPoint { position: hit.point, normal: hit.normal },
            None => AimedPoint { position: self.origin + self.direction * editor.camera.distance, normal: DVec3::Y },
        }
    }

    /// The first hard surface on the ray.
    pub fn surface(&self, editor: &mut Editor) -> Option<SurfacePoint> {
        let hit = editor.preview.cast_ray(self.origin, self.direction * REACH)?;
        Some(SurfacePoint { object: hit.object, point: hit.point, normal: hit.normal })
    }

    /// The crossing of the grid that is nearest to the ray. If the grid is not in its way, or only far off, it is one as
    /// far off as the camera's pivot.
    pub fn on_grid(&self, editor: &mut Editor) -> DVec3 {
        let to_level = (editor.working_level() - self.origin.y) / self.direction.y;
        let is_near = (0.0..editor.camera.distance * FURTHEST_GRID).contains(&to_level);
        editor.grid.snap_point(self.origin + self.direction * if is_near { to_level } else { editor.camera.distance })
    }

    /// Selects what is aimed at or, if that is selected, the next thing behind it.
    pub fn pick(&self, editor: &mut Editor) {
        let candidates = self.candidates(editor);
        let next = match candidates.iter().position(|&candidate| candidate == editor.selection()) {
            Some(selected) => (selected + 1) % candidates.len(),
            None => 0,
        };
        editor.select(candidates.get(next).copied().unwrap_or_default());
    }

    /// Adds the nearest entry that is aimed at to the selection, or takes it out.
    pub fn toggle(&self, editor: &mut Editor) {
        let nearest = self.candidates(editor).into_iter().find(|candidate| !candidate.is_start());
        if let Some(Selected::Object(entry)) = nearest {
            editor.toggle(entry);
        }
    }

    /// Each start whose ball the ray meets, and then each entry along the ray.
    fn candidates(&self, editor: &mut Editor) -> Vec<Selected> {
        let mut candidates = Vec::new();
        for (subject, start) in editor.starts() {
            let to_ball = start.position - self.origin;
            let miss = to_ball.reject_from_normalized(self.direction).length();
            if to_ball.dot(self.direction) > 0.0 && miss < BALL_RADIUS * 1.3 {
                candidates.push(subject);
            }
        }
        let preview = &mut editor.preview;
        if !preview.matches(&editor.file.document) {
            return candidates;
        }
        for hit in preview.layout.pick(&preview.stage, &preview.state, self.origin, self.direction * REACH) {
            let candidate = Selected::Object(preview.stage.objects[hit.object].entry);
            if !candidates.contains(&candidate) {
                candidates.push(candidate);
            }
        }
        candidates
    }
}

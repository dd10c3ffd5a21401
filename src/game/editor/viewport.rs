//! The mouse and the keys in the picture: the camera, picking, and where things would be added.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton, Pos2, Ui};
use tiltway::physics::BALL_RADIUS;
use tiltway::sim::Hit;

use super::{Editor, Selection};
use crate::game::screens::elapsed;
use crate::game::view::View;

const REACH: f64 = 1e6;
const FLIGHT: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// A line from the eye through a point of the window.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    pub on_screen: Pos2,
    from: DVec3,
    way: DVec3,
}

impl Editor {
    pub(super) fn viewport(&mut self, ui: &mut Ui, world: &mut World) {
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::CLICK | egui::Sense::DRAG);
        let on_screen = area.interact_pointer_pos().or(area.hover_pos()).unwrap_or(ui.ctx().viewport_rect().center());
        self.aim = aim(world, on_screen, ui.ctx().zoom_factor()).unwrap_or(self.aim);
        if !self.work_handles(world, area.contains_pointer() && self.adding.is_none()) {
            self.steer(ui, &area);
            if area.clicked() && self.adding.is_none() {
                self.pick();
            }
        }
        if area.secondary_clicked() {
            self.begin_adding_here();
        }
        if !self.is_typing && self.question.is_none() {
            self.fly(world);
        }
    }

    /// The point that is aimed at and the way that it faces. In the air it is as far off as the pivot.
    pub(super) fn target(&mut self) -> (DVec3, DVec3) {
        let Aim { from, way, .. } = self.aim;
        let preview = &mut self.preview;
        let hit = preview.layout.cast_ray(&preview.stage, &preview.state, from, way * REACH);
        hit.map_or((from + way * self.camera.distance, DVec3::Y), |hit| (hit.point, hit.normal))
    }

    fn steer(&mut self, ui: &Ui, area: &egui::Response) {
        let (is_shifted, wheel) = ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y));
        let dragged = Vec2::new(area.drag_delta().x, area.drag_delta().y);
        if area.dragged_by(PointerButton::Secondary) {
            self.camera.look(dragged);
        } else if area.dragged_by(PointerButton::Middle) || is_shifted {
            self.camera.slide(Vec3::new(-dragged.x, dragged.y, 0.0) * 1.15 / ui.ctx().viewport_rect().height());
        } else {
            self.camera.orbit(dragged);
        }
        if area.hovered() && wheel != 0.0 {
            let towards = self.target().0;
            self.camera.zoom((-wheel * 0.004).exp(), towards);
        }
    }

    fn fly(&mut self, world: &World) {
        let keys = world.resource::<ButtonInput<KeyCode>>();
        if keys.any_pressed([KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight]) {
            return;
        }
        let way: Vec3 = FLIGHT.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, way)| *way).sum();
        let speed = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { 2.4 } else { 0.8 };
        self.camera.slide(way * speed * elapsed(world) as f32);
    }

    /// Selects what is aimed at or, if that is selected, the next thing behind it.
    fn pick(&mut self) {
        let (Aim { from, way, .. }, preview) = (self.aim, &mut self.preview);
        let hits = preview.layout.pick(&preview.stage, &preview.state, from, way * REACH);
        let hits: Vec<Hit> = hits.into_iter().filter(|_| preview.matches(&self.desk.document)).collect();
        let ball = preview.stage.start.position - from;
        let is_on_ball = ball.dot(way) > 0.0 && ball.reject_from_normalized(way).length() < BALL_RADIUS * 1.3;
        let mut under: Vec<_> = is_on_ball.then_some(Selection::Start).into_iter().collect();
        for selection in hits.iter().map(|hit| Selection::Object(preview.stage.objects[hit.object].entry)) {
            under.extend((!under.contains(&selection)).then_some(selection));
        }
        let next = under.iter().position(|&other| other == self.selection).map_or(0, |own| (own + 1) % under.len());
        self.select(under.get(next).copied().unwrap_or_default());
    }
}

fn aim(world: &mut World, on_screen: Pos2, zoom: f32) -> Option<Aim> {
    let (camera, place) = world.query_filtered::<(&Camera, &GlobalTransform), With<View>>().iter(world).next()?;
    let ray = camera.viewport_to_world(place, Vec2::new(on_screen.x, on_screen.y) * zoom).ok()?;
    Some(Aim { on_screen, from: ray.origin.as_dvec3(), way: ray.direction.as_dvec3() })
}

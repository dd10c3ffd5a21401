//! The picture between the panels: what it shows, and what the mouse and the keys do in it.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};

use super::adding::AddMenu;
use super::aim::Aim;
use super::box_selection::BoxSelection;
use super::camera::{HEIGHT_A_METRE, Viewpoint};
use super::drawing::Drawing;
use super::handles::{HandleGizmo, Handles};
use super::keys::KeyboardFocus;
use super::state::{Editing, Editor, IsEditing, ShowsStage};
use super::time_slider::TimeSlider;
use crate::game::overlay::{EditorViewport, Overlays};
use crate::game::platform::FrameClock;
use crate::game::play::RunFrame;
use crate::game::view::View;

pub const FLIGHT_KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// What the panels have left of the window in this frame, and what the mouse did there.
#[derive(Component, Default)]
pub struct PictureArea(pub Option<egui::Response>);

pub fn use_mouse(
    pointer: Single<(&mut PictureArea, &mut Aim, &mut BoxSelection), IsEditing>,
    tools: Single<(&mut Handles, &mut AddMenu, &mut TimeSlider, &mut Drawing), IsEditing>,
    mut editor: Editing<Editor>,
    mut gizmo: HandleGizmo,
    cameras: Query<(&Camera, &GlobalTransform), With<View>>,
    mut overlays: ResMut<Overlays>,
) {
    let (mut area, mut aim, mut box_selection) = pointer.into_inner();
    let (mut handles, mut add_menu, mut slider, mut drawing) = tools.into_inner();
    let Some(area) = area.0.take() else { return };
    let on_screen = area.interact_pointer_pos().or(area.hover_pos()).unwrap_or(area.ctx.viewport_rect().center());
    let in_window = Vec2::new(on_screen.x, on_screen.y) * area.ctx.zoom_factor();
    if let Some((camera, transform)) = cameras.iter().next()
        && let Ok(ray) = camera.viewport_to_world(transform, in_window)
    {
        *aim = Aim::new(on_screen, ray);
    }

    let is_in_picture = area.contains_pointer() && !add_menu.is_open();
    let is_free = is_in_picture && !handles.is_dragging();
    let camera = cameras.iter().next().map(|(camera, _)| camera);
    let is_drawing = camera.is_some_and(|camera| drawing.take_pointer(&mut editor, &area, camera, is_free));
    if drawing.has_brush() {
        handles.put_away(&mut gizmo);
    }
    let handles_have_mouse =
        !drawing.has_brush() && handles.follow_mouse(&mut gizmo, &mut editor, is_in_picture && !is_drawing);
    if handles.is_dragging() || drawing.is_dragging() {
        slider.is_playing = false;
    }
    overlays.editor = Some(EditorViewport { focus: editor.camera.pivot, corner: area.rect.min });
    if is_drawing {
        if !area.dragged_by(PointerButton::Primary) {
            steer(&mut editor, &aim, &area);
        }
        return;
    }
    let to_screen = |point: DVec3| {
        let (camera, transform) = cameras.iter().next()?;
        let at = camera.world_to_viewport(transform, point.as_vec3()).ok()? / area.ctx.zoom_factor();
        Some(egui::pos2(at.x, at.y))
    };
    if !handles_have_mouse && !box_selection.follow_mouse(&mut editor, &area, to_screen) {
        steer(&mut editor, &aim, &area);
        if area.clicked() && !add_menu.is_open() {
            if editor.chooses_many || area.ctx.input(|input| input.modifiers.command || input.modifiers.shift) {
                aim.toggle(&mut editor);
            } else {
                aim.pick(&mut editor);
            }
        }
    }
    if area.secondary_clicked() {
        add_menu.open_at_aim(&mut editor, &aim);
    }
}

fn steer(editor: &mut Editor, aim: &Aim, area: &egui::Response) {
    let is_shifted = area.ctx.input(|input| input.modifiers.shift);
    let dragged = Vec2::new(area.drag_delta().x, area.drag_delta().y);
    if area.dragged_by(PointerButton::Secondary) {
        editor.camera.look(dragged);
    } else if area.dragged_by(PointerButton::Middle) || is_shifted || editor.camera.viewpoint != Viewpoint::Free {
        let fraction = Vec3::new(-dragged.x, dragged.y, 0.0) / area.ctx.viewport_rect().height();
        editor.camera.slide(fraction * HEIGHT_A_METRE);
    } else {
        editor.camera.orbit(dragged);
    }
    let wheel = area.ctx.input(|input| input.smooth_scroll_delta.y);
    if area.hovered() && wheel != 0.0 {
        let towards = aim.point(editor).position;
        editor.camera.zoom((-wheel * 0.004).exp(), towards);
    }
}

pub fn fly(
    mut editor: Editing<Editor>,
    focus: Editing<KeyboardFocus>,
    keys: Res<ButtonInput<KeyCode>>,
    clock: FrameClock,
) {
    let is_shortcut =
        keys.any_pressed([KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight]);
    if is_shortcut || focus.is_typing || editor.question.is_some() {
        return;
    }
    let direction: Vec3 = FLIGHT_KEYS.iter().filter(|(key, _)| keys.pressed(*key)).map(|(_, axis)| *axis).sum();
    let speed = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { 2.4 } else { 0.8 };
    editor.camera.slide(direction * speed * clock.seconds() as f32);
}

pub fn present_stage(mut commands: Commands, editor: Single<(Entity, &mut Editor, &TimeSlider), ShowsStage>) {
    let (entity, mut editor, slider) = editor.into_inner();
    let has_jumped = editor.preview.set_pose(slider.pose);
    let mut frame = RunFrame::still(&editor.preview.stage, &editor.preview.state, editor.camera.eye());
    frame.orthographic_height = editor.camera.orthographic_height();
    frame.news.has_jumped = has_jumped;
    commands.entity(entity).insert(frame);
}

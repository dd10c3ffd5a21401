//! Moving, turning and scaling, with Bevy's transform gizmo on a stand-in for the selection.
//!
//! The gizmo's own picture needs a second camera, which it would add to the whole game at startup. So its settings
//! exist only while there is something to drag, and the handles are drawn as lines.

use bevy::gizmos::transform_gizmo::*;
use bevy::math::{DMat3, DQuat, DVec3};
use bevy::prelude::*;
use tiltway::stage::edit::{Address, Data, Document, Edited, Grip};

use super::{Editor, Selection};
use crate::game::overlay::{Pen, Sketch};
use crate::game::ui::{CORAL, MINT, SKY, SUN, WHITE};
use crate::game::view::Drawing;

pub type Tool = TransformGizmoMode;

/// The handles' length, as a share of their distance from the eye.
const SIZE: f32 = 0.15;
const GRAB_PIXELS: f32 = 12.0;
const AXES: [(TransformGizmoAxis, Color); 3] =
    [(TransformGizmoAxis::X, CORAL), (TransformGizmoAxis::Y, MINT), (TransformGizmoAxis::Z, SKY)];

pub fn plugin(app: &mut App) {
    app.add_plugins(TransformGizmoPlugin).world_mut().remove_resource::<TransformGizmoSettings>();
    app.configure_sets(
        PostUpdate,
        TransformGizmoSystems.after(Drawing).run_if(resource_exists::<TransformGizmoSettings>),
    );
}

pub struct Handles {
    pub tool: Tool,
    pub is_local: bool,
    pub snaps: bool,
    pub metres: f64,
    pub degrees: f64,
    stand_in: Option<Entity>,
    /// What is being dragged, and where the stand-in was when the text was last changed for it.
    drag: Option<(Held, Transform)>,
}

#[derive(Clone)]
enum Held {
    Start,
    Object(Box<Grip>),
}

impl Default for Handles {
    fn default() -> Self {
        Self {
            tool: Tool::Translate,
            is_local: false,
            snaps: true,
            metres: 0.5,
            degrees: 15.0,
            stand_in: None,
            drag: None,
        }
    }
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn put_away(&mut self, world: &mut World) {
        if let Some(stand_in) = self.stand_in.take() {
            world.despawn(stand_in);
            world.remove_resource::<TransformGizmoSettings>();
            world.insert_resource(TransformGizmoState::default());
        }
        self.drag = None;
    }

    pub fn draw(&self, world: &mut World, eye: DVec3) {
        let Some(&place) = self.stand_in.and_then(|stand_in| world.get::<Transform>(stand_in)) else { return };
        let state = world.resource::<TransformGizmoState>();
        let lit = state.axis.or(state.hovered_axis);
        let pen = |axis, colour| Pen::Bold(if lit == Some(axis) { SUN } else { colour });
        let (sketch, centre) = (&mut *world.resource_mut::<Sketch>(), place.translation.as_dvec3());
        let (size, facing) = (eye.distance(centre) * f64::from(SIZE), (eye - centre).normalize_or(DVec3::Y));
        let turn = if self.is_local || self.tool == Tool::Scale { place.rotation.as_dquat() } else { DQuat::IDENTITY };
        for ((axis, colour), way) in AXES.into_iter().zip(DVec3::AXES.map(|way| turn * way)) {
            let (pen, foot) = (pen(axis, colour), centre + way * size * f64::from(AXIS_START_OFFSET));
            match self.tool {
                Tool::Translate => sketch.arrow(pen, foot, centre + way * size - foot),
                Tool::Rotate => sketch.ring(pen, centre, way, size),
                Tool::Scale => {
                    sketch.line(pen, foot, centre + way * size);
                    sketch.ring(pen, centre + way * size, facing, size * 0.04);
                }
            }
        }
        let radius = match self.tool {
            Tool::Translate => VIEW_CIRCLE_MAJOR,
            Tool::Rotate => VIEW_RING_MAJOR,
            Tool::Scale => return,
        };
        sketch.ring(pen(TransformGizmoAxis::View, WHITE), centre, facing, size * f64::from(radius));
    }

    fn settings(&self) -> TransformGizmoSettings {
        TransformGizmoSettings {
            mode: self.tool,
            space: if self.is_local { TransformGizmoSpace::Local } else { TransformGizmoSpace::World },
            axis_hit_distance: GRAB_PIXELS,
            snap_translate: self.snaps.then_some(self.metres as f32),
            snap_rotate: self.snaps.then_some(self.degrees.to_radians() as f32),
            confine_cursor: false,
            screen_scale_factor: SIZE,
            ..default()
        }
    }
}

impl Editor {
    /// Says whether the handles have the mouse.
    pub(super) fn work_handles(&mut self, world: &mut World, is_in_picture: bool) -> bool {
        let Some(place) = self.place_of_selection() else {
            self.handles.put_away(world);
            return false;
        };
        let stand_in = *self.handles.stand_in.get_or_insert_with(|| world.spawn((place, TransformGizmoFocus)).id());
        world.insert_resource(self.handles.settings());
        let mut state = world.resource_mut::<TransformGizmoState>();
        state.hovered_axis = state.hovered_axis.filter(|_| is_in_picture);
        let (is_active, is_hovered, from) = (state.active, state.hovered_axis.is_some(), state.start_transform);
        match world.get::<Transform>(stand_in).filter(|_| is_active) {
            Some(&to) => self.drag(from, to),
            None => {
                self.handles.drag = None;
                world.entity_mut(stand_in).insert(place);
            }
        }
        is_active || is_hovered
    }

    pub(super) fn cancel_drag(&mut self, world: &mut World) {
        self.desk.document.abandon();
        self.handles.put_away(world);
    }

    fn place_of_selection(&mut self) -> Option<Transform> {
        let start = self.preview.stage.start;
        let (origin, turn) = if self.selection == Selection::Start {
            (start.position, Quat::from_rotation_y(start.yaw.to_radians() as f32))
        } else {
            let frame = self.preview.frame(self.object()?);
            let unmirrored = frame.turn * DMat3::from_diagonal(DVec3::ONE.with_x(frame.turn.determinant().signum()));
            (frame.origin(), DQuat::from_mat3(&unmirrored).as_quat().normalize())
        };
        Some(Transform::from_translation(origin.as_vec3()).with_rotation(turn))
    }

    /// The text is made afresh from the drag's start each time, so rounding never adds up.
    fn drag(&mut self, from: Transform, to: Transform) {
        let (held, last) = self.handles.drag.take().unwrap_or_else(|| (self.hold(), from));
        if last != to && to.is_finite() {
            let (shift, turn) =
                ((to.translation - from.translation).as_dvec3(), (to.rotation * from.rotation.inverse()).as_dquat());
            let (tool, step) = (self.handles.tool, if self.handles.snaps { self.handles.metres } else { 0.0 });
            self.desk.document.abandon();
            self.edit(|document| match (&held, tool) {
                (Held::Start, _) => drag_start(document, shift, turn),
                (Held::Object(grip), Tool::Translate) => grip.move_by(document, shift),
                (Held::Object(grip), Tool::Rotate) => grip.turn_by(document, turn.normalize()),
                (Held::Object(grip), Tool::Scale) => grip.scale_by(document, to.scale.as_dvec3(), step),
            });
        }
        self.handles.drag = Some((held, to));
    }

    fn hold(&mut self) -> Held {
        self.timeline.is_playing = false;
        self.object().map_or(Held::Start, |object| {
            let mut grip = self.preview.grip(object);
            grip.key = self.timeline.key;
            Held::Object(Box::new(grip))
        })
    }
}

fn drag_start(document: &mut Document, shift: DVec3, turn: DQuat) -> Edited {
    let (start, tidy) = (Address::TOP.key("start"), |number: f64| (number * 1000.0).round() / 1000.0);
    let written = |key| document.data().at(&start.key(key));
    let position = written("position").and_then(Data::as_vector).unwrap_or_default();
    let yaw = written("yaw").and_then(Data::as_number).unwrap_or_default();
    let turned = tidy(turn.to_euler(EulerRot::YXZ).0.to_degrees());
    if turned != 0.0 {
        return document.set(&start.key("yaw"), &tidy(yaw + turned).into());
    }
    document.set(&start.key("position"), &(position + shift).map(tidy).into())
}

//! Moving, turning and scaling, with Bevy's transform gizmo on a stand-in for the selection.
//!
//! The gizmo's own picture needs a second camera, which it would add to the whole game at startup. So its settings
//! exist only while there is something to drag, and the handles are drawn as lines.

use bevy::ecs::system::SystemParam;
use bevy::gizmos::transform_gizmo::*;
use bevy::math::{DMat3, DQuat, DVec3};
use bevy::prelude::*;
use tiltway::stage::edit::{Address, Data, Document, Edited, Grip};

use super::command::Tool;
use super::grid::Grid;
use super::state::{Editor, Selected};
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::overlay::{Pen, Sketch};
use crate::game::palette::{CORAL, MINT, SKY, SUN, WHITE};

/// The handles' length, as a fraction of their distance from the eye.
const SIZE: f32 = 0.15;
const GRAB_PIXELS: f32 = 12.0;
const AXES: [(TransformGizmoAxis, Color); 3] =
    [(TransformGizmoAxis::X, CORAL), (TransformGizmoAxis::Y, MINT), (TransformGizmoAxis::Z, SKY)];

pub fn plugin(app: &mut App) {
    app.add_plugins(TransformGizmoPlugin);
    app.world_mut().remove_resource::<TransformGizmoSettings>();
    let gizmo_systems = TransformGizmoSystems.run_if(resource_exists::<TransformGizmoSettings>);
    app.configure_sets(PostUpdate, gizmo_systems.after(FrameSystems::Draw));
    app.add_observer(put_away_when_covered);
}

#[derive(Component)]
pub struct Handles {
    pub tool: Tool,
    pub is_local: bool,
    drag: Option<HandleDrag>,
}

struct HandleDrag {
    target: DragTarget,
    /// Where the stand-in was when the text was last changed for it.
    applied: Transform,
}

enum DragTarget {
    Start,
    Object(Box<Grip>),
}

/// Bevy's gizmo, and the one entity that it moves.
#[derive(SystemParam)]
pub struct HandleGizmo<'w, 's> {
    commands: Commands<'w, 's>,
    state: ResMut<'w, TransformGizmoState>,
    stand_in: Query<'w, 's, (Entity, &'static mut Transform), With<TransformGizmoFocus>>,
}

impl Default for Handles {
    fn default() -> Self {
        Self { tool: Tool::Translate, is_local: false, drag: None }
    }
}

/// Otherwise the mouse would go on dragging under another screen. Closing the editor removes `Active` too.
fn put_away_when_covered(covered: On<Remove, Active>, mut handles: Query<&mut Handles>, mut gizmo: HandleGizmo) {
    if let Ok(mut handles) = handles.get_mut(covered.entity) {
        handles.put_away(&mut gizmo);
    }
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn put_away(&mut self, gizmo: &mut HandleGizmo) {
        self.drag = None;
        if let Ok((stand_in, _)) = gizmo.stand_in.single() {
            gizmo.commands.entity(stand_in).try_despawn();
            gizmo.commands.remove_resource::<TransformGizmoSettings>();
            *gizmo.state = TransformGizmoState::default();
        }
    }

    /// Keeps the stand-in on the selection, or in a drag edits the selection to match it. Says whether the handles
    /// have the mouse.
    pub fn follow_mouse(&mut self, gizmo: &mut HandleGizmo, editor: &mut Editor, is_in_picture: bool) -> bool {
        let Some(selected) = transform_of_selection(editor) else {
            self.put_away(gizmo);
            return false;
        };
        gizmo.commands.insert_resource(self.settings(editor.grid));
        let Ok((_, mut stand_in)) = gizmo.stand_in.single_mut() else {
            gizmo.commands.spawn((selected, TransformGizmoFocus));
            return false;
        };
        if !is_in_picture {
            gizmo.state.hovered_axis = None;
        }
        if gizmo.state.active {
            self.drag(editor, gizmo.state.start_transform, *stand_in);
        } else {
            self.drag = None;
            *stand_in = selected;
        }
        gizmo.state.active || gizmo.state.hovered_axis.is_some()
    }

    pub fn draw(&self, sketch: &mut Sketch, stand_in: &Transform, state: &TransformGizmoState, eye: DVec3) {
        let lit = state.axis.or(state.hovered_axis);
        let pen_for = |axis, colour| Pen::Bold(if lit == Some(axis) { SUN } else { colour });
        let centre = stand_in.translation.as_dvec3();
        let size = eye.distance(centre) * f64::from(SIZE);
        let to_eye = (eye - centre).normalize_or(DVec3::Y);
        let uses_own_axes = self.is_local || self.tool == Tool::Scale;
        let rotation = if uses_own_axes { stand_in.rotation.as_dquat() } else { DQuat::IDENTITY };
        for ((axis, colour), unit) in AXES.into_iter().zip(DVec3::AXES) {
            let pen = pen_for(axis, colour);
            let direction = rotation * unit;
            let foot = centre + direction * size * f64::from(AXIS_START_OFFSET);
            let tip = centre + direction * size;
            match self.tool {
                Tool::Translate => sketch.arrow(pen, foot, tip - foot),
                Tool::Rotate => sketch.ring(pen, centre, direction, size),
                Tool::Scale => {
                    sketch.line(pen, foot, tip);
                    sketch.ring(pen, tip, to_eye, size * 0.04);
                }
            }
        }
        let radius = match self.tool {
            Tool::Translate => VIEW_CIRCLE_MAJOR,
            Tool::Rotate => VIEW_RING_MAJOR,
            Tool::Scale => return,
        };
        sketch.ring(pen_for(TransformGizmoAxis::View, WHITE), centre, to_eye, size * f64::from(radius));
    }

    fn settings(&self, grid: Grid) -> TransformGizmoSettings {
        TransformGizmoSettings {
            mode: self.tool,
            space: if self.is_local { TransformGizmoSpace::Local } else { TransformGizmoSpace::World },
            axis_hit_distance: GRAB_PIXELS,
            snap_translate: grid.snaps.then_some(grid.metres as f32),
            snap_rotate: grid.snaps.then_some(grid.degrees.to_radians() as f32),
            confine_cursor: false,
            screen_scale_factor: SIZE,
            ..default()
        }
    }

    /// The text is made afresh from the drag's start each time, so rounding never adds up.
    fn drag(&mut self, editor: &mut Editor, from: Transform, to: Transform) {
        let drag = self.drag.get_or_insert_with(|| HandleDrag { target: drag_target(editor), applied: from });
        let has_moved = drag.applied != to;
        drag.applied = to;
        if !has_moved || !to.is_finite() {
            return;
        }
        let shift = (to.translation - from.translation).as_dvec3();
        let turn = (to.rotation * from.rotation.inverse()).as_dquat();
        let step = if editor.grid.snaps { editor.grid.metres } else { 0.0 };
        editor.file.document.abandon();
        editor.edit(|document| match (&drag.target, self.tool) {
            (DragTarget::Start, _) => drag_start(document, shift, turn),
            (DragTarget::Object(grip), Tool::Translate) => grip.move_by(document, shift),
            (DragTarget::Object(grip), Tool::Rotate) => grip.turn_by(document, turn.normalize()),
            (DragTarget::Object(grip), Tool::Scale) => grip.scale_by(document, to.scale.as_dvec3(), step),
        });
    }
}

fn transform_of_selection(editor: &mut Editor) -> Option<Transform> {
    if editor.selection() == Selected::Start {
        let start = editor.preview.stage.start;
        let rotation = Quat::from_rotation_y(start.yaw.to_radians() as f32);
        return Some(Transform::from_translation(start.position.as_vec3()).with_rotation(rotation));
    }
    let object = editor.selected_object()?;
    let frame = editor.preview.frame(object);
    let unmirrored = frame.turn * DMat3::from_diagonal(DVec3::ONE.with_x(frame.turn.determinant().signum()));
    let rotation = DQuat::from_mat3(&unmirrored).as_quat().normalize();
    Some(Transform::from_translation(frame.origin().as_vec3()).with_rotation(rotation))
}

fn drag_target(editor: &mut Editor) -> DragTarget {
    let Some(object) = editor.selected_object() else { return DragTarget::Start };
    let mut grip = editor.preview.grip(object);
    grip.key = editor.animation_key;
    DragTarget::Object(Box::new(grip))
}

fn drag_start(document: &mut Document, shift: DVec3, turn: DQuat) -> Edited {
    let start = Address::TOP.key("start");
    let to_thousandths = |number: f64| (number * 1000.0).round() / 1000.0;
    let written = |key| document.data().at(&start.key(key));
    let position = written("position").and_then(Data::as_vector).unwrap_or_default();
    let yaw = written("yaw").and_then(Data::as_number).unwrap_or_default();
    let (radians, _, _) = turn.to_euler(EulerRot::YXZ);
    let turned = to_thousandths(radians.to_degrees());
    if turned != 0.0 {
        return document.set(&start.key("yaw"), &to_thousandths(yaw + turned).into());
    }
    document.set(&start.key("position"), &(position + shift).map(to_thousandths).into())
}

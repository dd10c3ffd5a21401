//! Moving, turning and scaling, with Bevy's transform gizmo on a stand-in for the selection.
//!
//! The gizmo's own picture needs a second camera, which it would add to the whole game at startup. So its settings
//! exist only while there is something to drag, and the handles are drawn as lines.

use bevy::ecs::system::SystemParam;
use bevy::gizmos::transform_gizmo::*;
use bevy::math::{DMat3, DQuat, DVec3};
use bevy::prelude::*;
use tiltway::stage::edit::{DragFreedom, Snapped};

use super::command::Tool;
use super::dragged::Dragged;
use super::grid::Grid;
use super::state::Editor;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::overlay::{Pen, Sketch};
use crate::game::palette::{CORAL, MINT, SKY, SUN, WHITE};

/// The handles' length, as a fraction of their distance from the eye.
const SIZE: f32 = 0.15;
const GRAB_PIXELS: f32 = 12.0;
/// How far faces and ends pull from, as a fraction of the camera's distance.
const PULL: f64 = 0.02;
/// Cosines of the angle between a handle's axis and the line of sight.
const END_ON: f64 = 0.999;
const EDGE_ON: f64 = 0.001;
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
    subject: Dragged,
    /// Where the stand-in was when the text was last changed for it.
    applied: Transform,
    /// The move that was made of that.
    snapped: Snapped,
    /// The document's, as the drag left it.
    revision: u64,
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
        // A drag holds entries and places of the old text, so it ends if the file is read again.
        let is_overtaken = self.drag.as_ref().is_some_and(|drag| drag.revision != editor.file.document.revision());
        let Some(selected) = transform_of_selection(editor).filter(|_| !is_overtaken) else {
            self.put_away(gizmo);
            return false;
        };
        gizmo.commands.insert_resource(self.settings(editor.grid));
        let Ok((_, mut stand_in)) = gizmo.stand_in.single_mut() else {
            gizmo.commands.spawn((selected, TransformGizmoFocus));
            return false;
        };
        let hovered = gizmo.state.hovered_axis.filter(|_| is_in_picture);
        gizmo.state.hovered_axis = hovered.and_then(|axis| self.usable(axis, editor, selected.rotation));
        if gizmo.state.active {
            self.drag(editor, &gizmo.state, *stand_in);
        } else {
            self.drag = None;
            *stand_in = selected;
        }
        gizmo.state.active || gizmo.state.hovered_axis.is_some()
    }

    pub fn draw(&self, sketch: &mut Sketch, stand_in: &Transform, state: &TransformGizmoState, eye: DVec3) {
        let lit = state.axis.or(state.hovered_axis);
        let pen_for = |axis, colour| Pen::Bold(if lit == Some(axis) { SUN } else { colour });
        let centre = match &self.drag {
            Some(drag) => state.start_transform.translation.as_dvec3() + drag.snapped.shift,
            None => stand_in.translation.as_dvec3(),
        };
        let size = eye.distance(centre) * f64::from(SIZE);
        for &contact in self.drag.iter().flat_map(|drag| &drag.snapped.contacts) {
            sketch.cross(Pen::Bold(WHITE), contact, size * 0.12);
        }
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
            snap_rotate: grid.snaps.then_some(grid.degrees.to_radians() as f32),
            confine_cursor: false,
            screen_scale_factor: SIZE,
            ..default()
        }
    }

    /// The text is made afresh from the drag's start each time, so rounding never adds up.
    fn drag(&mut self, editor: &mut Editor, state: &TransformGizmoState, to: Transform) {
        let from = state.start_transform;
        // A drag snaps by where things are, so it waits for the stage that the last edit makes.
        if self.drag.is_none() && editor.preview.is_current(&editor.file.document) {
            let revision = editor.file.document.revision();
            let begin = |subject| HandleDrag { subject, applied: from, snapped: default(), revision };
            self.drag = Dragged::of_selection(editor).map(begin);
        }
        let freedom = self.freedom(editor, state);
        let Some(drag) = &mut self.drag else { return };
        let has_moved = drag.applied != to;
        drag.applied = to;
        if !has_moved || !to.is_finite() {
            return;
        }
        let grid = editor.grid;
        let shift = (to.translation - from.translation).as_dvec3();
        let turn = (to.rotation * from.rotation.inverse()).as_dquat().normalize();
        let step = if grid.snaps { grid.metres } else { 0.0 };
        drag.snapped = match self.tool {
            Tool::Translate if grid.snaps => {
                drag.subject.snapper.snap(shift, freedom, step, editor.camera.distance * PULL)
            }
            _ => Snapped { shift, contacts: Vec::new() },
        };
        editor.file.document.abandon();
        editor.edit(|document| match self.tool {
            Tool::Translate => drag.subject.move_by(document, drag.snapped.shift),
            Tool::Rotate => drag.subject.turn_by(document, turn),
            Tool::Scale => drag.subject.scale_by(document, to.scale.as_dvec3(), step),
        });
        drag.revision = editor.file.document.revision();
    }

    /// An arrow that points at the eye cannot be dragged, and nor can a ring that is seen edge on. Such an arrow is in
    /// the middle of the handles, so it stands for the ring there.
    fn usable(&self, axis: TransformGizmoAxis, editor: &Editor, own: Quat) -> Option<TransformGizmoAxis> {
        let Some(index) = AXES.iter().position(|&(known, _)| known == axis) else { return Some(axis) };
        let rotation = if self.is_local || self.tool == Tool::Scale { own.as_dquat() } else { DQuat::IDENTITY };
        let facing = (rotation * DVec3::AXES[index]).dot(editor.camera.eye().rotation * DVec3::Z).abs();
        match self.tool {
            Tool::Translate if facing > END_ON => Some(TransformGizmoAxis::View),
            Tool::Scale if facing > END_ON => None,
            Tool::Rotate if facing < EDGE_ON => None,
            _ => Some(axis),
        }
    }

    fn freedom(&self, editor: &Editor, state: &TransformGizmoState) -> DragFreedom {
        let rotation = if self.is_local { state.start_transform.rotation.as_dquat() } else { DQuat::IDENTITY };
        match AXES.iter().position(|&(axis, _)| state.axis == Some(axis)) {
            Some(axis) => DragFreedom::Along((rotation * DVec3::AXES[axis]).normalize()),
            None => DragFreedom::Across(editor.camera.eye().rotation * DVec3::Z),
        }
    }
}

fn transform_of_selection(editor: &mut Editor) -> Option<Transform> {
    if let Some(start) = editor.selected_start() {
        let rotation = Quat::from_rotation_y(start.yaw.to_radians() as f32);
        return Some(Transform::from_translation(start.position.as_vec3()).with_rotation(rotation));
    }
    let object = editor.selected_object()?;
    let frame = editor.preview.frame(object);
    let unmirrored = frame.turn * DMat3::from_diagonal(DVec3::ONE.with_x(frame.turn.determinant().signum()));
    let rotation = DQuat::from_mat3(&unmirrored).as_quat().normalize();
    let pivot = frame.place.transform_point3(editor.preview.stage.objects[object].pivot());
    Some(Transform::from_translation(pivot.as_vec3()).with_rotation(rotation))
}

//! Dragging the handles of a track or a prism.

use bevy::math::DVec3;
use bevy_egui::egui::{Painter, Pos2, Stroke, Vec2};
use tiltway::stage::edit::drawing::{Dock, Freedom, Grasp, Handle, ShapeGrip, Steps, docks};
use tiltway::stage::edit::{Document, Edited};

use super::knobs::{Knob, strip};
use super::lens::Lens;
use crate::game::editor::state::Editor;
use crate::game::overlay::egui_colour;
use crate::game::palette::{MINT, WHITE};

/// A track's end snaps to a dock from this far on the screen.
const DOCK_REACH: f32 = 14.0;

pub struct ShapeDrag {
    grip: ShapeGrip,
    handle: Handle,
    /// From the pointer to the point that it drags.
    offset: Vec2,
    docks: Vec<Dock>,
    /// The latest move that was not refused. The shape stays so while the pointer is where it cannot go.
    last_good: Option<Move>,
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    By(DVec3),
    ToDock(usize),
}

/// The selection's shape, if it has handles.
pub fn grip(editor: &mut Editor) -> Option<ShapeGrip> {
    let object = editor.selected_object()?;
    let frame = editor.preview.frame(object);
    ShapeGrip::new(&editor.file.document, &editor.preview.stage.objects[object], frame)
}

pub fn paint_outlines(grip: &ShapeGrip, painter: &Painter, lens: &Lens) {
    for outline in grip.outlines() {
        strip(painter, lens, &outline, WHITE);
    }
}

impl ShapeDrag {
    pub fn begin(editor: &mut Editor, knob: &Knob, grasp: Grasp, pointer: Pos2) -> Option<Self> {
        let grip = grip(editor)?;
        let handle = grip.handles().into_iter().find(|handle| handle.grasp == grasp)?;
        let mut found = Vec::new();
        if editor.grid.snaps && matches!(grasp, Grasp::End(_) | Grasp::NewPiece) {
            let stage = editor.preview.stage.clone();
            found =
                docks(&editor.file.document, &stage, editor.selected_entry()?, |object| editor.preview.frame(object));
        }
        // A new piece ends at the pointer itself.
        let offset = if grasp == Grasp::NewPiece { Vec2::ZERO } else { knob.root - pointer };
        Some(Self { grip, handle, offset, docks: found, last_good: None })
    }

    /// Edits the shape to follow the pointer, and gives the value in words.
    pub fn follow(&mut self, editor: &mut Editor, lens: &Lens, pointer: Pos2) -> Option<String> {
        let at = pointer + self.offset;
        let wanted = self.dock_near(lens, at).map(Move::ToDock).or_else(|| self.shift(lens, at).map(Move::By))?;
        let steps = steps(editor);
        editor.file.document.abandon();
        let words = editor.edit(|document| self.make(document, wanted, steps));
        if words.is_some() {
            self.last_good = Some(wanted);
            return words;
        }
        self.make(&mut editor.file.document, self.last_good?, steps).ok()
    }

    /// A press and a release with no drag between.
    pub fn click(&self, editor: &mut Editor) {
        if self.handle.grasp == Grasp::NewPiece {
            let steps = steps(editor);
            editor.edit(|document| self.make(document, Move::By(DVec3::ZERO), steps));
        }
    }

    pub fn paint_docks(&self, painter: &Painter, lens: &Lens) {
        for at in self.docks.iter().filter_map(|dock| lens.project(dock.position)) {
            painter.circle_stroke(at, DOCK_REACH / 2.0, Stroke::new(2.5, egui_colour(MINT)));
        }
    }

    fn make(&self, document: &mut Document, wanted: Move, steps: Steps) -> Edited<String> {
        match wanted {
            Move::By(shift) => self.grip.drag(document, self.handle.grasp, shift, steps),
            Move::ToDock(dock) => self.grip.join(document, self.handle.grasp, &self.docks[dock]),
        }
    }

    fn dock_near(&self, lens: &Lens, at: Pos2) -> Option<usize> {
        let distances = self.docks.iter().map(|dock| Some(lens.project(dock.position)?.distance(at)));
        let near = distances.enumerate().filter_map(|(index, distance)| Some((index, distance?)));
        near.filter(|&(_, distance)| distance < DOCK_REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn shift(&self, lens: &Lens, at: Pos2) -> Option<DVec3> {
        let origin = self.handle.position;
        match self.handle.freedom {
            Freedom::Plane(normal) => Some(lens.dragged_in_plane(at, origin, normal)? - origin),
            Freedom::Line(direction) => {
                // Along a line that points at the eye, up the screen is forwards.
                let metre = lens.metre_along(origin, direction).or_else(|| lens.metre_up(origin))?;
                let metres = (at - lens.project(origin)?).dot(metre) / metre.length_sq();
                metres.is_finite().then(|| direction * f64::from(metres))
            }
        }
    }
}

fn steps(editor: &Editor) -> Steps {
    if editor.grid.snaps { Steps { metres: editor.grid.metres, degrees: editor.grid.degrees } } else { Steps::FINE }
}

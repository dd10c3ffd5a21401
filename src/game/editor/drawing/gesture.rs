//! One press of the mouse, and the drag that follows it.

use bevy_egui::egui::{PointerButton, Pos2};
use tiltway::stage::edit::drawing::Cell;

use super::knobs::{Knob, Purpose};
use super::lens::Lens;
use super::painting::{Brush, BrushStroke, Coverage};
use super::shaping::{self, ShapeDrag};
use super::wiring::{self, WireDrag, WireMenu};
use crate::game::editor::state::Editor;

/// A press is a click until the pointer has gone this far.
const SLOP: f32 = 4.0;

pub struct Gesture {
    pub work: Work,
    from: Pos2,
    pub pointer: Pos2,
    /// Where the pointer was when the work last followed it.
    followed: Option<Pos2>,
    pub is_released: bool,
    /// The value to show beside the pointer.
    pub words: Option<String>,
    /// After its latest edit.
    text: TextState,
}

/// A drag makes its edit afresh from the last step of undo, so it cannot go on once something else changes this.
#[derive(Default, PartialEq)]
struct TextState {
    revision: u64,
    is_settled: bool,
}

impl TextState {
    fn of(editor: &Editor) -> Self {
        Self { revision: editor.file.document.revision(), is_settled: editor.file.document.is_settled() }
    }
}

/// What was pressed on.
#[derive(Clone)]
pub enum Pressed {
    Knob(Knob),
    Cells(Brush, Coverage),
}

pub enum Work {
    /// The picture has yet to catch up with the text, so there is nothing sure to measure a drag from.
    Waiting(Pressed, PointerButton),
    Shape(Box<ShapeDrag>),
    Stroke(Box<BrushStroke>),
    Wire(Box<WireDrag>),
    Link(String),
    /// It keeps the mouse until the release, so that the rest of the drag does not orbit.
    Over,
}

/// What a gesture leaves open.
pub enum Popup {
    Wire(Box<WireMenu>),
    Tile(Cell),
}

impl Gesture {
    pub fn new(pressed: Pressed, button: PointerButton, from: Pos2) -> Self {
        let work = Work::Waiting(pressed, button);
        let is_released = button == PointerButton::Secondary;
        Self { work, from, pointer: from, followed: None, is_released, words: None, text: TextState::default() }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.work, Work::Waiting(..))
    }

    /// Takes back its edits.
    pub fn cancel(&mut self, editor: &mut Editor) {
        if !self.is_waiting() {
            editor.file.document.abandon();
        }
        self.work = Work::Over;
        self.words = None;
    }

    /// Makes the edit that the pointer now asks for.
    pub fn follow(&mut self, editor: &mut Editor, lens: &Lens) {
        if let Work::Waiting(pressed, button) = &self.work {
            if !editor.preview.is_current(&editor.file.document) {
                return;
            }
            if editor.preview.is_outdated {
                editor.status = "Mend the errors first.".into();
                self.work = Work::Over;
                return;
            }
            editor.file.document.settle();
            self.work = begin(editor, lens, pressed, *button, self.from).unwrap_or(Work::Over);
        } else if self.text != TextState::of(editor) {
            self.work = Work::Over;
        }
        let is_click = self.followed.is_none() && self.from.distance(self.pointer) < SLOP;
        let has_moved = !is_click && self.followed != Some(self.pointer);
        let words = match &mut self.work {
            Work::Stroke(stroke) => stroke.follow(editor, lens, self.pointer),
            Work::Shape(drag) if has_moved => drag.follow(editor, lens, self.pointer),
            Work::Wire(drag) if has_moved => drag.follow(editor, lens, self.pointer),
            _ => None,
        };
        if has_moved {
            self.followed = Some(self.pointer);
        }
        self.words = words.or(self.words.take());
        self.text = TextState::of(editor);
    }

    /// Ends its step of undo.
    pub fn finish(self, editor: &mut Editor) -> Option<Popup> {
        let popup = match self.work {
            Work::Shape(drag) if self.followed.is_none() => {
                drag.click(editor);
                None
            }
            Work::Stroke(stroke) => stroke.picked().map(Popup::Tile),
            Work::Wire(drag) => drag.finish(editor, self.pointer).map(Box::new).map(Popup::Wire),
            Work::Link(group) => Some(Popup::Wire(Box::new(WireMenu::new(group, self.from)))),
            Work::Shape(_) | Work::Waiting(..) | Work::Over => None,
        };
        editor.file.document.settle();
        popup
    }
}

/// The right button removes what it is on.
fn begin(editor: &mut Editor, lens: &Lens, pressed: &Pressed, button: PointerButton, at: Pos2) -> Option<Work> {
    let removes = button == PointerButton::Secondary;
    let knob = match pressed {
        Pressed::Knob(knob) => knob,
        &Pressed::Cells(brush, coverage) => {
            let brush = if removes { Brush::Erase } else { brush };
            return Some(Work::Stroke(Box::new(BrushStroke::begin(editor, lens, brush, coverage, at)?)));
        }
    };
    match &knob.purpose {
        Purpose::Shape(handle) if removes && handle.grasp.is_removable() => {
            let grip = shaping::grip(editor)?;
            editor.edit(|document| grip.remove(document, handle.grasp));
            None
        }
        Purpose::Link { group, .. } if removes => {
            wiring::unwire(editor, group);
            None
        }
        _ if removes => None,
        Purpose::Shape(handle) => Some(Work::Shape(Box::new(ShapeDrag::begin(editor, knob, handle.grasp, at)?))),
        Purpose::Wire => Some(Work::Wire(Box::new(WireDrag::begin(editor)?))),
        Purpose::Link { group, .. } => Some(Work::Link(group.clone())),
    }
}

//! What the drawing tools remember, and how they take the mouse.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton, Pos2, Rect};

use super::brush_bar::BrushBar;
use super::gesture::{Gesture, Popup, Pressed};
use super::knobs::Knob;
use super::lens::Lens;
use crate::game::editor::command::EditorCommand;
use crate::game::editor::state::Editor;

#[derive(Component, Default)]
pub struct Drawing {
    /// The entry that the rest is about: the selection, if that is one object.
    pub(super) entry: Option<usize>,
    /// As they were last drawn.
    pub(super) knobs: Vec<Knob>,
    pub(super) bar: BrushBar,
    pub(super) gesture: Option<Gesture>,
    pub(super) popup: Option<Popup>,
    /// What the panels have left of the window.
    pub(super) picture: Option<Rect>,
    /// Where the pointer is, if it is in the picture and is free to begin something.
    pub(super) hover: Option<Pos2>,
}

impl Drawing {
    /// Follows the mouse in the picture, and says whether the clicks and the left button's drags are theirs. With
    /// `is_free` false, some other tool has the mouse.
    pub fn take_pointer(&mut self, editor: &mut Editor, area: &egui::Response, camera: &Camera, is_free: bool) -> bool {
        self.picture = Some(area.rect);
        self.follow_selection(editor);
        self.take_commands(editor);

        let pointer = area.ctx.input(|input| input.pointer.clone());
        let began_elsewhere = (pointer.primary_down() || pointer.primary_released()) && !pointer.primary_pressed();
        let is_free = is_free && !began_elsewhere && self.gesture.is_none() && editor.question.is_none();
        self.hover = pointer.latest_pos().filter(|_| is_free);
        let is_over_something = self.notice_press(area);

        let Some(mut gesture) = self.gesture.take() else { return is_over_something };
        if !gesture.is_released {
            gesture.pointer = pointer.latest_pos().unwrap_or(gesture.pointer);
            gesture.is_released = !pointer.primary_down();
        }
        gesture.follow(editor, &Lens::new(camera, &editor.camera, &area.ctx));
        if gesture.is_released && !gesture.is_waiting() {
            self.popup = gesture.finish(editor);
        } else {
            self.gesture = Some(gesture);
        }
        true
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn has_brush(&self) -> bool {
        self.bar.brush.is_some()
    }

    /// Of the knobs under the pointer, the nearest.
    pub(super) fn hovered_knob(&self) -> Option<&Knob> {
        let pointer = self.hover?;
        let under = self.knobs.iter().filter(|knob| knob.is_under(pointer));
        under.min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)))
    }

    /// Puts every tool down when something else is selected.
    pub(super) fn follow_selection(&mut self, editor: &Editor) {
        let entry = editor.selected_entry().filter(|_| editor.selected_entries().len() == 1);
        if self.entry != entry {
            *self = Self { entry, picture: self.picture, ..default() };
        }
    }

    /// Escape steps back out of the tools before it clears the selection. In a drag, other keys do nothing.
    fn take_commands(&mut self, editor: &mut Editor) {
        let escape = editor.pending.iter().position(|&command| command == EditorCommand::Deselect);
        if let Some(gesture) = self.gesture.as_mut().filter(|gesture| !gesture.is_released) {
            if escape.is_some() {
                gesture.cancel(editor);
            }
            editor.pending.clear();
        } else if let Some(escape) = escape
            && (self.popup.take().is_some() || self.bar.step_back())
        {
            editor.pending.remove(escape);
        }
    }

    /// Begins a gesture at a press. Says whether the pointer is over anything that could be pressed.
    fn notice_press(&mut self, area: &egui::Response) -> bool {
        let Some(at) = self.hover else { return false };
        // Shift and a drag still pan.
        let brush = self.bar.brush.filter(|_| !area.ctx.input(|input| input.modifiers.shift));
        let on_cells = brush.map(|brush| Pressed::Cells(brush, self.bar.coverage));
        let Some(pressed) = self.hovered_knob().cloned().map(Pressed::Knob).or(on_cells) else { return false };
        if area.ctx.input(|input| input.pointer.primary_pressed()) {
            self.gesture = Some(Gesture::new(pressed, PointerButton::Primary, at));
        } else if area.secondary_clicked() {
            self.gesture = Some(Gesture::new(pressed, PointerButton::Secondary, at));
        }
        true
    }
}

//! What the editor asks before anything could be lost.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_egui::egui::{self, Key};

use super::Editor;
use crate::game::input::{Action, Context, Control, Controls};
use crate::game::screens;
use crate::game::settings::Settings;

/// The answer that Escape gives.
const STAY: &str = "Keep editing";

pub enum Question {
    /// The text that an earlier editor left unsaved.
    Recover(Vec<u8>),
    Clash,
    /// Whether the whole game is to close, or only the editor.
    Leave {
        quits: bool,
    },
    /// With nothing unsaved.
    Close,
}

impl Question {
    /// Enter or a pad's A gives the first answer.
    fn words(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Recover(_) => (
                "There are unsaved edits from last time",
                "The editor stopped before they were saved. Restoring them can be undone.",
                &["Restore them", "Discard them"],
            ),
            Self::Clash => (
                "The file changed on the disk",
                "You have unsaved edits too. If you keep yours, saving replaces the file. Taking the file's can be undone.",
                &["Keep mine", "Take the file's"],
            ),
            Self::Leave { .. } => ("Save your edits?", "They are lost if you do not.", &["Save", "Do not save", STAY]),
            Self::Close => ("Close the editor?", "Everything is saved.", &["Close", STAY]),
        }
    }
}

impl Editor {
    pub(super) fn ask_to_leave(&mut self) {
        self.question = Some(if self.desk.is_unsaved() { Question::Leave { quits: false } } else { Question::Close });
    }

    /// Holds back a request to close the window while there are unsaved edits.
    pub(super) fn guard_quitting(&mut self, world: &mut World) {
        if self.desk.is_unsaved() && world.resource_mut::<Messages<WindowCloseRequested>>().drain().count() > 0 {
            self.end_trial(world);
            self.question.get_or_insert(Question::Leave { quits: true });
        }
    }

    pub(super) fn ask(&mut self, context: &egui::Context, world: &mut World) {
        // A pad cannot edit, but whoever came in with one must be able to leave.
        let (control, bindings) = (world.resource::<Controls>().control, &world.resource::<Settings>().bindings);
        let button = control.filter(|control| matches!(control, Control::Button(_)));
        let button = button.and_then(|button| bindings.action(button, Context::Menu));
        let Some((heading, body, answers)) = self.question.as_ref().map(Question::words) else {
            return if button == Some(Action::Cancel) {
                self.ask_to_leave()
            };
        };
        let modal =
            egui::Modal::new("question".into()).frame(egui::Frame::popup(&context.global_style()).inner_margin(16));
        let clicked = modal.show(context, |ui| {
            ui.set_width(340.0);
            ui.heading(heading);
            ui.label(body);
            ui.add_space(8.0);
            let button =
                |ui: &mut egui::Ui, index: usize| ui.add(egui::Button::new(answers[index]).selected(index == 0));
            ui.horizontal(|ui| (0..answers.len()).filter(|&index| button(ui, index).clicked()).max()).inner
        });
        let is_pressed = |key, action| context.input(|input| input.key_pressed(key)) || button == Some(action);
        let staying =
            answers.iter().position(|&answer| answer == STAY).filter(|_| is_pressed(Key::Escape, Action::Cancel));
        let typed = is_pressed(Key::Enter, Action::Accept).then_some(0).or(staying);
        if let Some(answer) = clicked.inner.or(typed)
            && let Some(question) = self.question.take()
        {
            self.answer(question, answer, world);
        }
    }

    fn answer(&mut self, question: Question, answer: usize, world: &mut World) {
        match (question, answer) {
            (Question::Recover(bytes), 0) => _ = self.edit(|document| document.replace(&bytes)),
            (Question::Recover(_), _) => self.desk.discard_recovery(),
            (Question::Clash, 0) => self.desk.keep_own(),
            (Question::Clash, _) => {
                self.status = self.desk.reload().err().map_or(String::new(), |cause| format!("Not read: {cause}."))
            }
            (Question::Leave { quits }, 0 | 1) if answer == 1 || self.save(world) => {
                self.desk.discard_recovery();
                if quits { _ = world.write_message(AppExit::Success) } else { screens::back(world) }
            }
            (Question::Close, 0) => screens::back(world),
            (Question::Leave { .. } | Question::Close, _) => {}
        }
    }
}

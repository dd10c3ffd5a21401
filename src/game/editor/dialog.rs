//! Puts a question to the designer, and acts on the answer.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};

use super::leaving::depart;
use super::open_file::AfterSave;
use super::question::{Answer, Departure, Question};
use super::state::{Editing, Editor};
use crate::game::input::{Action, Control, Controls, InputContext, InputSettings};
use crate::game::overlay::EguiHost;

pub fn show_question(
    mut commands: Commands,
    mut editor: Editing<Editor>,
    host: Res<EguiHost>,
    controls: Res<Controls>,
    input_settings: Res<InputSettings>,
) {
    let Some(context) = host.context() else { return };
    // A pad cannot edit, but whoever came in with one must be able to leave.
    let pad_button = controls.control.filter(|control| matches!(control, Control::Button(_)));
    let pad_action = pad_button.and_then(|button| input_settings.bindings.action(button, InputContext::Menu));
    let Some(question) = editor.question.take() else {
        if pad_action == Some(Action::Cancel) {
            editor.ask_to_close();
        }
        return;
    };
    let clicked = show_modal(context, &question);
    match clicked.or_else(|| pressed_answer(context, &question, pad_action)) {
        Some(answer) => act_on(&mut commands, &mut editor, question, answer),
        None => editor.question = Some(question),
    }
}

/// Gives the answer that was clicked.
fn show_modal(context: &egui::Context, question: &Question) -> Option<Answer> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    let mut clicked = None;
    egui::Modal::new("question".into()).frame(frame).show(context, |ui| {
        ui.set_width(340.0);
        ui.heading(question.heading());
        ui.label(question.explanation());
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (index, answer) in question.answers().into_iter().enumerate() {
                if ui.add(egui::Button::new(answer.label()).selected(index == 0)).clicked() {
                    clicked = Some(answer);
                }
            }
        });
    });
    clicked
}

fn pressed_answer(context: &egui::Context, question: &Question, pad_action: Option<Action>) -> Option<Answer> {
    let is_pressed = |key, action| context.input(|input| input.key_pressed(key)) || pad_action == Some(action);
    let answers = question.answers();
    if is_pressed(Key::Enter, Action::Accept) {
        answers.first().copied()
    } else if is_pressed(Key::Escape, Action::Cancel) && answers.contains(&Answer::KeepEditing) {
        Some(Answer::KeepEditing)
    } else {
        None
    }
}

fn act_on(commands: &mut Commands, editor: &mut Editor, question: Question, answer: Answer) {
    match answer {
        Answer::Restore => {
            if let Question::Recover(bytes) = question {
                editor.edit(|document| document.replace(&bytes));
            }
        }
        Answer::DiscardRecovered => editor.file.discard_recovery(),
        Answer::KeepMine => editor.file.keep_own(),
        Answer::TakeFile => {
            editor.status.clear();
            editor.file.reread();
        }
        Answer::SaveAndLeave(departure) => {
            editor.file.save(AfterSave::Nothing);
            editor.departure = Some(departure);
        }
        Answer::LeaveUnsaved(departure) => {
            editor.file.discard_recovery();
            editor.departure = None;
            depart(commands, departure);
        }
        Answer::Close => editor.departure = Some(Departure::CloseEditor),
        Answer::KeepEditing => editor.departure = None,
    }
}

//! What there is to say about the stage: its problems, the findings of runs, and the status line.

use std::path::Path;

use bevy_egui::egui::{self, Label, RichText, Sense, Ui};
use tiltway::math::Bounds;
use tiltway::source::{Problem, Severity};

use super::command::EditorCommand;
use super::guides::{ARC_SPEEDS, has_arcs};
use super::jobs::{Jobs, TopicState};
use super::state::{Editor, Selected, without_markdown};
use crate::game::overlay::egui_colour;
use crate::game::palette::SUN;
use crate::game::platform::transfer::with_known_paths;
use crate::game::ui::short;

const TALLEST_LIST: f32 = 92.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, jobs: &mut Jobs) {
    ui.separator();
    if !editor.preview.problems.is_empty() {
        egui::ScrollArea::vertical()
            .max_height(TALLEST_LIST)
            .min_scrolled_height(TALLEST_LIST)
            .auto_shrink([false, true])
            .show(ui, |ui| problems(ui, editor));
    }
    for topic in &mut jobs.topics {
        progress(ui, topic);
        finding(ui, editor, topic);
    }
    if editor.selected_object().is_some_and(|object| has_arcs(&editor.preview.stage.objects[object])) {
        ui.horizontal(|ui| {
            ui.label("Jump arcs, with no stick:");
            for (speed, colour) in ARC_SPEEDS {
                ui.colored_label(egui_colour(colour), format!("{speed} m/s"));
            }
        });
    }
    let status = if !editor.status.is_empty() {
        RichText::new(with_known_paths(&editor.status))
    } else if editor.preview.is_outdated {
        RichText::new("The picture is of the last stage that could be loaded.").weak()
    } else if editor.preview.has_errors() {
        RichText::new("The picture leaves out each key that has an error.").weak()
    } else if editor.chooses_many {
        RichText::new("Drag a box round things, or click them one by one.").weak()
    } else {
        RichText::new("Click to select, right-click to add, drag to orbit, F5 to play.").weak()
    };
    ui.add(Label::new(status).wrap());
    ui.add_space(2.0);
}

fn problems(ui: &mut Ui, editor: &mut Editor) {
    let mut clicked = None;
    for found in &editor.preview.problems {
        let colour = match found.problem.severity {
            Severity::Error => ui.visuals().error_fg_color,
            Severity::Warning => egui_colour(SUN),
        };
        let words = RichText::new(describe(&found.problem, editor.file.path())).color(colour);
        let line = ui.add(Label::new(words).wrap().sense(Sense::click()));
        if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            clicked = Some(found.entry.map_or(Selected::Stage, Selected::Object));
        }
    }
    if let Some(selection) = clicked {
        editor.select(selection);
        if editor.selected_object().is_some() {
            editor.pending.push(EditorCommand::FrameSelection);
        }
    }
}

fn describe(problem: &Problem, open_file: &Path) -> String {
    let severity = match problem.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
    };
    let place = if problem.file == open_file {
        format!("line {}", problem.line)
    } else {
        format!("{}:{}", problem.file.file_name().unwrap_or_default().display(), problem.line)
    };
    let help = problem.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
    let words = with_known_paths(&format!("{severity}, {place}: {}{help}", problem.message));
    without_markdown(&short(&words, 400))
}

fn progress(ui: &mut Ui, topic: &mut TopicState) {
    let Some(job) = &topic.running else { return };
    let row = ui.horizontal(|ui| {
        ui.label(job.name);
        ui.add(egui::ProgressBar::new(job.fraction_spent()).desired_width(160.0).desired_height(8.0));
        ui.button("Stop")
    });
    if row.inner.clicked() {
        topic.running = None;
    }
}

fn finding(ui: &mut Ui, editor: &mut Editor, topic: &mut TopicState) {
    let Some(finding) = &topic.finding else { return };
    let is_current = finding.fingerprint == editor.preview.stage.fingerprint();
    let words = format!("{}{}", if is_current { "" } else { "Before the latest edits: " }, finding.words);
    let mut is_dismissed = false;
    ui.horizontal(|ui| {
        is_dismissed = ui.small_button("×").on_hover_text("Clear").clicked();
        if is_current && let Some(proof) = &finding.proof {
            let help = "Write this run beside the stage, where packs and menus find it";
            if ui.small_button("Keep as proof").on_hover_text(help).clicked() {
                editor.file.keep_proof(proof.clone());
            }
        }
        if let Some(furthest) = finding.furthest {
            if ui.small_button("Show").on_hover_text("Look at the furthest point that was reached").clicked() {
                editor.camera.frame(Bounds::around(furthest.position, 4.0));
            }
            let help = "Solve again, for up to five minutes";
            if furthest.is_worth_longer && ui.small_button("Search longer").on_hover_text(help).clicked() {
                editor.pending.push(EditorCommand::SolveLonger);
            }
        }
        ui.add(Label::new(RichText::new(words).color(egui_colour(finding.colour))).wrap());
    });
    if is_dismissed {
        topic.finding = None;
    }
}

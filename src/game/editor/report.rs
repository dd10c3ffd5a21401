//! What there is to say about the stage: its problems, the findings of runs, and the latest news.

use bevy_egui::egui::{self, Label, RichText, Sense, Ui};
use tiltway::mechanics::Spring;
use tiltway::source::Severity;

use super::commands::Command;
use super::guides::SPEEDS;
use super::{Editor, Selection, plain};
use crate::game::overlay::Easel;
use crate::game::ui::{SUN, short};

const TALLEST_LIST: f32 = 92.0;

impl Editor {
    pub(super) fn report(&mut self, ui: &mut Ui) {
        ui.separator();
        if !self.preview.problems.is_empty() {
            egui::ScrollArea::vertical()
                .max_height(TALLEST_LIST)
                .min_scrolled_height(TALLEST_LIST)
                .auto_shrink([false, true])
                .show(ui, |ui| self.problems(ui));
        }
        (0..self.jobs.running.len()).for_each(|topic| self.finding(ui, topic));
        let has_arcs = self.object().map(|object| &self.preview.stage.objects[object]);
        if has_arcs.is_some_and(|object| !object.lips.is_empty() || object.has::<Spring>()) {
            ui.horizontal(|ui| {
                ui.label("Jump arcs, with no stick:");
                SPEEDS
                    .iter()
                    .for_each(|(speed, colour)| _ = ui.colored_label(Easel::colour(*colour), format!("{speed} m/s")));
            });
        }
        let idle = match self.preview.errors().next() {
            Some(_) => "The picture is of the last stage that had no errors.",
            None => "Click to select, right-click to add, drag to orbit, F5 to play.",
        };
        ui.add(
            Label::new(if self.status.is_empty() { RichText::new(idle).weak() } else { RichText::new(&self.status) })
                .wrap(),
        );
        ui.add_space(2.0);
    }

    fn problems(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        for (problem, entry) in &self.preview.problems {
            let (kind, colour) = match problem.severity {
                Severity::Error => ("Error", ui.visuals().error_fg_color),
                Severity::Warning => ("Warning", Easel::colour(SUN)),
            };
            let file = problem.file.file_name().unwrap_or_default().display();
            let place = if problem.file == self.desk.path { "line ".into() } else { format!("{file}:") };
            let help = problem.help.as_ref().map_or(String::new(), |help| format!(" ({help})"));
            let words = short(&format!("{kind}, {place}{}: {}{help}", problem.line, problem.message), 400);
            let line = ui.add(Label::new(RichText::new(plain(&words)).color(colour)).wrap().sense(Sense::click()));
            if line.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                clicked = Some(entry.map_or(Selection::Stage, Selection::Object));
            }
        }
        if let Some(selection) = clicked {
            self.select(selection);
            self.commands.extend(self.object().map(|_| Command::Frame));
        }
    }

    fn finding(&mut self, ui: &mut Ui, topic: usize) {
        if let Some(job) = &self.jobs.running[topic] {
            let bar = egui::ProgressBar::new(job.spent()).desired_width(160.0).desired_height(8.0);
            if ui.horizontal(|ui| (ui.label(job.name), ui.add(bar), ui.button("Stop")).2.clicked()).inner {
                self.jobs.running[topic] = None;
            }
        }
        let Some(finding) = &self.jobs.findings[topic] else { return };
        let is_current = finding.fingerprint == self.preview.stage.fingerprint();
        let words = format!("{}{}", if is_current { "" } else { "Before the latest edits: " }, finding.words);
        let mut is_dismissed = false;
        ui.horizontal(|ui| {
            is_dismissed = ui.small_button("×").on_hover_text("Clear").clicked();
            if let Some(proof) = finding.proof.as_ref().filter(|_| is_current)
                && ui
                    .small_button("Keep as proof")
                    .on_hover_text("Write this run beside the stage, where packs and menus find it")
                    .clicked()
            {
                let path = self.desk.path.with_extension("replay");
                self.status = proof
                    .write(&path)
                    .map_or_else(|error| format!("Not kept: {error}."), |()| format!("Wrote {}.", path.display()));
            }
            ui.add(Label::new(RichText::new(words).color(Easel::colour(finding.colour))).wrap());
        });
        self.jobs.findings[topic].take_if(|_| is_dismissed);
    }
}

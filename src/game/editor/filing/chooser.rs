//! The editor's own file chooser. Unlike the system's, it is on every desktop, and can look into a browser's storage.

use std::path::{Path, PathBuf};

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align, Button, Key, Label, Layout, RichText, Ui};
use tiltway::source::beside;

use super::listing::{FolderEntry, Verdict, judge, list, names_a_new_file};
use crate::game::editor::file_command::Purpose;
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::game::platform::{Storage, Task, files};

const WIDTH: f32 = 420.0;
const LIST_HEIGHT: f32 = 230.0;

pub enum Choice {
    File(PathBuf),
    SystemChooser,
    Cancel,
}

pub struct FileChooser {
    pub purpose: Purpose,
    folder: PathBuf,
    /// The folder that the menus list. A browser keeps nothing that is outside it.
    stages_folder: PathBuf,
    entries: Vec<FolderEntry>,
    listing: Option<Task<Vec<FolderEntry>>>,
    /// A file's name, or a path from the folder.
    name: String,
    /// Whether the name is to be selected, so that typing replaces it.
    is_name_offered: bool,
    judging: Option<Task<Verdict>>,
    /// The stage that has the chosen name, and that the Replace button writes over.
    to_replace: Option<PathBuf>,
    complaint: &'static str,
}

impl FileChooser {
    /// It begins in the open stage's folder.
    pub fn new(purpose: Purpose, stage: &Path, storage: &Storage) -> Self {
        let name = match purpose {
            Purpose::SaveAs => stage.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Purpose::NewCourse => "course".into(),
            _ => String::new(),
        };
        let mut chooser = Self {
            purpose,
            folder: PathBuf::new(),
            stages_folder: files::whole_path(&storage.stages_folder()),
            entries: Vec::new(),
            listing: None,
            name,
            is_name_offered: true,
            judging: None,
            to_replace: None,
            complaint: "",
        };
        chooser.enter(stage.parent().unwrap_or(stage).to_owned());
        chooser
    }

    /// Gives a choice once, when it is made.
    pub fn show(&mut self, context: &egui::Context) -> Option<Choice> {
        if let Some(Ok(entries)) = Task::take_result(&mut self.listing) {
            self.entries = entries;
        }
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(12);
        let modal = egui::Modal::new("file chooser".into()).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH);
            ui.heading(self.words().0);
            self.show_folder(ui);
            self.show_entries(ui);
            self.show_name(ui);
            ui.horizontal(|ui| self.show_buttons(ui)).inner
        });
        let is_escaped = context.input(|input| input.key_pressed(Key::Escape));
        let choice = modal.inner.or(is_escaped.then_some(Choice::Cancel)).or_else(|| self.take_verdict())?;
        context.memory_mut(egui::Memory::stop_text_input);
        Some(choice)
    }

    /// Its heading, and the label of its main button.
    fn words(&self) -> (&'static str, &'static str) {
        match self.purpose {
            Purpose::NewStage => ("New stage", "Create"),
            Purpose::NewArena(_) => ("New arena", "Create"),
            Purpose::NewCourse => ("New course, beginning with this stage", "Create"),
            Purpose::Open => ("Open a stage or a course", "Open"),
            Purpose::SaveAs => ("Save as", "Save"),
            Purpose::Import => ("Import a mesh, kit, goal model, world or music", "Import"),
            Purpose::AddToCourse => ("Add a stage to the course", "Add"),
        }
    }

    fn show_folder(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let above = self.folder.parent().filter(|above| self.may_enter(above)).map(Path::to_owned);
            if ui.add_enabled(above.is_some(), Button::new("⏶ Up")).clicked()
                && let Some(above) = above
            {
                self.enter(above);
            }
            if ui.button("My stages").on_hover_text("The folder that the game's menus list").clicked() {
                self.enter(self.stages_folder.clone());
            }
            let shown = match self.folder.strip_prefix(&self.stages_folder) {
                Ok(within) => Path::new("My stages").join(within),
                Err(_) => self.folder.clone(),
            };
            ui.add(Label::new(RichText::new(shown.to_string_lossy()).weak()).truncate());
        });
    }

    fn show_entries(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        let list = egui::ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT);
        ui.separator();
        list.auto_shrink(false).show(ui, |ui| {
            for FolderEntry { name, is_folder } in &self.entries {
                let label = if *is_folder { RichText::new(format!("{name}/")).strong() } else { RichText::new(name) };
                if ui.add(Button::new(label).frame_when_inactive(false).truncate()).clicked() {
                    clicked = Some((name.clone(), *is_folder));
                }
            }
            if self.entries.is_empty() && self.listing.is_none() {
                ui.weak("This folder has no such files.");
            }
        });
        ui.separator();
        match clicked {
            Some((name, true)) => self.enter(self.folder.join(name)),
            Some((name, false)) => {
                self.name = name;
                self.forget_verdict();
                if !names_a_new_file(self.purpose) {
                    self.submit();
                }
            }
            None => {}
        }
    }

    fn show_name(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.name).hint_text("A file's name, or its path");
        let mut shown = field.desired_width(f32::INFINITY).show(ui);
        // While it has the focus, no key is taken for one of the editor's.
        shown.response.request_focus();
        if std::mem::take(&mut self.is_name_offered) {
            let whole = CCursorRange::two(CCursor::new(0), CCursor::new(self.name.chars().count()));
            shown.state.cursor.set_char_range(Some(whole));
            shown.state.store(ui.ctx(), shown.response.id);
        }
        if shown.response.changed() {
            self.forget_verdict();
        }
        ui.colored_label(ui.visuals().error_fg_color, self.complaint);
    }

    fn show_buttons(&mut self, ui: &mut Ui) -> Option<Choice> {
        let is_clicked = ui.add(Button::new(self.words().1).selected(true)).clicked();
        if is_clicked || ui.input(|input| input.key_pressed(Key::Enter)) {
            self.submit();
        }
        if ui.button("Cancel").clicked() {
            return Some(Choice::Cancel);
        }
        if let Some(path) = &self.to_replace {
            // It is far from Save and has no key, so that a double click or a second Enter replaces nothing.
            let replace = ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Replace")).inner;
            return replace.clicked_by(egui::PointerButton::Primary).then(|| Choice::File(path.clone()));
        }
        let label = if HAS_FOLDERS { "Use the system's chooser…" } else { "From this computer…" };
        let has_system_chooser = matches!(self.purpose, Purpose::Open | Purpose::Import);
        (has_system_chooser && ui.button(label).clicked()).then_some(Choice::SystemChooser)
    }

    fn submit(&mut self) {
        let name = self.name.trim();
        let path = beside(&self.folder.join("any"), name);
        let purpose = self.purpose;
        if name.is_empty() {
            self.complaint = "Type a name.";
        } else if !self.may_enter(&path) {
            self.complaint = "A browser keeps only what is in My stages.";
        } else {
            self.judging = Some(Task::spawn(move || judge(path, purpose)));
        }
    }

    fn take_verdict(&mut self) -> Option<Choice> {
        match Task::take_result(&mut self.judging)?.ok()? {
            Verdict::Good(path) => return Some(Choice::File(path)),
            Verdict::Taken(path) => {
                self.to_replace = Some(path);
                self.complaint = "There is already a stage of that name. Replace it? Its picture and proofs will stay until you make new ones.";
            }
            Verdict::Folder(folder) => {
                self.name.clear();
                self.enter(folder);
            }
            Verdict::Bad(complaint) => self.complaint = complaint,
        }
        None
    }

    fn may_enter(&self, path: &Path) -> bool {
        HAS_FOLDERS || path.starts_with(&self.stages_folder)
    }

    fn enter(&mut self, folder: PathBuf) {
        self.folder.clone_from(&folder);
        self.entries.clear();
        self.forget_verdict();
        let purpose = self.purpose;
        self.listing = Some(Task::spawn(move || list(&folder, purpose)));
    }

    fn forget_verdict(&mut self) {
        self.judging = None;
        self.to_replace = None;
        self.complaint = "";
    }
}

//! What every part of the editor works on: the file, the stage that it makes, and the selection.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use tiltway::math::Bounds;
use tiltway::party::Mode;
use tiltway::pausing::run_through;
use tiltway::physics::BALL_RADIUS;
use tiltway::stage::Start;
use tiltway::stage::edit::{Address, Document, Edited, Survey};

use super::camera::{OrbitCamera, whole_stage};
use super::command::EditorCommand;
use super::grid::Grid;
use super::open_file::OpenFile;
use super::preview::Preview;
use super::question::{Departure, Question};
use super::testers;
use crate::game::input::{Active, InputContext};
use crate::game::play::{HasPicture, Shown};
use crate::game::screens::{Screen, ScreenParams};

#[derive(Component)]
#[require(HasPicture, InputContext::Raw)]
pub struct Editor {
    pub(super) file: OpenFile,
    pub(super) preview: Preview,
    pub(super) camera: OrbitCamera,
    pub(super) grid: Grid,
    /// What the inspector shows, which is the last thing to be selected.
    selection: Selected,
    /// The entries that are selected with it, in the order in which they were chosen.
    also_selected: Vec<usize>,
    /// Whether a click adds to the selection, and a drag selects by a box, with no key held.
    pub(super) chooses_many: bool,
    /// The one key of the selection's animation that the handles change. With none, they change every key.
    pub(super) animation_key: Option<usize>,
    /// The mode that was last chosen for an arena's test run.
    pub(super) chosen_mode: Option<Mode>,
    /// The line at the foot of the window.
    pub(super) status: String,
    pub(super) question: Option<Question>,
    /// What will be closed once every save has finished.
    pub(super) departure: Option<Departure>,
    /// The commands that have yet to be obeyed.
    pub(super) pending: Vec<EditorCommand>,
}

impl ScreenParams for Editor {
    const SCREEN: Screen = Screen::Editor;
}

#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Selected {
    /// Nothing, so the inspector shows the stage's own keys.
    #[default]
    Stage,
    Start,
    /// An index into `party.start`.
    PartyStart(usize),
    /// An entry of the file.
    Object(usize),
}

impl Selected {
    /// Where its keys are in the file.
    pub(super) fn address(self) -> Address {
        match self {
            Self::Stage => Address::TOP,
            Self::Start => Address::TOP.key("start"),
            Self::PartyStart(index) => Address::party_start(index),
            Self::Object(entry) => Address::object(entry),
        }
    }

    pub(super) fn is_start(self) -> bool {
        matches!(self, Self::Start | Self::PartyStart(_))
    }
}

pub(super) struct NotedSelection {
    /// Each selected entry, with its id.
    entries: Vec<(usize, Option<String>)>,
    /// Of the whole file's entries.
    count: usize,
    revision: u64,
}

/// The editor that a test run belongs to.
#[derive(Component)]
#[relationship(relationship_target = TestedBy)]
pub(super) struct TestRunOf(pub Entity);

/// An editor's test run, while it has one. The run is despawned with the editor.
#[derive(Component)]
#[relationship_target(relationship = TestRunOf, linked_spawn)]
pub(super) struct TestedBy(Entity);

impl TestedBy {
    pub fn run(&self) -> Entity {
        self.0
    }
}

/// Filters for the editor that has the input, unless it is in a test run.
pub(super) type IsEditing = (With<Editor>, With<Active>, Without<TestedBy>);

/// A component of that editor. A system that takes one is skipped when there is no such editor.
pub(super) type Editing<'w, 's, T> = Single<'w, 's, &'static mut T, IsEditing>;

/// Filters for the editor whose stage is in the picture, even under a menu.
pub(super) type ShowsStage = (With<Shown>, Without<TestedBy>);

impl Editor {
    /// It loads the stage, so call it off the frame.
    pub fn new(file: OpenFile) -> Self {
        run_through(Self::new_pausing(file))
    }

    pub async fn new_pausing(mut file: OpenFile) -> Self {
        let preview = Preview::load(&file).await;
        let mut pending = Vec::new();
        if testers::find_folder(file.path()).is_some() {
            pending.push(EditorCommand::ReadPlaytests);
        }
        Self {
            question: file.take_recovered().map(Question::Recover),
            camera: OrbitCamera::over(&preview.stage),
            file,
            preview,
            grid: Grid::default(),
            selection: Selected::Stage,
            also_selected: Vec::new(),
            chooses_many: false,
            animation_key: None,
            chosen_mode: None,
            status: String::new(),
            departure: None,
            pending,
        }
    }

    /// Makes an edit, or says why it cannot be made.
    pub(super) fn edit<T>(&mut self, edit: impl FnOnce(&mut Document) -> Edited<T>) -> Option<T> {
        match edit(&mut self.file.document) {
            Ok(result) => {
                self.status.clear();
                Some(result)
            }
            Err(refusal) => {
                self.status = without_markdown(&format!("Not done: {refusal}."));
                None
            }
        }
    }

    /// Makes an edit that goes by where things are in the picture.
    pub(super) fn edit_surveyed<T>(&mut self, edit: impl FnOnce(&Survey, &mut Document) -> Edited<T>) -> Option<T> {
        if self.preview.is_outdated || !self.preview.matches(&self.file.document) {
            self.status = "Mend the errors first.".into();
            return None;
        }
        let stage = self.preview.stage.clone();
        let survey = Survey::new(&stage, |object| self.preview.frame(object));
        self.edit(|document| edit(&survey, document))
    }

    /// Makes such an edit of the selected entries, of which there is at least one.
    pub(super) fn arrange<T>(&mut self, edit: impl FnOnce(&Survey, &mut Document, &[usize]) -> Edited<T>) -> Option<T> {
        let entries = self.selected_entries();
        if entries.is_empty() {
            self.status = "Select an object first.".into();
            return None;
        }
        if let Some(doubt) = self.doubt_about(&entries) {
            self.status = doubt.into();
            return None;
        }
        self.edit_surveyed(|survey, document| {
            document.check_size_of_edit(entries.len())?;
            edit(survey, document, &entries)
        })
    }

    /// Why the picture may not show some entries where the text has them, in words for the status line.
    pub(super) fn doubt_about(&self, entries: &[usize]) -> Option<&'static str> {
        let document = &self.file.document;
        if !self.preview.is_current(document) {
            return Some("Not done: the latest edit is still loading.");
        }
        let is_salvaged = || self.preview.has_errors() && !document.is_whole_in(&self.preview.text, entries);
        (self.preview.is_outdated || is_salvaged()).then_some("Mend the errors first.")
    }

    /// What [`select_again`](Self::select_again) needs, from before the whole text is changed.
    pub(super) fn note_selection(&self) -> NotedSelection {
        let document = &self.file.document;
        let with_id = |entry| (entry, document.id(entry).map(String::from));
        NotedSelection {
            entries: self.selected_entries().into_iter().map(with_id).collect(),
            count: document.objects().len(),
            revision: document.revision(),
        }
    }

    /// Finds each entry by its id. One that cannot be found so keeps its place, unless an entry has come or gone.
    pub(super) fn select_again(&mut self, noted: NotedSelection) {
        let document = &self.file.document;
        if noted.revision == document.revision() || noted.entries.is_empty() {
            return;
        }
        let count = document.objects().len();
        let by_id: BTreeMap<_, _> = (0..count).rev().filter_map(|entry| Some((document.id(entry)?, entry))).collect();
        let find = |(entry, id): (usize, Option<String>)| {
            let same = id.and_then(|id| by_id.get(id.as_str()).copied());
            same.or((count == noted.count).then_some(entry))
        };
        let mut seen = BTreeSet::new();
        let entries = noted.entries.into_iter().filter_map(find).filter(|&entry| seen.insert(entry)).collect();
        self.select_entries(entries);
    }

    pub(super) fn selection(&self) -> Selected {
        self.selection
    }

    /// Selects one thing alone.
    pub(super) fn select(&mut self, selection: Selected) {
        self.also_selected.clear();
        if self.selection != selection {
            self.selection = selection;
            self.animation_key = None;
            self.status.clear();
        }
    }

    /// The last of them becomes the main one.
    pub(super) fn select_entries(&mut self, mut entries: Vec<usize>) {
        self.select(entries.pop().map_or(Selected::Stage, Selected::Object));
        self.also_selected = entries;
    }

    /// Adds an entry to the selection, or takes it out.
    pub(super) fn toggle(&mut self, entry: usize) {
        let mut entries = self.selected_entries();
        match entries.iter().position(|&selected| selected == entry) {
            Some(index) => _ = entries.remove(index),
            None => entries.push(entry),
        }
        self.select_entries(entries);
    }

    pub(super) fn is_selected(&self, subject: Selected) -> bool {
        subject == self.selection || matches!(subject, Selected::Object(entry) if self.also_selected.contains(&entry))
    }

    /// Every selected entry. The main one is the last.
    pub(super) fn selected_entries(&self) -> Vec<usize> {
        self.also_selected.iter().copied().chain(self.selected_entry()).collect()
    }

    /// The main selected entry.
    pub(super) fn selected_entry(&self) -> Option<usize> {
        if let Selected::Object(entry) = self.selection { Some(entry) } else { None }
    }

    /// The first object that the main selected entry made.
    pub(super) fn selected_object(&self) -> Option<usize> {
        self.preview.object_of(&self.file.document, self.selected_entry()?)
    }

    /// Each start of the stage in the picture, with what selects it.
    pub(super) fn starts(&self) -> impl Iterator<Item = (Selected, Start)> {
        let stage = &self.preview.stage;
        let party = stage.party.starts.iter().enumerate().map(|(index, &start)| (Selected::PartyStart(index), start));
        party.chain([(Selected::Start, stage.start)])
    }

    pub(super) fn selected_start(&self) -> Option<Start> {
        self.starts().find(|&(subject, _)| subject == self.selection).map(|(_, start)| start)
    }

    /// The mode of a test run, if the stage is an arena.
    pub(super) fn tested_mode(&self) -> Option<Mode> {
        let modes = &self.preview.stage.party.modes;
        self.chosen_mode.filter(|mode| modes.contains(mode)).or(modes.first().copied())
    }

    /// A box in the world round every selected entry.
    pub(super) fn selection_bounds(&mut self) -> Bounds {
        let entries = self.selected_entries().into_iter().collect();
        self.preview.bounds(&entries)
    }

    /// The height of the grid in the free view: that of the floor that the main selected object is, or is a child of, or
    /// else of the floor under the start.
    pub(super) fn working_level(&mut self) -> f64 {
        let stage = self.preview.stage.clone();
        let mut line = std::iter::successors(self.selected_object(), |&object| stage.objects[object].parent);
        let level = line.find_map(|object| self.preview.floor_level(object));
        self.grid.snap_length(level.unwrap_or(stage.start.position.y - BALL_RADIUS))
    }

    pub(super) fn frame_selection(&mut self) {
        let bounds = match self.selected_start() {
            Some(start) => Bounds::around(start.position, 1.0),
            None if self.selected_object().is_some() => self.selection_bounds(),
            None => whole_stage(&self.preview.stage),
        };
        self.camera.frame(bounds);
    }

    pub(super) fn ask_to_close(&mut self) {
        let question =
            if self.file.is_unsaved() { Question::SaveBefore(Departure::CloseEditor) } else { Question::Close };
        self.question = Some(question);
    }
}

/// The format's help and messages are written in Markdown, which egui does not draw.
pub(super) fn without_markdown(text: &str) -> String {
    let words: Vec<_> = text.split(' ').map(without_emphasis).collect();
    words.join(" ").replace('`', "\"")
}

/// A star that is not at the edge of a plain word is a sign of multiplication, and stays.
fn without_emphasis(word: &str) -> String {
    let inner = word.trim_matches(|mark: char| mark.is_ascii_punctuation());
    let is_plain = !inner.is_empty() && !inner.contains('*') && !word.contains('`');
    if is_plain { word.replace('*', "") } else { word.into() }
}

#[cfg(test)]
mod tests {
    use super::without_markdown;

    #[test]
    fn emphasis_goes_and_multiplication_stays() {
        assert_eq!(
            without_markdown("Along *down*, such as + or *, or `2 * a*b`"),
            "Along down, such as + or *, or \"2 * a*b\""
        );
    }
}

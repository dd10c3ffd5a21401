//! The course that is being edited. Each edit is a splice of its text, and is saved at once.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use tiltway::course::Course;
use tiltway::source::beside;
use tiltway::stage::edit::named_files::relative_name;
use tiltway::stage::edit::{Address, Data, Document, Edited, name_for};

use super::disk_file::{DiskFile, FileVersion, SaveFailure};
use crate::game::platform::files::LocalFiles;
use crate::game::platform::{FileWatcher, Shared, Storage};

/// It outlasts one editor, so that its stages can be opened in turn.
#[derive(Resource, Default)]
pub struct CourseSlot(pub Option<OpenCourse>);

pub struct OpenCourse {
    pub document: Document,
    /// What is wrong with the saved file, or why the latest edit was not made. It may be empty.
    pub trouble: String,
    /// Why the file lacks the latest edit. It is empty after a save that worked.
    pub notice: String,
    /// Whether the window is to close once the edits are on the disk.
    pub is_closing: bool,
    path: PathBuf,
    storage: Storage,
    watcher: FileWatcher,
    /// Only the queue's jobs lock it.
    disk: Shared<DiskFile>,
    news: Shared<Vec<CourseNews>>,
    /// The latest revision that is on the disk, or is queued to be.
    queued_revision: u64,
    /// The latest that is known to be on the disk.
    saved_revision: u64,
}

/// What a queued job found.
enum CourseNews {
    ChangedOutside(FileVersion),
    Saved { revision: u64 },
    NotSaved(SaveFailure),
    Trouble(String),
}

impl OpenCourse {
    /// It blocks.
    pub fn open(path: &Path, storage: &Storage) -> io::Result<Self> {
        let watcher = FileWatcher::default();
        let mut disk = DiskFile::new(path, storage.home(), watcher.clone())?;
        let contents = disk.read()?.ok_or(io::ErrorKind::NotFound)?;
        let document = Document::from_bytes(&contents.bytes).map_err(io::Error::other)?;
        disk.known_text = Some(contents.text);
        Ok(Self {
            queued_revision: document.revision(),
            saved_revision: document.revision(),
            notice: String::new(),
            is_closing: false,
            document,
            trouble: first_mistake(path),
            path: path.to_owned(),
            storage: storage.clone(),
            watcher,
            disk: Shared::new(disk),
            news: Shared::default(),
        })
    }

    /// The text of a new course at `path`, of one stage. A `course.toml` is named after its folder.
    pub fn starter(path: &Path, stage: &Path) -> String {
        let is_unnamed = path.file_stem().is_some_and(|stem| stem == "course");
        let name = Data::Text(name_for(path.parent().filter(|_| is_unnamed).unwrap_or(path)));
        let stage = Data::Text(relative_name(path, stage));
        format!("format = 1\n\n[course]\nname = {name}\nstages = [\n  {stage},\n]\n")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn table_address() -> Address {
        Address::TOP.key("course")
    }

    pub fn stages_address() -> Address {
        Self::table_address().key("stages")
    }

    /// As they are written. One that is not text is empty.
    pub fn stage_names(&self) -> Vec<&str> {
        let items = self.document.data().at(&Self::stages_address()).map_or(&[][..], Data::items);
        items.iter().map(|item| item.as_text().unwrap_or_default()).collect()
    }

    pub fn stage_paths(&self) -> Vec<PathBuf> {
        self.stage_names().into_iter().map(|name| beside(&self.path, name)).collect()
    }

    /// Its stages and its bonus stages, each once.
    pub fn all_stage_paths(&self) -> Vec<PathBuf> {
        let bonus = self.document.data().at(&Self::table_address().key("bonus")).map_or(&[][..], Data::items);
        let mut paths = self.stage_paths();
        paths.extend(bonus.iter().filter_map(Data::as_text).map(|name| beside(&self.path, name)));
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        paths
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut Document) -> Edited) {
        if let Err(refusal) = edit(&mut self.document) {
            self.trouble = format!("Not done: {refusal}.");
        }
    }

    pub fn add_stage(&mut self, stage: &Path) {
        let name = Data::Text(relative_name(&self.path, stage));
        self.edit(|document| document.push(&Self::stages_address(), &name));
    }

    /// Ends a step of undo, and saves it. If something else has changed the file, that is read instead.
    pub fn save(&mut self) {
        self.document.settle();
        if self.queued_revision != self.document.revision() {
            self.write();
        }
    }

    /// Saves, even if this text has been tried before.
    pub fn write(&mut self) {
        let revision = self.document.revision();
        self.queued_revision = revision;
        let contents = FileVersion::of(&self.document);
        self.queue(move |disk| {
            let Err(failure) = disk.save(&contents) else { return Some(CourseNews::Saved { revision }) };
            Some(disk.read_if_changed().map_or(CourseNews::NotSaved(failure), CourseNews::ChangedOutside))
        });
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved_revision != self.document.revision()
    }

    /// Whether an edit is only in memory, since it could not be written.
    pub fn has_failed_to_save(&self) -> bool {
        self.is_unsaved() && !self.notice.is_empty()
    }

    /// Call it in each frame.
    pub fn follow_disk(&mut self) {
        if self.watcher.take_change() {
            self.check();
        }
        let news = std::mem::take(&mut *self.news.lock());
        for news in news {
            match news {
                CourseNews::Trouble(words) => self.trouble = words,
                CourseNews::ChangedOutside(contents) => self.adopt(contents),
                CourseNews::Saved { revision } => {
                    self.saved_revision = self.saved_revision.max(revision);
                    self.notice.clear();
                }
                CourseNews::NotSaved(failure) => self.warn(format!("Not saved: {failure}.")),
            }
        }
    }

    /// Looks again for changes to the file, and for stages that are missing.
    fn check(&self) {
        self.queue(|disk| disk.read_if_changed().map(CourseNews::ChangedOutside));
    }

    /// The window stays open, so that the words are seen.
    fn warn(&mut self, words: String) {
        self.notice = words;
        self.is_closing = false;
    }

    /// Undo brings back the text that it replaces.
    fn adopt(&mut self, contents: FileVersion) {
        let was_unsaved = self.is_unsaved();
        if let Err(refusal) = self.document.replace(&contents.bytes) {
            self.warn(format!("Something else changed the file, but {refusal}."));
            return;
        }
        if was_unsaved {
            self.warn("Something else changed the file, so your change was not saved. Undo brings it back.".into());
        }
        self.queued_revision = self.document.revision();
        self.saved_revision = self.document.revision();
        self.queue(move |disk| {
            disk.known_text = Some(contents.text);
            None
        });
    }

    /// After each job, the saved course is checked for mistakes.
    fn queue(&self, job: impl FnOnce(&mut DiskFile) -> Option<CourseNews> + Send + 'static) {
        let disk = self.disk.clone();
        let news = self.news.clone();
        let path = self.path.clone();
        self.storage.queue(move |_, _| {
            let found = job(&mut disk.lock());
            let trouble = CourseNews::Trouble(first_mistake(&path));
            news.lock().extend(found.into_iter().chain([trouble]));
        });
    }
}

fn first_mistake(path: &Path) -> String {
    let problems = Course::load(&LocalFiles, path).err().unwrap_or_default();
    problems.0.first().map_or(String::new(), |first| format!("Error, line {}: {}", first.line, first.message))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const TOUR: &str = "format = 1\n\n[course] # mine\nname = 'Tour'\nstages = [\n  # The easy one.\n  'a.toml',\n]\n";

    fn finish(course: &mut OpenCourse) -> String {
        course.save();
        course.storage.flush();
        course.follow_disk();
        fs::read_to_string(&course.path).unwrap()
    }

    fn open_tour(home: &Path) -> OpenCourse {
        fs::write(home.join("a.toml"), "a").unwrap();
        fs::write(home.join("tour.toml"), TOUR).unwrap();
        OpenCourse::open(&home.join("tour.toml"), &Storage::at(home)).unwrap()
    }

    #[test]
    fn an_edit_is_saved_with_the_comments_and_a_missing_stage_is_named() {
        let home = tempfile::tempdir().unwrap();
        let mut course = open_tour(home.path());
        assert_eq!(course.trouble, "");
        course.add_stage(&home.path().join("more/b.toml"));
        assert_eq!(finish(&mut course), TOUR.replace("'a.toml',\n", "'a.toml',\n  \"more/b.toml\",\n"));
        assert!(course.trouble.contains("b.toml"), "{}", course.trouble);
        course.document.undo();
        assert_eq!(finish(&mut course), TOUR);
        assert_eq!(course.trouble, "");
    }

    #[test]
    fn a_change_outside_is_never_written_over() {
        let home = tempfile::tempdir().unwrap();
        let mut course = open_tour(home.path());
        let outside = TOUR.replace("Tour", "Trip");
        fs::write(&course.path, &outside).unwrap();
        course.add_stage(&home.path().join("a.toml"));
        assert_eq!(finish(&mut course), outside);
        assert_eq!(course.document.text(), outside);
        assert!(course.notice.contains("Undo brings it back"), "{}", course.notice);
        course.add_stage(&home.path().join("a.toml"));
        assert!(finish(&mut course).contains("Trip"));
        assert_eq!(Course::load(&LocalFiles, &course.path).unwrap().stages.len(), 2);
    }

    #[test]
    fn a_new_course_is_named_after_its_file_or_its_folder() {
        let starter = |path: &str| OpenCourse::starter(path.as_ref(), "/top/a.toml".as_ref());
        assert!(starter("/top/long-way.toml").contains("name = \"Long Way\"\nstages = [\n  \"a.toml\","));
        assert!(starter("/top/ice/course.toml").contains("name = \"Ice\"\nstages = [\n  \"../a.toml\","));
    }

    #[test]
    fn an_edit_that_could_not_be_written_is_kept_for_another_try() {
        let home = tempfile::tempdir().unwrap();
        let mut course = open_tour(home.path());
        fs::remove_file(&course.path).unwrap();
        fs::create_dir(&course.path).unwrap();
        course.add_stage(&home.path().join("b.toml"));
        course.is_closing = true;
        course.save();
        course.storage.flush();
        course.follow_disk();
        assert!(course.has_failed_to_save() && !course.is_closing);
        fs::remove_dir(&course.path).unwrap();
        course.write();
        assert!(finish(&mut course).contains("b.toml"));
        assert!(!course.is_unsaved() && course.notice.is_empty());
    }
}

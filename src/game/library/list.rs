//! Stages that belong together: a course, or the loose stages of a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::course::Course;
use tiltway::math::Hasher;
use tiltway::pausing::pause;
use tiltway::save::{Edition, Records};
use tiltway::sim::PHYSICS_VERSION;
use tiltway::source::{Problems, has_extension};
use tiltway::stage::FileKind;

use super::entry::{StageEntry, StageSource, record_key};

/// Folders are searched this deep, which also ends a loop of links.
pub(super) const DEEPEST: usize = 3;

pub struct StageList {
    pub name: String,
    pub course: Option<Course>,
    pub stages: Vec<Arc<StageEntry>>,
    /// Whether the stage select shows it. Other courses only borrow their stages.
    pub is_page: bool,
    /// Its course file or its folder, if that is on the disk.
    path_on_disk: Option<PathBuf>,
}

impl StageList {
    /// A rescan replaces each list that is on the disk, while a screen may still hold the earlier one.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.path_on_disk.is_some() && self.path_on_disk == other.path_on_disk)
    }

    /// What the records know its course by.
    pub fn key(&self) -> String {
        format!("course:{}", record_key(self.course.as_ref().and_then(|course| course.id.as_deref()), &self.name))
    }

    /// The edition of all its stages together, once each has been loaded.
    pub fn edition(&self) -> Option<Edition> {
        let mut hasher = Hasher::default();
        for entry in &self.stages {
            hasher.word(entry.facts()?.edition.fingerprint);
        }
        Some(Edition { fingerprint: hasher.finish(), physics: PHYSICS_VERSION })
    }

    pub fn cleared_count(&self, records: &Records) -> usize {
        self.stages.iter().filter(|entry| records.is_cleared(&entry.key)).count()
    }

    fn of_course(source: &StageSource, course: Course, stages: Vec<Arc<StageEntry>>) -> Self {
        let is_page = course.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("course"));
        let path_on_disk = source.is_on_disk.then(|| course.path.clone());
        Self { name: course.name.clone(), course: Some(course), stages, is_page, path_on_disk }
    }
}

/// All that was found in a source.
#[derive(Clone, Default)]
pub(super) struct Scan {
    pub lists: Vec<Arc<StageList>>,
    pub problems: Vec<Problems>,
}

/// Courses that list the same stage share its entry, so that it is read once.
type ListedStages = BTreeMap<PathBuf, Arc<StageEntry>>;

impl Scan {
    pub async fn of(source: &StageSource) -> Self {
        let mut scan = Self::default();
        scan.folder(source, &source.root, 0, &mut ListedStages::new()).await;
        // The sort is stable, so worlds keep their order, ahead of the courses that span them.
        scan.lists.sort_by_key(|list| !list.is_page);
        scan
    }

    async fn folder(&mut self, source: &StageSource, folder: &Path, depth: usize, listed: &mut ListedStages) {
        let names = source.files.list(folder).into_iter().filter(|name| !name.starts_with('.'));
        let (files, others): (Vec<_>, Vec<_>) =
            names.map(|name| folder.join(name)).partition(|path| has_extension(path, "toml"));
        let mut loose = Vec::new();
        for path in files {
            pause().await;
            match FileKind::of(&*source.files, &path) {
                FileKind::Course => match Course::load(&*source.files, &path) {
                    Ok(course) => self.add_course(source, course, listed).await,
                    Err(problems) => self.problems.push(problems),
                },
                // A file that is not TOML is listed too, so that opening it says what is wrong.
                FileKind::Stage => loose.push(StageEntry::new(source, path)),
                _ => {}
            }
        }
        let paged = self.lists.iter().filter(|list| list.is_page).flat_map(|list| &list.stages);
        for on_page in paged {
            loose.retain(|entry| entry.path != on_page.path);
        }
        if !loose.is_empty() {
            let own_name = folder.file_name().filter(|_| depth > 0).map(|name| name.to_string_lossy().into());
            let name = own_name.unwrap_or_else(|| source.name.clone());
            let path_on_disk = source.is_on_disk.then(|| folder.to_owned());
            self.lists.push(Arc::new(StageList { name, course: None, stages: loose, is_page: true, path_on_disk }));
        }
        if depth < DEEPEST {
            for other in &others {
                Box::pin(self.folder(source, other, depth + 1, listed)).await;
            }
        }
    }

    async fn add_course(&mut self, source: &StageSource, course: Course, listed: &mut ListedStages) {
        let mut stages = Vec::new();
        for path in &course.stages {
            pause().await;
            let entry = listed.entry(path.clone()).or_insert_with(|| StageEntry::new(source, path.clone()));
            stages.push(entry.clone());
        }
        self.lists.push(Arc::new(StageList::of_course(source, course, stages)));
    }
}

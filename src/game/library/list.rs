//! Stages that belong together: a course, or the loose stages of a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::course::Course;
use tiltway::math::Hasher;
use tiltway::pausing::pause;
use tiltway::save::{Edition, Medal, Records};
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
    /// Its course's bonus stages.
    pub bonus: Vec<Arc<StageEntry>>,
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
        for entry in self.all_stages() {
            hasher.word(entry.facts()?.edition.fingerprint);
        }
        if let Some(course) = self.course.as_ref().filter(|course| !course.bonus.is_empty()) {
            hasher.word(course.bonus.len() as u64);
            hasher.word(course.bonus_every as u64);
        }
        Some(Edition { fingerprint: hasher.finish(), physics: PHYSICS_VERSION })
    }

    /// Its stages, and then its bonus stages.
    pub fn all_stages(&self) -> impl Iterator<Item = &Arc<StageEntry>> {
        self.stages.iter().chain(&self.bonus)
    }

    /// The bonus stage that an arcade game is dealt when it has just cleared this many stages, if any.
    pub fn bonus_after(&self, clears: usize) -> Option<&Arc<StageEntry>> {
        let every = self.course.as_ref()?.bonus_every;
        if !clears.is_multiple_of(every) {
            return None;
        }
        let dealt_before = (clears / every).checked_sub(1)?;
        self.bonus.get(dealt_before.checked_rem(self.bonus.len())?)
    }

    /// How many of its stages offer a gold medal that has not been won.
    pub fn golds_to_win(&self, records: &Records) -> usize {
        let is_won = |entry: &StageEntry| records.progress(&entry.key).medal >= Some(Medal::Gold);
        self.stages.iter().filter(|entry| entry.has_gold && !is_won(entry)).count()
    }

    pub fn cleared_count(&self, records: &Records) -> usize {
        self.stages.iter().filter(|entry| records.is_cleared(&entry.key)).count()
    }

    async fn of_course(source: &StageSource, course: Course, listed: &mut ListedStages) -> Self {
        let stages = entries_of(source, &course.stages, listed).await;
        let bonus = entries_of(source, &course.bonus, listed).await;
        let is_page = course.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("course"));
        let path_on_disk = source.is_on_disk.then(|| course.path.clone());
        Self { name: course.name.clone(), course: Some(course), stages, bonus, is_page, path_on_disk }
    }
}

/// All that was found in a source.
#[derive(Clone, Default)]
pub(super) struct Scan {
    pub lists: Vec<Arc<StageList>>,
    /// They are in no list, even where a course names them.
    pub arenas: Vec<Arc<StageEntry>>,
    pub problems: Vec<Problems>,
}

/// Courses that list the same stage share its entry, so that it is read once.
type ListedStages = BTreeMap<PathBuf, Arc<StageEntry>>;

async fn entries_of(source: &StageSource, paths: &[PathBuf], listed: &mut ListedStages) -> Vec<Arc<StageEntry>> {
    let mut entries = Vec::new();
    for path in paths {
        pause().await;
        let entry = listed.entry(path.clone()).or_insert_with(|| StageEntry::new(source, path.clone()));
        if !entry.is_arena() {
            entries.push(entry.clone());
        }
    }
    entries
}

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
                    Ok(course) => {
                        let list = StageList::of_course(source, course, listed).await;
                        self.lists.extend((!list.stages.is_empty()).then(|| Arc::new(list)));
                    }
                    Err(problems) => self.problems.push(problems),
                },
                // A file that is not TOML is listed too, so that opening it says what is wrong.
                FileKind::Stage => loose.push(StageEntry::new(source, path)),
                _ => {}
            }
        }
        self.arenas.extend(loose.extract_if(.., |entry| entry.is_arena()));
        let paged = self.lists.iter().filter(|list| list.is_page).flat_map(|list| &list.stages);
        for on_page in paged {
            loose.retain(|entry| entry.path != on_page.path);
        }
        if !loose.is_empty() {
            let own_name = folder.file_name().filter(|_| depth > 0).map(|name| name.to_string_lossy().into());
            let name = own_name.unwrap_or_else(|| source.name.clone());
            let path_on_disk = source.is_on_disk.then(|| folder.to_owned());
            let list = StageList { name, course: None, stages: loose, bonus: Vec::new(), is_page: true, path_on_disk };
            self.lists.push(Arc::new(list));
        }
        if depth < DEEPEST {
            for other in &others {
                Box::pin(self.folder(source, other, depth + 1, listed)).await;
            }
        }
    }
}

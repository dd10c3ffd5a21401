//! Stages that belong together: a course, or the loose stages of a folder.

use std::path::Path;
use std::sync::Arc;

use tiltway::course::Course;
use tiltway::math::Hasher;
use tiltway::save::Edition;
use tiltway::sim::PHYSICS_VERSION;
use tiltway::source::{Problems, has_extension};

use tiltway::stage::FileKind;

use super::{Entry, Source, key};

/// Folders are searched this deep, which also ends a loop of links.
pub(super) const DEEPEST: usize = 3;

pub struct Shelf {
    pub name: String,
    pub course: Option<Course>,
    pub stages: Vec<Arc<Entry>>,
    /// Whether the stage select shows it. Other courses only borrow their stages.
    pub is_page: bool,
}

impl Shelf {
    /// What the records know its course by.
    pub fn key(&self) -> String {
        format!("course:{}", key(self.course.as_ref().and_then(|course| course.id.as_deref()), &self.name))
    }

    /// The edition of all its stages together, once each has been loaded.
    pub fn edition(&self) -> Option<Edition> {
        let mut hasher = Hasher::default();
        for entry in &self.stages {
            hasher.word(entry.facts()?.edition.fingerprint);
        }
        Some(Edition { fingerprint: hasher.finish(), physics: PHYSICS_VERSION })
    }

    fn of_course(source: &Source, course: Course) -> Self {
        let stages = course.stages.iter().map(|path| Entry::new(source, path.clone())).collect();
        let is_page = course.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("course"));
        Self { name: course.name.clone(), course: Some(course), stages, is_page }
    }
}

/// All that was found in a source.
#[derive(Default)]
pub(super) struct Scan {
    pub shelves: Vec<Arc<Shelf>>,
    pub problems: Vec<Problems>,
}

impl Scan {
    pub fn of(source: &Source) -> Self {
        let mut scan = Self::default();
        scan.folder(source, &source.root, 0);
        // The sort is stable, so worlds keep their order, ahead of the courses that span them.
        scan.shelves.sort_by_key(|shelf| !shelf.is_page);
        scan
    }

    fn folder(&mut self, source: &Source, folder: &Path, depth: usize) {
        let names = source.files.list(folder).into_iter().filter(|name| !name.starts_with('.'));
        let (files, others): (Vec<_>, Vec<_>) =
            names.map(|name| folder.join(name)).partition(|path| has_extension(path, "toml"));
        let mut loose = Vec::new();
        for path in files {
            match FileKind::of(&*source.files, &path) {
                FileKind::Course => match Course::load(&*source.files, &path) {
                    Ok(course) => self.shelves.push(Arc::new(Shelf::of_course(source, course))),
                    Err(problems) => self.problems.push(problems),
                },

                // A file that is not TOML is listed too, so that opening it says what is wrong.
                FileKind::Stage => loose.push(Entry::new(source, path)),
                _ => {}
            }
        }
        let paged = self.shelves.iter().filter(|shelf| shelf.is_page).flat_map(|shelf| &shelf.stages);
        paged.for_each(|listed| loose.retain(|entry| entry.path != listed.path));
        if !loose.is_empty() {
            let own_name = folder.file_name().filter(|_| depth > 0).map(|name| name.to_string_lossy().into());
            let name = own_name.unwrap_or_else(|| source.name.clone());
            self.shelves.push(Arc::new(Shelf { name, course: None, stages: loose, is_page: true }));
        }
        if depth < DEEPEST {
            others.iter().for_each(|other| self.folder(source, other, depth + 1));
        }
    }
}

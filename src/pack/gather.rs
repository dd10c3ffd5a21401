//! Finds all that stages and courses need, and makes a pack of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::names::{common_folder, is_system_file, member_name, member_path};
use super::{MAX_BYTES, Pack, check_limits, insert};
use crate::course::Course;
use crate::disk;
use crate::replay::{Replay, proofs};
use crate::source::{Disk, Files, Memory, Problem, Problems, Severity, beside, has_extension};
use crate::stage::{FileKind, Stage};

#[derive(Default)]
struct PackBuilder {
    /// By absolute path.
    files: BTreeMap<PathBuf, Vec<u8>>,
    size: u64,
    /// The stages and courses.
    roots: BTreeSet<PathBuf>,
    /// What the first of them is called.
    name: Option<String>,
    warnings: Vec<Problem>,
}

impl Pack {
    /// Packs stage and course files with their meshes, kits, goal models, worlds, pictures and proofs. It is named
    /// after the first. Also gives a warning for each stage that has no proof, unless it is an arena.
    pub fn gather(paths: &[PathBuf]) -> Result<(Self, Problems), Problems> {
        let mut builder = PackBuilder::default();
        for path in paths {
            let absolute = disk::absolute(path).map_err(|error| about(path, error))?;
            builder.add(&beside(&absolute, &absolute.file_name().unwrap_or_default().to_string_lossy()))?;
        }
        let PackBuilder { files, roots, name, warnings, .. } = builder;
        let first = paths.first().ok_or_else(|| Problem::in_file("", "there is nothing to pack"))?;
        let top = common_folder(files.keys());
        let within = |path: &Path| {
            member_path(&member_name(path.strip_prefix(&top).unwrap_or(path))).map_err(|cause| about(path, cause))
        };
        let mut members = Memory::default();
        for (path, bytes) in files {
            let inside = within(&path)?;
            if is_system_file(&inside) {
                return Err(about(&path, "a pack leaves out system files, and this has the name of one. Rename it"));
            }
            insert(&mut members, &inside, bytes)
                .map_err(|cause| about(&path, format!("with this in the pack, {cause}")))?;
        }
        let pack = Self::new(name.unwrap_or_default(), members)
            .map_err(|cause| about(first, format!("cannot make the pack: {cause}")))?;
        for root in &roots {
            pack.check_loads(root, &within(root)?)?;
        }
        Ok((pack, Problems(warnings)))
    }

    /// A stage or course that names a file by an absolute path loads from the disk, but not from a pack.
    fn check_loads(&self, original: &Path, path: &Path) -> Result<(), Problems> {
        let is_course = FileKind::of(self, path) == FileKind::Course;
        let loaded = if is_course { Course::load(self, path).map(drop) } else { Stage::load(self, path).map(drop) };
        loaded.map_err(|mut problems| {
            problems
                .0
                .push(Problem::in_file(original, "it does not load from a pack: name its files by relative paths"));
            problems
        })
    }
}

impl PackBuilder {
    fn add(&mut self, path: &Path) -> Result<(), Problems> {
        let mut waiting = vec![path.to_owned()];
        while let Some(path) = waiting.pop() {
            if !self.roots.insert(path.clone()) {
                continue;
            }
            if FileKind::of(&Disk, &path) != FileKind::Course {
                self.add_stage(&Stage::load(&Disk, &path)?)?;
                continue;
            }
            let course = Course::load(&Disk, &path)?;
            self.name.get_or_insert_with(|| course.name.clone());
            self.add_file(&path)?;
            waiting.extend(course.after.iter().chain(course.all_stages().rev()).cloned());
        }
        Ok(())
    }

    fn add_stage(&mut self, stage: &Stage) -> Result<(), Problems> {
        self.name.get_or_insert_with(|| stage.name.clone());
        // A texture that is missing has been warned of, and the stage plays without it.
        for source in stage.sources.iter().filter(|source| disk::is_file(source)) {
            self.add_file(source)?;
        }
        if let Some(picture) = picture(&stage.path) {
            self.add_file(&picture)?;
        }
        let mut is_proved = false;
        for path in proofs(&Disk, &stage.path) {
            let Ok(mut proof) = Replay::read(&path) else { continue };
            let claims_a_goal = proof.header.warp > 0;
            if !claims_a_goal || proof.verify(stage).is_err() {
                continue;
            }
            // A pack is shared, so it must not name its maker's folders.
            proof.header.stage_path.clear();
            self.keep(&path, proof.to_bytes())?;
            is_proved = true;
        }
        if !is_proved && !stage.is_arena() {
            let mut warning = Problem::in_file(&stage.path, "it is packed with no proof that it can be finished");
            warning.severity = Severity::Warning;
            warning.help = Some("`tiltway prove` writes one beside it".into());
            self.warnings.push(warning);
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Problems> {
        if self.files.contains_key(path) {
            return Ok(());
        }
        let bytes = Disk.read(path, MAX_BYTES).map_err(|error| about(path, format!("cannot pack it: {error}")))?;
        self.keep(path, bytes.into())
    }

    fn keep(&mut self, path: &Path, bytes: Vec<u8>) -> Result<(), Problems> {
        // The manifest and the archive's own records count too.
        const OVERHEAD: u64 = 1024;
        self.size += bytes.len() as u64 + OVERHEAD;
        self.files.insert(path.to_owned(), bytes);
        check_limits(self.files.len() + 1, self.size)
            .map_err(|cause| about(path, format!("with this in the pack, {cause}")))
    }
}

fn about(path: &Path, cause: impl Display) -> Problems {
    Problem::in_file(path, cause.to_string()).into()
}

/// The picture that the menus show for a stage.
fn picture(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?;
    let mut files = Disk.list(folder).into_iter().map(|name| folder.join(name));
    files.find(|file| file.file_stem() == path.file_stem() && has_extension(file, "jpg"))
}

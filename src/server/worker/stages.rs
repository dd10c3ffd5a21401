//! Loads the stages that a worker is asked about, and keeps the latest.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tiltway::pack::Pack;
use tiltway::replay::{self, Replay};
use tiltway::source::{Files, Problems, Severity};
use tiltway::stage::Stage;

use super::steering::samples;
use crate::online::Digest;
use crate::online::api::{Listing, PackVersion};
use crate::online::names::label;
use crate::shipped;

/// All the built-in stages fit.
const MOST_KEPT: usize = 200;
const MOST_PROOFS: usize = 16;

/// Where a worker finds a stage.
#[derive(Clone, Serialize, Deserialize)]
pub struct StageFile {
    key: StageKey,
    /// It is sent only to a worker that has asked for it.
    pub pack_bytes: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct StageKey {
    digest: Digest,
    pack: Option<PackVersion>,
    path: String,
}

pub struct LoadedStage {
    key: StageKey,
    pub stage: Stage,
    /// Those of the simulated proofs that come with it.
    pub proof_samples: BTreeSet<i64>,
}

/// The stage that was used last is at the back.
#[derive(Default)]
pub struct StageCache(VecDeque<LoadedStage>);

impl StageFile {
    pub fn of(listing: &Listing) -> Self {
        let key = StageKey { digest: listing.digest.clone(), pack: listing.pack.clone(), path: listing.path.clone() };
        Self { key, pack_bytes: None }
    }

    /// Gives None if the file is not the stage that was asked for, as when a new version has just replaced its pack.
    pub(super) fn load(&self) -> Option<LoadedStage> {
        match &self.pack_bytes {
            Some(bytes) => self.load_from(&Pack::from_bytes(bytes, "pack").ok()?),
            None if self.key.pack.is_some() => None,
            None => self.load_from(&shipped::STAGES).or_else(|| self.load_from(&shipped::RETIRED_STAGES)),
        }
    }

    fn load_from(&self, files: &dyn Files) -> Option<LoadedStage> {
        let path = Path::new(&self.key.path);
        let stage = Stage::load(files, path).ok().filter(|stage| Digest::of_stage(stage) == self.key.digest)?;
        let simulated = proofs(files, path).filter(|proof| proof.header.marks.simulated);
        let proof_samples = simulated.flat_map(|proof| samples(&self.key.digest, &proof.inputs)).collect();
        Some(LoadedStage { key: self.key.clone(), stage, proof_samples })
    }
}

impl LoadedStage {
    pub fn digest(&self) -> &Digest {
        &self.key.digest
    }
}

impl StageCache {
    /// Gives None for a published stage that is not kept, unless its pack came too.
    pub fn load(&mut self, file: &StageFile) -> Option<&LoadedStage> {
        let kept = self.0.iter().position(|kept| kept.key == file.key).and_then(|index| self.0.remove(index));
        let loaded = kept.or_else(|| file.load())?;
        if self.0.len() == MOST_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(loaded);
        self.0.back()
    }
}

/// The replays beside a stage that can be read.
pub(super) fn proofs(files: &dyn Files, stage: &Path) -> impl Iterator<Item = Replay> {
    let paths = replay::proofs(files, stage).into_iter().take(MOST_PROOFS);
    paths.filter_map(|path| Replay::read_from(files, &path).ok())
}

/// The first error, on one line.
pub(super) fn describe(problems: Problems) -> String {
    let Some(first) = problems.0.iter().find(|problem| problem.severity == Severity::Error) else {
        return "it has errors".into();
    };
    let message: String = first.message.chars().take(400).collect();
    format!("{}:{}:{}: {message}", label(&first.file.to_string_lossy()), first.line, first.column)
}

/// It has no pack, picture or difficulty yet.
pub(super) fn listing_of_stage(stage: &Stage) -> Listing {
    let stem = || stage.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let link_name = stage.id.clone().filter(|id| label(id) == *id).unwrap_or_else(stem);
    let modes = stage.party.modes.iter().map(|mode| mode.name().into()).collect();
    Listing { link_name, modes, ..listing(Digest::of_stage(stage), &stage.name, &stage.author, &stage.path) }
}

/// `stages` has the listings of the course's stages, among others. A course that the arcade does not offer has none,
/// and nor does one with an arena in it.
pub(super) fn listing_of_course(course: &tiltway::course::Course, stages: &[&Listing]) -> Option<Listing> {
    let timed: Vec<_> = stages.iter().copied().filter(|stage| !stage.is_arena()).collect();
    let stages = digests_at(&course.stages, &timed).filter(|_| course.arcade)?;
    let listing = listing(Digest::of_course(&stages), &course.name, &course.author, &course.path);
    Some(Listing { stages, ..listing })
}

pub(super) fn digests_at(paths: &[std::path::PathBuf], stages: &[&Listing]) -> Option<Vec<Digest>> {
    let digest_at = |path| Some(stages.iter().find(|stage| Path::new(&stage.path) == path)?.digest.clone());
    paths.iter().map(digest_at).collect()
}

fn listing(digest: Digest, name: &str, author: &str, path: &Path) -> Listing {
    Listing {
        digest,
        name: label(name),
        author: label(author),
        pack: None,
        path: path.to_string_lossy().replace('\\', "/"),
        link_name: String::new(),
        picture: None,
        difficulty: None,
        stages: Vec::new(),
        modes: Vec::new(),
    }
}

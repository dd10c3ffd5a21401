//! The stage that the text now makes. It loads in the background.
//!
//! While there are errors it is loaded without the keys that have them. If that fails too, the last stage stays.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use bevy::math::DVec3;
use tiltway::math::Bounds;
use tiltway::mechanics::Mechanic;
use tiltway::scene::Frame;
use tiltway::sim::{Hit, Layout, State};
use tiltway::source::{Memory, Problem, Problems, Severity};
use tiltway::stage::edit::{Document, without_errors};
use tiltway::stage::{BodyKind, Object, Stage};

use super::edited_files::EditedFiles;
use super::open_file::OpenFile;
use crate::game::overlay::bounds_of;
use crate::game::platform::Task;

/// What is shown if the file has errors from the start.
const EMPTY_STAGE: &str = "format = 1\nname = ''\nstart.position = [0, 0.5, 0]";
/// Taking out one key can bring another error to light, so the stage is tried this many times.
const MOST_SALVAGES: usize = 6;

pub struct Preview {
    pub stage: Arc<Stage>,
    /// What it was loaded from. A browser's worker loads it again.
    pub text: Vec<u8>,
    pub state: State,
    pub layout: Layout,
    pub problems: Vec<EntryProblem>,
    /// The longest cycle of any motion.
    pub cycle: Option<f64>,
    /// The objects that the picture does not show.
    pub unseen: Vec<usize>,
    /// Set it when a file that the stage names has changed.
    pub is_stale: bool,
    /// Whether nothing of the latest text could be loaded, so that this is an earlier stage.
    pub is_outdated: bool,
    /// Each entry's first object.
    first_objects: Vec<Option<usize>>,
    /// The revision of the latest load to begin, and that load while it lasts.
    revision: u64,
    loading: Option<Task<Loaded>>,
    /// What `state` is posed for.
    pose: Option<PreviewPose>,
    /// Whether the stage has yet to be announced.
    is_new: bool,
}

enum Loaded {
    Whole(Preview),
    /// With what could be loaded in spite of them.
    Errors(Problems, Option<Preview>),
}

pub struct EntryProblem {
    pub problem: Problem,
    /// The entry of the file that it is about.
    pub entry: Option<usize>,
}

/// The moment of the stage to show.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PreviewPose {
    pub time: f64,
    /// Whether groups wait and hidden things are hidden, as in a run in which the ball does nothing.
    pub obeys_rules: bool,
}

impl Preview {
    /// The first load. Await it in a task.
    pub async fn load(file: &OpenFile) -> Self {
        let empty = Stage::load(&Memory([("".into(), EMPTY_STAGE.into())].into()), Path::new(""));
        let revision = file.document.revision();
        let mut preview = Self::of(empty.expect("the empty stage is fixed"), EMPTY_STAGE.into(), revision);
        preview.accept(Self::try_load(file.watched_files(), revision).await, file);
        preview
    }

    async fn try_load(mut files: EditedFiles, revision: u64) -> Loaded {
        let problems = match Stage::load_pausing(&files, &files.path).await {
            Ok(stage) => return Loaded::Whole(Self::of(stage, files.bytes, revision)),
            Err(problems) => problems,
        };
        let mut latest = problems.clone();
        for _ in 0..MOST_SALVAGES {
            let Some(rest) = without_errors(&files.bytes, &files.path, &latest) else { break };
            files.bytes = rest;
            match Stage::load_pausing(&files, &files.path).await {
                Ok(stage) => return Loaded::Errors(problems, Some(Self::of(stage, files.bytes, revision))),
                Err(next) => latest = next,
            }
        }
        Loaded::Errors(problems, None)
    }

    fn of(stage: Stage, text: Vec<u8>, revision: u64) -> Self {
        let mut first_objects = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            first_objects.resize(first_objects.len().max(object.entry + 1), None);
            first_objects[object.entry].get_or_insert(index);
        }
        Self {
            state: State::new(&stage),
            layout: Layout::new(&stage),
            cycle: (0..stage.objects.len()).filter_map(|object| stage.cycle(object)).reduce(f64::max),
            unseen: (0..stage.objects.len()).filter(|&object| is_unseen(&stage.objects[object])).collect(),
            stage: Arc::new(stage),
            text,
            problems: Vec::new(),
            is_stale: false,
            is_outdated: false,
            first_objects,
            revision,
            loading: None,
            pose: None,
            is_new: false,
        }
    }

    /// Takes a load that has finished, and begins another if the text or a file has changed since.
    pub fn follow(&mut self, file: &OpenFile) {
        if let Some(Ok(loaded)) = Task::take_result(&mut self.loading) {
            self.accept(loaded, file);
        }
        if self.loading.is_none() && !self.is_current(&file.document) {
            let files = file.watched_files();
            let revision = file.document.revision();
            self.revision = revision;
            self.is_stale = false;
            self.loading = Some(Task::pausing(async move || Self::try_load(files, revision).await));
        }
    }

    fn accept(&mut self, loaded: Loaded, file: &OpenFile) {
        let (new, errors) = match loaded {
            Loaded::Whole(new) => (Some(new), None),
            Loaded::Errors(problems, rest) => (rest, Some(problems)),
        };
        self.is_outdated = new.is_none();
        if let Some(new) = new {
            *self = Self { is_stale: self.is_stale, is_new: errors.is_none(), ..new };
            // The last entries may have made no object.
            if self.revision == file.document.revision() {
                self.first_objects.resize(file.document.objects().len(), None);
            }
        }
        let problems = errors.unwrap_or_else(|| self.stage.warnings.clone());
        let with_entry = |problem: Problem| {
            let is_in_file = problem.file == file.path();
            let entry = if is_in_file { file.document.entry_at(problem.line, problem.column) } else { None };
            EntryProblem { problem, entry }
        };
        self.problems = problems.0.into_iter().map(with_entry).collect();
    }

    /// Says, once for each stage that loads, that there is a new one.
    pub fn take_is_new(&mut self) -> bool {
        std::mem::take(&mut self.is_new)
    }

    /// Whether the latest text has been loaded, with or without errors.
    pub fn is_current(&self, document: &Document) -> bool {
        self.loading.is_none() && !self.is_stale && self.revision == document.revision()
    }

    fn errors(&self) -> impl Iterator<Item = &EntryProblem> {
        self.problems.iter().filter(|found| found.problem.severity == Severity::Error)
    }

    pub fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }

    pub fn faulty_entries(&self) -> BTreeSet<usize> {
        self.errors().filter_map(|error| error.entry).collect()
    }

    /// Whether the stage's objects still line up with the text's.
    pub fn matches(&self, document: &Document) -> bool {
        self.first_objects.len() == document.objects().len()
    }

    pub fn object_of(&self, document: &Document, entry: usize) -> Option<usize> {
        if self.matches(document) { *self.first_objects.get(entry)? } else { None }
    }

    pub fn frame(&mut self, object: usize) -> Frame {
        self.layout.frame(&self.stage, &self.state, object, 1.0)
    }

    pub fn cast_ray(&mut self, from: DVec3, ray: DVec3) -> Option<Hit> {
        self.layout.cast_ray(&self.stage, &self.state, from, ray)
    }

    /// A box in the world round all that some entries make.
    pub fn bounds(&mut self, entries: &BTreeSet<usize>) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for object in 0..self.stage.objects.len() {
            if entries.contains(&self.stage.objects[object].entry) {
                let transform = self.frame(object).place;
                bounds = bounds.join(bounds_of(&self.stage, object).transformed(&transform));
            }
        }
        bounds
    }

    /// The height of a track's start, of a map's origin, or of the top of a hard shape that is much wider than it is high.
    pub fn floor_level(&mut self, index: usize) -> Option<f64> {
        let place = self.frame(index).place;
        let object = &self.stage.objects[index];
        if !object.marks.is_empty() || object.get("tiles").is_some() {
            return Some(place.translation.y);
        }
        let bounds = bounds_of(&self.stage, index).transformed(&place);
        let size = bounds.size();
        (object.body == BodyKind::Hard && size.y * 2.0 <= size.x.min(size.z)).then_some(bounds.max.y)
    }

    /// Poses the stage, and says whether that was a jump.
    pub fn set_pose(&mut self, pose: PreviewPose) -> bool {
        match self.pose.replace(pose) {
            Some(before) if before == pose => return false,
            _ if pose.obeys_rules => self.state = State::at_time(&self.stage, pose.time),
            Some(before) if !before.obeys_rules => self.state.wind_to(pose.time),
            _ => self.state = State::rehearsal(&self.stage, pose.time),
        }
        true
    }

    /// Makes the next pose a jump, so that the picture puts back what a test run moved.
    pub fn forget_pose(&mut self) {
        self.pose = None;
    }
}

fn is_unseen(object: &Object) -> bool {
    let is_drawn_as_itself = object.mechanics().iter().any(shows_where_it_is) || object.get("use").is_some();
    let has_no_picture = object.shape.is_none() || object.body == BodyKind::Trigger || object.is_invisible();
    has_no_picture && !is_drawn_as_itself && object.part_of.is_none()
}

/// Whether the game's picture of a mechanic is enough to find its object by. If not, the editor draws a box.
fn shows_where_it_is(mechanic: &Mechanic) -> bool {
    match mechanic {
        Mechanic::Goal(_)
        | Mechanic::Wind(_)
        | Mechanic::Pickup(_)
        | Mechanic::Wormhole(_)
        | Mechanic::Checkpoint(_)
        | Mechanic::Magnet(_) => true,
        Mechanic::Surface(_)
        | Mechanic::Conveyor(_)
        | Mechanic::Spring(_)
        | Mechanic::Bumper(_)
        | Mechanic::Sticky(_)
        | Mechanic::Quicksand(_)
        | Mechanic::Seesaw(_)
        | Mechanic::GravityFloor(_)
        | Mechanic::GravityVolume(_)
        | Mechanic::FallOut(_)
        | Mechanic::Prop(_)
        | Mechanic::Target(_) => false,
        #[expect(unreachable_patterns, reason = "say here whether a new mechanic needs a box in the editor")]
        _ => false,
    }
}

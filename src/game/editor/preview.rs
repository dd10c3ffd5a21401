//! The stage that the text now makes. It loads in the background, and the last good one stays while there are errors.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tiltway::math::Bounds;
use tiltway::mechanics::Mechanic;
use tiltway::scene::Frame;
use tiltway::sim::{Layout, State};
use tiltway::source::{Memory, Problem, Problems, Severity};
use tiltway::stage::edit::{Document, Grip};
use tiltway::stage::{BodyKind, Object, Stage};

use super::desk::{Desk, Unsaved};
use super::timeline::Timeline;
use crate::game::overlay::bounds_of;

const NOTHING: &str = "format = 1\nname = ''\nstart.position = [0, 0.5, 0]";

type Loaded = Result<Stage, Problems>;

pub struct Preview {
    pub stage: Arc<Stage>,
    pub state: State,
    pub layout: Layout,
    /// Each with the entry that it is about.
    pub problems: Vec<(Problem, Option<usize>)>,
    /// The longest cycle of any motion.
    pub cycle: Option<f64>,
    /// The objects that the picture does not show.
    pub unseen: Vec<usize>,
    /// Set it when a file that the stage names has changed.
    pub is_stale: bool,
    /// Each entry's first object.
    firsts: Vec<Option<usize>>,
    /// The revision of the latest load to begin, and that load while it lasts.
    revision: u64,
    loading: Option<JoinHandle<Loaded>>,
    /// What `state` is posed for.
    posed: Option<(f64, bool)>,
    /// Whether the first stage has yet to be announced.
    is_new: bool,
}

impl Preview {
    pub fn new(desk: &Desk) -> Self {
        let nothing = Stage::load(&Memory([("".into(), NOTHING.into())].into()), Path::new(""));
        let mut preview = Self::of(nothing.expect("the empty stage is fixed"), desk.document.revision());
        preview.is_new = preview.take(load(&desk.files()), desk);
        preview
    }

    fn of(stage: Stage, revision: u64) -> Self {
        let mut firsts = Vec::new();
        for (index, object) in stage.objects.iter().enumerate() {
            firsts.resize(firsts.len().max(object.entry + 1), None);
            firsts[object.entry].get_or_insert(index);
        }
        Self {
            state: State::new(&stage),
            layout: Layout::new(&stage),
            cycle: (0..stage.objects.len()).filter_map(|object| stage.cycle(object)).reduce(f64::max),
            unseen: (0..stage.objects.len()).filter(|&object| is_unseen(&stage.objects[object])).collect(),
            stage: Arc::new(stage),
            problems: Vec::new(),
            is_stale: false,
            firsts,
            revision,
            loading: None,
            posed: None,
            is_new: false,
        }
    }

    /// Says whether there is a new stage.
    pub fn keep_up(&mut self, desk: &Desk) -> bool {
        let finished = self.loading.take_if(|loading| loading.is_finished()).and_then(|loading| loading.join().ok());
        let is_new = finished.is_some_and(|loaded| self.take(loaded, desk));
        if self.loading.is_none() && !self.is_current(&desk.document) {
            let files = desk.files();
            (self.revision, self.is_stale) = (desk.document.revision(), false);
            self.loading = Some(thread::spawn(move || load(&files)));
        }
        is_new | std::mem::take(&mut self.is_new)
    }

    /// Whether the latest text has been loaded, with or without errors.
    pub fn is_current(&self, document: &Document) -> bool {
        self.loading.is_none() && !self.is_stale && self.revision == document.revision()
    }

    pub fn errors(&self) -> impl Iterator<Item = &(Problem, Option<usize>)> {
        self.problems.iter().filter(|(problem, _)| problem.severity == Severity::Error)
    }

    pub fn faulty_entries(&self) -> BTreeSet<usize> {
        self.errors().filter_map(|(_, entry)| *entry).collect()
    }

    /// Whether the stage's objects still line up with the text's.
    pub fn matches(&self, document: &Document) -> bool {
        self.firsts.len() == document.objects().len()
    }

    pub fn object_of(&self, document: &Document, entry: usize) -> Option<usize> {
        *self.firsts.get(entry).filter(|_| self.matches(document))?
    }

    pub fn frame(&mut self, object: usize) -> Frame {
        self.layout.frame(&self.stage, &self.state, object, 1.0)
    }

    /// A box in the world round all that an entry makes.
    pub fn bounds(&mut self, entry: usize) -> Bounds {
        let stage = self.stage.clone();
        let own = (0..stage.objects.len()).filter(|&object| stage.objects[object].entry == entry);
        own.map(|object| bounds_of(&stage, object).transformed(&self.frame(object).place))
            .fold(Bounds::EMPTY, Bounds::join)
    }

    pub fn grip(&mut self, object: usize) -> Grip {
        Grip::new(&self.stage.clone(), object, |object| self.frame(object))
    }

    /// Poses the stage for the time slider, and says whether that was a jump.
    pub fn pose(&mut self, timeline: &Timeline) -> bool {
        let wanted = (timeline.time, timeline.obeys_rules);
        match self.posed.replace(wanted) {
            Some(posed) if posed == wanted => return false,
            _ if timeline.obeys_rules => self.state = State::at_time(&self.stage, timeline.time),
            Some((_, false)) => self.state.wind_to(timeline.time),
            _ => self.state = State::rehearsal(&self.stage, timeline.time),
        }
        true
    }

    /// The state has been a run's, so the picture must be put back.
    pub fn forget_pose(&mut self) {
        self.posed = None;
    }

    fn take(&mut self, loaded: Loaded, desk: &Desk) -> bool {
        let (problems, is_good) =
            (loaded.as_ref().map_or_else(Clone::clone, |stage| stage.warnings.clone()), loaded.is_ok());
        if let Ok(stage) = loaded {
            *self = Self { is_stale: self.is_stale, ..Self::of(stage, self.revision) };
        }
        let entry = |problem: &Problem| {
            desk.document.entry_at(problem.line, problem.column).filter(|_| problem.file == desk.path)
        };
        self.problems = problems.0.iter().map(|problem| (problem.clone(), entry(problem))).collect();
        is_good
    }
}

fn load(files: &Unsaved) -> Loaded {
    Stage::load(files, &files.path)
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
        | Mechanic::Prop(_) => false,
    }
}

//! One attempt at a stage, in a form that needs neither the stage nor the physics to be read again.

use serde::{Deserialize, Serialize};

use super::text;
use crate::math::DVec3;
use crate::pausing::run_through;
use crate::replay::{Marks, Replay};
use crate::scene::TICK_RATE;
use crate::sim::{ENDLESS, EventKind, Input, Outcome, State, step};
use crate::stage::Stage;

/// Metres between the points of a path. A long one is thinned further, to fit.
const SPACING: f64 = 0.75;
const MAX_POINTS: usize = 600;
/// Teleports and falls after this many are left out.
const MAX_JUMPS: usize = 100;
/// Most players retry as soon as they are off the edge. A ball that would be out within this time has fallen.
const LOOKAHEAD_TICKS: u32 = 5 * TICK_RATE;
/// Metres from the origin, further than any run can go.
const MAX_COORDINATE: f64 = 1e8;

/// One attempt at a stage: how it ended, where the ball went and where it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// `None` if the player left it while it could still be won.
    pub outcome: Option<Outcome>,
    pub time: f64,
    pub score: u32,
    pub marks: Marks,
    /// Where the ball went. A new line begins after each teleport.
    pub path: Vec<Vec<DVec3>>,
    /// Every fall, including those that returned the ball to a checkpoint. A crush counts as one.
    pub falls: Vec<Fall>,
    /// Where the ball last touched the stage.
    pub end: DVec3,
}

/// Where the ball last touched the stage before it fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fall {
    pub position: DVec3,
    /// The id of what it touched, or of that object's nearest parent that has one.
    pub object: Option<String>,
}

/// Follows a run as it is simulated again.
struct PathTracer<'a> {
    stage: &'a Stage,
    path: Vec<Vec<DVec3>>,
    falls: Vec<Fall>,
    /// Where the ball last touched something, or was last put by a teleport.
    last_position: DVec3,
    /// What it touched there.
    last_object: Option<usize>,
}

impl Attempt {
    /// Simulates the run again. It is `None` if that gives another run than the replay claims.
    pub fn of(stage: &Stage, replay: &Replay) -> Option<Self> {
        // Older physics gave another hash.
        if replay.is_outdated() && run_through(replay.verify_run(stage)).is_err() {
            return None;
        }
        let header = &replay.header;
        let start = stage.start.position;
        let mut state = header.marks.start(stage);
        let mut tracer =
            PathTracer { stage, path: vec![vec![start]], falls: Vec::new(), last_position: start, last_object: None };
        for &input in &replay.inputs {
            step(stage, &mut state, input);
            tracer.follow(&state);
        }
        if !replay.is_outdated() && state.hash() != header.hash {
            return None;
        }
        let outcome = header.outcome.or_else(|| is_about_to_fall(stage, state).then_some(Outcome::Fall));
        if matches!(outcome, Some(Outcome::Fall | Outcome::Crushed)) {
            tracer.fall();
        }
        Some(Self {
            outcome,
            time: (header.time * 1000.0).round() / 1000.0,
            score: header.score,
            marks: header.marks,
            path: thinned(tracer.path),
            falls: tracer.falls,
            end: rounded(tracer.last_position),
        })
    }

    pub fn is_clear(&self) -> bool {
        self.outcome == Some(Outcome::Goal)
    }

    pub(super) fn is_sound(&self) -> bool {
        let mut points = self.path.iter().flatten().chain(self.falls.iter().map(|fall| &fall.position));
        (0.0..=ENDLESS).contains(&self.time)
            && self.path.len().max(self.falls.len()) <= MAX_JUMPS
            && self.path.iter().map(Vec::len).sum::<usize>() <= MAX_POINTS
            && self.falls.iter().flat_map(|fall| &fall.object).all(|id| text::is_label(id))
            && is_in_range(&self.end)
            && points.all(is_in_range)
    }
}

impl PathTracer<'_> {
    fn follow(&mut self, state: &State) {
        let happened = |kind| state.events().iter().any(|event| event.kind == kind);
        if happened(EventKind::Return) {
            self.fall();
        }
        if happened(EventKind::Return) || happened(EventKind::Warp) {
            self.path.push(Vec::new());
            self.last_position = state.position();
            self.last_object = None;
        } else if let Some(contact) = state.contact() {
            self.last_position = state.position();
            self.last_object = Some(contact.object);
        }
        if let Some(line) = self.path.last_mut() {
            line.push(state.position());
        }
    }

    fn fall(&mut self) {
        let objects = &self.stage.objects;
        let mut lineage = std::iter::successors(self.last_object, |&object| objects[object].parent);
        let object = lineage.find_map(|object| objects[object].id.as_deref()).map(text::label);
        if self.falls.len() < MAX_JUMPS {
            self.falls.push(Fall { position: rounded(self.last_position), object });
        }
    }
}

/// Whether the ball, left alone, would fall without touching anything more.
fn is_about_to_fall(stage: &Stage, mut state: State) -> bool {
    for _ in 0..LOOKAHEAD_TICKS {
        step(stage, &mut state, Input::default());
        if state.contact().is_some() {
            return false;
        }
        if state.ending().is_some() || state.events().iter().any(|event| event.kind == EventKind::Return) {
            return state.ending().is_none_or(|ending| ending.outcome == Outcome::Fall);
        }
    }
    false
}

/// Drops points until the path has no more than [`MAX_POINTS`]. Each line keeps both its ends.
fn thinned(mut path: Vec<Vec<DVec3>>) -> Vec<Vec<DVec3>> {
    path.truncate(MAX_JUMPS);
    let mut spacing = SPACING;
    loop {
        for line in &mut path {
            let end = line.pop();
            line.dedup_by(|next, kept| next.distance(*kept) < spacing);
            line.extend(end);
        }
        if path.iter().map(Vec::len).sum::<usize>() <= MAX_POINTS {
            return path.into_iter().map(|line| line.into_iter().map(rounded).collect()).collect();
        }
        spacing *= 1.5;
    }
}

/// To the centimetre, which is short in JSON. Adding zero turns -0 into 0.
pub(super) fn rounded(point: DVec3) -> DVec3 {
    (point * 100.0).round() / 100.0 + 0.0
}

fn is_in_range(point: &DVec3) -> bool {
    point.abs().max_element() <= MAX_COORDINATE
}

//! One attempt at a stage, in a form that needs neither the stage nor the physics to be read again.

use serde::{Deserialize, Serialize};

use super::text;
use crate::math::DVec3;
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
const DOOMED_TICKS: u32 = 5 * TICK_RATE;
/// Metres from the origin, further than any run can go.
const FAR: f64 = 1e8;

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
    /// Also the falls that a checkpoint made good, and a crush.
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
struct Tracer<'a> {
    stage: &'a Stage,
    path: Vec<Vec<DVec3>>,
    falls: Vec<Fall>,
    /// Where the ball last touched something, and what.
    foothold: (DVec3, Option<usize>),
}

impl Attempt {
    /// Simulates the run again. It is `None` if that gives another run than the replay claims.
    pub fn of(stage: &Stage, replay: &Replay) -> Option<Self> {
        let (header, start) = (&replay.header, stage.start.position);
        let mut state = header.marks.start(stage);
        let mut tracer = Tracer { stage, path: vec![vec![start]], falls: Vec::new(), foothold: (start, None) };
        for &input in &replay.inputs {
            step(stage, &mut state, input);
            tracer.follow(&state);
        }
        if state.hash() != header.hash {
            return None;
        }
        let outcome = header.outcome.or_else(|| is_doomed(stage, state).then_some(Outcome::Fall));
        if matches!(outcome, Some(Outcome::Fall | Outcome::Crushed)) {
            tracer.fall();
        }
        let Tracer { path, falls, foothold, .. } = tracer;
        let (time, score, marks) = ((header.time * 1000.0).round() / 1000.0, header.score, header.marks);
        Some(Self { outcome, time, score, marks, path: thinned(path), falls, end: rounded(foothold.0) })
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
            && is_near(&self.end)
            && points.all(is_near)
    }
}

impl Tracer<'_> {
    fn follow(&mut self, state: &State) {
        let happened = |kind| state.events().iter().any(|event| event.kind == kind);
        if happened(EventKind::Return) {
            self.fall();
        }
        if happened(EventKind::Return) || happened(EventKind::Warp) {
            self.path.push(Vec::new());
            self.foothold = (state.position(), None);
        } else if let Some(contact) = state.contact() {
            self.foothold = (state.position(), Some(contact.object));
        }
        self.path.last_mut().into_iter().for_each(|line| line.push(state.position()));
    }

    fn fall(&mut self) {
        let objects = &self.stage.objects;
        let mut lineage = std::iter::successors(self.foothold.1, |&object| objects[object].parent);
        let object = lineage.find_map(|object| objects[object].id.as_deref()).map(text::label);
        if self.falls.len() < MAX_JUMPS {
            self.falls.push(Fall { position: rounded(self.foothold.0), object });
        }
    }
}

/// Whether the ball, left alone, would fall without touching anything more.
fn is_doomed(stage: &Stage, mut state: State) -> bool {
    for _ in 0..DOOMED_TICKS {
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

/// To the centimetre, which is short in JSON.
pub(super) fn rounded(point: DVec3) -> DVec3 {
    (point * 100.0).round() / 100.0 + 0.0
}

fn is_near(point: &DVec3) -> bool {
    point.abs().max_element() <= FAR
}

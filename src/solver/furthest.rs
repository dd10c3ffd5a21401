//! How far a search got, when it found no run.

use super::ground::Reach;
use super::objective::Objective;
use crate::math::DVec3;
use crate::replay::Replay;
use crate::sim::{Layout, State};
use crate::stage::{BodyKind, Stage};

/// Metres within which an object is near enough to say where the ball was.
const NEAR: f64 = 20.0;
/// A run that has used this fraction of the time limit may have been stopped by it.
const NEARLY_ALL: f64 = 0.8;
/// An id is cut to this many characters in a message.
const LONGEST_ID: usize = 60;

/// Why a search gave no run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Unsolved {
    /// The stage has no goal, or the object that was asked for is not one.
    NoGoal,
    Stopped(Box<Furthest>),
}

/// The furthest point that a search reached. Objects are given as indices in the stage's `objects`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Furthest {
    /// Of the ball's centre.
    pub position: DVec3,
    /// The run that gets there. It stops short if playing it again would have gone well past the budget.
    pub run: Replay,
    /// The nearest object that has an id, or whose ancestor has.
    pub near: Option<usize>,
    /// The nearest of the goals that were sought, and the metres to it in a straight line.
    pub goal: usize,
    pub goal_distance: f64,
    /// The first object of the way that the ball had still to pass.
    pub next_to_pass: Option<usize>,
    /// The nearest member of a group that no rule had moved or shown in that run, such as a door that stayed shut.
    pub waiting: Option<usize>,
    pub score: u32,
    /// Whether that goal was open.
    pub is_goal_open: bool,
    /// Whether the second half of the search still made headway, so that a larger budget may help.
    pub is_finding_new_ground: bool,
    /// Whether some run won, and only a careful one was not found.
    pub can_be_won: bool,
}

impl Furthest {
    pub(super) fn new(objective: &Objective, reach: &Reach, is_finding_new_ground: bool, can_be_won: bool) -> Self {
        let stage = objective.stage;
        let position = reach.spot.position;
        let (run, end) = reach.trail.play(objective);
        let state = &end.state;
        let mut layout = Layout::new(stage);
        let distances = objective
            .goals
            .iter()
            .map(|&goal| (goal, layout.frame(stage, state, goal, 1.0).origin().distance(position)));
        let (goal, goal_distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).expect("an objective has a goal");
        Self {
            position,
            run,
            near: nearest_named(stage, state, &mut layout, position),
            goal,
            goal_distance,
            next_to_pass: objective.via.get(reach.spot.passed).copied(),
            waiting: nearest_waiting(stage, state, &mut layout, position),
            score: reach.spot.score,
            is_goal_open: state.is_open(stage, goal),
            is_finding_new_ground,
            can_be_won,
        }
    }

    /// All of it in a few sentences, for a designer.
    pub fn describe(&self, stage: &Stage) -> String {
        let name = |object: usize| {
            let id = stage.objects[object].id.as_ref()?;
            Some(format!("\"{}\"", id.chars().take(LONGEST_ID).collect::<String>()))
        };
        let time = self.run.header.time;
        let point = self.position.to_array().map(|metres| (metres * 10.0).round() / 10.0 + 0.0);
        let near = self.near.and_then(name).map_or(String::new(), |name| format!(", by {name}"));
        let goal = name(self.goal).map_or("the goal".into(), |name| format!("the goal {name}"));
        let mut sentences = vec![format!(
            "The ball got furthest at {point:?}{near}, after {time:.1} s and {:.1} m from {goal}.",
            self.goal_distance
        )];
        if let Some(next) = self.next_to_pass.and_then(name) {
            sentences.push(format!("It had still to pass {next}."));
        }
        if let Some(group) = self.waiting.and_then(|object| stage.objects[object].group_name()) {
            let group: String = group.chars().take(LONGEST_ID).collect();
            sentences.push(format!("In that run, no rule had moved or shown the group \"{group}\"."));
        }
        if !self.is_goal_open {
            sentences.push(format!("That goal was still shut, with a score of {}.", self.score));
        }
        if let Some(limit) = stage.time_limit.filter(|limit| time > NEARLY_ALL * limit) {
            sentences.push(format!("The time limit of {limit} s was nearly up."));
        }
        sentences.push(String::from(if self.is_finding_new_ground {
            "The search was still finding new ground, so a larger budget may help."
        } else {
            "The search had stopped finding new ground, so a larger budget is unlikely to help."
        }));
        sentences.join(" ")
    }
}

fn nearest_waiting(stage: &Stage, state: &State, layout: &mut Layout, point: DVec3) -> Option<usize> {
    let now = &state.world.timeline;
    let is_waiting = |&&object: &&usize| {
        let node = &stage.scene.nodes[object];
        let clock = node.motion.as_ref().and_then(|motion| motion.clock);
        let is_unmoved = clock.is_some_and(|clock| now.clocks[clock] == stage.timeline.clocks[clock]);
        let is_unshown = |flag: usize| stage.timeline.hidden[flag] && now.shown_on[flag].is_none();
        stage.objects[object].group.is_some() && (is_unmoved || node.hidden_flag.is_some_and(is_unshown))
    };
    let waiting = stage.gameplay_objects.iter().filter(is_waiting);
    let distances = waiting.map(|&object| (object, layout.frame(stage, state, object, 1.0).origin().distance(point)));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(object, _)| object)
}

/// A hard body is as near as its surface, and any other object as its origin.
fn nearest_named(stage: &Stage, state: &State, layout: &mut Layout, point: DVec3) -> Option<usize> {
    let objects = &stage.objects;
    let is_named = |&object: &usize| objects[object].id.is_some() && objects[object].part_of.is_none();
    let named = |object: usize| std::iter::successors(Some(object), |&object| objects[object].parent).find(is_named);
    let hit = layout.nearest_of(stage, state, point, NEAR, |object| named(object).is_some());
    let body = hit.and_then(|hit| Some((named(hit.object)?, hit.point.distance(point))));
    let others = (0..objects.len()).filter(|&object| is_named(&object) && objects[object].body != BodyKind::Hard);
    let origins = others.map(|object| (object, layout.frame(stage, state, object, 1.0).origin().distance(point)));
    let near = body.into_iter().chain(origins).filter(|&(_, distance)| distance <= NEAR);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(object, _)| object)
}

//! What a search is asked to do.

use std::f64::consts::SQRT_2;

use super::Request;
use super::budget::Deadline;
use super::crossing::Floor;
use crate::math::sin_cos;
use crate::replay::Replay;
use crate::stage::Stage;

/// In m/s². The search divides by the acceleration, and a stage may have no gravity or no tilt.
const LEAST_ACCELERATION: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Objective<'a> {
    pub stage: &'a Stage,
    pub goals: Vec<usize>,
    pub via: Vec<usize>,
    /// On a branch, the floor that must be crossed for each of `via`. Otherwise it is empty.
    pub floors: Vec<Option<Floor>>,
    /// Whether the stick is read against the chase camera, and moves no faster than a thumb can move it.
    pub is_careful: bool,
    /// The highest score that any locked goal asks for. Higher scores are all alike to the search.
    pub useful_score: u32,
    /// What a full push gives, in m/s².
    pub acceleration: f64,
    pub deadline: Deadline,
}

impl<'a> Objective<'a> {
    /// Gives `None` if there is no goal to reach.
    pub fn new(stage: &'a Stage, request: &Request, is_careful: bool, deadline: Deadline) -> Option<Self> {
        let warp = |goal: usize| stage.objects[goal].warp();
        let least = stage.goals().map(warp).min()?;
        let is_wanted =
            |&goal: &usize| request.goal.map_or(!is_careful || warp(goal) == least, |wanted| wanted == goal);
        let goals: Vec<_> = stage.goals().filter(is_wanted).collect();
        let is_plain = request.via.is_empty() && !request.is_branch;
        let follows_route = is_careful && is_plain && goals.iter().all(|&goal| warp(goal) == least);
        let via = if follows_route { stage.route.clone() } else { request.via.clone() };
        let branch = if request.is_branch { &via[..] } else { &[] };
        let floors = branch.iter().map(|&object| Floor::of(stage, object)).collect();
        let useful_score = stage.installed.locks.iter().map(|lock| lock.score).max().unwrap_or(0);
        let (sin, cos) = sin_cos(stage.physics.max_tilt);
        let lean = sin / cos * if is_careful { 1.0 } else { SQRT_2 };
        let acceleration = (stage.physics.gravity * lean / (1.0 + lean * lean).sqrt()).max(LEAST_ACCELERATION);
        (!goals.is_empty()).then_some(Self {
            stage,
            goals,
            via,
            floors,
            is_careful,
            useful_score,
            acceleration,
            deadline,
        })
    }

    /// Whether a run ends at a goal that warps as far as one of those that are wanted.
    pub fn may_be_won_by(&self, run: &Replay) -> bool {
        self.goals.iter().any(|&goal| self.stage.objects[goal].warp() == Some(run.header.warp))
    }
}

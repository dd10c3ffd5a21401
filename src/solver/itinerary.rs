//! Which of the objects on its way a ball has passed.

use super::crossing::{Crossing, RollingOn, is_within};
use super::objective::Objective;
use super::surveyor::Surveyor;
use crate::mechanics::Pickup;
use crate::sim::{EventKind, State};
use crate::stage::BodyKind;

/// Metres within which an object with no body of its own counts as passed.
const PASSING: f64 = 2.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Itinerary {
    /// How many of the objective's objects it has passed.
    pub passed: usize,
    /// Of the next one, if that is a floor of a branch.
    pub crossing: Crossing,
}

impl Itinerary {
    /// Call it after each tick.
    #[inline]
    pub fn follow(&mut self, objective: &Objective, surveyor: &mut Surveyor, state: &State) {
        if let Some(next) = self.next(objective)
            && self.passes(objective, surveyor, state, next)
        {
            *self = Self { passed: self.passed + 1, crossing: Crossing::NotBegun };
        }
    }

    pub fn next(self, objective: &Objective) -> Option<usize> {
        objective.via.get(self.passed).copied()
    }

    /// Whether the run has passed everything, and has ended at a goal that is wanted.
    pub fn is_won(self, objective: &Objective, state: &State) -> bool {
        let goal = state.ending().and_then(|ending| ending.goal);
        self.passed == objective.via.len() && goal.is_some_and(|goal| objective.goals.contains(&goal))
    }

    fn passes(&mut self, objective: &Objective, surveyor: &mut Surveyor, state: &State, next: usize) -> bool {
        let Some(&Some(floor)) = objective.floors.get(self.passed) else {
            return meets(objective, surveyor, state, next);
        };
        let stage = objective.stage;
        let rolling_on = match state.contact() {
            Some(contact) if is_within(stage, contact.object, next) => RollingOn::Own,
            Some(_) => RollingOn::Other,
            None => RollingOn::Air,
        };
        let frame = surveyor.space(stage, state).frame(next, 1.0);
        let zone = floor.zone(stage, next, frame, state.position(), rolling_on);
        self.crossing = self.crossing.then(floor, zone, rolling_on, state.ending().is_some());
        self.crossing == Crossing::Done
    }
}

/// Whether the ball has just met an object or a descendant of it, or is near one with no body.
fn meets(objective: &Objective, surveyor: &mut Surveyor, state: &State, object: usize) -> bool {
    let stage = objective.stage;
    let meetings = state.events().iter().filter(|event| {
        matches!(event.kind, EventKind::Touch | EventKind::Enter | EventKind::Collect | EventKind::Checkpoint)
    });
    let mut met = meetings.map(|event| event.object).chain(state.contact().map(|contact| contact.object));
    let is_marker = stage.objects[object].body == BodyKind::None && !stage.objects[object].has::<Pickup>();
    met.any(|met| is_within(stage, met, object))
        || is_marker && surveyor.space(stage, state).frame(object, 1.0).origin().distance(state.position()) < PASSING
}

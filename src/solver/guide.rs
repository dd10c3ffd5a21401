//! A known run, marked out by distance, so that another ball can be placed along it and steered after it.

use super::objective::Objective;
use super::runner::Runner;
use super::steering::is_gentle;
use crate::math::{DVec2, DVec3};
use crate::replay::Replay;
use crate::sim::{EventKind, State, step};

/// Metres between marks, at least.
const SPACING: f64 = 0.5;
/// How many marks carry the guide straight on through the goal.
const MARKS_PAST_GOAL: usize = 12;
/// How many marks behind and ahead of a ball's last place are searched for its next. Those far ahead are short cuts.
const MARKS_BEHIND: usize = 16;
const MARKS_AHEAD: usize = 100;
/// Seconds in which a ball that is steered after the guide means to take up its velocity, and to get back to it.
const VELOCITY_SECONDS: f64 = 0.33;
const OFFSET_SECONDS: f64 = 0.6;

pub(super) struct Guide {
    pub marks: Vec<Mark>,
    /// The run's time, and its length in metres.
    pub seconds: f64,
    pub length: f64,
    /// What the run did on its way that may have opened it, in order.
    errands: Vec<Errand>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    position: DVec3,
    pub velocity: DVec3,
    /// The stick, as a vector in the world.
    push: DVec3,
    pub time: f64,
    /// Metres from the start.
    pub distance: f64,
    pub is_aloft: bool,
    /// Whether the ball is on a still floor on which it could stop without sinking.
    pub is_on_easy_floor: bool,
    /// Whether a switch is counting down.
    pub is_against_the_clock: bool,
    errands_done: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    Switch(usize),
    /// Reaching this score, which a shut goal needs.
    Score(u32),
}

/// Where a ball is along a guide.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub mark: usize,
    /// Metres along the guide.
    pub distance: f64,
    /// From the guide to the ball.
    pub offset: DVec3,
    /// A ball is not placed beyond an errand that it has not done.
    pub errands_done: usize,
}

impl Guide {
    /// Gives `None` if the time is up first.
    pub fn of(objective: &Objective, run: &Replay) -> Option<Self> {
        let stage = objective.stage;
        let mut state = State::new(stage);
        let mut marks: Vec<Mark> = Vec::new();
        let mut errands = Vec::new();
        let mut distance = 0.0;
        let mut sunk = 0.0;
        for &input in &run.inputs {
            if objective.deadline.stops_at(state.tick()) {
                return None;
            }
            if marks.last().is_none_or(|last| distance >= last.distance + SPACING) {
                let [right, forward] = input.axes(state.down(), state.forward());
                let floor = state.contact().filter(|contact| is_gentle(contact.normal, &state));
                let is_on_still_floor = floor.is_some_and(|floor| floor.surface_velocity == DVec3::ZERO);
                marks.push(Mark {
                    position: state.position(),
                    velocity: state.velocity(),
                    push: right * input.stick().x + forward * input.stick().y,
                    time: state.time(),
                    distance,
                    is_aloft: state.contact().is_none(),
                    is_on_easy_floor: is_on_still_floor && state.sunk() <= sunk,
                    is_against_the_clock: !state.world.queue.is_empty(),
                    errands_done: errands.len(),
                });
            }
            let score = state.score();
            sunk = state.sunk();
            step(stage, &mut state, input);
            distance += state.position().distance(state.position_at(0.0));
            for event in state.events().iter().filter(|event| event.kind == EventKind::Switch) {
                if !errands.contains(&Errand::Switch(event.object)) {
                    errands.push(Errand::Switch(event.object));
                }
            }
            if score < state.score() && score < objective.useful_score {
                errands.push(Errand::Score(state.score().min(objective.useful_score)));
            }
        }
        let last = *marks.last()?;
        marks.extend((1..=MARKS_PAST_GOAL).map(|count| last.carried_on(count as f64 * SPACING)));
        Some(Self { marks, seconds: state.time(), length: distance, errands })
    }

    /// The same guide, along which a ball may skip the errands.
    pub fn without_errands(mut self) -> Self {
        self.errands.clear();
        for mark in &mut self.marks {
            mark.errands_done = 0;
        }
        self
    }

    pub fn mean_speed(&self) -> f64 {
        (self.length / self.seconds).max(1.0)
    }

    /// How many errands are done after a tick, if `done` were before it.
    #[inline]
    pub fn errands_done(&self, mut done: usize, state: &State) -> usize {
        let is_done = |errand: &Errand| match *errand {
            Errand::Switch(object) => {
                state.events().iter().any(|event| event.kind == EventKind::Switch && event.object == object)
            }
            Errand::Score(score) => state.score() >= score,
        };
        while self.errands.get(done).is_some_and(is_done) {
            done += 1;
        }
        done
    }

    /// The place of a ball that was at `before`, and has since rolled `travel` metres.
    pub fn place(&self, position: DVec3, before: Place, travel: f64) -> Place {
        let near = before.mark.saturating_sub(MARKS_BEHIND)..(before.mark + MARKS_AHEAD).min(self.marks.len());
        let open = near.filter(|&index| self.marks[index].errands_done <= before.errands_done);
        // Where the run passes a spot twice, the pass that the ball could have got to is chosen.
        let cost =
            |mark: &Mark| mark.position.distance(position) + 0.1 * (mark.distance - before.distance - travel).abs();
        let costs = open.map(|index| (cost(&self.marks[index]), index));
        let index = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(before.mark, |(_, index)| index);
        let mark = &self.marks[index];
        let direction = mark.velocity.normalize_or_zero();
        let along = (position - mark.position).dot(direction).clamp(-SPACING, SPACING);
        let offset = position - mark.position - direction * along;
        Place { mark: index, distance: mark.distance + along, offset, ..before }
    }

    /// The stick that takes a ball along the guide, at `tempo` times the guide's own speed.
    pub fn stick(&self, objective: &Objective, runner: &Runner, place: Place, tempo: f64) -> DVec2 {
        let velocity = runner.state.velocity();
        let reach = (velocity.length() * VELOCITY_SECONDS / SPACING).ceil() as usize;
        let coming = &self.marks[place.mark..=(place.mark + reach.max(1)).min(self.marks.len() - 1)];
        let [here, ahead] = [coming[0], coming[coming.len() - 1]];
        // The guide's own push already allows for slopes, wind and belts.
        let own_push = coming.iter().map(|mark| mark.push).sum::<DVec3>() / coming.len() as f64;
        let wanted = ahead.velocity * tempo - place.offset.clamp_length_max(3.0) / OFFSET_SECONDS;
        let own_seconds = (ahead.time - here.time).max(0.05);
        let own_acceleration = (ahead.velocity - here.velocity) / own_seconds;
        let more_drag = (velocity - here.velocity) * objective.stage.physics.rolling_drag;
        let more_acceleration = (wanted - velocity) / VELOCITY_SECONDS - own_acceleration + more_drag;
        let push = own_push + more_acceleration / objective.acceleration;
        let [right, forward] = runner.stick_axes();
        let stick = DVec2::new(push.dot(right), push.dot(forward));
        stick / stick.abs().max_element().max(1.0)
    }
}

impl Mark {
    fn carried_on(self, metres: f64) -> Self {
        Self {
            position: self.position + self.velocity.normalize_or_zero() * metres,
            time: self.time + metres / self.velocity.length().max(1.0),
            distance: self.distance + metres,
            ..self
        }
    }
}

//! What records are kept for.

use super::cell::{narrowed_by_cell, narrowed_by_word};
use super::objective::Objective;
use super::records::Claim;
use super::runner::Runner;
use super::steering::is_gentle;
use crate::math::DVec3;
use crate::sim::State;

/// The most, in m/s over its floor, at which a ball is slow.
const SLOW: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Contest {
    /// The first ball to pass a place in a direction. It meets a time limit.
    Earliest,
    /// The fastest ball to pass a place in a direction. It has had the best run-up.
    Fastest,
    /// The first slow ball on a spot of floor. Quicker ones often get there with no way to stay.
    Slow,
    /// The first slow ball at a place while a machine is at another, nearby. It has waited for the machine.
    Meeting,
}

impl Contest {
    pub const ALL: [Self; 4] = [Self::Earliest, Self::Fastest, Self::Slow, Self::Meeting];

    /// Gives `None` if the state has no part in this contest. `machine` is the origin of the nearest one.
    pub fn claim(
        self,
        objective: &Objective,
        runner: &Runner,
        situation: u64,
        machine: Option<DVec3>,
    ) -> Option<Claim> {
        let state = &runner.state;
        // The seconds of full push that the ball's speed stands for.
        let run_up = state.velocity().length() / objective.acceleration;
        let (key, merit) = match self {
            Self::Earliest => (passing_key(situation, state), 0.5 * run_up - state.time()),
            Self::Fastest => (passing_key(situation, state), 3.0 * run_up - 0.3 * state.time()),
            Self::Slow | Self::Meeting if !is_slow(state) => return None,
            Self::Slow => (slow_key(situation, state.position()), -0.1 * state.time()),
            Self::Meeting => {
                let place = narrowed_by_cell(situation, state.position(), 3.0);
                (narrowed_by_cell(place, machine?, 2.0), -0.1 * state.time())
            }
        };
        Some(Claim { key, merit, handicap: runner.handicap(objective) })
    }
}

/// The key of a position's record in [`Contest::Slow`].
pub(super) fn slow_key(situation: u64, position: DVec3) -> u64 {
    narrowed_by_cell(situation, position, 1.0)
}

/// The key of a place, and of which way along which axis the ball is mostly going.
fn passing_key(situation: u64, state: &State) -> u64 {
    let velocity = state.velocity();
    let axis = velocity.abs().max_position();
    let direction = 2 * axis as u64 + u64::from(velocity[axis] < 0.0);
    narrowed_by_word(narrowed_by_cell(situation, state.position(), 4.0), direction)
}

/// Whether the ball is slow, and on a floor where it could stop.
pub(super) fn is_slow(state: &State) -> bool {
    state.contact().is_some_and(|contact| {
        state.velocity().distance(contact.surface_velocity) < SLOW && is_gentle(contact.normal, state)
    })
}

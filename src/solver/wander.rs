//! Wandering: pushing at random. It assumes nothing about the stage, so it finds what driving and walking miss.

use super::steering::{any_direction, level, turned};
use crate::math::{DVec3, Random};
use crate::sim::State;

pub(super) struct Wanderer {
    push: DVec3,
    strength: f64,
    chance_of_new_push: f64,
}

impl Wanderer {
    pub fn new(state: &State, random: &mut Random) -> Self {
        Self {
            push: random_push(state, random),
            strength: if random.chance(0.3) { random.between(0.2, 0.7) } else { 1.0 },
            chance_of_new_push: random.between(0.1, 0.6),
        }
    }

    pub fn push(&mut self, state: &State, is_flying: bool, random: &mut Random) -> DVec3 {
        if random.chance(if is_flying { 0.05 } else { self.chance_of_new_push }) {
            self.push = random_push(state, random);
        }
        self.push * self.strength
    }
}

/// Four pushes in ten go roughly the way that the ball is going, since speed takes long to build. One in ten is gentle,
/// and the rest are full, in any direction.
fn random_push(state: &State, random: &mut Random) -> DVec3 {
    match (level(state.velocity(), state).try_normalize(), random.below(10)) {
        (Some(travel), 0..4) => turned(travel, state, random.normal() * 35.0),
        (_, 4) => any_direction(state, random) * random.between(0.0, 0.4),
        _ => any_direction(state, random),
    }
}

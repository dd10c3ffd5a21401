//! Who plays: the humans from the lobby, and bots for the balls that are left.

use std::sync::Arc;

use tiltway::party::{Mode, Skill};
use tiltway::stage::Stage;

use crate::game::input::Device;
use crate::game::library::StageEntry;
use crate::game::play::party::{Contestant, Driver, Fixture, Lineup, Series, trial_players};
use crate::game::view;

/// A human in the lobby.
#[derive(Clone, Copy)]
pub struct Guest {
    pub device: Device,
    /// An index into the view's list of balls.
    pub character: usize,
}

/// A party that lacks only its stages.
#[derive(Clone)]
pub struct PartyPlan {
    pub lineup: Lineup,
    pub rounds: Option<u32>,
}

impl PartyPlan {
    pub fn new(guests: &[Guest], balls: usize, skill: Skill, rounds: Option<u32>) -> Self {
        let humans = guests.iter().map(|guest| contestant(guest.character, Driver::Human(guest.device))).collect();
        Self { lineup: filled_with_bots(humans, balls, skill), rounds }
    }

    /// Every round is of this mode, on this stage.
    pub fn always_on(self, mode: Mode, entry: Arc<StageEntry>) -> Series {
        Series::of_one(self.lineup, Fixture { mode, entry }, self.rounds)
    }

    /// None if there is no fixture.
    pub fn in_turn(self, fixtures: Vec<Fixture>) -> Option<Series> {
        Series::new(self.lineup, fixtures, self.rounds)
    }
}

/// Rounds without end on one arena, for a human on any device and a bot on each other start.
pub fn trial(entry: Arc<StageEntry>, stage: Arc<Stage>, mode: Mode) -> Series {
    let balls = trial_players(&stage);
    let lineup = filled_with_bots(vec![contestant(0, Driver::Anyone)], balls, Skill::Regular);
    PartyPlan { lineup, rounds: None }.always_on(mode, entry).on(stage)
}

/// The bots are the characters that no human has.
fn filled_with_bots(mut contestants: Vec<Contestant>, balls: usize, skill: Skill) -> Lineup {
    for character in 0..view::balls().len() {
        if contestants.len() < balls && contestants.iter().all(|other| other.character != character) {
            contestants.push(contestant(character, Driver::Bot));
        }
    }
    Lineup { contestants, skill }
}

fn contestant(character: usize, driver: Driver) -> Contestant {
    Contestant { character, character_name: view::balls()[character], driver }
}

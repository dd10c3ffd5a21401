//! A party's rounds: what each is played on, and the points that they have given.

use std::sync::Arc;

use tiltway::party::{MOST_PLAYERS, Match, Mode, Setup};
use tiltway::stage::Stage;

use super::lineup::Lineup;
use crate::game::library::StageEntry;
use crate::game::platform::clock;

/// How many balls try an arena that has fewer than two starts of its own.
const TRIAL_PLAYERS: usize = 4;
const POINTS: [u32; MOST_PLAYERS] = [10, 8, 6, 5, 4, 3, 2, 1];

/// What a place in a round is worth. Places count from 0.
pub fn points_for(place: usize) -> u32 {
    POINTS[place]
}

/// What one round is.
#[derive(Clone)]
pub struct Fixture {
    pub mode: Mode,
    pub entry: Arc<StageEntry>,
}

#[derive(Clone)]
pub struct Series {
    pub lineup: Lineup,
    /// The round that is being played, from 0.
    pub round: u32,
    /// How many rounds lead to the podium. With none, it goes on until it is left.
    pub rounds: Option<u32>,
    /// By player, of the rounds that are over.
    pub points: Vec<u32>,
    /// They are played in turn, and again from the first.
    fixtures: Vec<Fixture>,
    /// This round's stage, once it is loaded.
    pub(super) stage: Option<Arc<Stage>>,
    /// Whether the players have just played this mode on it.
    pub(super) is_stage_familiar: bool,
    seed: u64,
}

impl Series {
    /// None if there is no fixture.
    pub fn new(lineup: Lineup, fixtures: Vec<Fixture>, rounds: Option<u32>) -> Option<Self> {
        let mut series = Self::of_one(lineup, fixtures.first()?.clone(), rounds);
        series.fixtures = fixtures;
        Some(series)
    }

    pub fn of_one(lineup: Lineup, fixture: Fixture, rounds: Option<u32>) -> Self {
        let points = vec![0; lineup.contestants.len()];
        let seed = clock::unix_microseconds() as u64;
        Self { lineup, round: 0, rounds, points, fixtures: vec![fixture], stage: None, is_stage_familiar: false, seed }
    }

    /// This round is played on a stage that is already loaded, whatever its file holds.
    pub fn on(self, stage: Arc<Stage>) -> Self {
        Self { stage: Some(stage), ..self }
    }

    pub(super) fn playing_on(self, stage: Arc<Stage>) -> Self {
        Self { is_stage_familiar: true, ..self.on(stage) }
    }

    pub fn fixture(&self) -> &Fixture {
        &self.fixtures[self.fixture_index()]
    }

    pub(super) fn fixture_mut(&mut self) -> &mut Fixture {
        let index = self.fixture_index();
        &mut self.fixtures[index]
    }

    /// Whether it is Hunt for one, which has records and no points.
    pub fn is_solo(&self) -> bool {
        self.points.len() == 1
    }

    pub fn is_last_round(&self) -> bool {
        self.rounds == Some(self.round + 1)
    }

    /// The series at its next round. One more than were planned makes the series longer.
    pub fn next(&self) -> Self {
        let mut next = self.clone();
        next.round += 1;
        next.rounds = self.rounds.map(|rounds| rounds.max(next.round + 1));
        if !Arc::ptr_eq(&next.fixture().entry, &self.fixture().entry) {
            next.stage = None;
        }
        next.is_stage_familiar = next.stage.is_some() && next.fixture().mode == self.fixture().mode;
        next
    }

    /// By points, from 0. Equal points share a place.
    pub fn place(&self, player: usize) -> usize {
        self.points.iter().filter(|&&points| points > self.points[player]).count()
    }

    /// The players, with the most points first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut players = Vec::from_iter(0..self.points.len());
        players.sort_by_key(|&player| self.place(player));
        players
    }

    pub(super) fn setup(&self) -> Setup {
        let mode = self.fixture().mode;
        if self.is_solo() {
            // Every try has the same draw, so that their scores can be compared.
            return Setup::new(mode, 1, 0);
        }
        let mut setup = Setup::new(mode, self.points.len(), self.seed.wrapping_add(self.round.into()));
        setup.round = self.round;
        setup
    }

    pub(super) fn award(&mut self, game: &Match) {
        for (player, points) in self.points.iter_mut().enumerate() {
            *points += points_for(game.standing(player).place);
        }
    }

    fn fixture_index(&self) -> usize {
        self.round as usize % self.fixtures.len()
    }
}

/// How many balls try an arena, in the editor or for its picture.
pub fn trial_players(stage: &Stage) -> usize {
    let starts = stage.party.starts.len();
    if starts > 1 { starts } else { TRIAL_PLAYERS }
}

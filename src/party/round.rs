//! One round, and the order of its tick. Each mode's own rules are in its file.

use serde::{Deserialize, Serialize};

use super::hunt::Hunt;
use super::player::{Player, Standing};
use super::target::Flight;
use super::{MOST_PLAYERS, MatchEvent, Mode, PartyInput, Setup, SetupError, ticks};
use crate::math::Random;
use crate::scene::TICK_RATE;
use crate::sim::{Crowd, CrowdBall, Input, Outcome, State, WorkLimit};
use crate::stage::{Stage, Start};

/// The seconds that a round has on a stage with no time limit. No flight has more, so that a round of nine is short
/// enough to record.
const USUAL_LIMIT: f64 = 300.0;
/// How long a fallen ball is out of play.
const TIME_OUT: u32 = ticks(1.0);
/// A softer hit, in m/s, is not an event.
const AUDIBLE_HIT: f64 = 1.0;
/// The list of events has room for this many before it must grow.
const EVENTS: usize = 64;

/// One round of one mode on one stage, with all that changes in it. Its methods must be given that stage.
#[derive(Debug)]
pub struct Match {
    pub(super) crowd: Crowd,
    pub(super) rules: RoundState,
    pub(super) events: Vec<MatchEvent>,
}

/// What the modes' rules remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RoundState {
    pub setup: Setup,
    pub players: [Player; MOST_PLAYERS],
    pub random: Random,
    /// The tick on which time is up, for the round or for its flight.
    pub deadline: u32,
    pub over_on: Option<u32>,
    pub hunt: Hunt,
    pub flight: Flight,
}

/// The ticks that a round has on a stage, or a flight of Target.
pub(super) fn time_limit(stage: &Stage, mode: Mode) -> u32 {
    let seconds = stage.time_limit.unwrap_or(USUAL_LIMIT);
    ticks(if mode == Mode::Target { seconds.min(USUAL_LIMIT) } else { seconds }).max(1)
}

impl Match {
    /// The match before its first tick.
    pub fn new(stage: &Stage, setup: Setup) -> Result<Self, SetupError> {
        setup.check(stage)?;
        let mut random = Random::new(setup.seed ^ u64::from(setup.round) << 32);
        let rules = RoundState {
            setup,
            players: std::array::from_fn(|_| Player { lot: random.word(), ..Player::default() }),
            random,
            deadline: time_limit(stage, setup.mode),
            over_on: None,
            hunt: Hunt::default(),
            flight: Flight::default(),
        };
        let mut new = Self::of(Crowd::new(stage, setup.players), rules);
        new.line_up(stage);
        match setup.mode {
            Mode::Race => new.measure_distances(stage),
            Mode::Sumo => {}
            Mode::Hunt => new.begin_hunt(stage),
            Mode::Target => new.draw_wind(stage),
        }
        Ok(new)
    }

    pub(super) fn of(crowd: Crowd, rules: RoundState) -> Self {
        Self { crowd, rules, events: Vec::with_capacity(EVENTS) }
    }

    /// Advances by one tick. A player with no input keeps still. After the end the balls move on, for show.
    pub fn step(&mut self, stage: &Stage, inputs: &[PartyInput]) {
        self.events.clear();
        let mut sticks = [Input::default(); MOST_PLAYERS];
        for player in self.players() {
            let input = inputs.get(player).copied().unwrap_or_default();
            sticks[player] = match self.rules.setup.mode {
                _ if self.is_over() => Input { stick: [0, 0], ..input.input },
                Mode::Race | Mode::Hunt => input.input,
                Mode::Sumo => self.work_dash(player, input),
                Mode::Target => self.work_wings(stage, player, input),
            };
        }
        self.crowd.step(stage, &sticks);
        self.note_contacts();
        if self.is_over() {
            return;
        }
        self.note_falls();
        let is_decided = match self.rules.setup.mode {
            Mode::Race => self.judge_race(stage),
            Mode::Sumo => self.is_time_up(),
            Mode::Hunt => self.judge_hunt(stage),
            Mode::Target => self.judge_flight(stage),
        };
        if is_decided || self.passed_limit().is_some() {
            self.rules.over_on = Some(self.tick());
            self.events.push(MatchEvent::Over);
        } else {
            self.return_balls(stage);
        }
    }

    pub fn setup(&self) -> Setup {
        self.rules.setup
    }

    /// How many ticks have been stepped, also after the end.
    pub fn tick(&self) -> u32 {
        self.crowd.tick()
    }

    /// Seconds on the round's clock, which stops at the end.
    pub fn time(&self) -> f64 {
        f64::from(self.clock()) / f64::from(TICK_RATE)
    }

    /// Seconds until time is up, for the round or for its flight. A race's winner brings that forward.
    pub fn time_left(&self) -> f64 {
        f64::from(self.rules.deadline.saturating_sub(self.clock())) / f64::from(TICK_RATE)
    }

    pub fn is_over(&self) -> bool {
        self.rules.over_on.is_some()
    }

    /// The limit on work that stopped the match, if one did. It is then over, and nothing moves any more.
    pub fn passed_limit(&self) -> Option<WorkLimit> {
        self.crowd.passed_limit()
    }

    pub fn ball(&self, player: usize) -> &CrowdBall {
        &self.crowd.balls[player]
    }

    /// The stage with only this player's ball on it, for a camera, a picture or a sound. It is not for stepping.
    pub fn state_of(&self, player: usize) -> State {
        self.crowd.state_of(player, self.rules.deadline)
    }

    /// Like [`state_of`](Self::state_of), but it keeps the memory of one that that gave.
    pub fn copy_state_of(&self, player: usize, state: &mut State) {
        self.crowd.copy_state_of(player, self.rules.deadline, state);
    }

    pub fn standing(&self, player: usize) -> Standing {
        let own = &self.rules.players[player];
        let is_ahead = |other: &usize| self.rules.players[*other].rank_against(own, self.rules.setup.mode).is_lt();
        Standing {
            place: self.players().filter(is_ahead).count(),
            score: own.score,
            falls: own.falls,
            laps: own.race.laps,
            finish: own.race.finish,
        }
    }

    /// The players, from the best. Those who tie are in an order that the seed draws.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<_> = self.players().collect();
        ranking.sort_by_key(|&player| (self.standing(player).place, self.rules.players[player].lot));
        ranking
    }

    /// By player.
    pub fn scores(&self) -> Vec<i64> {
        self.players().map(|player| self.rules.players[player].score).collect()
    }

    /// What happened in the latest tick. Each [ball](Self::ball) has its own events too.
    pub fn events(&self) -> &[MatchEvent] {
        &self.events
    }

    pub(super) fn players(&self) -> std::ops::Range<usize> {
        0..self.rules.setup.players
    }

    pub(super) fn is_time_up(&self) -> bool {
        self.tick() >= self.rules.deadline
    }

    /// Puts every ball at its start.
    pub(super) fn line_up(&mut self, stage: &Stage) {
        self.crowd.withdraw_all();
        for slot in self.players() {
            let Some(player) = self.players().find(|&player| self.slot_of(player) == slot) else { continue };
            if self.tick() == 0 {
                self.crowd.put_at_start(stage, player, self.start_of(stage, player));
            } else {
                self.crowd.balls[player].state.checkpoint = None;
                self.crowd.put_back(stage, player, self.start_of(stage, player));
            }
        }
    }

    pub(super) fn start_of(&self, stage: &Stage, player: usize) -> Start {
        stage.party.starts.get(self.slot_of(player)).copied().unwrap_or(stage.start)
    }

    /// Which start a player has. Each round moves it on by one, and so does each flight.
    fn slot_of(&self, player: usize) -> usize {
        let Setup { players, round, .. } = self.rules.setup;
        (player + round as usize % players + self.rules.flight.index as usize) % players
    }

    fn clock(&self) -> u32 {
        self.rules.over_on.unwrap_or(self.tick())
    }

    fn note_contacts(&mut self) {
        for contact in self.crowd.contacts() {
            let [first, second] = contact.balls;
            self.rules.players[first].last_touch = Some(second);
            self.rules.players[second].last_touch = Some(first);
            if contact.speed > AUDIBLE_HIT {
                let hit = MatchEvent::Hit { players: contact.balls, position: contact.point, speed: contact.speed };
                self.events.push(hit);
            }
        }
    }

    /// Counts each ball that has just fallen or been crushed. A goal means nothing but in a race.
    fn note_falls(&mut self) {
        let mode = self.rules.setup.mode;
        for player in self.players() {
            let Some(ending) = self.ball(player).ending() else { continue };
            if ending.outcome == Outcome::Goal && mode != Mode::Race {
                self.crowd.balls[player].carry_on();
            }
            if ending.outcome == Outcome::Goal || self.rules.players[player].returns_on.is_some() {
                continue;
            }
            let by = if mode == Mode::Sumo { self.award_knock_out(player) } else { None };
            self.rules.players[player].falls += 1;
            self.rules.players[player].returns_on = Some(self.tick() + TIME_OUT);
            self.events.push(MatchEvent::KnockOut { player, by });
        }
    }

    /// In Target, a fallen ball waits for the next flight instead. Balls that are due together return by their lots.
    fn return_balls(&mut self, stage: &Stage) {
        let mode = self.rules.setup.mode;
        while mode != Mode::Target
            && let Some(player) = self.next_to_return()
        {
            let start = self.start_of(stage, player);
            let start = if mode == Mode::Race { start } else { self.on_what_is_left(stage, start) };
            self.crowd.put_back(stage, player, start);
            let player = &mut self.rules.players[player];
            player.returns_on = None;
            player.last_touch = None;
        }
    }

    fn next_to_return(&self) -> Option<usize> {
        let is_due = |player: &usize| self.rules.players[*player].returns_on.is_some_and(|tick| tick <= self.tick());
        self.players().filter(is_due).min_by_key(|&player| self.rules.players[player].lot)
    }
}

impl Clone for Match {
    fn clone(&self) -> Self {
        Self { crowd: self.crowd.clone(), rules: self.rules.clone(), events: self.events.clone() }
    }

    /// Keeps its memory and its caches, so that going back allocates nothing.
    fn clone_from(&mut self, other: &Self) {
        self.crowd.clone_from(&other.crowd);
        self.rules.clone_from(&other.rules);
        self.events.clone_from(&other.events);
    }
}

//! A split-screen race. Each racer has a run of their own, and a fall only costs time.

use bevy::prelude::*;
use tiltway::scene::TICK;
use tiltway::sim::Outcome;
use tiltway::source::Problems;

use crate::game::input::{Action, Active, Controls, Device};
use crate::game::library::StageSlot;
use crate::game::play::player::{Player, Players, RunArchive};
use crate::game::play::run::Run;
use crate::game::play::session::{NewSession, Phase, Playing, Session};
use crate::game::settings::Settings;

/// How long the others have once someone has won, in seconds.
const GRACE: f64 = 15.0;

/// Who is in a race, from one stage to the next.
#[derive(Clone, Copy)]
pub struct Racer {
    pub device: Device,
    pub wins: u32,
}

/// Its lists are in the order of the seats.
#[derive(Component)]
pub struct Race {
    pub slot: StageSlot,
    pub wins: Vec<u32>,
    /// The time of each racer who has reached the goal.
    pub finishes: Vec<Option<f64>>,
}

impl Race {
    pub async fn load(slot: StageSlot, racers: &[Racer], more_time: bool) -> Result<NewSession<Self>, Problems> {
        let stage = slot.entry().load_pausing().await?;
        let wins = racers.iter().map(|racer| racer.wins).collect();
        let race = Self { slot, wins, finishes: vec![None; racers.len()] };
        Ok(NewSession::new(race, stage, more_time, racers.iter().map(|racer| Some(racer.device))))
    }

    /// Counts from 0. A dead heat shares a place.
    pub fn place(&self, seat: usize) -> Option<usize> {
        let own = self.finishes[seat]?;
        Some(self.finishes.iter().flatten().filter(|&&other| other < own).count())
    }

    /// The seconds left to a racer whose clock shows `time`, once there is a winner.
    pub fn grace_left(&self, time: f64) -> Option<f64> {
        let winning_time = self.finishes.iter().flatten().copied().reduce(f64::min)?;
        Some(winning_time + GRACE - time)
    }
}

/// Sends a racer back to the start after a fall, or when they ask. Their clock runs on.
pub(in crate::game::play) fn retry_racers(
    race: Single<(&Session, &Players), Playing<Race>>,
    mut runs: Query<(&mut Player, &mut Run)>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    mut archive: RunArchive,
) {
    let (session, players) = *race;
    if session.phase != Phase::Rolling || session.is_paused {
        return;
    }
    let retry = controls.press.filter(|press| press.action == Action::Retry);
    for entity in players.iter() {
        let Ok((mut player, mut run)) = runs.get_mut(entity) else { continue };
        let is_out_of_the_race = matches!(run.outcome(), Some(Outcome::Goal | Outcome::Timeout));
        let has_asked = retry.is_some_and(|press| Some(press.device) == player.device);
        if !is_out_of_the_race && (player.is_done() || has_asked) {
            player.earlier_tries += f64::from(run.state().tick()) * TICK;
            player.retry(&mut run, settings.more_time, &mut archive);
        }
    }
}

/// Notes who has finished, and ends the race when nobody is left in it.
pub fn judge(race: Single<(&mut Race, &mut Session, &Players), With<Active>>, runs: Query<(&Player, &Run)>) {
    let (mut race, mut session, players) = race.into_inner();
    if session.has_results {
        return;
    }
    for (seat, (player, run)) in runs.iter_many(players.iter()).enumerate() {
        race.finishes[seat] = (run.outcome() == Some(Outcome::Goal)).then(|| player.time(run));
    }
    let is_over = runs.iter_many(players.iter()).all(|(player, run)| {
        let is_too_late = race.grace_left(player.time(run)).is_some_and(|left| left < 0.0);
        player.is_done() || is_too_late
    });
    if !is_over {
        return;
    }
    session.has_results = true;
    session.phase = Phase::Frozen;
    for seat in 0..race.wins.len() {
        if race.place(seat) == Some(0) {
            race.wins[seat] += 1;
        }
    }
}

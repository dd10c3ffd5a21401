//! A split-screen race. Each racer has a run of their own, and a fall only costs time.

use bevy::prelude::*;
use tiltway::scene::TICK;
use tiltway::sim::Outcome;

use super::cards::card;
use super::session::{Phase, Player, Session};
use crate::game::input::{Action, Context, Controls, Device};
use crate::game::screens::select::Slot;
use crate::game::screens::{Loading, Screen, back, back_on_cancel, replace};
use crate::game::settings::Settings;
use crate::game::ui::*;

/// How long the others have once someone has won, in seconds.
const GRACE: f64 = 15.0;
const PLACES: [&str; 4] = ["1st", "2nd", "3rd", "4th"];

#[derive(Clone, Copy)]
pub struct Racer {
    pub device: Device,
    pub wins: u32,
}

pub struct Race {
    session: Session,
    slot: Slot,
    wins: Vec<u32>,
    is_over: bool,
}

impl Race {
    pub fn load(world: &World, slot: Slot, racers: Vec<Racer>) -> Loading {
        let more_time = world.resource::<Settings>().more_time;
        Loading::new(&slot.entry().name.clone(), move || {
            let (devices, wins): (Vec<_>, _) = racers.iter().map(|racer| (Some(racer.device), racer.wins)).unzip();
            let session = slot.entry().load().map(|stage| Session::new(stage, more_time, devices));
            session.map(|session| Self { session, slot, wins, is_over: false })
        })
    }

    fn finishes(&self) -> impl Iterator<Item = Option<f64>> {
        self.session.players.iter().map(|player| (outcome(player) == Some(Outcome::Goal)).then(|| player.time()))
    }

    /// Counts from 0. A dead heat shares a place.
    fn place(&self, index: usize) -> Option<usize> {
        let own = self.finishes().nth(index)??;
        Some(self.finishes().flatten().filter(|&other| other < own).count())
    }

    /// Seconds that a racer has left, once there is a winner.
    fn grace(&self, player: &Player) -> Option<f64> {
        Some(self.finishes().flatten().reduce(f64::min)? + GRACE - player.time())
    }

    fn run(&mut self, world: &mut World) {
        self.session.advance(world);
        let retry = world.resource::<Controls>().press.filter(|press| press.action == Action::Retry);
        let is_rolling = self.session.phase == Phase::Rolling && !self.session.is_paused;
        for player in self.session.players.iter_mut().filter(|player| is_rolling && !has_stopped(player)) {
            if player.is_done() || retry.is_some_and(|press| Some(press.device) == player.device) {
                player.carried += f64::from(player.run.state().tick()) * TICK;
                player.retry(world);
            }
        }
        let is_out = |player: &Player| player.is_done() || self.grace(player).is_some_and(|left| left < 0.0);
        self.is_over = self.session.players.iter().all(is_out);
        for index in 0..self.wins.len() {
            self.wins[index] += u32::from(self.is_over && self.place(index) == Some(0));
        }
    }

    fn corner(&self, index: usize) -> Vec<Element> {
        let player = &self.session.players[index];
        let hurry = || self.grace(player).map(|left| badge(&format!("{:.0} s left", left.max(0.0).ceil()), CORAL));
        Vec::from_iter(self.place(index).map(|place| outlined(PLACES[place], HEADING, PLAYERS[index])).or_else(hurry))
    }

    fn results(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let mut order: Vec<_> = self.finishes().enumerate().collect();
        order.sort_by_key(|&(index, _)| self.place(index).unwrap_or(usize::MAX));
        let lines = order.iter().map(|&(index, time)| {
            let (name, wins) =
                (badge(&format!("Player {}", index + 1), PLAYERS[index]), format!("Won {}", self.wins[index]));
            row().gap(6.0).with_all([
                name,
                text(wins, SMALL, SLATE),
                space(),
                text(time.map_or("–".into(), clock), BODY, INK),
            ])
        });
        let mut parts: Vec<_> = lines.collect();
        if let Some(next) = self.slot.next(world) {
            let seats = self.session.players.iter().zip(&self.wins);
            let racers = seats.filter_map(|(player, &wins)| Some(Racer { device: player.device?, wins })).collect();
            parts.push(menu.button("Next stage", || replace(world, Self::load(world, next, racers))));
        }
        parts.push(menu.button("Race again", || {
            self.session.restart(world, 3);
            self.is_over = false;
        }));
        parts.push(menu.button("Stage select", || back(world)));
        match order[..] {
            [(_, None), ..] => card("Nobody finished", WHITE, parts),
            [(_, first), (_, second), ..] if first == second => card("Dead heat!", WHITE, parts),
            _ => card(&format!("Player {} wins!", order[0].0 + 1), PLAYERS[order[0].0], parts),
        }
    }
}

fn outcome(player: &Player) -> Option<Outcome> {
    player.run.state().ending().map(|ending| ending.outcome)
}

/// Whether a racer's race is run. After any other ending they start again.
fn has_stopped(player: &Player) -> bool {
    matches!(outcome(player), Some(Outcome::Goal | Outcome::Timeout))
}

impl Screen for Race {
    fn context(&self) -> Context {
        self.session.context(self.is_over)
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        if !self.is_over {
            self.run(world);
        }
        let hud = self.session.hud(world, menu, |index| if self.is_over { Vec::new() } else { self.corner(index) });
        let again = |session: &mut Session, world: &mut World, menu: &mut Menu| {
            vec![menu.button("Start again", || session.restart(world, 3))]
        };
        let card = if self.is_over {
            Some(self.results(world, menu))
        } else {
            self.session.is_paused.then(|| self.session.pause_card(world, menu, "Stage select", again))
        };
        layer().with(hud).with_all(card)
    }

    fn scene(&mut self, world: &mut World) -> bool {
        self.session.draw(world, None);
        true
    }

    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }
}

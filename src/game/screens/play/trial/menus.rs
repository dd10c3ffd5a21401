//! A time trial's pause menu and results.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::sim::Outcome;

use super::{Trial, Verdict};
use crate::game::attempt::counts;
use crate::game::input::Action;
use crate::game::playtest;
use crate::game::screens::found::Found;
use crate::game::screens::play::cards::{card, figure};
use crate::game::screens::play::{marks, outcome_words};
use crate::game::screens::{Viewer, back, back_on_cancel, open, replace};
use crate::game::settings::{GhostChoice, Settings};
use crate::game::ui::*;

impl Trial {
    pub(super) fn pause(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let ghost = self.rival.replay.clone().map(|replay| self.found(replay));
        let (leave, can_choose_ghost) = (self.way_out(), !self.rival.is_given);
        let card = self.session.pause_card(world, menu, leave, |session, world, menu| {
            let mut parts = vec![menu.button("Retry", || session.restart(world, 1))];
            let mut choice = world.resource_mut::<Settings>().map_unchanged(|settings| &mut settings.ghost);
            let mut chosen = *choice;
            parts.extend(can_choose_ghost.then(|| menu.choice("Ghost", &mut chosen, &GhostChoice::NAMED)));
            choice.set_if_neq(chosen);
            parts.extend(ghost.map(|ghost| menu.button("Watch the ghost", || open(world, Viewer::new(ghost)))));
            parts
        });
        let keys = [Action::Rewind, Action::Slow, Action::Save, Action::Load];
        let keys = keys
            .map(|action| row().gap(5.0).with(keycap(&menu.names.of(action))).with(text(action.label(), SMALL, WHITE)));
        let practice =
            column().gap(3.0).pad(0.0, 3.0).with(text("Practice (sets no record)", SMALL, SUN)).with_all(keys);
        card.with(layer().pad(8.0, 0.0).centred().align(AlignItems::Start).with(plate().with(practice)))
    }

    pub(super) fn results(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        // With no stage select to go back to, a stray Escape would quit the game.
        if self.slot.is_some() {
            back_on_cancel(world, menu);
        }
        let Some(verdict) = &self.verdict else { return layer() };
        let (replay, is_record) = (verdict.attempt.replay.clone(), verdict.is_record);
        let outcome = replay.header.outcome.unwrap_or(Outcome::Fall);
        let mut parts = if outcome == Outcome::Goal { self.figures(verdict) } else { Vec::new() };
        let may_go_on = self.slot.as_ref().filter(|_| outcome == Outcome::Goal);
        if let Some(next) = may_go_on.and_then(|slot| slot.next(world)) {
            parts.push(menu.button("Next stage", || replace(world, Self::load(world, next))));
        }
        parts.push(menu.button("Retry", || self.session.restart(world, 1)));
        parts.push(menu.button("Watch the replay", || open(world, Viewer::new(self.found(replay)))));
        parts.push(menu.button(self.way_out(), || back(world)));
        let (heading, colour) = if is_record { ("New record!", SUN) } else { outcome_words(outcome) };
        card(heading, colour, parts).with_all(playtest::rating(world, menu, &self.session.stage))
    }

    fn figures(&self, verdict: &Verdict) -> Vec<Element> {
        let (header, facts) = (&verdict.attempt.replay.header, self.facts());
        let rank = facts.medal(header.time).filter(|_| counts(header));
        let won = rank.map(|rank| row().gap(9.0).with(medal(rank).scaled(1.3)).with(text(MEDALS[rank].0, BODY, INK)));
        let mut parts = vec![row().gap(14.0).centred().with(text(clock(header.time), HEADING, INK)).with_all(won)];
        parts.push(row().gap(4.0).centred().with_all(marks(header.marks)));
        parts.extend(verdict.previous.map(|previous| {
            let (gap, colour) = gap(header.time - previous);
            figure(if verdict.is_record { "Old best" } else { "Best" }, clock(previous)).with(badge(&gap, colour))
        }));
        let next = rank.unwrap_or(MEDALS.len()).checked_sub(1).zip(facts.medals).filter(|_| counts(header));
        parts.extend(
            next.map(|(rank, times)| figure(&format!("For {}", MEDALS[rank].0.to_lowercase()), clock(times[rank]))),
        );
        parts
    }

    fn found(&self, replay: Arc<Replay>) -> Found {
        Found { entry: self.entry.clone(), stage: self.session.stage.clone(), replay, report: None }
    }

    fn way_out(&self) -> &'static str {
        if self.slot.is_some() { "Stage select" } else { "Leave" }
    }
}

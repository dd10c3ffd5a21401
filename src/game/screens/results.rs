//! The panel that says what a time trial's run came to: its time, its medal, the next target and what it opened.

use bevy::prelude::*;
use tiltway::save::{Medal, Progress};
use tiltway::sim::Outcome;
use tiltway::stage::Stage;

use super::cards::Aside;
use super::hud::mark_badges;
use super::online::BoardWidgets;
use super::rivals::rival_name;
use crate::game::library::{Reward, StageFacts, Unlocks};
use crate::game::play::{RivalKind, TimeTrial, Verdict, may_set_record};
use crate::game::ui::*;
use crate::game::view;
use crate::online::api::Class;

const WIDTH: f32 = 232.0;
/// More lines of news than this would not fit the smallest window.
const MOST_NEWS: usize = 3;
/// Seconds from one piece of news springing in to the next.
const NEWS_BEAT: f64 = 0.3;
const RAYS: usize = 6;

pub struct Results<'a> {
    pub trial: &'a TimeTrial,
    pub verdict: &'a Verdict,
    pub stage: &'a Stage,
    pub unlocks: &'a Unlocks<'a>,
    pub boards: &'a BoardWidgets<'a>,
    /// Seconds since the results came up.
    pub age: f64,
}

impl Results<'_> {
    /// It stands at the left, across from the buttons.
    pub fn show(&self, menu: &Menu) -> Aside {
        let header = &self.verdict.replay.header;
        let facts = StageFacts::of(self.stage);
        let progress = self.unlocks.saves.records().progress(&self.trial.entry.key);
        let won = if may_set_record(header) { facts.won_by(header.time, header.score.into()) } else { default() };

        let mut panel = panel().width(WIDTH).gap(2.0).pad(10.0, 6.0);
        if header.outcome == Some(Outcome::Goal) {
            panel = panel.with(self.time_and_medal(won.medal, menu)).with_all(self.comparisons());
        } else {
            panel = panel.with(text(short(&self.stage.name, 22), BODY, INK));
        }
        if may_set_record(header) {
            panel = panel.with_all(self.boards.lines(header.fingerprint, Class::of(header.marks)));
        }
        panel = panel.with(row().gap(4.0).centred().with_all(mark_badges(header.marks)));
        panel = panel.with_all(next_target(facts, progress)).with(self.coins_and_attempts(facts, progress));
        let news = self.news(won).into_iter().enumerate().map(|(index, (words, colour))| {
            let line = block(colour).width(WIDTH).height(24.0).centred().with(text(words, SMALL, INK));
            line.scaled(self.springing_in(index + 1))
        });
        let place = layer().pad(12.0, 0.0).centred().align(AlignItems::Start);
        Aside { place, content: column().gap(3.0).with(panel).with_all(news) }
    }

    fn time_and_medal(&self, won: Option<Medal>, menu: &Menu) -> Element {
        let time = text(clock(self.verdict.replay.header.time), HEADING, INK);
        let Some(won) = won else { return row().centred().with(time) };
        let is_new = Some(won) > self.verdict.previous_progress.medal;
        let ray = |index: usize| {
            let degrees = menu.time * 25.0 + 180.0 * index as f32 / RAYS as f32;
            row().size(68.0, 6.0).round(3.0).fill(TANGERINE.with_alpha(0.55)).at(0.0, 31.0).turned(degrees)
        };
        let rays = (0..RAYS).filter(|_| is_new).map(ray);
        let prize = row().size(68.0, 68.0).centred().with_all(rays).with(large_medal(won)).scaled(self.springing_in(0));
        let name = format!("{} medal{}", medal_name(won), if is_new { "!" } else { "" });
        row().gap(8.0).centred().with(prize).with(column().with(time).with(text(name, BODY, INK)))
    }

    /// The record and the ghost that the run was up against.
    fn comparisons(&self) -> Vec<Element> {
        let against = |label: &str, time: f64| {
            let (gap, colour) = gap(self.verdict.replay.header.time - time);
            line(label).with(text(clock(time), SMALL, INK)).with(badge(&gap, colour))
        };
        let mut lines = Vec::new();
        if let Some(previous) = self.verdict.previous_best {
            lines.push(against(if self.verdict.is_record { "Old best" } else { "Best" }, previous));
        }
        if let Some(rival) = &self.verdict.rival
            && rival.kind != RivalKind::Best
            && rival.replay.header.outcome == Some(Outcome::Goal)
        {
            lines.push(against(&rival_name(rival, self.stage, &self.unlocks.settings), rival.replay.header.time));
        }
        lines
    }

    fn coins_and_attempts(&self, facts: StageFacts, progress: Progress) -> Element {
        let attempts = line(&counted(progress.attempts as usize, "attempt", "attempts"));
        if facts.top_score == 0 {
            return attempts;
        }
        let coins = format!("{} of {}", self.verdict.replay.header.score, facts.top_score);
        attempts.with(gem(if progress.all_coins { MINT } else { SUN })).with(text(coins, SMALL, INK))
    }

    /// What this run was the first to do.
    fn news(&self, won: Progress) -> Vec<(String, Color)> {
        let mut news = Vec::new();
        for reward in &self.verdict.rewards {
            news.push(match reward {
                Reward::Character(index) => (format!("New character: {}", view::balls()[*index]), GRAPE),
                Reward::World(name) => (format!("New world: {}", short(name, 18)), SKY),
                Reward::Course(name) => (format!("New course: {}", short(name, 18)), TANGERINE),
                Reward::Stage(name) => (format!("New stage: {}", short(name, 18)), WHITE),
            });
        }
        if won.all_coins && !self.verdict.previous_progress.all_coins {
            news.insert(0, ("All coins!".into(), MINT));
        }
        if news.len() > MOST_NEWS + 1 {
            let rest = news.split_off(MOST_NEWS).len();
            news.push((format!("And {rest} more"), WHITE));
        }
        news
    }

    /// The scale of a thing that springs in after `place` others.
    fn springing_in(&self, place: usize) -> f32 {
        if self.unlocks.settings.comfort.reduced_motion {
            return 1.0;
        }
        EaseFunction::BackOut.sample_clamped((self.age / NEWS_BEAT - place as f64) as f32)
    }
}

fn next_target(facts: StageFacts, progress: Progress) -> Option<Element> {
    match facts.medals.next_after(progress.medal) {
        Some((next, time)) => {
            let label = format!("Next: {}", medal_name(next).to_lowercase());
            Some(line(&label).with(medal(next)).with(text(clock(time), BODY, INK)))
        }
        None => progress.medal.map(|best| line("Every medal is won").with(medal(best))),
    }
}

/// A label, with room for figures at its right.
fn line(label: &str) -> Element {
    row().gap(5.0).with(text(label, SMALL, SLATE)).with(space())
}

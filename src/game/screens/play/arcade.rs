//! Arcade: one stage of a course. Each hands its tally to the next.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::sim::Outcome;
use tiltway::sound::Effect;
use tiltway::source::Problems;

use super::cards::{card, figure};
use super::session::{Phase, Session};
use super::tally::Tally;
use crate::game::attempt::Attempt;
use crate::game::audio::Sounds;
use crate::game::input::{Action, Context};
use crate::game::library::Shelf;
use crate::game::playtest;
use crate::game::saves::Saves;
use crate::game::screens::{Loading, Screen, back, replace};
use crate::game::settings::Settings;
use crate::game::ui::*;

pub struct Arcade {
    session: Session,
    shelf: Arc<Shelf>,
    index: usize,
    tally: Tally,
    cleared: Option<Cleared>,
}

#[derive(Clone, Copy)]
struct Cleared {
    points: u64,
    /// Against the same split of the best game before this one.
    gap: Option<f64>,
    is_record: bool,
}

impl Arcade {
    pub fn load(world: &World, shelf: Arc<Shelf>) -> Loading {
        let tally = Tally::new(shelf.stages.len(), shelf.course.as_ref().map_or(1, |course| course.lives));
        Self::resume(world, shelf, tally)
    }

    fn resume(world: &World, shelf: Arc<Shelf>, tally: Tally) -> Loading {
        let (index, more_time) = (tally.index, world.resource::<Settings>().more_time);
        Loading::new(&shelf.stages[index].name.clone(), move || {
            let session = Session::new(shelf.stages[index].load()?, more_time, [None]);
            // The course's edition needs them all, and a broken stage is better met now than at the end.
            shelf.stages.iter().try_for_each(|entry| entry.study().map(drop))?;
            Ok::<_, Problems>(Self { session, shelf, index, tally, cleared: None })
        })
    }

    fn has_results(&self) -> bool {
        self.session.players[0].is_done() && (self.cleared.is_some() || self.tally.lives == 0)
    }

    fn judge(&mut self, world: &mut World, attempt: &Attempt) {
        let (header, mut saves) = (&attempt.replay.header, world.resource_mut::<Saves>());
        self.tally.assisted |= header.marks.assisted;
        let ending = self.session.players[0].run.state().ending().filter(|ending| ending.outcome == Outcome::Goal);
        let Some(ending) = ending else { return self.tally.fail(header.time) };
        attempt.offer(&mut saves);
        let points = self.tally.clear(header.time, self.session.stage.time_limit, header.score, ending.warp);
        let (key, edition) = (self.shelf.key(), self.shelf.edition().unwrap_or_default());
        let split =
            saves.records().best(&key, edition, self.tally.assisted).and_then(|best| *best.splits.get(self.index)?);
        let is_record = self.tally.is_finished() && saves.offer(&key, self.tally.record(edition));
        self.cleared = Some(Cleared { points, gap: split.map(|split| self.tally.time - split), is_record });
    }

    /// Giving up a try costs a life, as a fall does, so the last cannot be given up.
    fn can_give_up(&self) -> bool {
        let is_running = self.session.players[0].run.state().ending().is_none();
        is_running && self.session.phase == Phase::Rolling && self.tally.lives > 1
    }

    fn give_up(&mut self, world: &mut World) {
        let run = &self.session.players[0].run;
        self.tally.assisted |= run.marks().assisted;
        self.tally.fail(run.state().time());
        self.session.restart(world, 1);
    }

    fn standing(&self) -> Vec<Element> {
        let state = self.session.players[0].run.state();
        let time = self.tally.time + if state.ending().is_none() { state.time() } else { 0.0 };
        let lives = plate().with(text("♥", BODY, CORAL)).with(text(self.tally.lives.to_string(), BODY, WHITE));
        let points = plate().with(text(format!("{} points", self.tally.points), BODY, WHITE));
        let course = format!("Stage {} of {} · {}", self.index + 1, self.shelf.stages.len(), clock(time));
        vec![row().gap(3.0).with(points).with(lives), plate().with(text(course, SMALL, WHITE))]
    }

    fn results(&self, world: &mut World, menu: &mut Menu) -> Element {
        let tally = &self.tally;
        let mut parts =
            Vec::from_iter(self.cleared.map(|cleared| figure("This stage", format!("+{}", cleared.points))));
        let split = self.cleared.and_then(|cleared| cleared.gap).map(gap).map(|(gap, colour)| badge(&gap, colour));
        parts.push(figure("Points", tally.points.to_string()));
        parts.push(figure(if tally.assisted { "Time, assisted" } else { "Time" }, clock(tally.time)).with_all(split));
        parts.push(figure("Lives", tally.lives.to_string()));
        parts.push(if self.cleared.is_some() && !tally.is_finished() {
            menu.button("Next stage", || replace(world, Self::resume(world, self.shelf.clone(), tally.clone())))
        } else {
            menu.button("Play again", || replace(world, Self::load(world, self.shelf.clone())))
        });
        parts.push(menu.button("Leave", || back(world)));
        let card = match self.cleared {
            None => card("Game over", CORAL, parts),
            Some(cleared) if cleared.is_record => card("Course record!", SUN, parts),
            Some(_) if tally.is_finished() => card("Course clear!", SUN, parts),
            Some(_) if tally.index > self.index + 1 => {
                card(&format!("Warp to stage {}!", tally.index + 1), GRAPE, parts)
            }
            Some(_) => card("Stage clear!", MINT, parts),
        };
        card.with_all(playtest::rating(world, menu, &self.session.stage))
    }
}

impl Screen for Arcade {
    fn context(&self) -> Context {
        self.session.context(self.has_results())
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let had_results = self.has_results();
        if menu.action == Some(Action::Retry) && self.can_give_up() {
            self.give_up(world);
        }
        if let Some((_, attempt)) = self.session.advance(world).pop() {
            self.judge(world, &attempt);
        }
        if self.has_results() {
            if !had_results && self.cleared.is_some_and(|cleared| cleared.is_record) {
                world.resource_mut::<Sounds>().play(Effect::Record);
            }
            return layer().with(self.session.hud(world, menu, |_| Vec::new())).with(self.results(world, menu));
        }
        if self.session.players[0].is_done() {
            self.session.restart(world, 1);
        }
        let (hud, can_give_up, mut gives_up) =
            (self.session.hud(world, menu, |_| self.standing()), self.can_give_up(), false);
        let card = self.session.is_paused.then(|| {
            self.session.pause_card(world, menu, "End the game", |_, _, menu| {
                Vec::from_iter(can_give_up.then(|| menu.button("Retry, for a life", || gives_up = true)))
            })
        });
        if gives_up {
            self.give_up(world);
        }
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

//! Time trial: one stage against the clock and a ghost, with practice. `tiltway play` is this too.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::Replay;
use tiltway::sound::Effect;
use tiltway::stage::Stage;

use super::rival::Rival;
use super::session::{Phase, Session};
use crate::game::attempt::Attempt;
use crate::game::audio::Sounds;
use crate::game::editor;
use crate::game::input::{Action, Context};
use crate::game::library::{Entry, Facts};
use crate::game::run::{Run, Watcher};
use crate::game::saves::Saves;
use crate::game::screens::found::Found;
use crate::game::screens::select::Slot;
use crate::game::screens::{Loading, Screen};
use crate::game::settings::Settings;
use crate::game::ui::*;

mod menus;

pub struct Trial {
    session: Session,
    entry: Arc<Entry>,
    /// Where it is in the stage select, if it was chosen there.
    slot: Option<Slot>,
    rival: Rival,
    watcher: Option<Watcher>,
    /// What was wrong with the latest save.
    problem: Option<String>,
    verdict: Option<Verdict>,
}

struct Verdict {
    attempt: Attempt,
    is_record: bool,
    /// The best time before this run.
    previous: Option<f64>,
}

impl Trial {
    pub fn new(entry: Arc<Entry>, stage: Arc<Stage>, more_time: bool, ghost: Option<Arc<Replay>>) -> Self {
        let watcher = entry.source.is_on_disk.then(|| Watcher::new(&stage));
        let mut session = Session::new(stage, more_time, [None]);
        session.allows_practice = true;
        Self { session, entry, slot: None, rival: Rival::given(ghost), watcher, problem: None, verdict: None }
    }

    pub fn load(world: &World, slot: Slot) -> Loading {
        let (entry, more_time) = (slot.entry().clone(), world.resource::<Settings>().more_time);
        Loading::new(&entry.name.clone(), move || {
            entry.load().map(|stage| Self { slot: Some(slot), ..Self::new(entry, stage, more_time, None) })
        })
    }

    /// A stage that is in no library.
    pub fn load_file(world: &World, file: &Path) -> Loading {
        let (path, more_time) = (file.to_owned(), world.resource::<Settings>().more_time);
        Loading::new(&file.file_name().unwrap_or_default().to_string_lossy(), move || {
            let entry = Entry::on_disk(&path);
            entry.load().map(|stage| Self::new(entry, stage, more_time, None))
        })
    }

    /// A race against the replay in a file.
    pub fn against(world: &World, file: &Path) -> Loading {
        let more_time = world.resource::<Settings>().more_time;
        Found::load(world, file, move |found| Self::new(found.entry, found.stage, more_time, Some(found.replay)))
    }

    /// Practice from a tick of a replay, which goes on as the ghost.
    pub fn taking_over(found: Found, tick: usize) -> Self {
        let more_time = found.replay.header.marks.more_time;
        let run = Run::taken_over(found.stage.clone(), more_time, &found.replay.inputs[..tick]);
        let mut trial = Self::new(found.entry, found.stage, more_time, Some(found.replay));
        (trial.session.players[0].run, trial.session.phase) = (run, Phase::Countdown { beats: 3, passed: 0.0 });
        trial
    }

    fn run(&self) -> &Run {
        &self.session.players[0].run
    }

    fn facts(&self) -> Facts {
        Facts::of(&self.session.stage)
    }

    fn best(&self, world: &World) -> Option<f64> {
        let records = world.resource::<Saves>().records();
        Some(records.best(&self.entry.key, self.facts().edition, self.run().marks().assisted)?.time)
    }

    fn obey(&mut self, world: &mut World, action: Option<Action>) {
        let run = &mut self.session.players[0].run;
        let (is_done, notice) = match action {
            Some(Action::Retry) => return self.session.restart(world, 1),
            Some(Action::Save) => (run.save(), "The run is over, so there is nothing to save."),
            Some(Action::Load) => (run.load(), "No state has been saved yet."),
            _ => return,
        };
        if !is_done {
            return world.resource_mut::<Notices>().tell(notice);
        }
        if action == Some(Action::Load) {
            (self.session.phase, self.session.is_paused) = (Phase::Countdown { beats: 1, passed: 0.0 }, false);
            self.session.players[0].aftermath = 0.0;
        }
        world.resource_mut::<Sounds>().play(Effect::Checkpoint);
    }

    fn judge(&mut self, world: &mut World, attempt: Attempt) {
        let previous = self.best(world);
        let is_record = attempt.offer(&mut world.resource_mut());
        if is_record {
            self.rival.beaten_by(&attempt.replay);
        }
        self.verdict = Some(Verdict { attempt, is_record, previous });
    }

    fn reload(&mut self, world: &mut World) {
        match self.watcher.as_ref().and_then(Watcher::poll) {
            Some(Ok(stage)) => {
                self.close(world);
                world.resource::<Saves>().print(json!({"event": "loaded", "name": stage.name}));
                (self.entry, self.problem) = (self.entry.reloaded(&stage), None);
                self.rival = Rival::given(self.rival.replay.take().filter(|_| self.rival.is_given));
                let mut session = Session::new(Arc::new(stage), world.resource::<Settings>().more_time, [None]);
                (session.phase, session.allows_practice) = (Phase::Countdown { beats: 1, passed: 0.0 }, true);
                session.is_paused = self.session.is_paused;
                self.session = session;
            }
            Some(Err(problems)) => {
                world.resource::<Saves>().print(json!({"event": "error", "message": problems.to_string()}));
                self.problem = Some(problems.to_string());
            }
            None => {}
        }
    }

    /// The best medal that the run can still win, the best time and the ghost.
    fn targets(&self, world: &World) -> Vec<Element> {
        let facts = self.facts();
        let medal = facts.medal(self.run().state().time()).zip(facts.medals);
        let medal =
            medal.map(|(rank, times)| plate().with(self::medal(rank)).with(text(clock(times[rank]), SMALL, WHITE)));
        let best = self.best(world).map(|best| plate().with(text(format!("Best {}", clock(best)), SMALL, WHITE)));
        [medal, best, self.rival.plate()].into_iter().flatten().collect()
    }
}

impl Screen for Trial {
    fn context(&self) -> Context {
        self.session.context(self.session.players[0].is_done())
    }

    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let had_results = self.session.players[0].is_done();
        self.session.is_paused |= editor::edit_on_request(world, &self.entry) && !had_results;
        self.obey(world, menu.action);
        if let Some((_, attempt)) = self.session.advance(world).pop() {
            self.judge(world, attempt);
        }
        self.rival.follow(world, &self.entry, &self.session.players[0].run);
        let has_results = self.session.players[0].is_done();
        if has_results && !had_results && self.verdict.as_ref().is_some_and(|verdict| verdict.is_record) {
            world.resource_mut::<Sounds>().play(Effect::Record);
        }
        let has_card = has_results || self.session.is_paused;
        let is_stopped = has_card || self.run().state().ending().is_some();
        let hud = self.session.hud(world, menu, |_| if is_stopped { Vec::new() } else { self.targets(world) });
        let card = has_card.then(|| if has_results { self.results(world, menu) } else { self.pause(world, menu) });
        let problem = self.problem.as_ref().map(|problem| trouble("The last good stage is still in play", problem));
        layer().with(hud).with_all(card).with(layer().pad(0.0, 8.0).align(AlignItems::Center).with_all(problem))
    }

    fn scene(&mut self, world: &mut World) -> bool {
        self.reload(world);
        self.session.draw(world, self.rival.ghost(self.run()));
        true
    }

    fn session(&mut self) -> Option<&mut Session> {
        Some(&mut self.session)
    }
}

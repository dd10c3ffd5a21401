//! Playing the stage without leaving the editor. It has no countdown, and sets no record.

use bevy::math::DVec3;
use bevy::prelude::*;
use serde_json::json;
use tiltway::physics::BALL_RADIUS;
use tiltway::sim::{Outcome, State};

use super::Editor;
use super::commands::Command;
use super::jobs::{Finding, Topic};
use super::keys::Typed;
use crate::game::audio::RunAudio;
use crate::game::input::{Action, Controls};
use crate::game::playtest::Moment;
use crate::game::run::{Pace, Run};
use crate::game::saves::Saves;
use crate::game::screens::{elapsed, outcome_words, scene, speedometer};
use crate::game::ui::*;
use crate::game::view::Seat;

const TICKS_A_POINT: u32 = 4;

pub struct Trial {
    run: Run,
    /// Where it began, if that was not the stage's start.
    from: Option<State>,
    path: Vec<DVec3>,
    ear: RunAudio,
    /// Seconds since it ended.
    aftermath: f64,
}

impl Trial {
    /// A run from anywhere but the start has no replay.
    pub fn moment(&self) -> Option<Moment> {
        self.from.is_none().then(|| Moment::at_end_of(self.run.replay()))
    }

    pub fn draw(&mut self, world: &mut World) {
        let shot = self.run.shot();
        self.ear.listen(&shot, &mut world.resource_mut());
        scene::draw(world, Seat::ALONE, shot, Vec::new());
    }
}

impl Editor {
    pub(super) fn begin_trial(&mut self, world: &mut World, is_from_aim: bool) {
        let from = is_from_aim.then(|| {
            let ((point, normal), stage) = (self.target(), &self.preview.stage);
            State::starting_at(stage, point + normal * (BALL_RADIUS + 0.01)).facing(self.camera.yaw() - stage.start.yaw)
        });
        self.handles.put_away(world);
        self.adding = None;
        self.restart(world, from);
    }

    fn restart(&mut self, world: &World, from: Option<State>) {
        let stage = self.preview.stage.clone();
        let run = Run::starting_in(from.clone().unwrap_or_else(|| State::new(&stage)), stage);
        self.trial = Some(Trial { run, from, path: Vec::new(), ear: RunAudio::default(), aftermath: 0.0 });
        world.resource::<Saves>().print(json!({"event": "go"}));
    }

    /// Goes back to editing, with the ball's path drawn.
    pub(super) fn end_trial(&mut self, world: &mut World) {
        let Some(mut trial) = self.trial.take() else { return };
        let (state, is_whole) = (trial.run.state(), trial.from.is_none());
        let outcome = state.ending().map(|ending| ending.outcome);
        let words = format!("Your run: {} at {:.2} s.", outcome.map_or("stopped", Outcome::name), state.time());
        let proof = (is_whole && outcome == Some(Outcome::Goal)).then(|| trial.run.replay());
        let finding = Finding::new(trial.run.shot().stage, TANGERINE, words);
        self.jobs.findings[Topic::Played as usize] = Some(Finding { paths: vec![trial.path], proof, ..finding });
        self.preview.forget_pose();
        world.resource_mut::<Typed>().0.clear();
    }

    pub(super) fn play(&mut self, world: &mut World, menu: &Menu) -> Element {
        let is_play_key = |command: &Command| matches!(command, Command::Play | Command::PlayHere);
        if menu.action == Some(Action::Pause) || world.resource::<Typed>().0.iter().any(is_play_key) {
            self.end_trial(world);
        }
        if let Some(trial) = self.trial.take_if(|_| menu.action == Some(Action::Retry)) {
            self.restart(world, trial.from);
        }
        let Some(Trial { run, path, aftermath, .. }) = &mut self.trial else { return layer() };
        let (stick, seconds) = (world.resource::<Controls>().tilt(None).as_dvec2(), elapsed(world));
        let ended = run.advance(seconds, Pace { game_speed: 1.0, slow_motion: false }, |state| {
            path.extend(state.tick().is_multiple_of(TICKS_A_POINT).then(|| state.position()));
            stick
        });
        if let Some(replay) = ended {
            world
                .resource::<Saves>()
                .print(json!({"event": "ended", "outcome": replay.header.outcome, "time": replay.header.time}));
        }
        let ending = run.state().ending().map(|ending| outcome_words(ending.outcome));
        *aftermath += ending.map_or(0.0, |_| seconds);
        let time = plate().with(text(clock(run.state().time()), HEADING, WHITE));
        let back = plate().with(keycap("F5")).with(text("Edit", SMALL, WHITE));
        let foot =
            row().gap(6.0).with_all([speedometer(run.state()), space(), menu.prompt(Action::Retry, "Retry"), back]);
        let middle =
            column().grow().centred().with_all(ending.map(|(words, colour)| banner(words, colour, *aftermath)));
        layer().pad(8.0, 6.0).with(row().centred().with(time)).with(middle).with(foot)
    }
}

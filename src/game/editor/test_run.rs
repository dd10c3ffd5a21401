//! Playing the stage without leaving the editor. It has no countdown, and sets no record.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;
use serde_json::json;
use tiltway::party::Mode;
use tiltway::physics::BALL_RADIUS;
use tiltway::sim::{Outcome, State};
use tiltway::stage::Stage;

use super::aim::Aim;
use super::command::EditorCommand;
use super::findings::Finding;
use super::jobs::{Jobs, Topic};
use super::keys::PressedShortcuts;
use super::state::{Editor, TestRunOf, TestedBy};
use crate::game::input::{Action, Active, Controls, InputContext};
use crate::game::json_events::JsonEvents;
use crate::game::library::StageEntry;
use crate::game::palette::SKY;
use crate::game::platform::FrameClock;
use crate::game::play::{Audible, GameSpeed, Player, ReadyPicture, Run, Shown};
use crate::game::screens::{Loading, Navigation};

const TICKS_A_POINT: u32 = 4;

/// Its entity has a [`Run`] too.
#[derive(Component)]
#[require(Audible)]
pub struct TestRun {
    /// Where it began, if that was not the stage's start.
    start: Option<State>,
    /// Where the ball has been.
    path: Vec<DVec3>,
    /// Seconds since it ended.
    pub aftermath: f64,
}

#[derive(SystemParam)]
pub struct TestRunStarter<'w, 's> {
    commands: Commands<'w, 's>,
    events: Res<'w, JsonEvents>,
}

impl TestRunStarter<'_, '_> {
    /// It replaces any test run that the editor has. With no `start`, the ball is at the stage's own.
    pub fn start(&mut self, editor: Entity, stage: &Arc<Stage>, start: Option<State>) {
        let run = match &start {
            Some(state) => Run::starting_in(state.clone(), stage.clone()),
            None => Run::new(stage.clone(), false),
        };
        self.commands.entity(editor).despawn_related::<TestedBy>().insert(InputContext::Rolling);
        self.commands.spawn((TestRun { start, path: Vec::new(), aftermath: 0.0 }, run, TestRunOf(editor)));
        self.events.print(json!({"event": "go"}));
    }

    /// A round with bots. It is a screen of its own, over the editor.
    pub fn start_round(&mut self, editor: &Editor, mode: Mode) {
        let entry = StageEntry::on_disk(editor.file.path());
        self.commands.open_screen(Loading::arena_trial(entry, editor.preview.stage.clone(), mode));
    }

    fn stop(&mut self, editor: Entity) {
        self.commands.entity(editor).despawn_related::<TestedBy>().insert(InputContext::Raw);
    }
}

/// The ball on what is aimed at, facing the way that the camera does.
pub fn start_at_aim(editor: &mut Editor, aim: &Aim) -> State {
    let point = aim.point(editor);
    let stage = &editor.preview.stage;
    let centre = point.position + point.normal * (BALL_RADIUS + 0.01);
    State::starting_at(stage, centre).facing(editor.camera.yaw_degrees() - stage.start.yaw)
}

/// Retries, or goes back to editing with the ball's path drawn.
pub fn handle_input(
    mut starter: TestRunStarter,
    editor: Single<(Entity, &mut Editor, &mut Jobs, &TestedBy), With<Active>>,
    runs: Query<(&TestRun, &Run), Without<Player>>,
    controls: Res<Controls>,
    mut shortcuts: ResMut<PressedShortcuts>,
) -> Result {
    let (entity, mut editor, mut jobs, tested_by) = editor.into_inner();
    let (test, run) = runs.get(tested_by.run())?;
    let is_play_key = |command: &EditorCommand| matches!(command, EditorCommand::Play | EditorCommand::PlayHere);
    let is_asked_to_stop = controls.action() == Some(Action::Pause) || shortcuts.0.iter().any(is_play_key);
    if is_asked_to_stop || editor.departure.is_some() {
        starter.stop(entity);
        jobs.set_finding(Topic::Played, finding_of(test, run));
        editor.preview.forget_pose();
        // The key that stopped the run must not start another.
        shortcuts.0.clear();
    } else if controls.action() == Some(Action::Retry) {
        starter.start(entity, &editor.preview.stage, test.start.clone());
    }
    Ok(())
}

fn finding_of(test: &TestRun, run: &Run) -> Finding {
    let outcome = run.outcome();
    let words = format!("Your run: {} at {:.2} s.", outcome.map_or("stopped", Outcome::name), run.state().time());
    let is_proof = run.is_from_start() && outcome == Some(Outcome::Goal);
    let proof = is_proof.then(|| run.replay());
    Finding { paths: vec![test.path.clone()], proof, ..Finding::new(run.stage(), SKY, words) }
}

pub fn step(
    tested_by: Single<&TestedBy, With<Active>>,
    mut runs: Query<(&mut TestRun, &mut Run), Without<Player>>,
    controls: Res<Controls>,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
    events: Res<JsonEvents>,
) -> Result {
    let (mut test, mut run) = runs.get_mut(tested_by.run())?;
    if !picture.is_of(run.stage()) {
        return Ok(());
    }
    let stick = controls.tilt(None).as_dvec2();
    let ended = run.advance(clock.seconds(), GameSpeed::FULL, |state| {
        if state.tick().is_multiple_of(TICKS_A_POINT) {
            test.path.push(state.position());
        }
        stick
    });
    if let Some(replay) = ended {
        events.print(json!({"event": "ended", "outcome": replay.header.outcome, "time": replay.header.time}));
    }
    if run.outcome().is_some() {
        test.aftermath += clock.seconds();
    }
    Ok(())
}

pub fn present(
    mut commands: Commands,
    tested_by: Single<&TestedBy, With<Shown>>,
    mut runs: Query<&mut Run, With<TestRun>>,
) -> Result {
    let frame = runs.get_mut(tested_by.run())?.take_frame();
    commands.entity(tested_by.run()).insert(frame);
    Ok(())
}

//! What a report would say if it were written now. It is kept where a panic's hook can reach it.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use tiltway::party::{Entrant, Match, MatchReplay, PartyInput, Setup};
use tiltway::pausing::pause_every;
use tiltway::playtest::Report;
use tiltway::replay::{Marks, Replay};
use tiltway::sim::Input;
use tiltway::stage::Stage;

use crate::game::FrameSystems;
use crate::game::platform::Shared;
use crate::game::play::party::PartyRound;
use crate::game::play::{ReplayViewer, Run, RunFrame, Shown};
use crate::game::settings::{Quality, Settings};
use crate::shipped::BUILD;

const TICKS_BETWEEN_PAUSES: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SharedEvidence>();
    app.add_systems(Startup, note_adapter.run_if(resource_exists::<RenderAdapterInfo>));
    let note_changed_settings =
        note_settings.run_if(resource_changed::<Settings>.or_eager(resource_changed::<Quality>));
    app.add_systems(Update, (note_changed_settings, note_shown_run).chain().in_set(FrameSystems::Follow));
}

#[derive(Resource, Clone, Default)]
pub struct SharedEvidence(Shared<Evidence>);

impl SharedEvidence {
    pub fn snapshot(&self) -> Evidence {
        self.0.lock().clone()
    }
}

#[derive(Clone, Default)]
pub struct Evidence {
    run: Option<ShownRun>,
    settings: Option<Settings>,
    adapter: String,
}

#[derive(Clone)]
enum ShownRun {
    /// A frame adds only its new inputs. The replay is made from them when a report is written.
    Played {
        entity: Entity,
        stage: Arc<Stage>,
        marks: Marks,
        inputs: Vec<Input>,
    },
    /// The same, for a round of a party.
    Party {
        entity: Entity,
        stage: Arc<Stage>,
        setup: Setup,
        entrants: Vec<Entrant>,
        inputs: Vec<PartyInput>,
    },
    Watched {
        replay: Arc<Replay>,
        tick: u32,
    },
}

impl Evidence {
    /// It simulates a played run again, so call it off the frame.
    pub async fn into_report(self) -> Report {
        let mut report = match self.run {
            Some(ShownRun::Played { stage, marks, inputs, .. }) => {
                let replay = Replay::of_inputs_pausing(&stage, inputs, marks).await;
                report_at(replay.header.ticks, replay)
            }
            Some(ShownRun::Party { stage, setup, entrants, inputs, .. }) => {
                let round = record_round(&stage, setup, entrants, inputs).await;
                round.map_or_else(|| Report::new(BUILD, None), |round| Report::of_match(BUILD, round))
            }
            Some(ShownRun::Watched { replay, tick }) => report_at(tick, Replay::clone(&replay)),
            None => Report::new(BUILD, None),
        };
        report.details.adapter = self.adapter;
        report.details.tester = self.settings.as_ref().and_then(|settings| settings.playtest.tester().cloned());
        // The tester's id is left out, so that a report made with the log off cannot be tied to a log.
        let settings = self.settings.map(|settings| Settings { playtest: default(), ..settings });
        report.details.settings = serde_json::to_string(&settings).unwrap_or_default();
        report
    }
}

async fn record_round(
    stage: &Stage,
    setup: Setup,
    entrants: Vec<Entrant>,
    inputs: Vec<PartyInput>,
) -> Option<MatchReplay> {
    let mut round = Match::new(stage, setup).ok()?;
    for (tick, inputs) in inputs.chunks(setup.players).enumerate() {
        pause_every(TICKS_BETWEEN_PAUSES, tick).await;
        round.step(stage, inputs);
    }
    Some(MatchReplay::new(stage, &round, entrants, inputs))
}

fn report_at(tick: u32, replay: Replay) -> Report {
    let mut report = Report::new(BUILD, Some(replay));
    report.details.tick = tick;
    report
}

fn note_adapter(evidence: Res<SharedEvidence>, info: Res<RenderAdapterInfo>) {
    evidence.0.lock().adapter = format!("{} ({}, {} {})", info.name, info.backend, info.driver, info.driver_info);
}

fn note_settings(evidence: Res<SharedEvidence>, settings: Res<Settings>, quality: Res<Quality>) {
    // The quality in use may have come from the command line.
    evidence.0.lock().settings = Some(Settings { quality: Some(*quality), ..settings.clone() });
}

/// Follows the first seat. Behind a loading cover there is no new frame, and the last run stays the one to report.
fn note_shown_run(
    evidence: Res<SharedEvidence>,
    frames: Query<(Entity, &RunFrame), Changed<RunFrame>>,
    runs: Query<&Run>,
    viewers: Query<&ReplayViewer>,
    rounds: Query<(Entity, &PartyRound), With<Shown>>,
) {
    let Some((entity, frame)) = frames.iter().find(|(_, frame)| frame.seat.index == 0) else { return };
    let mut evidence = evidence.0.lock();
    let last_frame = evidence.run.take();
    if let Ok(viewer) = viewers.get(entity) {
        let replay = viewer.staged.replay.clone();
        let tick = replay.header.ticks.min(viewer.playhead.tick() as u32);
        evidence.run = Some(ShownRun::Watched { replay, tick });
    } else if let Ok((entity, round)) = rounds.single() {
        let mut inputs = match last_frame {
            Some(ShownRun::Party { entity: last, inputs, .. }) if last == entity && !frame.news.has_jumped => inputs,
            _ => Vec::new(),
        };
        inputs.extend(round.inputs().iter().skip(inputs.len()));
        let entrants = round.series.lineup.entrants();
        let setup = round.game().setup();
        evidence.run = Some(ShownRun::Party { entity, stage: frame.stage.clone(), setup, entrants, inputs });
    } else if let Ok(run) = runs.get(entity)
        && run.is_from_start()
    {
        let mut inputs = match last_frame {
            Some(ShownRun::Played { entity: last, inputs, .. }) if last == entity && !frame.news.has_jumped => inputs,
            _ => Vec::new(),
        };
        inputs.extend(run.inputs().iter().skip(inputs.len()));
        evidence.run = Some(ShownRun::Played { entity, stage: run.stage().clone(), marks: run.marks(), inputs });
    }
}

//! Time trial: one stage against the clock and its rivals, with practice. `tiltway play` is this too.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::Replay;
use tiltway::save::{Edition, Progress};
use tiltway::source::Problems;
use tiltway::stage::Stage;

use super::reloader::StageReloader;
use super::rival::Rival;
use super::rivals::Rivals;
use crate::game::input::{Action, Active, Controls};
use crate::game::json_events::JsonEvents;
use crate::game::library::{Library, RenewRecords, Reward, StageEntry, StageSlot, StagedReplay};
use crate::game::platform::Storage;
use crate::game::play::frame::Shown;
use crate::game::play::player::{Player, Players};
use crate::game::play::run::Run;
use crate::game::play::session::{Countdown, NewSession, Playing, Restart, Session, SessionCue};
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::toast::Toast;

#[derive(Component)]
pub struct TimeTrial {
    pub entry: Arc<StageEntry>,
    /// Where the stage is in its list, if it was chosen from one.
    pub slot: Option<StageSlot>,
    pub rivals: Rivals,
    /// What is wrong with the stage's files, since their latest save.
    pub problems: Option<Problems>,
    /// Of the latest run that ended.
    pub verdict: Option<Verdict>,
    /// Whether the present run has left the start.
    has_begun: bool,
    /// Only a stage on the disk has one. Its sessions have no mode, since the mode carries on.
    reloader: Option<StageReloader<NewSession<()>>>,
}

pub struct Verdict {
    pub replay: Arc<Replay>,
    pub is_record: bool,
    /// The best time before this run.
    pub previous_best: Option<f64>,
    /// What was won on the stage before this run.
    pub previous_progress: Progress,
    /// The ghost that the run raced.
    pub rival: Option<Rival>,
    /// What the run opened.
    pub rewards: Vec<Reward>,
}

impl TimeTrial {
    /// With no `rival`, the settings choose the ghost.
    pub fn begin(
        entry: Arc<StageEntry>,
        stage: Arc<Stage>,
        more_time: bool,
        rival: Option<Arc<Replay>>,
    ) -> NewSession<Self> {
        let reloader = entry.source.is_on_disk.then(|| StageReloader::new(&stage));
        let rivals = Rivals::new(rival);
        let trial = Self { entry, slot: None, rivals, problems: None, verdict: None, has_begun: false, reloader };
        let mut new = NewSession::new(trial, stage, more_time, [None]);
        new.session.allows_practice = true;
        new
    }

    pub async fn load(slot: StageSlot, more_time: bool) -> Result<NewSession<Self>, Problems> {
        let entry = slot.entry().clone();
        let stage = entry.load_pausing().await?;
        let mut new = Self::begin(entry, stage, more_time, None);
        new.mode.slot = Some(slot);
        Ok(new)
    }

    /// A race against another player's ghost.
    pub fn against(ghost: StagedReplay, player_name: &str, more_time: bool) -> NewSession<Self> {
        let mut new = Self::begin(ghost.entry, ghost.stage, more_time, None);
        new.mode.rivals.pick(ghost.replay, player_name);
        new
    }

    /// Practice from a tick of a replay, which goes on as the ghost.
    pub fn take_over(staged: StagedReplay, tick: usize) -> NewSession<Self> {
        let more_time = staged.replay.header.marks.more_time;
        let run = Run::taken_over(staged.stage.clone(), more_time, &staged.replay.inputs[..tick]);
        let mut new = Self::begin(staged.entry, staged.stage, more_time, Some(staged.replay));
        new.players = vec![(Player::default(), run)];
        new.session.count_down(Countdown::Full);
        new
    }

    /// The record that a run is up against. Assisted runs have their own.
    pub fn best_time(&self, run: &Run, saves: &Saves) -> Option<f64> {
        let edition = Edition::of(run.stage());
        let best = saves.records().best(&self.entry.key, edition, run.marks().assisted)?;
        Some(best.time)
    }
}

/// The stage may be in no library, or have joined it since the game started.
pub fn renew_records(added: On<Add, TimeTrial>, mut commands: Commands, trials: Query<&TimeTrial>) {
    if let Ok(trial) = trials.get(added.entity) {
        commands.trigger(RenewRecords(vec![trial.entry.clone()]));
    }
}

/// It goes on under a menu, so that a designer sees each save whatever is open.
pub fn take_reloaded_stage(
    mut commands: Commands,
    trial: Single<(Entity, &mut TimeTrial, &Session), With<Shown>>,
    settings: Res<Settings>,
    events: Res<JsonEvents>,
) {
    let (entity, mut trial, session) = trial.into_inner();
    let Some(reloader) = &mut trial.reloader else { return };
    if let Some(error) = reloader.watcher.take_error() {
        commands.trigger(Toast::new(error.to_string()));
    }
    if reloader.take_change() {
        let more_time = settings.more_time;
        reloader.reload(async move |stage| NewSession::new((), stage, more_time, [None]));
    }
    match reloader.poll() {
        Some(Ok(mut new)) => {
            events.print(json!({"event": "loaded", "name": new.session.stage.name}));
            trial.entry = trial.entry.reloaded(&new.session.stage);
            trial.problems = None;
            trial.rivals.forget_unless_picked();
            commands.trigger(RenewRecords(vec![trial.entry.clone()]));
            new.session.allows_practice = true;
            new.session.count_down(Countdown::Short);
            new.session.is_paused = session.is_paused;
            commands.entity(entity).despawn_related::<Players>().insert(new.into_bundle());
        }
        Some(Err(problems)) => {
            events.print(json!({"event": "error", "message": problems.to_string()}));
            trial.problems = Some(problems);
        }
        None => {}
    }
}

/// Retries, and saves and loads states.
pub fn handle_input(
    mut commands: Commands,
    trial: Single<(Entity, &mut Session, &Players), Playing<TimeTrial>>,
    mut runs: Query<(&mut Player, &mut Run)>,
    controls: Res<Controls>,
) -> Result {
    let (entity, mut session, players) = trial.into_inner();
    let (mut player, mut run) = runs.get_mut(players.first())?;
    match controls.action() {
        Some(Action::Retry) => commands.trigger(Restart { entity, countdown: Countdown::Short }),
        Some(Action::Save) => {
            if run.save() {
                commands.trigger(SessionCue::StateSavedOrLoaded);
            } else {
                commands.trigger(Toast::new("The run is over, so there is nothing to save."));
            }
        }
        Some(Action::Load) => {
            if run.load() {
                player.aftermath = 0.0;
                session.count_down(Countdown::Short);
                commands.trigger(SessionCue::StateSavedOrLoaded);
            } else {
                commands.trigger(Toast::new("No state has been saved yet."));
            }
        }
        _ => {}
    }
    Ok(())
}

/// Counts each run as it leaves the start, unless it is practice.
pub fn count_attempt(
    trial: Single<(&mut TimeTrial, &Players), With<Active>>,
    runs: Query<&Run>,
    mut saves: ResMut<Saves>,
) -> Result {
    let (mut trial, players) = trial.into_inner();
    let run = runs.get(players.first())?;
    let has_begun = run.state().tick() > 0;
    if has_begun && !trial.has_begun && !run.marks().practice {
        saves.change_records(|records| records.count_attempt(&trial.entry.key));
    }
    trial.has_begun = has_begun;
    Ok(())
}

/// Offers a run to the records as it ends, and gives the results once its end has been watched.
pub fn judge(
    mut commands: Commands,
    trial: Single<(&mut TimeTrial, &mut Session, &Players), With<Active>>,
    mut runs: Query<(&mut Player, &Run)>,
    mut saves: ResMut<Saves>,
    library: Res<Library>,
    settings: Res<Settings>,
) -> Result {
    let (mut trial, mut session, players) = trial.into_inner();
    let (mut player, run) = runs.get_mut(players.first())?;
    if let Some(ended) = player.unjudged.take() {
        let previous_best = trial.best_time(run, &saves);
        let before = saves.records().clone();
        let is_record = ended.offer(&mut saves);
        if is_record {
            trial.rivals.accept_record(&ended.replay);
        }
        let rewards = if settings.open_all_stages { Vec::new() } else { library.rewards(&before, saves.records()) };
        trial.verdict = Some(Verdict {
            replay: ended.replay,
            is_record,
            previous_best,
            previous_progress: before.progress(&trial.entry.key),
            rival: trial.rivals.racing.first().cloned(),
            rewards,
        });
    }
    let is_record = trial.verdict.as_ref().is_some_and(|verdict| verdict.is_record);
    if player.is_done() && !session.has_results && is_record {
        commands.trigger(SessionCue::NewRecord);
    }
    // A rewind from the results goes back into the run.
    session.has_results = player.is_done();
    Ok(())
}

pub fn follow_rivals(
    trial: Single<(&mut TimeTrial, &mut Session, &Players), With<Shown>>,
    runs: Query<&Run>,
    settings: Res<Settings>,
    saves: Res<Saves>,
    storage: Res<Storage>,
) -> Result {
    let (trial, mut session, players) = trial.into_inner();
    let trial = trial.into_inner();
    let run = runs.get(players.first())?;
    trial.rivals.fetch(&trial.entry, &session.stage, saves.records(), &storage);
    trial.rivals.choose(&settings, saves.records().progress(&trial.entry.key).medal);
    session.ghosts.clear();
    // The rivals leave when the player's run ends.
    if run.outcome().is_none() {
        for rival in &mut trial.rivals.racing {
            rival.measure_gap(run);
            session.ghosts.push(rival.ghost(run));
        }
    }
    Ok(())
}

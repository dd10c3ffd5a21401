//! A player of a session, and what becomes of each of their runs.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::{Header, Replay};
use tiltway::save::{Edition, Record};
use tiltway::sim::Outcome;
use tiltway::stage::Stage;

use super::frame::Audible;
use super::run::Run;
use crate::game::input::Device;
use crate::game::json_events::JsonEvents;
use crate::game::library::record_key;
use crate::game::saves::Saves;

/// How long the end of a run is watched before anything covers it, in seconds.
const AFTERMATH: f64 = 1.3;

/// Its entity has a [`Run`] too.
#[derive(Component, Default)]
#[require(Audible)]
pub struct Player {
    /// None for a lone player, who steers with whatever was last used.
    pub device: Option<Device>,
    /// Seconds that a racer spent on earlier tries.
    pub earlier_tries: f64,
    /// Seconds since the run ended.
    pub aftermath: f64,
    /// A run that has ended, until the mode takes it to judge it.
    pub(super) unjudged: Option<RecordedRun>,
}

/// The session that a player belongs to.
#[derive(Component)]
#[relationship(relationship_target = Players)]
pub struct PlayerOf(Entity);

/// A session's players, in the order of their seats. They are despawned with it.
#[derive(Component)]
#[relationship_target(relationship = PlayerOf, linked_spawn)]
pub struct Players(Vec<Entity>);

impl Players {
    /// The only player of a mode for one.
    pub fn first(&self) -> Entity {
        self.0[0]
    }
}

impl Player {
    /// The time on this player's clock.
    pub fn time(&self, run: &Run) -> f64 {
        self.earlier_tries + run.state().time()
    }

    /// Whether the run has ended, and its end has been watched.
    pub fn is_done(&self) -> bool {
        self.aftermath > AFTERMATH
    }

    pub(super) fn retry(&mut self, run: &mut Run, more_time: bool, archive: &mut RunArchive) {
        archive.keep_if_under_way(self, run);
        run.retry(more_time);
        self.aftermath = 0.0;
        self.unjudged = None;
    }
}

/// Sent for every run that ends or is given up.
#[derive(Message, Clone)]
pub struct RecordedRun {
    pub stage: Arc<Stage>,
    /// It has no outcome if the run was given up.
    pub replay: Arc<Replay>,
    /// Where the replay is being written.
    pub file: PathBuf,
    /// Any seat of a race may be a guest's.
    pub is_of_a_race: bool,
}

impl RecordedRun {
    pub fn has_ended(&self) -> bool {
        self.replay.header.outcome.is_some()
    }

    /// Offers its time to the records, and says whether it is a new one.
    pub(super) fn offer(&self, saves: &mut Saves) -> bool {
        let header = &self.replay.header;
        if !may_set_record(header) {
            return false;
        }
        let edition = Edition { fingerprint: header.fingerprint, physics: header.physics };
        let mut record = Record::new(edition, header.marks.assisted, header.time, header.score.into());
        record.replay = self.file.file_name().map(|name| name.to_string_lossy().into());
        saves.offer(&record_key(header.stage_id.as_deref(), &header.stage_name), record)
    }
}

pub fn may_set_record(header: &Header) -> bool {
    header.outcome == Some(Outcome::Goal) && !header.marks.practice && !header.marks.simulated
}

/// Saves a run's replay, and sends its [`RecordedRun`].
#[derive(SystemParam)]
pub(super) struct RunArchive<'w> {
    saves: ResMut<'w, Saves>,
    recorded: MessageWriter<'w, RecordedRun>,
}

impl RunArchive<'_> {
    pub fn keep(&mut self, player: &Player, stage: &Arc<Stage>, replay: Replay) -> RecordedRun {
        let replay = Arc::new(replay);
        let file = self.saves.keep_replay(replay.clone());
        let recorded = RecordedRun { stage: stage.clone(), replay, file, is_of_a_race: player.device.is_some() };
        self.recorded.write(recorded.clone());
        recorded
    }

    fn keep_if_under_way(&mut self, player: &Player, run: &Run) {
        if run.is_under_way() {
            self.keep(player, run.stage(), run.replay());
        }
    }
}

/// Leaving a stage, reloading it and quitting all despawn its players.
pub(super) fn keep_abandoned_run(despawn: On<Despawn, Player>, runs: Query<(&Player, &Run)>, mut archive: RunArchive) {
    if let Ok((player, run)) = runs.get(despawn.entity) {
        archive.keep_if_under_way(player, run);
    }
}

pub(super) fn print_endings(mut recorded: MessageReader<RecordedRun>, events: Res<JsonEvents>) {
    for run in recorded.read().filter(|run| run.has_ended()) {
        let header = &run.replay.header;
        let path = run.file.to_string_lossy();
        events.print(json!({"event": "ended", "outcome": header.outcome, "time": header.time, "replay": path}));
    }
}

//! Every run that ends or is given up is announced as an [`Attempt`], and its replay is kept.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::{Header, Replay};
use tiltway::save::{Edition, Record};
use tiltway::sim::Outcome;
use tiltway::stage::Stage;

use super::library::key;
use super::saves::Saves;

#[derive(Message, Clone)]
pub struct Attempt {
    pub stage: Arc<Stage>,
    /// It has no outcome if the run was abandoned.
    pub replay: Arc<Replay>,
    /// Where the replay is being written.
    pub file: PathBuf,
}

/// Whether a run may set a record.
pub fn counts(header: &Header) -> bool {
    header.outcome == Some(Outcome::Goal) && !header.marks.practice && !header.marks.simulated
}

impl Attempt {
    pub fn announce(world: &mut World, stage: &Arc<Stage>, replay: Replay) -> Self {
        let file = world.resource_mut::<Saves>().name_replay(&replay.header.stage_name);
        let attempt = Self { stage: stage.clone(), replay: Arc::new(replay), file };
        // It is queued now, so that it is on the disk before any record that names it.
        world.resource::<Saves>().write_replay(attempt.replay.clone(), attempt.file.clone());
        world.write_message(attempt.clone());
        attempt
    }

    /// Offers its time to the records, and says whether it is a new one.
    pub fn offer(&self, saves: &mut Saves) -> bool {
        let header = &self.replay.header;
        let edition = Edition { fingerprint: header.fingerprint, physics: header.physics };
        let mut record = Record::new(edition, header.marks.assisted, header.time, header.score.into());
        record.replay = self.file.file_name().map(|name| name.to_string_lossy().into());
        counts(header) && saves.offer(&key(header.stage_id.as_deref(), &header.stage_name), record)
    }
}

pub fn print_endings(mut attempts: MessageReader<Attempt>, saves: Res<Saves>) {
    for Attempt { replay, file, .. } in attempts.read() {
        if let Some(outcome) = replay.header.outcome {
            let (time, path) = (replay.header.time, file.to_string_lossy());
            saves.print(json!({"event": "ended", "outcome": outcome, "time": time, "replay": path}));
        }
    }
}

//! The ghost of a time trial. It is only a track of positions, so it cannot touch the run.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::scene::TICK;

use crate::game::library::StageEntry;
use crate::game::palette::WHITE;
use crate::game::platform::{Storage, Task};
use crate::game::play::frame::Ghost;
use crate::game::play::run::Run;
use crate::game::saves::Saves;
use crate::game::settings::GhostChoice;

#[derive(Default)]
pub struct Rival {
    pub replay: Option<Arc<Replay>>,
    /// A replay that the player picked stays, whatever the settings say.
    pub is_picked: bool,
    /// How far behind the rival the player is, in seconds.
    pub gap: f64,
    /// The setting that `replay` was fetched for.
    choice: Option<GhostChoice>,
    fetching: Option<Task<Option<Replay>>>,
}

impl Rival {
    /// With no replay picked, it follows the settings.
    pub(super) fn new(picked: Option<Arc<Replay>>) -> Self {
        Self { is_picked: picked.is_some(), replay: picked, ..default() }
    }

    /// A rival that the settings chose is fetched again, since the stage is another edition now.
    pub(super) fn forget_unless_picked(&mut self) {
        if !self.is_picked {
            *self = Self::default();
        }
    }

    pub(super) fn accept_record(&mut self, record: &Arc<Replay>) {
        if self.choice == Some(GhostChoice::Best) {
            self.replay = Some(record.clone());
            self.fetching = None;
        }
    }

    /// Fetches the replay that the settings ask for, in the background.
    pub(super) fn follow_choice(
        &mut self,
        choice: GhostChoice,
        entry: &Arc<StageEntry>,
        saves: &Saves,
        storage: &Storage,
    ) {
        if !self.is_picked && self.choice != Some(choice) {
            self.choice = Some(choice);
            let best = best_replay_path(entry, saves, storage);
            let entry = entry.clone();
            let storage = storage.clone();
            self.fetching = Some(Task::spawn(move || match choice {
                GhostChoice::Off => None,
                GhostChoice::Best => storage.read_replay(&best?).ok(),
                GhostChoice::Proof => entry.proof(),
            }));
        }
        if let Some(Ok(fetched)) = Task::take_result(&mut self.fetching) {
            self.replay = fetched.map(Arc::new);
        }
    }

    pub(super) fn measure_gap(&mut self, run: &Run) {
        let Some(replay) = self.racing_replay(run) else { return };
        let time = run.state().time();
        if time > 0.0 {
            let (rival_time, _) = replay.time_near(run.state().position(), time - self.gap);
            self.gap = time - rival_time;
        } else {
            self.gap = 0.0;
        }
    }

    pub(super) fn ghost(&self, run: &Run) -> Option<Ghost> {
        let replay = self.racing_replay(run)?;
        let drawn_time = (run.state().time() - (1.0 - run.fraction()) * TICK).max(0.0);
        Some(Ghost { position: replay.position_at(drawn_time), tint: WHITE })
    }

    /// The rival leaves when the player's run ends.
    fn racing_replay(&self, run: &Run) -> Option<&Replay> {
        self.replay.as_deref().filter(|_| run.outcome().is_none())
    }
}

/// The best run on this very stage or, failing that, on it under older physics.
fn best_replay_path(entry: &StageEntry, saves: &Saves, storage: &Storage) -> Option<PathBuf> {
    let edition = entry.facts()?.edition;
    let records = saves.records().all(&entry.key).iter();
    let on_this_stage = records.filter(|record| record.edition.fingerprint == edition.fingerprint);
    let best = on_this_stage.min_by_key(|record| (record.edition != edition, record.assisted))?;
    Some(storage.replays_folder().join(best.replay.as_ref()?))
}

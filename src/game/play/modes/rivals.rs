//! Chooses the ghosts of a time trial, from the stage's proofs and the player's best run.

use std::path::PathBuf;
use std::sync::Arc;

use tiltway::replay::Replay;
use tiltway::save::{Medal, MedalTimes, Records};
use tiltway::sim::Outcome;
use tiltway::stage::Stage;

use super::rival::{Rival, RivalKind};
use crate::game::library::StageEntry;
use crate::game::platform::{Storage, Task};
use crate::game::settings::{GhostChoice, Settings};

#[derive(Default)]
pub struct Rivals {
    /// The one that was chosen, and then the player's best if that is wanted too.
    pub racing: Vec<Rival>,
    /// A replay that the player picked stays, whatever the settings say.
    picked: Option<Rival>,
    /// None until they have been fetched.
    replays: Option<StageReplays>,
    fetching: Option<Task<StageReplays>>,
    /// A record of this session, which may be newer than what was fetched.
    new_record: Option<Arc<Replay>>,
}

/// The runs that can be a stage's ghosts.
struct StageReplays {
    medals: MedalTimes,
    /// Those that win the stage as it is now.
    proofs: Vec<Arc<Replay>>,
    example: Option<Arc<Replay>>,
    best: Option<Arc<Replay>>,
}

impl Rivals {
    /// With no replay picked, they follow the settings.
    pub(super) fn new(picked: Option<Arc<Replay>>) -> Self {
        Self { picked: picked.map(|replay| Rival::new(RivalKind::Picked, &replay)), ..Self::default() }
    }

    /// Races another player's ghost from now on.
    pub fn pick(&mut self, ghost: Arc<Replay>, player_name: &str) {
        self.picked = Some(Rival::of_player(&ghost, player_name));
    }

    pub fn is_picked(&self) -> bool {
        self.picked.is_some()
    }

    /// Has the replays fetched again, since the stage is another edition now.
    pub(super) fn forget_unless_picked(&mut self) {
        *self = Self { picked: self.picked.take(), ..Self::default() };
    }

    pub(super) fn accept_record(&mut self, record: &Arc<Replay>) {
        self.new_record = Some(record.clone());
    }

    /// Reads the stage's replays in the background, once.
    pub(super) fn fetch(&mut self, entry: &Arc<StageEntry>, stage: &Arc<Stage>, records: &Records, storage: &Storage) {
        if self.replays.is_some() {
            return;
        }
        let task = self.fetching.get_or_insert_with(|| {
            let best = best_replay_path(entry, records, storage);
            let entry = entry.clone();
            let stage = stage.clone();
            let storage = storage.clone();
            Task::pausing(async move || {
                let best = best.and_then(|path| storage.read_replay(&path).ok());
                StageReplays::read(&entry, &stage, best).await
            })
        });
        self.replays = task.poll().and_then(Result::ok);
    }

    /// Lines up the rivals that the settings ask for, given the best medal that is won. One that stays keeps its gap.
    pub(super) fn choose(&mut self, settings: &Settings, won: Option<Medal>) {
        let best = self.new_record.as_ref().or_else(|| self.replays.as_ref()?.best.as_ref());
        let best = best.map(|best| Rival::new(RivalKind::Best, best));
        let chosen = match (&self.picked, &self.replays) {
            (Some(picked), _) => Some(picked.clone()),
            (None, Some(replays)) => replays.rival(settings.ghost, won, best.clone()),
            (None, None) => None,
        };
        let is_best_chosen = chosen.as_ref().is_some_and(|chosen| chosen.kind == RivalKind::Best);
        let best = best.filter(|_| settings.best_ghost_too && !is_best_chosen);
        let kept = |new: Rival| self.racing.iter().find(|old| old.is_same_as(&new)).cloned().unwrap_or(new);
        self.racing = chosen.into_iter().chain(best).map(kept).collect();
    }
}

impl StageReplays {
    async fn read(entry: &StageEntry, stage: &Stage, best: Option<Replay>) -> Self {
        let wins = |proof: &Replay| proof.is_of(stage) && proof.header.outcome == Some(Outcome::Goal);
        let proofs = entry.proofs().await.into_iter().filter(wins).map(Arc::new).collect();
        let example = entry.proof().await.map(Arc::new);
        Self { medals: MedalTimes::of(stage), proofs, example, best: best.map(Arc::new) }
    }

    fn rival(&self, choice: GhostChoice, won: Option<Medal>, best: Option<Rival>) -> Option<Rival> {
        match choice {
            GhostChoice::Off => None,
            GhostChoice::Best => best,
            GhostChoice::Proof => Some(Rival::new(RivalKind::Example, self.example.as_ref()?)),
            GhostChoice::Bronze => self.holder_of(Medal::Bronze),
            GhostChoice::Silver => self.holder_of(Medal::Silver),
            GhostChoice::Gold => self.holder_of(Medal::Gold),
            GhostChoice::Author => self.holder_of(Medal::Author),
            GhostChoice::Next => {
                let next = self.medals.next_after(won).and_then(|(medal, _)| self.holder_of(medal));
                // A medal outlasts a change to the stage, and the run that won it does not.
                next.or(best).or_else(|| self.holder_of(won?))
            }
        }
    }

    /// The slowest proof that wins the medal. One that takes a warp goal serves only if no other does.
    fn holder_of(&self, medal: Medal) -> Option<Rival> {
        self.medals.time(medal)?;
        let winners = self.proofs.iter().filter(|proof| self.medals.won_by(proof.header.time) >= Some(medal));
        let slowest = winners.max_by_key(|proof| (proof.header.warp <= 1, proof.header.ticks))?;
        Some(Rival::new(RivalKind::Medal(medal), slowest))
    }
}

/// The best run on this very stage or, failing that, on it under older physics.
fn best_replay_path(entry: &StageEntry, records: &Records, storage: &Storage) -> Option<PathBuf> {
    let edition = entry.facts()?.edition;
    let on_this_stage =
        records.all(&entry.key).iter().filter(|record| record.edition.fingerprint == edition.fingerprint);
    let best = on_this_stage.min_by_key(|record| (record.edition != edition, record.assisted))?;
    Some(storage.replays_folder().join(best.replay.as_ref()?))
}

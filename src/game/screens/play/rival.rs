//! The ghost of a time trial. It is only a track of positions, so it cannot touch the run.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::scene::TICK;

use crate::game::library::Entry;
use crate::game::run::Run;
use crate::game::saves::Saves;
use crate::game::settings::{GhostChoice, Settings};
use crate::game::ui::*;
use crate::game::view::Ghost;

#[derive(Default)]
pub struct Rival {
    pub replay: Option<Arc<Replay>>,
    /// A replay that the player picked stays, whatever the settings say.
    pub is_given: bool,
    /// The setting that `replay` was fetched for.
    choice: Option<GhostChoice>,
    /// How far behind the player is, in seconds.
    gap: f64,
}

impl Rival {
    pub fn given(replay: Option<Arc<Replay>>) -> Self {
        Self { is_given: replay.is_some(), replay, ..default() }
    }

    pub fn beaten_by(&mut self, record: &Arc<Replay>) {
        if self.choice == Some(GhostChoice::Best) {
            self.replay = Some(record.clone());
        }
    }

    pub fn follow(&mut self, world: &World, entry: &Entry, run: &Run) {
        let choice = world.resource::<Settings>().ghost;
        if !self.is_given && self.choice.replace(choice) != Some(choice) {
            self.replay = match choice {
                GhostChoice::Off => None,
                GhostChoice::Best => best(world.resource(), entry),
                GhostChoice::Proof => entry.proof(),
            }
            .map(Arc::new);
        }
        let (state, time) = (run.state(), run.state().time());
        if let Some(replay) = self.replay.as_ref().filter(|_| state.ending().is_none()) {
            self.gap = if time > 0.0 { time - replay.time_near(state.position(), time - self.gap).0 } else { 0.0 };
        }
    }

    pub fn ghost(&self, run: &Run) -> Option<Ghost> {
        let replay = self.replay.as_ref().filter(|_| run.state().ending().is_none())?;
        let time = (run.state().time() - (1.0 - run.share()) * TICK).max(0.0);
        Some(Ghost { position: replay.position_at(time), tint: WHITE })
    }

    pub fn plate(&self) -> Option<Element> {
        let (gap, colour) = gap(self.gap);
        self.replay.as_ref().map(|_| plate().with(text("Ghost", SMALL, WHITE)).with(text(gap, BODY, colour)))
    }
}

/// The best run on this very stage or, failing that, on it under older physics.
fn best(saves: &Saves, entry: &Entry) -> Option<Replay> {
    let edition = entry.facts()?.edition;
    let same_stage = saves.records().all(&entry.key).iter().filter(|it| it.edition.fingerprint == edition.fingerprint);
    let record = same_stage.min_by_key(|it| (it.edition != edition, it.assisted))?;
    Replay::read(&saves.replays().join(record.replay.as_ref()?)).ok()
}

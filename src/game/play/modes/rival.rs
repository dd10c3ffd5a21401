//! One ghost of a time trial. It is only a track of positions, so it cannot touch the run.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::save::Medal;
use tiltway::scene::TICK;

use super::gap::Gap;
use crate::game::palette::{SKY, WHITE, medal_colour};
use crate::game::play::frame::{Character, Ghost, GhostRunner, Trail};
use crate::game::play::run::Run;

/// Seconds of the replay from one bead of its trail to the next.
const BEAD_SECONDS: f64 = 0.12;

/// Whose run a ghost is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RivalKind {
    /// The character who holds this medal's time.
    Medal(Medal),
    Best,
    /// The stage's own proof.
    Example,
    /// A replay that the player picked.
    Picked,
}

impl RivalKind {
    pub fn colour(self) -> Color {
        match self {
            Self::Medal(medal) => medal_colour(medal),
            Self::Best => SKY,
            Self::Example | Self::Picked => WHITE,
        }
    }
}

#[derive(Clone)]
pub struct Rival {
    pub kind: RivalKind,
    pub replay: Arc<Replay>,
    /// Whose it is, if it came from a board.
    pub player_name: Option<Arc<str>>,
    gap: Gap,
}

impl Rival {
    pub(super) fn new(kind: RivalKind, replay: &Arc<Replay>) -> Self {
        Self { kind, replay: replay.clone(), player_name: None, gap: Gap::default() }
    }

    pub(super) fn of_player(replay: &Arc<Replay>, name: &str) -> Self {
        Self { player_name: Some(name.into()), ..Self::new(RivalKind::Picked, replay) }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && Arc::ptr_eq(&self.replay, &other.replay)
    }

    /// How far behind the rival the player is, in seconds.
    pub fn gap(&self) -> f64 {
        self.gap.seconds
    }

    pub(super) fn measure_gap(&mut self, run: &Run) {
        self.gap.measure(&self.replay, run.state().time(), run.state().position());
    }

    pub(super) fn ghost(&self, run: &Run) -> Ghost {
        let time = (run.state().time() - (1.0 - run.fraction()) * TICK).max(0.0);
        let position = self.replay.position_at(time);
        let character = match self.kind {
            RivalKind::Medal(medal) => Character::Rival(medal),
            RivalKind::Best | RivalKind::Example | RivalKind::Picked => Character::Player,
        };
        let velocity = (position - self.replay.position_at(time - BEAD_SECONDS)) / BEAD_SECONDS;
        let runner = GhostRunner { character, velocity, down: self.replay.down_at(time) };
        Ghost { runner: Some(runner), trail: Some(self.trail(time)), ..Ghost::new(position, self.kind.colour()) }
    }

    /// The beads are at fixed moments of the replay, so that they lie still.
    fn trail(&self, time: f64) -> Trail {
        let beads_dropped = time / BEAD_SECONDS;
        let bead = |age: usize| self.replay.position_at((beads_dropped.floor() - age as f64) * BEAD_SECONDS);
        Trail { beads: std::array::from_fn(bead), fraction: beads_dropped.fract() }
    }
}

//! A match's whole state, as a hash and as bytes.

use serde::{Deserialize, Serialize};

use super::player::Player;
use super::round::RoundState;
use super::sumo::FULL_CHARGE;
use super::{Match, RULES_VERSION};
use crate::math::Hasher;
use crate::replay::{Envelope, ReadError};
use crate::sim::{Crowd, PHYSICS_VERSION};
use crate::stage::Stage;

const ENVELOPE: Envelope = Envelope { signature: b"TILTWAY MATCH STATE\n", format: 1 };
/// No count in a real match comes near this, and none that is below it can overflow.
const MOST_COUNTED: u32 = u32::MAX / 2;

/// Why a saved match cannot be restored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    #[error("it is not a saved match, or it is damaged")]
    Damaged,
    #[error("it was saved by another version of Tiltway, whose physics or rules differ")]
    OtherVersion,
    #[error("it was saved on another stage, or on another version of this one")]
    OtherStage,
}

#[derive(Serialize, Deserialize)]
struct SavedMatch<C> {
    physics: u32,
    rules: u32,
    fingerprint: u64,
    /// A state names objects by their places in the file, so scenery counts too.
    objects: usize,
    crowd: C,
    round: RoundState,
}

impl Match {
    /// A hash of all that can affect a later tick, but for the count of work. No label, look or scenery changes it.
    pub fn hash(&self, stage: &Stage) -> u64 {
        let mut hasher = Hasher::default();
        self.crowd.hash(stage, &mut hasher);
        hasher.data(&self.rules);
        hasher.finish()
    }

    /// All of it but the latest tick's events, as bytes that are the same on every platform.
    pub fn save(&self, stage: &Stage) -> Vec<u8> {
        ENVELOPE.seal(&SavedMatch {
            physics: PHYSICS_VERSION,
            rules: RULES_VERSION,
            fingerprint: stage.fingerprint(),
            objects: stage.objects.len(),
            crowd: &self.crowd,
            round: self.rules.clone(),
        })
    }

    /// Undoes [`save`](Self::save). The match goes on exactly as the one that was saved does.
    pub fn restore(stage: &Stage, bytes: &[u8]) -> Result<Self, RestoreError> {
        let saved: SavedMatch<Crowd> = ENVELOPE.open(bytes).map_err(|error| match error {
            ReadError::Newer { .. } => RestoreError::OtherVersion,
            _ => RestoreError::Damaged,
        })?;
        if saved.physics != PHYSICS_VERSION || saved.rules != RULES_VERSION {
            return Err(RestoreError::OtherVersion);
        }
        if saved.fingerprint != stage.fingerprint() || saved.objects != stage.objects.len() {
            return Err(RestoreError::OtherStage);
        }
        let restored = Self::of(saved.crowd, saved.round);
        if restored.fits(stage) { Ok(restored) } else { Err(RestoreError::Damaged) }
    }

    fn fits(&self, stage: &Stage) -> bool {
        let setup = self.setup();
        let is_sound = |player: &Player| {
            let counts = [player.falls, player.race.laps];
            counts.iter().all(|&count| count < MOST_COUNTED)
                && player.charge <= FULL_CHARGE
                && player.score.unsigned_abs() <= u32::MAX.into()
                && player.race.checkpoints <= stage.party.checkpoints.len()
                && player.last_touch.is_none_or(|other| other < setup.players)
        };
        setup.check(stage).is_ok()
            && self.crowd.balls.len() == setup.players
            && self.crowd.fits(stage)
            && self.tick() < MOST_COUNTED
            && self.flight() < stage.party.flights
            && self.wind().length() <= 2.0 * stage.party.top_wind
            && self.rules.players.iter().all(is_sound)
    }
}

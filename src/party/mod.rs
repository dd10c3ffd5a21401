//! Several balls on one stage: the four modes, their bots, and recordings of them.
//!
//! A [`Match`] is one round. Like a lone run it depends only on its stage and its inputs, so a clone of it is a saved
//! game, and two machines that give it the same inputs have the same [`hash`](Match::hash).
//!
//! ```
//! use tiltway::party::{Bots, Match, Mode, PartyInput, Setup, Skill};
//! # let text = "format = 1\nname = 'Runway'\nstart.position = [0, 0.5, -1]\nobject = [\
//! #   { id = 'road', shape.track.path = [{ straight = 20 }] }, { parent = 'road', at = 18, goal.model = 'gate' }]";
//! # let files = tiltway::source::Memory([("runway.toml".into(), text.into())].into());
//! # let stage = tiltway::stage::Stage::load(&files, "runway.toml".as_ref())?;
//!
//! let setup = Setup::new(Mode::Race, 2, 7);
//! let mut round = Match::new(&stage, setup)?;
//! let mut bots = Bots::new(&stage, setup, &[]);
//! while !round.is_over() {
//!     let inputs = [PartyInput::default(), bots.input(&stage, &round, 1, Skill::Expert)];
//!     round.step(&stage, &inputs);
//! }
//! assert_eq!(round.ranking(), [1, 0]);
//!
//! let restored = Match::restore(&stage, &round.save(&stage))?;
//! assert_eq!(restored.hash(&stage), round.hash(&stage));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bots;
mod event;
mod ground;
mod hunt;
mod player;
mod race;
mod replay;
mod round;
mod saving;
mod setup;
mod sumo;
mod target;
mod trial;
mod wings;

pub use bots::Bots;
pub use event::MatchEvent;
pub use player::Standing;
pub use replay::{Entrant, MatchHeader, MatchMismatch, MatchReplay};
pub use round::Match;
pub use saving::RestoreError;
pub use setup::{PartyInput, Setup, SetupError};
pub use trial::{UnfitArena, try_arena};
pub use wings::Wings;

pub use crate::solver::Skill;
pub use crate::stage::Mode;

/// The most balls that a match can have.
pub const MOST_PLAYERS: usize = crate::physics::MOST_BALLS;
/// Raise this whenever the same stage and inputs can give another match. Recordings name it.
pub const RULES_VERSION: u32 = 1;

/// The whole number of ticks that is nearest to so many seconds.
const fn ticks(seconds: f64) -> u32 {
    (seconds * crate::scene::TICK_RATE as f64 + 0.5) as u32
}

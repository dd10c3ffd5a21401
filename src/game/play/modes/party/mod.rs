//! Party: rounds of a match, in which the balls meet. `docs/party.md` describes it.

mod filmed;
mod hunt_record;
mod lineup;
mod pads;
mod recording;
mod reloading;
mod round;
mod rumble;
mod scene;
mod series;
mod viewer;

pub use filmed::CallOut;
pub use hunt_record::{HuntVerdict, best_hunt};
pub use lineup::{Contestant, Driver, Lineup, MOST_HUMANS};
pub(in crate::game::play) use pads::follow_devices;
pub(in crate::game::play) use reloading::take_reloaded_stage;
pub use round::{NewRound, PartyRound, RoundEnding, RoundError};
pub(in crate::game::play) use round::{judge, keep_abandoned_round, present_round, step_round};
pub(in crate::game::play) use rumble::shake_pads;
pub use scene::{MatchScene, ViewOf};
pub use series::{Fixture, Series, points_for, trial_players};
pub use viewer::MatchViewer;
pub(in crate::game::play) use viewer::{advance_viewer, handle_viewer_input, present_viewer};

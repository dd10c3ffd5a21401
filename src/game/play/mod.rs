//! Runs and modes, as components and systems. Nothing here knows a screen.
//!
//! A mode is a component on one entity. While that entity is [`Active`](crate::game::input::Active) it takes input
//! and time. While it is [`Shown`] it writes a [`RunFrame`] for each seat, which the picture and the sound follow.

mod frame;
mod history;
mod modes;
mod player;
mod playhead;
mod present;
mod run;
mod session;
mod wakefulness;

use bevy::prelude::*;

pub use frame::{
    Audible, Character, Ghost, GhostRunner, HasPicture, ReadyPicture, RunFrame, Seat, Shown, TRAIL_BEADS, Trail,
};
pub use modes::arcade;
pub use modes::demo::Demo;
pub use modes::race::{Race, Racer};
pub use modes::replay_viewer::ReplayViewer;
pub use modes::rival::{Rival, RivalKind};
pub use modes::time_trial::{TimeTrial, Verdict};
pub use player::{Player, Players, RecordedRun, may_set_record};
pub use run::{GameSpeed, Run};
pub use session::{BEAT, Countdown, NewSession, Phase, Restart, Session, SessionCue};

use crate::game::FrameSystems;
use modes::{demo, race, replay_viewer, time_trial};

pub fn plugin(app: &mut App) {
    app.add_plugins(arcade::plugin);
    app.add_message::<RecordedRun>();
    app.add_observer(player::keep_abandoned_run);
    app.add_observer(session::restart);
    app.add_observer(session::pause_when_covered);
    app.add_observer(time_trial::renew_records);
    app.add_observer(replay_viewer::pause_when_covered);

    let receive = time_trial::take_reloaded_stage;
    let handle_input =
        (time_trial::handle_input, arcade::handle_input, replay_viewer::handle_input, session::handle_interruptions);
    let step = (session::step_runs, session::advance_phase, replay_viewer::advance, demo::advance);
    let time_trial = (time_trial::count_attempt, time_trial::judge, time_trial::follow_rivals).chain();
    let react = (time_trial, arcade::judge, arcade::play_tally, race::retry_racers, race::judge);
    let present = (present::present_session, session::choose_input_context, replay_viewer::present, demo::present);
    app.add_systems(
        Update,
        (
            receive.in_set(FrameSystems::Receive),
            handle_input.chain().in_set(FrameSystems::HandleInput),
            step.chain().in_set(FrameSystems::Step),
            react.chain().in_set(FrameSystems::React),
            present.chain().in_set(FrameSystems::Present),
            session::recentre_phone.in_set(FrameSystems::Follow),
        ),
    );
    app.add_systems(Update, wakefulness::keep_screen_awake.in_set(FrameSystems::Follow));
    app.add_systems(Last, player::print_endings.in_set(FrameSystems::Save));
}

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
mod run_recording;
mod session;
mod tick_clock;
mod transport;
mod wakefulness;

use bevy::prelude::*;

pub use frame::{
    Audible, Character, Ghost, GhostRunner, HasPicture, PartyBall, PartyFrame, ReadyPicture, RunFrame, Seat, Shown,
    TRAIL_BEADS, Trail, hit_strength,
};
pub use modes::demo::Demo;
pub use modes::race::{Race, Racer};
pub use modes::replay_viewer::ReplayViewer;
pub use modes::rival::{Rival, RivalKind};
pub use modes::time_trial::{TimeTrial, Verdict};
pub use modes::{arcade, party};
pub use player::{Player, Players, RecordedRun, may_set_record};
pub use playhead::{Playhead, Recording};
pub use run::{GameSpeed, Run};
pub use session::{BEAT, Countdown, NewSession, Phase, Restart, Session, SessionCue};
pub use transport::Transport;

use crate::game::FrameSystems;
use modes::{demo, race, replay_viewer, time_trial};

pub fn plugin(app: &mut App) {
    app.add_plugins(arcade::plugin);
    app.add_message::<RecordedRun>();
    app.add_observer(player::keep_abandoned_run);
    app.add_observer(party::keep_abandoned_round);
    app.add_observer(session::restart);
    app.add_observer(session::pause_when_covered);
    app.add_observer(time_trial::renew_records);
    app.add_observer(replay_viewer::hold_report);
    app.add_observer(transport::pause_when_covered);

    let receive = (time_trial::take_reloaded_stage, party::take_reloaded_stage);
    let viewers = (replay_viewer::handle_input, party::handle_viewer_input).chain();
    let interruptions = (session::handle_pause, session::follow_pads, party::follow_devices).chain();
    let handle_input = (time_trial::handle_input, arcade::handle_input, viewers, interruptions);
    let recordings = (replay_viewer::advance, party::advance_viewer, demo::advance).chain();
    let step = (session::step_runs, party::step_round, session::advance_phase, recordings);
    let time_trial = (time_trial::count_attempt, time_trial::judge, time_trial::follow_rivals).chain();
    let party = (party::shake_pads, party::judge).chain();
    let react = (time_trial, arcade::judge, arcade::play_tally, race::retry_racers, race::judge, party);
    let sessions = (present::present_session, party::present_round, session::choose_input_context).chain();
    let present = (sessions, replay_viewer::present, party::present_viewer, demo::present);
    app.add_systems(
        Update,
        (
            receive.chain().in_set(FrameSystems::Receive),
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

//! What the modes that are played share: the fly-over, the countdown and the pause. All but a party also share a run
//! for each player.

use std::sync::Arc;

use bevy::ecs::spawn::SpawnIter;
use bevy::prelude::*;
use serde_json::json;
use tiltway::camera::{self, Eye, Flight};
use tiltway::stage::Stage;

use super::frame::{Ghost, HasPicture, ReadyPicture};
use super::player::{Player, Players, RunArchive};
use super::run::{GameSpeed, Run};
use crate::game::input::{Action, Active, Controls, Device, InputContext, Touchscreen};
use crate::game::json_events::JsonEvents;
use crate::game::platform::FrameClock;
use crate::game::settings::Settings;
use crate::game::toast::Toast;

const FLY_OVER_SECONDS: f64 = 3.5;
/// Seconds from one number of a countdown to the next.
pub const BEAT: f64 = 0.5;

/// Finds the session of the mode `M` while it has the input.
pub type Playing<M> = (With<M>, With<Active>);

/// One stage being played. Its entity has a mode's component too and, unless that is a party's, [`Players`].
#[derive(Component)]
#[require(HasPicture)]
pub struct Session {
    pub stage: Arc<Stage>,
    pub phase: Phase,
    pub is_paused: bool,
    /// The mode sets it when play is over. A restart clears it.
    pub has_results: bool,
    pub allows_practice: bool,
    /// What it hears while no menu is over it.
    pub(super) context: InputContext,
    /// Balls to draw beside the players' own.
    pub(super) ghosts: Vec<Ghost>,
    pub(super) fly_over: Flight,
    /// What is shown in place of the fly-over under reduced motion.
    pub(super) overview: Eye,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The picture is being made.
    Preparing,
    /// Its progress runs from 0 to 1.
    FlyOver {
        progress: f64,
    },
    Countdown {
        countdown: Countdown,
        seconds: f64,
    },
    Rolling,
    /// Every ball stands still where it is.
    Frozen,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Countdown {
    /// Three, two, one.
    Full,
    /// One beat, so that a retry is quick.
    Short,
}

impl Countdown {
    pub fn beats(self) -> u8 {
        match self {
            Self::Full => 3,
            Self::Short => 1,
        }
    }
}

/// Something in a session that has a sound, and that is no event of the simulation.
#[derive(Event, Clone, Copy)]
pub enum SessionCue {
    Beat,
    Go,
    StateSavedOrLoaded,
    NewRecord,
    /// An arcade game's tally shows one more line.
    TallyLine,
}

/// Starts every player of a session again.
#[derive(EntityEvent)]
pub struct Restart {
    pub entity: Entity,
    pub countdown: Countdown,
}

/// A mode with its session and its players, ready to spawn. Making one surveys the stage, so do that in a task.
pub struct NewSession<M> {
    pub(super) mode: M,
    pub(super) session: Session,
    pub(super) players: Vec<(Player, Run)>,
}

impl<M: Bundle> NewSession<M> {
    /// It has a player for each device.
    pub(super) fn new(
        mode: M,
        stage: Arc<Stage>,
        more_time: bool,
        devices: impl IntoIterator<Item = Option<Device>>,
    ) -> Self {
        let player = |device| (Player { device, ..default() }, Run::new(stage.clone(), more_time));
        let players = devices.into_iter().map(player).collect();
        Self { mode, session: Session::new(stage), players }
    }

    pub fn into_bundle(self) -> impl Bundle {
        (self.mode, self.session, Players::spawn(SpawnIter(self.players.into_iter())))
    }
}

impl Session {
    pub(super) fn new(stage: Arc<Stage>) -> Self {
        Self {
            phase: Phase::Preparing,
            is_paused: false,
            has_results: false,
            allows_practice: false,
            context: InputContext::Rolling,
            ghosts: Vec::new(),
            fly_over: Flight::over(&stage),
            overview: camera::overview(&stage),
            stage,
        }
    }

    /// Play goes on after a countdown.
    pub(super) fn count_down(&mut self, countdown: Countdown) {
        self.phase = Phase::Countdown { countdown, seconds: 0.0 };
        self.is_paused = false;
        self.has_results = false;
    }

    /// Whether its balls move in this frame.
    pub(super) fn is_rolling(&self, picture: &ReadyPicture) -> bool {
        self.phase == Phase::Rolling && !self.is_paused && picture.is_of(&self.stage)
    }

    pub(super) fn pause(&mut self) {
        if !self.has_results {
            self.is_paused = true;
        }
    }
}

pub(super) fn restart(
    restart: On<Restart>,
    mut sessions: Query<(&mut Session, &Players)>,
    mut runs: Query<(&mut Player, &mut Run)>,
    settings: Res<Settings>,
    mut archive: RunArchive,
) {
    let Ok((mut session, players)) = sessions.get_mut(restart.entity) else { return };
    for entity in players.iter() {
        let Ok((mut player, mut run)) = runs.get_mut(entity) else { continue };
        player.retry(&mut run, settings.more_time, &mut archive);
        player.earlier_tries = 0.0;
    }
    if session.phase == Phase::Preparing {
        session.is_paused = false;
    } else {
        session.count_down(restart.countdown);
    }
}

/// A session that loses the input is paused when it gets it back.
pub(super) fn pause_when_covered(covered: On<Remove, Active>, mut sessions: Query<&mut Session>) {
    if let Ok(mut session) = sessions.get_mut(covered.entity) {
        session.pause();
    }
}

/// Pauses on the pause key, and on losing the window's focus.
pub(super) fn handle_pause(mut session: Single<&mut Session, With<Active>>, controls: Res<Controls>) {
    if controls.action() == Some(Action::Pause) && !session.has_results {
        session.is_paused = !session.is_paused;
    }
    if controls.lost_focus {
        session.pause();
    }
}

/// Pauses on losing a pad that is in use.
pub(super) fn follow_pads(
    mut commands: Commands,
    session: Single<(&mut Session, &Players), With<Active>>,
    mut all_players: Query<&mut Player>,
    controls: Res<Controls>,
) {
    let (mut session, players) = session.into_inner();
    let mut devices: Vec<_> = all_players.iter_many(players.iter()).map(|player| player.device).collect();
    let is_unplugged = |device| controls.unplugged.contains(&device);
    let has_lost_pad =
        is_unplugged(controls.latest) || devices.iter().any(|device| is_unplugged(device.unwrap_or(controls.steering)));

    // A racer whose pad has gone takes any pad that is free.
    for (seat, entity) in players.iter().enumerate() {
        let has_gone = devices[seat].is_some_and(|own| !controls.has(own));
        let is_free_pad = |device: &Device| device.is_pad() && !devices.contains(&Some(*device));
        if has_gone
            && let Some(pad) = controls.devices().find(is_free_pad)
            && let Ok(mut player) = all_players.get_mut(entity)
        {
            player.device = Some(pad);
            devices[seat] = Some(pad);
        }
    }

    if has_lost_pad {
        session.pause();
        commands.trigger(Toast::new("A pad was unplugged."));
    }
}

/// Steps each player's run by this frame's time, or rewinds it.
pub(super) fn step_runs(
    session: Single<(&Session, &Players), With<Active>>,
    mut runs: Query<(&mut Player, &mut Run)>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
    mut archive: RunArchive,
) {
    let (session, players) = *session;
    if !session.is_rolling(&picture) {
        return;
    }
    let seconds = clock.seconds();
    let is_rewinding = session.allows_practice && controls.is_held(Action::Rewind);
    let slow_motion = session.allows_practice && controls.is_held(Action::Slow);
    let speed = GameSpeed { factor: settings.game_speed.into(), slow_motion };
    for entity in players.iter() {
        let Ok((mut player, mut run)) = runs.get_mut(entity) else { continue };
        let stick = controls.tilt(player.device).as_dvec2();
        if is_rewinding {
            run.rewind(seconds);
        } else if let Some(replay) = run.advance(seconds, speed, |_| stick) {
            player.unjudged = Some(archive.keep(&player, &session.stage, replay));
        }
        player.aftermath = if run.outcome().is_some() { player.aftermath + seconds } else { 0.0 };
    }
}

/// Goes from the loading cover through the fly-over and the countdown to rolling.
pub(super) fn advance_phase(
    mut commands: Commands,
    mut session: Single<&mut Session, With<Active>>,
    controls: Res<Controls>,
    picture: Res<ReadyPicture>,
    events: Res<JsonEvents>,
    clock: FrameClock,
) {
    if !picture.is_of(&session.stage) {
        return;
    }
    session.phase = match session.phase {
        Phase::Preparing => Phase::FlyOver { progress: 0.0 },
        _ if session.is_paused => return,
        Phase::FlyOver { progress } if progress < 1.0 && !controls.touched => {
            Phase::FlyOver { progress: (progress + clock.seconds() / FLY_OVER_SECONDS).min(1.0) }
        }
        Phase::FlyOver { .. } => Phase::Countdown { countdown: Countdown::Full, seconds: 0.0 },
        Phase::Countdown { countdown, seconds: before } => {
            let seconds = before + clock.seconds();
            if seconds >= f64::from(countdown.beats()) * BEAT {
                commands.trigger(SessionCue::Go);
                events.print(json!({"event": "go"}));
                Phase::Rolling
            } else {
                if (seconds / BEAT).ceil() > (before / BEAT).ceil() {
                    commands.trigger(SessionCue::Beat);
                }
                Phase::Countdown { countdown, seconds }
            }
        }
        Phase::Rolling | Phase::Frozen => return,
    };
}

/// However a phone is held as the countdown begins, or as a pause ends, is level. A retry keeps that.
pub(super) fn recentre_phone(session: Single<&Session, With<Active>>, mut touchscreen: ResMut<Touchscreen>) {
    if session.is_paused || matches!(session.phase, Phase::Preparing | Phase::FlyOver { .. }) {
        touchscreen.recentre();
    }
}

pub(super) fn choose_input_context(session: Single<(&Session, &mut InputContext), With<Active>>) {
    let (session, mut context) = session.into_inner();
    *context = if session.is_paused || session.has_results { InputContext::Card } else { session.context };
}

//! Gives each player of the shown session a [`RunFrame`].

use bevy::prelude::*;
use tiltway::camera::Eye;

use super::frame::{Ghost, RunFrame, Seat, Shown};
use super::player::Players;
use super::run::Run;
use super::session::{Phase, Session};
use crate::game::palette::PLAYER_COLOURS;
use crate::game::settings::Comfort;

/// Each player sees the others as ghosts, and the session's own ghosts too.
pub(super) fn present_session(
    mut commands: Commands,
    session: Single<(&Session, &Players), With<Shown>>,
    mut runs: Query<&mut Run>,
    comfort: Res<Comfort>,
) {
    let (session, players) = *session;
    let frames: Vec<(Entity, RunFrame)> =
        players.iter().filter_map(|entity| Some((entity, runs.get_mut(entity).ok()?.take_frame()))).collect();
    let balls: Vec<_> = frames.iter().map(|(_, frame)| frame.ball_position()).collect();
    let count = frames.len();
    for (index, (entity, mut frame)) in frames.into_iter().enumerate() {
        frame.seat = Seat { index, count };
        if let Some(eye) = opening_eye(session, &comfort) {
            frame.eye = eye;
        }
        for other in (0..count).filter(|&other| other != index) {
            frame.ghosts.push(Ghost::new(balls[other], PLAYER_COLOURS[other]));
        }
        frame.ghosts.extend(&session.ghosts);
        commands.entity(entity).insert(frame);
    }
}

/// Where the camera is until the countdown hands it to each player.
pub(super) fn opening_eye(session: &Session, comfort: &Comfort) -> Option<Eye> {
    let progress = match session.phase {
        Phase::Preparing => 0.0,
        Phase::FlyOver { progress } => progress,
        Phase::Countdown { .. } | Phase::Rolling | Phase::Frozen => return None,
    };
    Some(if comfort.reduced_motion { session.overview } else { session.fly_over.eye(progress) })
}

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
        frame.eye = opening_eye(session, &comfort, frame.eye);
        for other in (0..count).filter(|&other| other != index) {
            frame.ghosts.push(Ghost::new(balls[other], PLAYER_COLOURS[other]));
        }
        frame.ghosts.extend(&session.ghosts);
        commands.entity(entity).insert(frame);
    }
}

/// Where a frame's camera is until the countdown hands it to the player, whose own eye is `chase`.
pub(super) fn opening_eye(session: &Session, comfort: &Comfort, chase: Eye) -> Eye {
    let progress = match session.phase {
        Phase::Preparing => 0.0,
        Phase::FlyOver { progress } => progress,
        Phase::Countdown { .. } | Phase::Rolling | Phase::Frozen => return chase,
    };
    if comfort.reduced_motion {
        session.overview
    } else if session.stage.is_arena() {
        // An arena may have no goal to fly from, and each player has a start of their own.
        let descent = EaseFunction::SmoothStep.sample_clamped((progress * progress) as f32);
        session.overview.towards(chase, descent.into())
    } else {
        session.fly_over.eye(progress)
    }
}

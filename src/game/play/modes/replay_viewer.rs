//! Watching a run's replay, through its own camera or a free one.

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::pausing::run_through;

use super::free_camera::FreeCameraInput;
use crate::game::input::{Action, Active, Controls, InputContext};
use crate::game::library::StagedReplay;
use crate::game::platform::FrameClock;
use crate::game::play::frame::{Audible, HasPicture, ReadyPicture, Shown};
use crate::game::play::playhead::Playhead;
use crate::game::play::run_recording::RunRecording;
use crate::game::play::transport::Transport;

#[derive(Component)]
#[require(HasPicture, Audible, Transport, InputContext::Viewer)]
pub struct ReplayViewer {
    pub staged: StagedReplay,
    pub playhead: Playhead<RunRecording>,
    /// None while the camera chases the ball.
    pub free_eye: Option<Eye>,
}

impl ReplayViewer {
    /// A report opens at its tick. It simulates the run, so call it from a task.
    pub fn new(staged: StagedReplay) -> Self {
        run_through(Self::new_pausing(staged))
    }

    pub async fn new_pausing(staged: StagedReplay) -> Self {
        let mut playhead = Playhead::of_run(staged.stage.clone(), &staged.replay).await;
        if let Some(report) = &staged.report {
            playhead.seek_pausing(report.tick as usize).await;
        }
        Self { staged, playhead, free_eye: None }
    }
}

/// A report opens paused.
pub fn hold_report(added: On<Add, ReplayViewer>, mut viewers: Query<(&ReplayViewer, &mut Transport)>) {
    if let Ok((viewer, mut transport)) = viewers.get_mut(added.entity) {
        transport.is_playing = viewer.staged.report.is_none();
    }
}

pub fn handle_input(
    viewer: Single<(&mut ReplayViewer, &mut Transport), With<Active>>,
    controls: Res<Controls>,
    picture: Res<ReadyPicture>,
) {
    let (mut viewer, mut transport) = viewer.into_inner();
    if !picture.is_of(&viewer.staged.stage) {
        return;
    }
    match controls.action() {
        Some(Action::Camera) => {
            viewer.free_eye = match viewer.free_eye {
                Some(_) => None,
                None => Some(viewer.playhead.playback().chase().eye(1.0)),
            };
        }
        Some(action) => transport.obey(action, &mut viewer.playhead),
        None => {}
    }
}

/// Moves through the replay, and flies the free camera.
pub fn advance(
    viewer: Single<(&mut ReplayViewer, &mut Transport), With<Active>>,
    controls: Res<Controls>,
    camera_input: FreeCameraInput,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
) {
    let (mut viewer, mut transport) = viewer.into_inner();
    if !picture.is_of(&viewer.staged.stage) {
        return;
    }
    transport.advance(&mut viewer.playhead, &controls, clock.seconds());
    if let Some(eye) = &mut viewer.free_eye {
        let is_mouse_free = transport.held_at.is_none();
        camera_input.fly(eye, clock.seconds() as f32, is_mouse_free);
    }
}

pub fn present(mut commands: Commands, viewer: Single<(Entity, &mut ReplayViewer), With<Shown>>) {
    let (entity, mut viewer) = viewer.into_inner();
    let mut frame = viewer.playhead.take_frame();
    if let Some(eye) = viewer.free_eye {
        frame.eye = eye;
    }
    commands.entity(entity).insert(frame);
}

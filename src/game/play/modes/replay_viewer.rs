//! Watching a replay: pausing, scrubbing, stepping and flying the camera.

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::pausing::run_through;

use super::free_camera::FreeCameraInput;
use crate::game::input::{Action, Active, Controls, InputContext};
use crate::game::library::StagedReplay;
use crate::game::platform::FrameClock;
use crate::game::play::frame::{Audible, HasPicture, ReadyPicture, Shown};
use crate::game::play::playhead::Playhead;

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const USUAL_SPEED_INDEX: usize = 3;
const SCRUB_SPEED: f64 = 5.0;

#[derive(Component)]
#[require(HasPicture, Audible, InputContext::Viewer)]
pub struct ReplayViewer {
    pub staged: StagedReplay,
    pub playhead: Playhead,
    pub is_playing: bool,
    /// None while the camera chases the ball.
    pub free_eye: Option<Eye>,
    /// The fraction of the replay at which the mouse is holding it.
    pub held_at: Option<f32>,
    speed_index: usize,
}

impl ReplayViewer {
    /// A report opens paused at its tick. It simulates the run, so call it from a task.
    pub fn new(staged: StagedReplay) -> Self {
        run_through(Self::new_pausing(staged))
    }

    pub async fn new_pausing(staged: StagedReplay) -> Self {
        let mut playhead = Playhead::new(staged.stage.clone(), &staged.replay).await;
        if let Some(report) = &staged.report {
            playhead.seek_pausing(report.tick as usize).await;
        }
        let is_playing = staged.report.is_none();
        Self { staged, playhead, is_playing, free_eye: None, held_at: None, speed_index: USUAL_SPEED_INDEX }
    }

    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    fn step_by(&mut self, ticks: f64) {
        self.is_playing = false;
        self.playhead.seek(self.playhead.tick() as f64 + ticks);
    }
}

pub fn handle_input(
    mut viewer: Single<&mut ReplayViewer, With<Active>>,
    controls: Res<Controls>,
    picture: Res<ReadyPicture>,
) {
    if !picture.is_of(&viewer.staged.stage) {
        return;
    }
    match controls.action() {
        Some(Action::PlayOrStop) => {
            viewer.is_playing = !viewer.is_playing;
            if viewer.playhead.is_over() {
                viewer.playhead.seek(0.0);
            }
        }
        Some(Action::StepBack) => viewer.step_by(-1.0),
        Some(Action::StepOn) => viewer.step_by(1.0),
        Some(Action::Slower) => viewer.speed_index = viewer.speed_index.saturating_sub(1),
        Some(Action::Faster) => viewer.speed_index = (viewer.speed_index + 1).min(SPEEDS.len() - 1),
        Some(Action::Camera) => {
            viewer.free_eye = match viewer.free_eye {
                Some(_) => None,
                None => Some(viewer.playhead.playback().chase().eye(1.0)),
            };
        }
        _ => {}
    }
}

/// Moves through the replay, and flies the free camera.
pub fn advance(
    viewer: Single<&mut ReplayViewer, With<Active>>,
    controls: Res<Controls>,
    camera_input: FreeCameraInput,
    picture: Res<ReadyPicture>,
    clock: FrameClock,
) {
    let viewer = viewer.into_inner().into_inner();
    if !picture.is_of(&viewer.staged.stage) {
        return;
    }
    let seconds = clock.seconds();
    let scrub = f64::from(controls.is_held(Action::ScrubOn)) - f64::from(controls.is_held(Action::ScrubBack));
    if let Some(fraction) = viewer.held_at {
        viewer.playhead.seek(f64::from(fraction) * viewer.playhead.length() as f64);
    } else if scrub != 0.0 {
        viewer.playhead.scrub(scrub * SCRUB_SPEED * seconds);
    } else if viewer.is_playing {
        viewer.playhead.play(seconds * viewer.speed());
        viewer.is_playing = !viewer.playhead.is_over();
    }
    if let Some(eye) = &mut viewer.free_eye {
        let is_mouse_free = viewer.held_at.is_none();
        camera_input.fly(eye, seconds as f32, is_mouse_free);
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

pub fn pause_when_covered(covered: On<Remove, Active>, mut viewers: Query<&mut ReplayViewer>) {
    if let Ok(mut viewer) = viewers.get_mut(covered.entity) {
        viewer.is_playing = false;
    }
}

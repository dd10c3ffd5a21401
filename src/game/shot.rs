//! Pictures of stages, drawn off screen.

use std::ops::Range;
use std::sync::{Arc, mpsc};

use bevy::camera::RenderTarget;
use bevy::image::IntoDynamicImageError;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use image::RgbImage;
use tiltway::camera::{Chase, Eye};
use tiltway::party::{Match, PartyInput};
use tiltway::replay::{Playback, Replay};
use tiltway::scene::TICK_RATE;
use tiltway::sim::State;
use tiltway::stage::Stage;

use super::launch::{self, LaunchError, WindowOptions};
pub use super::play::party::trial_players;
use super::play::{PartyFrame, ReadyPicture};
use super::view::View;

/// So many ticks before a picture of a run are played, so that props and sparks are where they would be.
const RUN_UP: u32 = 3 * TICK_RATE;
const TICKS_A_FRAME: u32 = 6;
/// Frames that a picture may take to come back from the GPU.
const PATIENCE: u32 = 1000;

#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    #[error("the GPU gave no picture back")]
    NoPicture,
    #[error(transparent)]
    Unreadable(#[from] IntoDynamicImageError),
}

pub struct OffscreenRenderer {
    pub(super) app: App,
    camera: Entity,
    target: Handle<Image>,
}

impl OffscreenRenderer {
    pub fn open(options: &WindowOptions) -> Result<Self, LaunchError> {
        let mut app = launch::windowless(options)?;
        app.finish();
        app.cleanup();
        let size = options.size();
        let target =
            app.world_mut().add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        let camera = app.world_mut().spawn_empty().id();
        Ok(Self { app, camera, target })
    }

    /// The stage as it stands in `state`.
    pub fn still(&mut self, stage: &Arc<Stage>, state: State, eye: Eye) -> Result<RgbImage, CaptureError> {
        self.show(View { state, ..View::new(stage.clone(), eye) });
        self.capture()
    }

    /// A run as its player saw it, or from where `eye` says. Past its end the ball coasts on.
    pub fn of_run(
        &mut self,
        stage: &Arc<Stage>,
        replay: &Replay,
        tick: u32,
        eye: impl FnOnce(&State) -> Option<Eye>,
    ) -> Result<RgbImage, CaptureError> {
        let mut playback = Playback::new(stage, replay);
        let last = tick.min(replay.header.ticks + RUN_UP);
        let first = last.saturating_sub(RUN_UP);
        playback.seek(stage, first);
        self.show(View { state: playback.state().clone(), ..View::new(stage.clone(), playback.chase().eye(1.0)) });
        let advance = |view: &mut View, now| {
            playback.seek(stage, now);
            view.state.clone_from(playback.state());
            view.eye = playback.chase().eye(1.0);
        };
        self.capture_after(first..last, advance, eye)
    }

    /// A match as its first player saw it, or from where `eye` says. `inputs` gives those of its next tick.
    pub fn of_match(
        &mut self,
        stage: &Arc<Stage>,
        mut round: Match,
        characters: &[usize],
        tick: u32,
        mut inputs: impl FnMut(&Match) -> Vec<PartyInput>,
        eye: impl FnOnce(&State) -> Option<Eye>,
    ) -> Result<RgbImage, CaptureError> {
        let party_of = |round: &Match| PartyFrame::of(round, 0, 1.0, |player| characters[player]);
        let state = round.state_of(0);
        let mut chase = Chase::new(stage, &state);
        let mut view = View { state, party: Some(party_of(&round)), ..View::new(stage.clone(), chase.eye(1.0)) };
        let mut advance = |view: &mut View| {
            round.step(stage, &inputs(&round));
            round.copy_state_of(0, &mut view.state);
            chase.follow(stage, &view.state);
            view.eye = chase.eye(1.0);
            let mut events = view.party.take().map(|party| party.events).unwrap_or_default();
            events.extend(round.events());
            view.party = Some(PartyFrame { events, ..party_of(&round) });
            round.is_over()
        };
        let mut first = 0;
        let mut is_over = false;
        while first + RUN_UP < tick && !is_over {
            is_over = advance(&mut view);
            view.drain();
            first += 1;
        }
        self.show(view);
        self.capture_after(first..tick.min(first + RUN_UP), |view, _| _ = advance(view), eye)
    }

    /// Plays some ticks unseen, and takes a picture. `advance` takes the view on by one, to the tick that it is given.
    fn capture_after(
        &mut self,
        ticks: Range<u32>,
        mut advance: impl FnMut(&mut View, u32),
        eye: impl FnOnce(&State) -> Option<Eye>,
    ) -> Result<RgbImage, CaptureError> {
        self.set_drawing(false);
        for now in ticks.start + 1..=ticks.end {
            self.edit(|view| {
                advance(view, now);
                view.events.extend(view.state.events());
            });
            if (ticks.end - now).is_multiple_of(TICKS_A_FRAME) {
                self.app.update();
            }
        }
        self.edit(|view| view.eye = eye(&view.state).unwrap_or(view.eye));
        self.set_drawing(true);
        self.app.update();
        self.capture()
    }

    pub(super) fn show(&mut self, view: View) {
        let stage = view.stage.clone();
        let target = RenderTarget::Image(self.target.clone().into());
        self.app.world_mut().entity_mut(self.camera).insert((View { restarted: true, ..view }, target));
        self.app.update();
        while !self.app.world().resource::<ReadyPicture>().is_of(&stage) {
            self.app.update();
        }
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut View)) {
        if let Some(mut view) = self.app.world_mut().get_mut::<View>(self.camera) {
            change(&mut view);
        }
    }

    fn set_drawing(&mut self, is_drawing: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = is_drawing;
        }
    }

    fn capture(&mut self) -> Result<RgbImage, CaptureError> {
        let (sender, receiver) = mpsc::channel();
        let send = move |taken: On<ScreenshotCaptured>| _ = sender.send(taken.image.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        self.app.update();
        self.set_drawing(false);
        let taken = (0..PATIENCE).find_map(|_| {
            self.app.update();
            receiver.try_recv().ok()
        });
        self.set_drawing(true);
        let taken = taken.ok_or(CaptureError::NoPicture)?;
        Ok(taken.try_into_dynamic()?.into_rgb8())
    }
}

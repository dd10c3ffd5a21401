//! A run's replay, as a [`Playhead`] moves through it.

use std::sync::Arc;

use tiltway::pausing::pause;
use tiltway::replay::{Playback, Replay};
use tiltway::stage::Stage;

use super::frame::{RunFrame, RunNews};
use super::playhead::{AFTERMATH_TICKS, Playhead, Recording};
use crate::game::platform::Instant;

const TICKS_BETWEEN_PAUSES: usize = 32;

pub struct RunRecording {
    stage: Arc<Stage>,
    playback: Playback,
    news: RunNews,
}

impl Recording for RunRecording {
    fn length(&self) -> usize {
        let replay = self.playback.replay();
        let has_aftermath = self.playback.is_exact() && replay.header.outcome.is_some();
        replay.inputs.len() + if has_aftermath { AFTERMATH_TICKS } else { 0 }
    }

    fn play_to(&mut self, tick: usize) {
        let began = Instant::now();
        for on_the_way in self.playback.state().tick() + 1..=tick as u32 {
            self.playback.seek(&self.stage, on_the_way);
            self.news.events.extend_from_slice(self.playback.state().events());
        }
        self.news.has_advanced = true;
        self.news.stepping += began.elapsed();
    }

    fn jump_to(&mut self, tick: usize) {
        self.playback.seek(&self.stage, tick as u32);
        self.news.has_jumped = true;
    }
}

impl Playhead<RunRecording> {
    /// It simulates the whole run once, to see whether it verifies, so call it from a task.
    pub async fn of_run(stage: Arc<Stage>, replay: &Replay) -> Self {
        let playback = Playback::new_pausing(&stage, replay).await;
        Self::at_start_of(RunRecording { stage, playback, news: RunNews::of_a_jump() })
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.recording.stage
    }

    pub fn playback(&self) -> &Playback {
        &self.recording.playback
    }

    /// Seeks a tick far ahead, to which every tick must be simulated.
    pub async fn seek_pausing(&mut self, tick: usize) {
        for on_the_way in (self.tick()..tick.min(self.length())).step_by(TICKS_BETWEEN_PAUSES) {
            self.seek(on_the_way as f64);
            pause().await;
        }
        self.seek(tick as f64);
    }

    /// This moment through the chase camera, with all that has happened since the last call.
    pub fn take_frame(&mut self) -> RunFrame {
        let fraction = self.fraction();
        let news = std::mem::take(&mut self.recording.news);
        let eye = self.playback().chase().eye(fraction);
        RunFrame { fraction, news, ..RunFrame::still(self.stage(), self.playback().state(), eye) }
    }
}

//! Plays a replay at any speed, between its ticks too.

use std::sync::Arc;

use tiltway::pausing::pause;
use tiltway::replay::{Playback, Replay};
use tiltway::scene::TICK;
use tiltway::stage::Stage;

use super::frame::{RunFrame, RunNews};
use crate::game::platform::Instant;

/// How long the ball is watched after the end of its run.
const AFTERMATH_TICKS: usize = 150;
const TICKS_BETWEEN_PAUSES: usize = 32;

pub struct Playhead {
    stage: Arc<Stage>,
    playback: Playback,
    /// In ticks. Between two, the picture is part of the way through the later one.
    position: f64,
    news: RunNews,
}

impl Playhead {
    /// It simulates the whole run once, to see whether it verifies, so call it from a task.
    pub async fn new(stage: Arc<Stage>, replay: &Replay) -> Self {
        let playback = Playback::new_pausing(&stage, replay).await;
        Self { stage, playback, position: 0.0, news: RunNews::of_a_jump() }
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn tick(&self) -> usize {
        self.position.ceil() as usize
    }

    /// In ticks.
    pub fn length(&self) -> usize {
        let replay = self.playback.replay();
        let has_aftermath = self.playback.is_exact() && replay.header.outcome.is_some();
        replay.inputs.len() + if has_aftermath { AFTERMATH_TICKS } else { 0 }
    }

    pub fn is_over(&self) -> bool {
        self.position >= self.length() as f64
    }

    pub fn play(&mut self, seconds: f64) {
        let began = Instant::now();
        let first = self.tick() + 1;
        self.position = (self.position + seconds / TICK).min(self.length() as f64);
        for tick in first..=self.tick() {
            self.playback.seek(&self.stage, tick as u32);
            self.news.events.extend_from_slice(self.playback.state().events());
        }
        self.news.has_advanced = true;
        self.news.stepping += began.elapsed();
    }

    /// Goes to the nearest whole tick.
    pub fn seek(&mut self, tick: f64) {
        self.jump_to(tick.round());
    }

    /// The same for a tick far ahead, to which every tick must be simulated.
    pub async fn seek_pausing(&mut self, tick: usize) {
        for on_the_way in (self.tick()..tick.min(self.length())).step_by(TICKS_BETWEEN_PAUSES) {
            self.seek(on_the_way as f64);
            pause().await;
        }
        self.seek(tick as f64);
    }

    /// Moves on, or back if `seconds` is negative, without the events on the way.
    pub fn scrub(&mut self, seconds: f64) {
        self.jump_to(self.position + seconds / TICK);
    }

    /// This moment through the chase camera, with all that has happened since the last call.
    pub fn take_frame(&mut self) -> RunFrame {
        let fraction = 1.0 - (self.position.ceil() - self.position);
        let news = std::mem::take(&mut self.news);
        let eye = self.playback.chase().eye(fraction);
        RunFrame { fraction, news, ..RunFrame::still(&self.stage, self.playback.state(), eye) }
    }

    fn jump_to(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length() as f64);
        self.playback.seek(&self.stage, self.tick() as u32);
        self.news.has_jumped = true;
    }
}

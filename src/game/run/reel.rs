//! A replay being played.

use std::mem::take;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tiltway::replay::{Playback, Replay};
use tiltway::scene::TICK;
use tiltway::sim::Event;
use tiltway::stage::Stage;

use super::Shot;

/// How long the ball is watched after the end of its run.
const AFTERMATH_TICKS: usize = 150;

pub struct Reel {
    stage: Arc<Stage>,

    pub playback: Playback,
    /// In ticks. Between two, the picture is part of the way through the later.
    position: f64,
    events: Vec<Event>,
    jumped: bool,
    stepping: Duration,
}

impl Reel {
    pub fn new(stage: Arc<Stage>, replay: &Replay) -> Self {
        let playback = Playback::new(&stage, replay);
        Self { stage, playback, position: 0.0, events: Vec::new(), jumped: true, stepping: Duration::ZERO }
    }

    pub fn tick(&self) -> usize {
        self.position.ceil() as usize
    }

    pub fn length(&self) -> usize {
        let replay = self.playback.replay();
        let goes_on = self.playback.is_exact() && replay.header.outcome.is_some();
        replay.inputs.len() + if goes_on { AFTERMATH_TICKS } else { 0 }
    }

    pub fn is_over(&self) -> bool {
        self.position >= self.length() as f64
    }

    pub fn play(&mut self, seconds: f64) {
        let (from, began) = (self.tick(), Instant::now());
        self.position = (self.position + seconds / TICK).min(self.length() as f64);
        for tick in from + 1..=self.tick() {
            self.playback.seek(&self.stage, tick as u32);
            self.events.extend_from_slice(self.playback.state().events());
        }
        self.stepping += began.elapsed();
    }

    pub fn seek(&mut self, tick: f64) {
        self.position = tick.round().clamp(0.0, self.length() as f64);
        self.playback.seek(&self.stage, self.tick() as u32);
        self.jumped = true;
    }

    pub fn shot(&mut self) -> Shot<'_> {
        let share = 1.0 - (self.position.ceil() - self.position);
        let (events, jumped) = (take(&mut self.events), take(&mut self.jumped));
        let (state, eye) = (self.playback.state(), self.playback.chase().eye(share));
        Shot { stage: &self.stage, state, share, eye, events, jumped, stepping: take(&mut self.stepping) }
    }
}

//! Plays a recording at any speed, between its ticks too.

use tiltway::scene::TICK;

/// How long the balls are watched after the end of a recording.
pub(super) const AFTERMATH_TICKS: usize = 150;

/// A run or a match that can be shown at any of its ticks.
pub trait Recording {
    /// In ticks.
    fn length(&self) -> usize;

    /// Goes on to a tick, and keeps the events on the way for the next frame.
    fn play_to(&mut self, tick: usize);

    /// Goes to any tick, without the events on the way.
    fn jump_to(&mut self, tick: usize);
}

pub struct Playhead<R> {
    pub(super) recording: R,
    /// In ticks. Between two, the picture is part of the way through the later one.
    position: f64,
}

impl<R: Recording> Playhead<R> {
    pub(super) fn at_start_of(recording: R) -> Self {
        Self { recording, position: 0.0 }
    }

    pub fn tick(&self) -> usize {
        self.position.ceil() as usize
    }

    /// How far through that tick it is.
    pub fn fraction(&self) -> f64 {
        1.0 - (self.position.ceil() - self.position)
    }

    /// In ticks.
    pub fn length(&self) -> usize {
        self.recording.length()
    }

    pub fn is_over(&self) -> bool {
        self.position >= self.length() as f64
    }

    pub fn play(&mut self, seconds: f64) {
        self.position = (self.position + seconds / TICK).min(self.length() as f64);
        self.recording.play_to(self.tick());
    }

    /// Goes to the nearest whole tick.
    pub fn seek(&mut self, tick: f64) {
        self.jump_to(tick.round());
    }

    /// Moves on, or back if `seconds` is negative, without the events on the way.
    pub fn scrub(&mut self, seconds: f64) {
        self.jump_to(self.position + seconds / TICK);
    }

    fn jump_to(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length() as f64);
        self.recording.jump_to(self.tick());
    }
}

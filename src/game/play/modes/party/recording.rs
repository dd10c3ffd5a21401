//! A match's replay, as a playhead moves through it.

use std::sync::Arc;

use tiltway::party::{Match, MatchMismatch, MatchReplay};
use tiltway::pausing::pause_every;
use tiltway::stage::Stage;

use super::filmed::{FilmedMatch, MatchNews};
use crate::game::library::StagedMatch;
use crate::game::platform::Instant;
use crate::game::play::playhead::{AFTERMATH_TICKS, Recording};

/// A seek starts from the last keyframe before its target. Keyframes are at least this many ticks apart.
const KEYFRAME_SPACING: usize = 60;
const MOST_KEYFRAMES: usize = 256;
const TICKS_BETWEEN_PAUSES: usize = 8;

pub struct MatchRecording {
    pub(super) stage: Arc<Stage>,
    pub(super) replay: Arc<MatchReplay>,
    pub(super) now: FilmedMatch,
    pub(super) news: MatchNews,
    /// Of `now`.
    tick: usize,
    length: usize,
    /// One for every `spacing` ticks, from the start.
    keyframes: Vec<FilmedMatch>,
    spacing: usize,
}

impl MatchRecording {
    /// It simulates the whole match, so that any seek is quick. Await it in a task.
    ///
    /// A match's file holds only the inputs, so nothing can be shown of one that does not verify.
    pub(super) async fn new(StagedMatch { stage, replay }: StagedMatch) -> Result<Self, MatchMismatch> {
        if !replay.is_of(&stage) {
            return Err(MatchMismatch::OtherStage);
        }
        let recorded = replay.header.ticks as usize;
        let length = recorded + if replay.header.is_over { AFTERMATH_TICKS } else { 0 };
        let now = FilmedMatch::new(&stage, Match::new(&stage, replay.header.setup)?);
        let spacing = KEYFRAME_SPACING.max(length / MOST_KEYFRAMES);
        let keyframes = vec![now.clone()];
        let mut recording =
            Self { stage, replay, now, news: MatchNews::default(), tick: 0, length, keyframes, spacing };
        loop {
            let game = &recording.now.game;
            if recording.tick == recorded || recording.tick < recorded && game.is_over() {
                recording.replay.confirm(&recording.stage, game)?;
            }
            if recording.tick == length {
                break;
            }
            recording.step();
            if recording.tick.is_multiple_of(spacing) {
                recording.keyframes.push(recording.now.clone());
            }
            pause_every(TICKS_BETWEEN_PAUSES, recording.tick).await;
        }
        recording.jump_to(0);
        Ok(recording)
    }

    fn step(&mut self) {
        if self.tick < self.replay.header.ticks as usize {
            self.now.step(&self.stage, self.replay.inputs_of(self.tick as u32));
        } else {
            self.now.step_idle(&self.stage);
        }
        self.tick += 1;
    }
}

impl Recording for MatchRecording {
    fn length(&self) -> usize {
        self.length
    }

    fn play_to(&mut self, tick: usize) {
        let began = Instant::now();
        while self.tick < tick {
            self.step();
            self.news.note(&self.now);
        }
        self.news.has_advanced = true;
        self.news.stepping += began.elapsed();
    }

    fn jump_to(&mut self, tick: usize) {
        let keyframe = tick / self.spacing;
        if !(keyframe * self.spacing..=tick).contains(&self.tick) {
            self.now.clone_from(&self.keyframes[keyframe]);
            self.tick = keyframe * self.spacing;
        }
        while self.tick < tick {
            self.step();
        }
        self.news.has_jumped = true;
    }
}

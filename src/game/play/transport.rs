//! What the viewers of a run and of a match share: playing, pausing, scrubbing, stepping and the speed.

use bevy::prelude::*;

use super::playhead::{Playhead, Recording};
use crate::game::input::{Action, Active, Controls};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const USUAL_SPEED_INDEX: usize = 3;
const SCRUB_SPEED: f64 = 5.0;

#[derive(Component)]
pub struct Transport {
    pub is_playing: bool,
    /// The fraction of the recording at which the mouse is holding it.
    pub held_at: Option<f32>,
    speed_index: usize,
}

impl Default for Transport {
    fn default() -> Self {
        Self { is_playing: true, held_at: None, speed_index: USUAL_SPEED_INDEX }
    }
}

impl Transport {
    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    pub(super) fn obey(&mut self, action: Action, playhead: &mut Playhead<impl Recording>) {
        match action {
            Action::PlayOrStop => {
                self.is_playing = !self.is_playing;
                if playhead.is_over() {
                    playhead.seek(0.0);
                }
            }
            Action::StepBack => self.step_by(-1.0, playhead),
            Action::StepOn => self.step_by(1.0, playhead),
            Action::Slower => self.speed_index = self.speed_index.saturating_sub(1),
            Action::Faster => self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1),
            _ => {}
        }
    }

    /// Moves the playhead by a frame of this many seconds.
    pub(super) fn advance(&mut self, playhead: &mut Playhead<impl Recording>, controls: &Controls, seconds: f64) {
        let scrub = f64::from(controls.is_held(Action::ScrubOn)) - f64::from(controls.is_held(Action::ScrubBack));
        if let Some(fraction) = self.held_at {
            playhead.seek(f64::from(fraction) * playhead.length() as f64);
        } else if scrub != 0.0 {
            playhead.scrub(scrub * SCRUB_SPEED * seconds);
        } else if self.is_playing {
            playhead.play(seconds * self.speed());
            self.is_playing = !playhead.is_over();
        }
    }

    fn step_by(&mut self, ticks: f64, playhead: &mut Playhead<impl Recording>) {
        self.is_playing = false;
        playhead.seek(playhead.tick() as f64 + ticks);
    }
}

pub(super) fn pause_when_covered(covered: On<Remove, Active>, mut transports: Query<&mut Transport>) {
    if let Ok(mut transport) = transports.get_mut(covered.entity) {
        transport.is_playing = false;
    }
}

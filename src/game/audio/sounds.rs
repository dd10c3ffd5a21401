//! What should be heard in this frame.

use std::collections::HashMap;

use bevy::prelude::*;
use tiltway::sound::{Effect, Loop, MUSIC, Tune};
use tiltway::stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub gain: f32,
    /// The playback rate.
    pub pitch: f32,
}

/// One voice asked for twice in a frame sounds once, at the louder level, so four players do not clip.
#[derive(Resource, Default)]
pub struct Sounds {
    pub(super) effects: HashMap<Effect, Level>,
    pub(super) loops: HashMap<Loop, Level>,
    pub(super) music: Option<Tune>,
}

impl Sounds {
    pub fn play(&mut self, effect: Effect) {
        self.play_at(effect, 1.0, 1.0);
    }

    pub fn play_at(&mut self, effect: Effect, gain: f32, pitch: f32) {
        keep_louder(self.effects.entry(effect).or_insert(Level { gain, pitch }), Level { gain, pitch });
    }

    /// Keeps a loop sounding for this frame.
    pub fn hold(&mut self, sound: Loop, gain: f32, pitch: f32) {
        keep_louder(self.loops.entry(sound).or_insert(Level { gain, pitch }), Level { gain, pitch });
    }

    /// A loose prop was knocked by this many m/s. It is heard only with a run, which always holds a loop.
    pub fn clatter(&mut self, knock: f32) {
        if knock > 2.0 && !self.loops.is_empty() {
            self.play_at(Effect::Clatter, (knock / 12.0).min(1.0), 0.85 + 0.3 * knock.fract());
        }
    }

    pub fn play_title_music(&mut self) {
        self.music = Tune::built_in(MUSIC[0]);
    }

    pub fn play_music_of(&mut self, stage: &Stage) {
        self.music = Some(stage.world().music.clone());
    }
}

fn keep_louder(level: &mut Level, other: Level) {
    if other.gain > level.gain {
        *level = other;
    }
}

pub(super) fn forget_last_frame(mut sounds: ResMut<Sounds>) {
    sounds.effects.clear();
    sounds.loops.clear();
}

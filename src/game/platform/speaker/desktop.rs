//! kira mixes the sounds.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Tween};
use tiltway::sound::{Effect, Loop, SAMPLE_RATE, Samples, Tune};

use super::device::DeviceBackend;
use crate::game::platform::task::Task;

const GLIDE: Duration = Duration::from_millis(60);
const CROSSFADE: Duration = Duration::from_millis(600);

#[derive(Resource)]
pub struct Speaker {
    mixer: AudioManager<DeviceBackend>,
    rendering: Option<Task<Voices>>,
    effects: HashMap<Effect, StaticSoundData>,
    loops: HashMap<Loop, StaticSoundHandle>,
    composing: Option<Task<Option<StaticSoundData>>>,
    music: Option<StaticSoundHandle>,
    music_gain: f32,
}

struct Voices {
    effects: HashMap<Effect, StaticSoundData>,
    loops: Vec<(Loop, StaticSoundData)>,
}

impl Default for Speaker {
    fn default() -> Self {
        let rendering = Task::spawn(|| Voices {
            effects: Effect::ALL.iter().map(|&effect| (effect, sound_data(effect.render()))).collect(),
            loops: Loop::ALL.iter().map(|&sound| (sound, sound_data(sound.render()))).collect(),
        });
        let Ok(mixer) = AudioManager::new(AudioManagerSettings::default());
        Self {
            mixer,
            rendering: Some(rendering),
            effects: default(),
            loops: default(),
            composing: None,
            music: None,
            music_gain: 0.0,
        }
    }
}

impl Speaker {
    /// Starts the sounds that have been made since the last frame.
    pub fn receive_sounds(&mut self) {
        if let Some(Ok(voices)) = Task::take_result(&mut self.rendering) {
            self.effects = voices.effects;
            for (sound, data) in voices.loops {
                if let Ok(playing) = self.mixer.play(data.loop_region(..).volume(Decibels::SILENCE)) {
                    self.loops.insert(sound, playing);
                }
            }
        }
        if let Some(Ok(Some(piece))) = Task::take_result(&mut self.composing) {
            let piece = piece.loop_region(..).volume(decibels(self.music_gain)).fade_in_tween(tween(GLIDE));
            self.music = self.mixer.play(piece).ok();
        }
    }

    /// Ask for no sound unless it is ready. With no device they would wait, and all start when one is plugged in.
    pub fn is_ready(&mut self) -> bool {
        self.rendering.is_none() && self.mixer.backend_mut().is_connected()
    }

    pub fn play_effect(&mut self, effect: Effect, gain: f32, pitch: f32) {
        if let Some(data) = self.effects.get(&effect) {
            // It fails only when the mixer is full, and then one more effect would not be heard.
            _ = self.mixer.play(data.volume(decibels(gain)).playback_rate(f64::from(pitch)));
        }
    }

    pub fn steer_loop(&mut self, sound: Loop, gain: f32, pitch: f32) {
        if let Some(playing) = self.loops.get_mut(&sound) {
            playing.set_volume(decibels(gain), tween(GLIDE));
            playing.set_playback_rate(f64::from(pitch), tween(GLIDE));
        }
    }

    /// Fades out the piece that is playing, and starts this one when it has been made.
    pub fn play_music(&mut self, piece: Tune) {
        self.composing = Some(Task::spawn(move || piece.render().map(sound_data)));
        if let Some(mut old) = self.music.take() {
            old.stop(tween(CROSSFADE));
        }
    }

    pub fn set_music_gain(&mut self, gain: f32) {
        self.music_gain = gain;
        if let Some(music) = &mut self.music {
            music.set_volume(decibels(gain), tween(GLIDE));
        }
    }
}

fn sound_data(samples: Samples) -> StaticSoundData {
    let frames = samples.into_iter().map(|[left, right]| Frame { left, right }).collect();
    StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: default(), slice: None }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn tween(duration: Duration) -> Tween {
    Tween { duration, ..default() }
}

//! Sets the levels of what [`Sounds`] asks for, and hands it to the speaker.

use std::collections::HashMap;

use bevy::prelude::*;
use tiltway::sound::{Effect, Loop, Tune};

use super::sounds::{Level, Sounds};
use crate::game::FrameSystems;
use crate::game::platform::Speaker;
use crate::game::settings::Settings;

/// These leave room for everything to sound at once.
const MUSIC_GAIN: f32 = 0.6;
const EFFECTS_GAIN: f32 = 0.7;
/// An effect is not started again within this many seconds, so that copies cannot pile up.
const RETRIGGER: f64 = 0.06;
const SILENT: Level = Level { gain: 0.0, pitch: 1.0 };

pub fn plugin(app: &mut App) {
    app.init_resource::<Speaker>();
    app.init_resource::<AudioOutput>();
    let playing = (play_effects, steer_loops, play_music).chain().run_if(is_ready);
    app.add_systems(PostUpdate, (receive_sounds, playing).chain().in_set(FrameSystems::PlaySound));
}

/// What the speaker was last told.
#[derive(Resource, Default)]
struct AudioOutput {
    is_ready: bool,
    /// When each was last played, in seconds.
    effects: HashMap<Effect, f64>,
    loops: HashMap<Loop, Level>,
    piece: Option<Tune>,
    music_gain: f32,
}

/// Loudness is heard as about the square of a slider's place.
fn gain(settings: &Settings, own: f32) -> f32 {
    (settings.volume * own).powi(2)
}

fn is_ready(output: Res<AudioOutput>) -> bool {
    output.is_ready
}

fn receive_sounds(mut output: ResMut<AudioOutput>, mut speaker: ResMut<Speaker>) {
    speaker.receive_sounds();
    output.is_ready = speaker.is_ready();
}

fn play_effects(
    mut output: ResMut<AudioOutput>,
    mut speaker: ResMut<Speaker>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    let volume = EFFECTS_GAIN * gain(&settings, settings.effects_volume);
    let now = time.elapsed_secs_f64();
    for (&effect, level) in &sounds.effects {
        let started_at = output.effects.entry(effect).or_default();
        if now > *started_at + RETRIGGER {
            *started_at = now;
            speaker.play_effect(effect, volume * level.gain, level.pitch);
        }
    }
}

fn steer_loops(
    mut output: ResMut<AudioOutput>,
    mut speaker: ResMut<Speaker>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
) {
    let together: f32 = sounds.loops.values().map(|level| level.gain).sum();
    let volume = EFFECTS_GAIN * gain(&settings, settings.effects_volume) / (together / 1.5).max(1.0);
    for &sound in Loop::ALL {
        let playing = output.loops.entry(sound).or_insert(SILENT);
        let wanted = sounds.loops.get(&sound).copied().unwrap_or(Level { gain: 0.0, ..*playing });
        let level = Level { gain: wanted.gain * volume, ..wanted };
        if level != *playing {
            speaker.steer_loop(sound, level.gain, level.pitch);
            *playing = level;
        }
    }
}

fn play_music(
    mut output: ResMut<AudioOutput>,
    mut speaker: ResMut<Speaker>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
) {
    let music_gain = MUSIC_GAIN * gain(&settings, settings.music_volume);
    if music_gain != output.music_gain {
        output.music_gain = music_gain;
        speaker.set_music_gain(music_gain);
    }
    if let Some(piece) = sounds.music.as_ref().filter(|_| output.piece != sounds.music) {
        output.piece = Some(piece.clone());
        speaker.play_music(piece.clone());
    }
}

//! Plays [`Sounds`] through kira, which is met only here.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_kira_audio::AudioSystemSet;
use bevy_kira_audio::prelude::{
    Audio, AudioControl, AudioInstance, AudioPlugin, AudioSource, AudioTween, Decibels, Frame, StaticSoundData,
};
use tiltway::sound::{self, Effect, Loop, SAMPLE_RATE, Samples};

use super::sounds::{Level, Sounds};
use crate::game::FrameSystems;
use crate::game::platform::Task;
use crate::game::settings::Settings;

/// These leave room for everything to sound at once.
const MUSIC_GAIN: f32 = 0.6;
const EFFECTS_GAIN: f32 = 0.7;
/// An effect is not started again within this many seconds, so that copies cannot pile up.
const RETRIGGER: f64 = 0.06;
const GLIDE: AudioTween = AudioTween::linear(Duration::from_millis(60));
const CROSSFADE: AudioTween = AudioTween::linear(Duration::from_millis(600));

pub fn plugin(app: &mut App) {
    let rendering = Task::spawn(|| Voices {
        effects: Effect::ALL.iter().map(|&effect| (effect, source(effect.render()))).collect(),
        loops: Loop::ALL.iter().map(|&sound| (sound, source(sound.render()))).collect(),
    });
    app.add_plugins(AudioPlugin).insert_resource(AudioOutput { rendering: Some(rendering), ..default() });
    let playing = (play_effects, steer_loops, change_music, level_music).chain().run_if(has_device);
    app.add_systems(
        PostUpdate,
        (receive_voices, playing).chain().in_set(FrameSystems::PlaySound).before(AudioSystemSet::PlayTypedChannels),
    );
}

struct Voices {
    effects: Vec<(Effect, AudioSource)>,
    loops: Vec<(Loop, AudioSource)>,
}

#[derive(Resource, Default)]
struct AudioOutput {
    rendering: Option<Task<Voices>>,
    effects: HashMap<Effect, LoadedEffect>,
    loops: Vec<PlayingLoop>,
    piece: Option<&'static str>,
    composing: Option<Task<Option<AudioSource>>>,
    music: Option<Handle<AudioInstance>>,
}

struct LoadedEffect {
    source: Handle<AudioSource>,
    /// When it was last played, in seconds.
    started_at: f64,
}

struct PlayingLoop {
    sound: Loop,
    instance: Handle<AudioInstance>,
    level: Level,
}

fn source(samples: Samples) -> AudioSource {
    let frames = samples.into_iter().map(|[left, right]| Frame { left, right }).collect();
    AudioSource { sound: StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: default(), slice: None } }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// Loudness is heard as about the square of a slider's place.
fn gain(settings: &Settings, own: f32) -> f32 {
    (settings.volume * own).powi(2)
}

/// With no device nothing ever starts, and kira would keep every request for ever.
fn has_device(output: Res<AudioOutput>, instances: Res<Assets<AudioInstance>>) -> bool {
    output.loops.first().is_some_and(|first| instances.contains(&first.instance))
}

fn receive_voices(mut output: ResMut<AudioOutput>, mut sources: ResMut<Assets<AudioSource>>, audio: Res<Audio>) {
    let Some(Ok(voices)) = Task::take_result(&mut output.rendering) else { return };
    for (effect, source) in voices.effects {
        output.effects.insert(effect, LoadedEffect { source: sources.add(source), started_at: 0.0 });
    }
    for (sound, source) in voices.loops {
        let instance = audio.play(sources.add(source)).looped().with_volume(Decibels::SILENCE).handle();
        output.loops.push(PlayingLoop { sound, instance, level: Level { gain: 0.0, pitch: 1.0 } });
    }
}

fn play_effects(
    mut output: ResMut<AudioOutput>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    audio: Res<Audio>,
) {
    let volume = EFFECTS_GAIN * gain(&settings, settings.effects_volume);
    for (effect, level) in &sounds.effects {
        let now = time.elapsed_secs_f64();
        if let Some(loaded) = output.effects.get_mut(effect)
            && now > loaded.started_at + RETRIGGER
        {
            loaded.started_at = now;
            audio
                .play(loaded.source.clone())
                .with_volume(decibels(volume * level.gain))
                .with_playback_rate(level.pitch.into());
        }
    }
}

fn steer_loops(
    mut output: ResMut<AudioOutput>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    mut instances: ResMut<Assets<AudioInstance>>,
) {
    let together: f32 = sounds.loops.values().map(|level| level.gain).sum();
    let volume = EFFECTS_GAIN * gain(&settings, settings.effects_volume) / (together / 1.5).max(1.0);
    for playing in &mut output.loops {
        let wanted = sounds.loops.get(&playing.sound).copied().unwrap_or(Level { gain: 0.0, ..playing.level });
        let level = Level { gain: wanted.gain * volume, ..wanted };
        if let Some(mut instance) = instances.get_mut(&playing.instance).filter(|_| level != playing.level) {
            instance.set_decibels(decibels(level.gain), GLIDE);
            instance.set_playback_rate(level.pitch.into(), GLIDE);
            playing.level = level;
        }
    }
}

fn change_music(
    mut output: ResMut<AudioOutput>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    mut sources: ResMut<Assets<AudioSource>>,
    mut instances: ResMut<Assets<AudioInstance>>,
    audio: Res<Audio>,
) {
    if let Some(name) = sounds.music.filter(|_| output.piece != sounds.music) {
        output.piece = sounds.music;
        output.composing = Some(Task::spawn(|| sound::music(name).map(source)));
        if let Some(mut old) = output.music.take().and_then(|old| instances.get_mut(&old)) {
            old.stop(CROSSFADE);
        }
    }
    if let Some(Ok(Some(piece))) = Task::take_result(&mut output.composing) {
        let mut play = audio.play(sources.add(piece));
        output.music = Some(play.looped().with_volume(music_level(&settings)).fade_in(GLIDE).handle());
    }
}

fn music_level(settings: &Settings) -> Decibels {
    decibels(MUSIC_GAIN * gain(settings, settings.music_volume))
}

fn level_music(output: Res<AudioOutput>, settings: Res<Settings>, mut instances: ResMut<Assets<AudioInstance>>) {
    let music = output.music.as_ref().filter(|_| settings.is_changed());
    if let Some(mut music) = music.and_then(|music| instances.get_mut(music)) {
        music.set_decibels(music_level(&settings), GLIDE);
    }
}

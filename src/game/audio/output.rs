//! Plays [`Sounds`] through kira, which is met only here.

use std::collections::HashMap;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bevy::prelude::*;
use bevy_kira_audio::AudioSystemSet;
use bevy_kira_audio::prelude::{
    Audio, AudioControl, AudioInstance, AudioPlugin, AudioSource, AudioTween, Decibels, Frame, StaticSoundData,
};
use tiltway::sound::{self, Effect, Loop, SAMPLE_RATE, Samples};

use super::{Level, Sounds};
use crate::game::settings::Settings;
use crate::game::view::Drawing;

/// These leave room for everything to sound at once.
const MUSIC_GAIN: f32 = 0.6;
const EFFECTS_GAIN: f32 = 0.7;
/// An effect is not started again within this many seconds, so that copies cannot pile up.
const RETRIGGER: f64 = 0.06;
const GLIDE: AudioTween = AudioTween::linear(Duration::from_millis(60));
const CROSSFADE: AudioTween = AudioTween::linear(Duration::from_millis(600));

pub fn plugin(app: &mut App) {
    let rendering = thread::spawn(|| Voices {
        effects: Effect::ALL.iter().map(|&effect| (effect, source(effect.render()))).collect(),
        loops: Loop::ALL.iter().map(|&sound| (sound, source(sound.render()))).collect(),
    });
    app.add_plugins(AudioPlugin).insert_resource(Output { rendering: Some(rendering), ..default() });
    let playing = (play_effects, steer_loops, change_music, level_music).chain().run_if(has_device);
    app.add_systems(
        PostUpdate,
        (receive_voices, playing).chain().after(Drawing).before(AudioSystemSet::PlayTypedChannels),
    );
}

struct Voices {
    effects: Vec<(Effect, AudioSource)>,
    loops: Vec<(Loop, AudioSource)>,
}

#[derive(Resource, Default)]
struct Output {
    rendering: Option<JoinHandle<Voices>>,
    /// Each with the time at which it last started.
    effects: HashMap<Effect, (Handle<AudioSource>, f64)>,
    loops: Vec<Playing>,
    piece: Option<&'static str>,
    composing: Option<JoinHandle<Option<AudioSource>>>,
    music: Option<Handle<AudioInstance>>,
}

struct Playing {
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
fn has_device(output: Res<Output>, instances: Res<Assets<AudioInstance>>) -> bool {
    output.loops.first().is_some_and(|first| instances.contains(&first.instance))
}

fn receive_voices(mut output: ResMut<Output>, mut sources: ResMut<Assets<AudioSource>>, audio: Res<Audio>) {
    let finished = output.rendering.take_if(|rendering| rendering.is_finished());
    let Some(voices) = finished.and_then(|rendering| rendering.join().ok()) else { return };
    output.effects = voices.effects.into_iter().map(|(effect, source)| (effect, (sources.add(source), 0.0))).collect();
    for (sound, source) in voices.loops {
        let instance = audio.play(sources.add(source)).looped().with_volume(Decibels::SILENCE).handle();
        output.loops.push(Playing { sound, instance, level: Level { gain: 0.0, pitch: 1.0 } });
    }
}

fn play_effects(
    mut output: ResMut<Output>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    audio: Res<Audio>,
) {
    let volume = EFFECTS_GAIN * gain(&settings, settings.effects_volume);
    for (effect, level) in &sounds.effects {
        let now = time.elapsed_secs_f64();
        if let Some((source, started)) = output.effects.get_mut(effect).filter(|(_, last)| now > last + RETRIGGER) {
            *started = now;
            audio
                .play(source.clone())
                .with_volume(decibels(volume * level.gain))
                .with_playback_rate(level.pitch.into());
        }
    }
}

fn steer_loops(
    mut output: ResMut<Output>,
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
    mut output: ResMut<Output>,
    sounds: Res<Sounds>,
    settings: Res<Settings>,
    (mut sources, mut instances): (ResMut<Assets<AudioSource>>, ResMut<Assets<AudioInstance>>),
    audio: Res<Audio>,
) {
    if let Some(name) = sounds.music.filter(|_| output.piece != sounds.music) {
        output.piece = sounds.music;
        output.composing = Some(thread::spawn(|| sound::music(name).map(source)));
        if let Some(mut old) = output.music.take().and_then(|old| instances.get_mut(&old)) {
            old.stop(CROSSFADE);
        }
    }
    let finished = output.composing.take_if(|composing| composing.is_finished());
    if let Some(piece) = finished.and_then(|composing| composing.join().ok()?) {
        let mut play = audio.play(sources.add(piece));
        output.music = Some(play.looped().with_volume(music_level(&settings)).fade_in(GLIDE).handle());
    }
}

fn music_level(settings: &Settings) -> Decibels {
    decibels(MUSIC_GAIN * gain(settings, settings.music_volume))
}

fn level_music(output: Res<Output>, settings: Res<Settings>, mut instances: ResMut<Assets<AudioInstance>>) {
    let music = output.music.as_ref().filter(|_| settings.is_changed());
    if let Some(mut music) = music.and_then(|music| instances.get_mut(music)) {
        music.set_decibels(music_level(&settings), GLIDE);
    }
}

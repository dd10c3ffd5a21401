//! Plays a score into a stereo loop.

use super::score::{Score, ScoreNote, ScoreTrack, Timbre};
use super::signal::{Noise, gain_of_decibels, pan_gains};
use super::strokes::layer;
use super::{SAMPLE_RATE, Samples, level, reverb};
use std::collections::BTreeMap;

const ECHO_STEPS: usize = 3;
/// A note ends this far into its last step, so that repeated notes are heard apart.
const GATE: f64 = 0.8;
/// Notes differ in force by up to this fraction, or the cached ones would sound mechanical.
const UNEVENNESS: f32 = 0.08;
const STRUM_SECONDS: f32 = 0.006;

pub(super) fn render(score: &Score) -> Samples {
    let mut mix = vec![[0.0; 2]; frame_of(score, score.steps)];
    for track in &score.tracks {
        add_track(&mut mix, score, track);
    }
    reverb::add_looped(&mut mix, score.reverb);
    level::master(&mut mix);
    mix
}

fn frame_of(score: &Score, step: usize) -> usize {
    let late = if step % 2 == 1 { score.swing } else { 0.0 };
    ((step as f64 + late) * score.step_seconds * f64::from(SAMPLE_RATE)).round() as usize
}

fn add_track(mix: &mut [[f32; 2]], score: &Score, track: &ScoreTrack) {
    let mut waves = BTreeMap::new();
    let mut energy = 0.0;
    for note in &track.notes {
        let (_, wave_energy) = waves.entry((&note.keys, note.steps)).or_insert_with(|| {
            let wave = play(track.timbre, note, score.step_seconds);
            let energy = level::energy(&wave);
            (wave, energy)
        });
        energy += *wave_energy * f64::from(note.force * note.force);
    }
    // It has no notes, or only some that are too high to be heard.
    if energy == 0.0 {
        return;
    }
    // Dividing by the track's own RMS makes `level` mean the same for every instrument.
    let track_rms = (energy / frame_of(score, track.playing_steps) as f64).sqrt() as f32;
    let track_gain = gain_of_decibels(track.decibels) / track_rms;

    let mut noise = Noise::new(track.notes.len() as u32);
    for note in &track.notes {
        let (wave, _) = &waves[&(&note.keys, note.steps)];
        let gain = track_gain * note.force * (1.0 + UNEVENNESS * noise.sample());
        add_wrapped(mix, frame_of(score, note.start), wave, gain, track.pan);
        if track.echo > 0.0 {
            let side = 0.8f32.copysign(-track.pan);
            add_wrapped(mix, frame_of(score, note.start + ECHO_STEPS), wave, gain * track.echo, side);
        }
    }
}

fn play(timbre: Timbre, note: &ScoreNote, step_seconds: f64) -> Vec<f32> {
    match timbre {
        Timbre::Drum(drum) => drum.play(),
        Timbre::Pitched(instrument) => {
            let seconds = ((note.steps as f64 - 1.0 + GATE) * step_seconds) as f32;
            let mut wave = Vec::new();
            for (index, &key) in note.keys.iter().enumerate() {
                layer(&mut wave, index as f32 * STRUM_SECONDS, 1.0, &instrument.play(key, seconds));
            }
            wave
        }
    }
}

/// Adds `wave` from frame `start`; what passes the end comes round to the beginning.
pub(super) fn add_wrapped(mix: &mut [[f32; 2]], start: usize, wave: &[f32], gain: f32, pan: f32) {
    let [left, right] = pan_gains(pan).map(|side| side * gain);
    let mut position = start % mix.len();
    for &sample in wave {
        let frame = &mut mix[position];
        frame[0] += left * sample;
        frame[1] += right * sample;
        position += 1;
        if position == mix.len() {
            position = 0;
        }
    }
}

use super::level::{MUSIC_RMS, mean, peak, rms};
use super::notation::{Chord, key};
use super::score::{Score, Timbre};
use super::signal::{RATE, frames};
use super::*;

const SMALL_SCORE: &str = r#"
format = 1
tempo = 120
steps_per_beat = 1
beats_per_bar = 4
reverb = 0.0
form = ["A"]
chords.A = "C | Am G"
[[track]]
instrument = "bell"
level = 0
part.A = ". 1 - 3"
"#;

fn seconds(samples: &Samples) -> f32 {
    samples.len() as f32 / RATE
}

fn assert_level(name: &str, samples: &Samples, ceiling: f32) {
    assert!(samples.as_flattened().iter().all(|sample| sample.is_finite()), "{name}");
    assert!((0.1..=ceiling).contains(&peak(samples)), "{name} peaks at {}", peak(samples));
    assert!(mean(samples).iter().all(|offset| offset.abs() < 2e-4), "{name} has an offset of {:?}", mean(samples));
}

/// A click is a sharp bend in the wave, so the seam may bend little more than the 5 ms on each side do.
fn has_seam(samples: &[[f32; 2]]) -> bool {
    let near = frames(0.005);
    let joined = [&samples[samples.len() - near..], &samples[..near]].concat();
    (0..2).any(|side| {
        let bends: Vec<f32> = joined.windows(3).map(|w| (w[0][side] - 2.0 * w[1][side] + w[2][side]).abs()).collect();
        let elsewhere = bends[..near - 2].iter().chain(&bends[near..]).fold(0.0f32, |most, &bend| most.max(bend));
        bends[near - 2].max(bends[near - 1]) > 1.2 * elsewhere
    })
}

#[test]
fn music_is_level_stereo_and_seamless() {
    for name in MUSIC {
        let samples = music(name).unwrap();
        assert_level(name, &samples, 0.45);
        assert!((40.0..=70.0).contains(&seconds(&samples)), "{name}");
        assert!((rms(&samples) / MUSIC_RMS - 1.0).abs() < 0.03, "{name}");
        assert!(!has_seam(&samples), "{name}");
        assert!(samples.iter().any(|[left, right]| (left - right).abs() > 0.05), "{name} is mono");
        for passage in samples.chunks_exact(frames(4.0)) {
            assert!((0.7..1.4).contains(&(rms(passage) / MUSIC_RMS)), "{name} is uneven");
        }
    }
    assert!(music("unknown").is_none());
}

#[test]
fn effects_are_level_distinct_and_silent_at_both_ends() {
    let mut heard = Vec::new();
    for effect in Effect::ALL {
        let samples = effect.render();
        assert_level(&format!("{effect:?}"), &samples, 0.4);
        assert_eq!([samples[0], samples[samples.len() - 1]], [[0.0; 2]; 2], "{effect:?}");
        assert!(!heard.contains(&samples), "{effect:?}");
        heard.push(samples);
    }
}

#[test]
fn loops_are_level_and_seamless() {
    for sound in Loop::ALL {
        let samples = sound.render();
        assert_level(&format!("{sound:?}"), &samples, 0.25);
        assert!((1.0..=2.0).contains(&seconds(&samples)), "{sound:?}");
        assert!(!has_seam(&samples), "{sound:?}");
    }
}

#[test]
fn the_seam_check_finds_a_loop_cut_short() {
    assert!(has_seam(&Loop::Hum.render()[50..]));
}

#[test]
fn scores_have_every_part_and_tracks_of_equal_length() {
    for name in MUSIC {
        let score = Score::parse(score_text(name).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(score.tracks.iter().all(|track| track.steps == score.steps && !track.notes.is_empty()), "{name}");
        assert!(score.tracks.iter().any(|track| matches!(track.timbre, Timbre::Drum(_))), "{name} has no drums");
        let keys = || score.tracks.iter().flat_map(|track| &track.notes).map(|note| &note.keys);
        assert!(keys().any(|keys| matches!(keys[..], [0..48])), "{name} has no bass");
        assert!(keys().any(|keys| keys.len() > 2), "{name} has no chords");
        assert!(keys().any(|keys| matches!(keys[..], [72..=108])), "{name} has no melody");
    }
}

#[test]
fn a_part_repeats_and_follows_the_chords() {
    let score = Score::parse(SMALL_SCORE).unwrap();
    let notes: Vec<_> = score.tracks[0].notes.iter().map(|note| (note.start, note.steps, note.keys[0])).collect();
    assert_eq!(notes, [(1, 2, 60), (3, 1, 64), (5, 2, 69), (7, 1, 71)]);
}

#[test]
fn the_last_note_rings_on_into_the_start() {
    let samples = mixer::render(&Score::parse(SMALL_SCORE).unwrap());
    assert!(rms(&samples[..frames(0.1)]) > 0.01);
}

#[test]
fn names_give_the_right_keys() {
    assert_eq!(["A4", "F#5", "Bb2"].map(key), [Ok(69), Ok(78), Ok(46)]);
    assert_eq!(Chord::parse("G7").unwrap().keys("*", 60), Ok(vec![67, 71, 62, 65]));
}

#[test]
fn mistakes_in_a_score_are_named() {
    for (right, wrong, message) in [
        ("format = 1", "format = 2", "format 2"),
        ("tempo = 120", "tempo = 0", "positive tempo"),
        ("Am G", "Am H", "`H` is not a chord"),
        (". 1 - 3", ". 1 -", "track 1: section A: bar 1 has 3 steps, not 4"),
        (". 1 - 3", ". - 1 3", "follows no note"),
        (". 1 - 3", ". C9 - 3", "`C9` is not a note"),
        (". 1 - 3", ". 1 - 3 | % | %", "do not divide"),
        ("part.A", "part.B", "not in the form"),
    ] {
        let error = Score::parse(&SMALL_SCORE.replace(right, wrong)).err().expect(wrong).to_string();
        assert!(error.contains(message), "{error}");
    }
}

use super::level::{MUSIC_RMS, mean, peak, rms};
use super::notation::{Chord, key};
use super::score::{Score, Timbre};
use super::signal::{RATE, frames};
use super::*;
use crate::source::{Memory, Problems};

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

fn parse(text: &str) -> Result<Score, Problems> {
    Score::load(&Memory([("score.toml".into(), text.into())].into()), "score.toml".as_ref())
}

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
        let score = parse(score_text(name).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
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
    let score = parse(SMALL_SCORE).unwrap();
    let notes: Vec<_> = score.tracks[0].notes.iter().map(|note| (note.start, note.steps, note.keys[0])).collect();
    assert_eq!(notes, [(1, 2, 60), (3, 1, 64), (5, 2, 69), (7, 1, 71)]);
}

#[test]
fn the_last_note_rings_on_into_the_start() {
    let samples = mixer::render(&parse(SMALL_SCORE).unwrap());
    assert!(rms(&samples[..frames(0.1)]) > 0.01);
}

#[test]
fn names_give_the_right_keys() {
    assert_eq!(["A4", "F#5", "Bb2"].map(key), [Ok(69), Ok(78), Ok(46)]);
    assert_eq!(Chord::parse("G7").unwrap().keys("*", 60), Ok(vec![67, 71, 62, 65]));
}

#[test]
fn mistakes_in_a_score_are_named_at_their_lines() {
    let long_section = format!("C{}", " | C".repeat(1024));
    let many_tracks = format!("{}[[track]]", "[[track]]\ndrum = 'hat'\npart = {}\n".repeat(32));
    for (right, wrong, line, message) in [
        ("format = 1", "format = 2", 2, "unknown format 2"),
        ("tempo = 120", "tempo = 0", 3, "below the limit of 20"),
        ("[\"A\"]", "[\"A\", \"a\"]", 7, "did you mean `A`?"),
        ("[\"A\"]", "[]", 7, "the piece lasts 0.0 s"),
        ("[\"A\"]", &format!("{:?}", ["A"; 61]), 7, "the piece lasts 244.0 s"),
        ("Am G", "Am H", 8, "`H` is not a chord"),
        ("C | Am G", &long_section, 8, "limit of 4096 steps"),
        ("[[track]]", &many_tracks, 105, "limit of 32 tracks"),
        ("\"bell\"", "\"bel\"", 10, "did you mean `bell`?"),
        ("level = 0", "drum = 'hat'", 9, "either `instrument` or `drum`"),
        (". 1 - 3", ". 1 -", 12, "bar 1 has 3 steps, not 4"),
        (". 1 - 3", ". - 1 3", 12, "follows no note"),
        (". 1 - 3", ". C9 - 3", 12, "`C9` is not a note"),
        (". 1 - 3", ". 1 - 3 | % | %", 12, "do not divide"),
        (". 1 - 3", "", 12, "no bars"),
        ("part.A", "part.B", 12, "not in the form"),
    ] {
        let problems = parse(&SMALL_SCORE.replace(right, wrong)).err().expect(wrong);
        assert!(problems.to_string().contains(message), "{problems}");
        assert_eq!(problems.0[0].line, line, "{problems}");
    }
}

#[test]
fn the_work_of_playing_a_score_is_counted_first() {
    let head = format!("format = 1\ntempo = 400\nsteps_per_beat = 4\nform = {:?}\nchords.A = 'C7'\n", ["A"; 256]);
    let track = format!("[[track]]\ninstrument = 'pad'\npart.all = '{}'\n", "* ".repeat(16));
    assert!(parse(&format!("{head}{track}")).is_ok());
    let problems = parse(&format!("{head}{track}{track}")).err().unwrap();
    assert!(problems.to_string().starts_with("score.toml:9:1: error: with this track the notes go past"), "{problems}");
}

#[test]
fn a_score_with_nothing_to_hear_is_silent() {
    for (right, wrong) in [(". 1 - 3", ". . . ."), ("part.A = \". 1 - 3", "lowest = 'C8'\npart.A = \"12 12 12 12")] {
        let score = SMALL_SCORE.replace("C | Am G", "B | B").replace(right, wrong);
        assert!(Tune::render_bytes(score.as_bytes()).unwrap().iter().all(|&frame| frame == [0.0; 2]));
    }
    assert!(Tune::silence().render().is_none());
}

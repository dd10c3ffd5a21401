//! A world's music is what its file holds, at the game's loudness.

use std::f32::consts::TAU;

use tiltway::math::Random;
use tiltway::sound::{SAMPLE_RATE, Samples};
use tiltway::source::Problems;
use tiltway::stage::Stage;

use super::{SCORE, TONES, assert_says, in_world};

const MUSIC_RMS: f32 = 0.085;
/// In the first page: the packet, and its number of channels and sample rate.
const FIRST_PACKET: usize = 28;
const CHANNELS: usize = FIRST_PACKET + 11;
const RATE: usize = FIRST_PACKET + 12;

fn with_ogg(bytes: &[u8]) -> Result<Stage, Problems> {
    in_world("music = 'tune.ogg'", &[("tune.ogg", bytes)])
}

/// The RMS of what one channel has at a frequency.
fn level_at(samples: &[[f32; 2]], side: usize, hertz: f32) -> f32 {
    let mut sum = [0.0, 0.0];
    for (index, frame) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * (index as f32 * hertz / SAMPLE_RATE as f32).fract()).sin_cos();
        sum = [sum[0] + frame[side] * sin, sum[1] + frame[side] * cos];
    }
    sum[0].hypot(sum[1]) * 2f32.sqrt() / samples.len() as f32
}

fn page_starts(ogg: &[u8]) -> Vec<usize> {
    (0..ogg.len()).filter(|&at| ogg[at..].starts_with(b"OggS")).collect()
}

/// [`TONES`] with a change, and with the checksums that its pages then need.
fn changed(change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut ogg = TONES.to_vec();
    change(&mut ogg);
    let mut end = ogg.len();
    for start in page_starts(TONES).into_iter().rev() {
        let page = &mut ogg[start..end];
        page[22..26].fill(0);
        let mut checksum = 0u32;
        for &byte in page.iter() {
            checksum ^= u32::from(byte) << 24;
            for _ in 0..8 {
                checksum = (checksum << 1) ^ if checksum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
            }
        }
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
        end = start;
    }
    ogg
}

fn claiming_frames(frames: u64) -> Vec<u8> {
    let last_page = page_starts(TONES).pop().unwrap();
    changed(|ogg| ogg[last_page + 6..last_page + 14].copy_from_slice(&frames.to_le_bytes()))
}

fn heard(stage: &Stage) -> Samples {
    stage.world().music.render().unwrap()
}

#[test]
fn an_ogg_file_keeps_its_length_its_pitch_and_its_sides() {
    let samples = heard(&with_ogg(TONES).unwrap());
    assert_eq!(samples.len(), 2 * SAMPLE_RATE as usize);
    for (side, own, other) in [(0, 440.0, 660.0), (1, 660.0, 440.0)] {
        let level = level_at(&samples, side, own);
        assert!((level / MUSIC_RMS - 1.0).abs() < 0.05, "{level}");
        assert!(level_at(&samples, side, other) < 0.1 * MUSIC_RMS);
    }
}

#[test]
fn a_score_plays_its_own_notes() {
    let samples = heard(&in_world("music = 't.toml'", &[("t.toml", SCORE)]).unwrap());
    assert_eq!(samples.len(), 4 * SAMPLE_RATE as usize);
    let onset = &samples[..SAMPLE_RATE as usize / 5];
    assert!(level_at(onset, 0, 880.0) > 5.0 * level_at(onset, 0, 784.0).max(level_at(onset, 0, 988.0)));
    assert!(in_world("music = 'none'", &[]).unwrap().world().music.render().is_none());
}

#[test]
fn an_ogg_file_that_cannot_be_played_says_why() {
    let mut flipped = TONES.to_vec();
    flipped[1000] ^= 1;
    let last_page = page_starts(TONES).pop().unwrap();
    for (bytes, words) in [
        (b"ID3 and then an MP3".to_vec(), "not an Ogg file"),
        (changed(|ogg| ogg[FIRST_PACKET..][..8].copy_from_slice(b"OpusHead")), "holds Opus"),
        (changed(|ogg| ogg[FIRST_PACKET..][..5].copy_from_slice(b"\x7fFLAC")), "holds no Vorbis"),
        (TONES[..TONES.len() - 1].to_vec(), "cut short"),
        (TONES[..last_page].to_vec(), "cut short"),
        (flipped, "damaged"),
        (TONES.repeat(2), "more than one stream"),
        (changed(|ogg| ogg[page_starts(TONES)[2] - 60..][..60].fill(0xff)), "it is damaged"),
        (changed(|ogg| ogg[CHANNELS] = 6), "6 channels, past the limit of 2"),
        (changed(|ogg| ogg[RATE..][..4].copy_from_slice(&96_000u32.to_le_bytes())), "96000 Hz, outside the limits"),
        (claiming_frames(241 * 22_050), "past the limit of 240 s"),
        (claiming_frames(100), "less than the limit of 1 s"),
        (vec![0; (16 << 20) + 1], "size limit of 16 MB"),
    ] {
        assert_says(with_ogg(&bytes), "dusk.toml:3:", words);
    }
}

#[test]
fn no_more_of_an_ogg_file_is_decoded_than_it_claims() {
    assert_eq!(heard(&with_ogg(&claiming_frames(22_050)).unwrap()).len(), SAMPLE_RATE as usize);
}

#[test]
fn a_mangled_ogg_file_is_refused_or_silent_or_no_louder_than_other_music() {
    let mut random = Random::new(16);
    let mut counts = [0; 3];
    for _ in 0..150 {
        let ogg = changed(|ogg| ogg[random.below(TONES.len())] ^= 1 << random.below(8));
        let rendered = with_ogg(&ogg).map(|stage| stage.world().music.render());
        counts[rendered.as_ref().map_or(0, |samples| 1 + usize::from(samples.is_some()))] += 1;
        for samples in rendered.into_iter().flatten() {
            assert!(samples.as_flattened().iter().all(|sample| sample.abs() < 0.45));
        }
    }
    let [refused, _silent, played] = counts;
    assert!(refused > 0 && played > 0, "{counts:?}");
}

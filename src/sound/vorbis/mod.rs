//! Recorded music, from an Ogg Vorbis file.

mod codebooks;
mod guard;
mod pages;

use std::ops::RangeInclusive;

use guard::guarded;
pub use guard::is_decoding;
use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use pages::OggStream;
pub(super) use pages::SIGNATURE;

use super::{MAX_SECONDS, MIN_SECONDS, SAMPLE_RATE, Samples, level};

pub(super) const MAX_BYTES: u64 = 16 << 20;
/// In frames a second.
const RATES: RangeInclusive<u32> = 8_000..=48_000;
/// The packets before the sound: what it is, its comments, and the decoder's setup.
const HEADERS: usize = 3;
/// A sample past this is no sound that was recorded.
const LOUDEST: f32 = 4.0;

/// Why a file cannot be played. No message shows any of its contents.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum VorbisError {
    #[error("it is not an Ogg file. Export it as Ogg Vorbis")]
    NotOgg,
    #[error("it holds Opus, and the game plays only Vorbis. Export it as Ogg Vorbis")]
    Opus,
    #[error("it is an Ogg file that holds no Vorbis. Export it as Ogg Vorbis")]
    NotVorbis,
    #[error("it holds more than one stream. Export it as one piece of Ogg Vorbis")]
    SeveralStreams,
    #[error("it is cut short")]
    CutShort,
    #[error("it is damaged")]
    Damaged,
    #[error("it has {0} channels, past the limit of 2")]
    TooManyChannels(u8),
    #[error("its sample rate is {0} Hz, outside the limits of {low} to {high} Hz", low = RATES.start(), high = RATES.end())]
    Rate(u32),
    #[error("it lasts past the limit of {MAX_SECONDS} s")]
    TooLong,
    #[error("it lasts less than the limit of {MIN_SECONDS} s")]
    TooShort,
}

/// A file that is whole and within the limits. None of its sound is decoded yet.
pub(super) struct Recording {
    stream: OggStream,
    header: IdentHeader,
}

impl Recording {
    pub fn read(bytes: &[u8]) -> Result<Self, VorbisError> {
        let stream = OggStream::read(bytes)?;
        let first = stream.packets.first().ok_or(VorbisError::NotVorbis)?;
        if first.starts_with(b"OpusHead") {
            return Err(VorbisError::Opus);
        }
        let header = read_header_ident(first).map_err(|_| VorbisError::NotVorbis)?;
        if header.audio_channels > 2 {
            return Err(VorbisError::TooManyChannels(header.audio_channels));
        }
        if !RATES.contains(&header.audio_sample_rate) {
            return Err(VorbisError::Rate(header.audio_sample_rate));
        }
        let seconds = stream.frames as f64 / f64::from(header.audio_sample_rate);
        if seconds > MAX_SECONDS {
            return Err(VorbisError::TooLong);
        }
        if seconds < MIN_SECONDS {
            return Err(VorbisError::TooShort);
        }
        if stream.packets.len() <= HEADERS || !codebooks::are_within_limits(&stream.packets[HEADERS - 1]) {
            return Err(VorbisError::Damaged);
        }
        let recording = Self { stream, header };
        // In a browser a panic cannot be caught, so there only a worker meets the decoder.
        if cfg!(panic = "unwind") && guarded(|| recording.setup()).is_none() {
            return Err(VorbisError::Damaged);
        }
        Ok(recording)
    }

    /// A loop at the game's rate and loudness. A file with sound checksums and nonsense inside gives nothing.
    pub fn render(&self) -> Option<Samples> {
        let frames = guarded(|| self.decode())?;
        let mut samples = resampled(frames, self.header.audio_sample_rate);
        if samples.is_empty() {
            return None;
        }
        level::master(&mut samples);
        Some(samples)
    }

    fn setup(&self) -> Option<SetupHeader> {
        let block_sizes = (self.header.blocksize_0, self.header.blocksize_1);
        read_header_setup(&self.stream.packets[HEADERS - 1], self.header.audio_channels, block_sizes).ok()
    }

    /// It stops at the length that the file claims, however many packets there are.
    fn decode(&self) -> Option<Samples> {
        let header = &self.header;
        let setup = self.setup()?;
        let length = self.stream.frames as usize;
        let mut overlap = PreviousWindowRight::new();
        let mut frames = Samples::with_capacity(length);
        for packet in &self.stream.packets[HEADERS..] {
            let channels: Vec<Vec<f32>> = read_audio_packet_generic(header, &setup, packet, &mut overlap).ok()?;
            let pairs = channels.first()?.iter().zip(channels.last()?).take(length - frames.len());
            frames.extend(pairs.map(|(&left, &right)| [left, right].map(bounded)));
            if frames.len() == length {
                break;
            }
        }
        Some(frames)
    }
}

fn bounded(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-LOUDEST, LOUDEST) }
}

/// A loop at [`SAMPLE_RATE`], along a Catmull-Rom curve through one of another rate.
fn resampled(frames: Samples, rate: u32) -> Samples {
    if rate == SAMPLE_RATE {
        return frames;
    }
    let length = (frames.len() as f64 * f64::from(SAMPLE_RATE) / f64::from(rate)).round() as usize;
    let stride = frames.len() as f64 / length as f64;
    let frame_at = |index: usize| {
        let place = index as f64 * stride;
        let fraction = place.fract() as f32;
        let first = place as usize + frames.len() - 1;
        let [before, from, to, after] = [0, 1, 2, 3].map(|offset| frames[(first + offset) % frames.len()]);
        [0, 1].map(|side| catmull_rom([before[side], from[side], to[side], after[side]], fraction))
    };
    (0..length).map(frame_at).collect()
}

fn catmull_rom([before, from, to, after]: [f32; 4], fraction: f32) -> f32 {
    let slope = to - before;
    let bend = 2.0 * before - 5.0 * from + 4.0 * to - after;
    let twist = 3.0 * (from - to) + after - before;
    from + 0.5 * fraction * (slope + fraction * (bend + fraction * twist))
}

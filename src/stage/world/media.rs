//! The files of a world that are not objects: its floor's picture, and its music.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use sha2::{Digest, Sha256};

use super::named::SCORE;
use super::{Colour, NONE};
use crate::sound::{MUSIC, Tune};
use crate::source::{Files, MAX_TOML_BYTES, Problems, Span, Value, beside, has_extension};
use crate::stage::gltf::{decode_picture, picture_size};
use crate::stage::loader::FileLoader;
use crate::stage::{LoadSize, Texture};

const MAX_PICTURE_BYTES: u64 = 16 << 20;
/// The longest side that every GPU takes.
const MAX_SIDE: u32 = 2048;
/// About what the notes of the fullest score take.
const SCORE_BYTES: u64 = 2 << 20;
/// A picture's mean colour is taken from about this many pixels.
const SAMPLED_PIXELS: usize = 4096;

/// The picture that was decoded last, while it is in use, with the hash of its file. The editor loads a stage's world
/// again at every edit.
static LATEST_PICTURE: Mutex<([u8; 32], Weak<Texture>)> = Mutex::new(([0; 32], Weak::new()));

/// A picture that is tiled on floors.
#[derive(Debug)]
pub struct FloorTexture {
    /// Its rows go from the bottom up, as a floor's coordinates go from near to far.
    pub picture: Arc<Texture>,
    /// Multiplies it.
    pub tint: Colour,
}

#[derive(Debug, thiserror::Error)]
enum PictureError {
    #[error("it is not a PNG, JPEG or WebP picture")]
    NotAPicture,
    #[error("it is {0} by {1} pixels, past the limit of {MAX_SIDE} a side")]
    TooLarge(u32, u32),
    #[error("it is damaged or cut short")]
    Damaged,
}

impl FloorTexture {
    /// The one colour that stands for it, such as in dust.
    pub(super) fn overall_colour(&self) -> Colour {
        let pixels = self.picture.rgba.as_chunks::<4>().0;
        // An odd stride does not keep to one column.
        let sampled = || pixels.iter().step_by((pixels.len() / SAMPLED_PIXELS) | 1);
        let mean =
            |channel: usize| sampled().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / sampled().len() as f32;
        [0, 1, 2].map(|channel| mean(channel) / 255.0 * self.tint[channel])
    }
}

/// Reads a file and notes it as a source, or else reports why it cannot be read.
fn read<'a>(
    files: &'a dyn Files,
    path: &Path,
    limit: u64,
    span: Span,
    loader: &mut FileLoader,
) -> Option<Cow<'a, [u8]>> {
    loader.sources.push(path.to_owned());
    files.read(path, limit).map_err(|error| loader.reader.unreadable(span, files, path, &error)).ok()
}

/// That of the world at `path`, if it has one. A mistake is reported.
pub(super) fn floor_texture(
    files: &dyn Files,
    world: &Value,
    path: &Path,
    loader: &mut FileLoader,
) -> Option<FloorTexture> {
    let floor = world.get("floor")?;
    let name = floor.given_text("texture")?;
    let span = floor.span_of("texture");
    let bytes = read(files, &beside(path, name), MAX_PICTURE_BYTES, span, loader)?;
    let picture = picture(&bytes).map_err(|cause| loader.reader.error(span, format!("cannot read `{name}`: {cause}")));
    Some(FloorTexture { picture: picture.ok()?, tint: floor.colour("colour").unwrap_or([1.0; 3]) })
}

fn pixel_count(bytes: &[u8]) -> Result<u64, PictureError> {
    match picture_size(bytes).map_err(|_| PictureError::NotAPicture)? {
        (width @ 1..=MAX_SIDE, height @ 1..=MAX_SIDE) => Ok(u64::from(width * height)),
        (0, _) | (_, 0) => Err(PictureError::Damaged),
        (width, height) => Err(PictureError::TooLarge(width, height)),
    }
}

fn picture(bytes: &[u8]) -> Result<Arc<Texture>, PictureError> {
    pixel_count(bytes)?;
    let digest = Sha256::digest(bytes).into();
    let latest = || LATEST_PICTURE.lock().unwrap_or_else(PoisonError::into_inner);
    let (latest_digest, latest_picture) = latest().clone();
    if let Some(same) = latest_picture.upgrade().filter(|_| latest_digest == digest) {
        return Ok(same);
    }
    let pixels = decode_picture(bytes).ok_or(PictureError::Damaged)?.into_rgba8();
    let rows: Vec<_> = pixels.rchunks(4 * pixels.width() as usize).collect();
    let picture = Arc::new(Texture { width: pixels.width(), height: pixels.height(), rgba: rows.concat() });
    *latest() = (digest, Arc::downgrade(&picture));
    Ok(picture)
}

/// The piece that the world at `path` names, if any. A score's own mistakes are the error. Others are reported.
pub(super) fn music(
    files: &dyn Files,
    world: &Value,
    path: &Path,
    loader: &mut FileLoader,
) -> Result<Option<Tune>, Problems> {
    let Some(name) = world.given_text("music") else { return Ok(None) };
    let span = world.span_of("music");
    let file = beside(path, name);
    if name == NONE {
        return Ok(Some(Tune::silence()));
    }
    if Path::new(name).extension().is_none() {
        let piece = Tune::built_in(name);
        if piece.is_none() {
            let known = MUSIC.iter().copied().chain([NONE, "FILE.toml", "FILE.ogg"]);
            loader.reader.unknown(span, format!("`music` cannot be `{name}`"), name, known);
        }
        return Ok(piece);
    }
    if has_extension(&file, "toml") {
        loader.sources.push(file.clone());
        let is_score = SCORE.admits(files, &file, span, &mut loader.reader);
        return is_score.then(|| Tune::load_score(files, &file)).transpose();
    }
    let Some(bytes) = read(files, &file, Tune::MAX_BYTES, span, loader) else { return Ok(None) };
    let piece = Tune::from_vorbis(&bytes);
    Ok(piece.map_err(|cause| loader.reader.error(span, format!("cannot play `{name}`: {cause}"))).ok())
}

/// Counts the picture and the music of the world at `path`, and decodes neither.
pub(in crate::stage) fn add_media(size: &mut LoadSize, files: &dyn Files, world: &Value, path: &Path) {
    let read = |name: &str, limit| files.read(&beside(path, name), limit).unwrap_or_default();
    if let Some(name) = world.get("floor").and_then(|floor| floor.given_text("texture")) {
        let bytes = read(name, MAX_PICTURE_BYTES);
        size.media_bytes += bytes.len() as u64 + 4 * pixel_count(&bytes).unwrap_or(0);
    }
    match world.given_text("music") {
        Some(name) if has_extension(Path::new(name), "toml") => {
            size.toml_bytes += read(name, MAX_TOML_BYTES).len() as u64;
            size.media_bytes += SCORE_BYTES;
        }
        Some(name) => size.media_bytes += read(name, Tune::MAX_BYTES).len() as u64,
        None => {}
    }
}

//! Sets a stage up for its picture, and writes that picture beside it. Call these from a task.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::codecs::jpeg::{JpegDecoder, JpegEncoder};
use image::{ImageDecoder, RgbImage, imageops};
use tiltway::camera::{Eye, close_up, overview};
use tiltway::pack::{PICTURE_HEIGHT, PICTURE_WIDTH};
use tiltway::replay::{Playback, Replay};
use tiltway::scene::TICK_RATE;
use tiltway::sim::State;
use tiltway::source::Files;
use tiltway::stage::Stage;

use crate::game::editor::packing::first_problem;
use crate::game::platform::files::{self, LocalFiles};

/// No picture of a stage is so large.
const MOST_BYTES: u64 = 1 << 20;
const JPEG_QUALITY: u8 = 90;
/// A close picture is of the stage's proof, this far into it.
const CLOSE_TICK: u32 = TICK_RATE;

pub type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone, Copy)]
pub enum PictureCamera {
    Close,
    Overview,
    At { eye: Eye, orthographic_height: Option<f32>, time: f64 },
}

/// What to do about a stage that has a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

/// What is to be in a picture.
pub struct Scene {
    pub stage: Arc<Stage>,
    pub state: State,
    pub eye: Eye,
    pub orthographic_height: Option<f32>,
}

/// Gives `None` if the stage keeps the picture that it has.
pub async fn set_up(path: &Path, camera: PictureCamera, existing: Existing) -> Result<Option<Scene>, Failure> {
    let picture = path.with_extension("jpg");
    if existing == Existing::Keep && files::is_taken(&picture) {
        return Ok(None);
    }
    if files::is_taken(&picture) && size_of_picture(&picture) != Some((PICTURE_WIDTH, PICTURE_HEIGHT)) {
        let name = picture.file_name().unwrap_or_default().display();
        return Err(format!(
            "{name} is not {PICTURE_WIDTH} by {PICTURE_HEIGHT}, so it may be a texture or your own work. Move it first"
        )
        .into());
    }
    let stage = Stage::load_pausing(&LocalFiles, path).await.map_err(|problems| first_problem(&problems))?;
    if stage.sources.contains(&picture) {
        return Err("its picture would replace a texture of the same name".into());
    }
    let (state, eye, orthographic_height) = match camera {
        PictureCamera::Close => {
            let state = along_proof(&stage).await.unwrap_or_else(|| State::new(&stage));
            let eye = close_up(&stage, &state);
            (state, eye, None)
        }
        PictureCamera::Overview => (State::new(&stage), overview(&stage), None),
        PictureCamera::At { eye, orthographic_height, time } => {
            (State::at_time(&stage, time), eye, orthographic_height)
        }
    };
    Ok(Some(Scene { stage: stage.into(), state, eye, orthographic_height }))
}

fn size_of_picture(path: &Path) -> Option<(u32, u32)> {
    let bytes = LocalFiles.read(path, MOST_BYTES).ok()?;
    Some(JpegDecoder::new(Cursor::new(&*bytes)).ok()?.dimensions())
}

async fn along_proof(stage: &Stage) -> Option<State> {
    let proof = Replay::read_from(&LocalFiles, &stage.path.with_extension("replay")).ok()?;
    if !proof.is_of(stage) {
        return None;
    }
    let mut playback = Playback::new_pausing(stage, &proof).await;
    playback.seek(stage, CLOSE_TICK.min(proof.header.ticks / 2));
    Some(playback.state().clone())
}

/// Writes the middle of the window as the picture of the stage at `path`.
pub fn write(path: &Path, window: &RgbImage) -> Result<(), Failure> {
    let width = window.width().min(window.height() * PICTURE_WIDTH / PICTURE_HEIGHT);
    let height = window.height().min(window.width() * PICTURE_HEIGHT / PICTURE_WIDTH);
    if width < PICTURE_WIDTH || height < PICTURE_HEIGHT {
        return Err(
            format!("the window is smaller than a picture, which is {PICTURE_WIDTH} by {PICTURE_HEIGHT}").into()
        );
    }
    let left = (window.width() - width) / 2;
    let top = (window.height() - height) / 2;
    let middle = imageops::crop_imm(window, left, top, width, height).to_image();
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&imageops::thumbnail(
        &middle,
        PICTURE_WIDTH,
        PICTURE_HEIGHT,
    ))?;
    Ok(files::write(&path.with_extension("jpg"), &bytes)?)
}

#[cfg(test)]
mod tests {
    use image::Rgb;
    use tiltway::pausing::run_through;
    use tiltway::stage::edit::starter;

    use super::*;

    #[test]
    fn a_picture_is_the_middle_of_any_window_and_is_kept_if_asked() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("a.toml");
        std::fs::write(&path, starter("A")).unwrap();
        let is_set_up = |existing| run_through(set_up(&path, PictureCamera::Close, existing)).unwrap().is_some();
        assert!(is_set_up(Existing::Keep));

        let is_middle = |x: u32, y: u32| (180..820).contains(&x) && y < 360;
        let wide = RgbImage::from_fn(1000, 360, |x, y| Rgb([if is_middle(x, y) { 200 } else { 0 }; 3]));
        write(&path, &wide).unwrap();
        let picture = image::open(path.with_extension("jpg")).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (PICTURE_WIDTH, PICTURE_HEIGHT));
        assert!(picture.pixels().all(|pixel| pixel[0].abs_diff(200) < 4));
        assert!(write(&path, &RgbImage::new(100, 900)).is_err());
        assert_eq!([Existing::Keep, Existing::Replace].map(is_set_up), [false, true]);

        wide.save(path.with_extension("jpg")).unwrap();
        let refusal = run_through(set_up(&path, PictureCamera::Close, Existing::Replace)).err().unwrap();
        assert!(refusal.to_string().starts_with("a.jpg is not 320 by 180"), "{refusal}");
    }
}

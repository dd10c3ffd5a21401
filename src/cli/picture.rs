//! Writes a picture in the format that its file's name asks for.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage};

use super::{Done, Failure, about, write_file};

/// From 1 to 100. The usual 75 smears thin lines.
const JPEG_QUALITY: u8 = 90;

#[derive(Clone, Copy)]
pub enum PictureFormat {
    Png,
    Jpeg,
}

#[derive(Debug, thiserror::Error)]
#[error("a picture's name must end in .png, .jpg or .jpeg")]
pub struct UnknownFormat;

impl PictureFormat {
    /// `None` if the name is not that of a picture. A picture of any other format is refused.
    pub fn of(path: &Path) -> Result<Option<Self>, Failure> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Some(Self::Png)),
            Ok(ImageFormat::Jpeg) => Ok(Some(Self::Jpeg)),
            Ok(_) => Err(about(path, UnknownFormat)),
            Err(_) => Ok(None),
        }
    }
}

/// A file whose name is not that of a picture gets a PNG.
pub fn write_picture(picture: &RgbImage, path: &Path) -> Done {
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match PictureFormat::of(path)? {
        Some(PictureFormat::Jpeg) => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        Some(PictureFormat::Png) | None => picture.write_to(&mut bytes, ImageFormat::Png),
    };
    encoded.map_err(|cause| about(path, cause))?;
    write_file(path, bytes.get_ref())
}

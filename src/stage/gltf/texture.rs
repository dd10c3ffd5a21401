//! A material's pictures: their formats, and how they are sampled.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};
use image_webp::WebPDecoder;

use super::json::{self, Whole};
use super::{GltfError, GltfFile};

pub(super) const MAX_TEXTURE_SIDE: u32 = 8192;

// OpenGL's codes, which glTF uses.
const NEAREST: u64 = 9728;
const NEAREST_MIPMAP_NEAREST: u64 = 9984;
const NEAREST_MIPMAP_LINEAR: u64 = 9986;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// A picture in sRGB, row by row from the top.
#[derive(Debug)]
#[non_exhaustive]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

/// How a texture is read between its pixels and beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Across, and then down.
    pub wrap: [WrapMode; 2],
    /// Where a pixel of the texture is larger than one of the screen.
    pub magnified: Filter,
    pub minified: Filter,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WrapMode {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// What lies between a texture's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

impl Sampler {
    /// A code that glTF does not have is taken as the default.
    fn of(written: &json::Sampler) -> Self {
        let wrap = |code| match code {
            Some(Whole(CLAMP_TO_EDGE)) => WrapMode::Clamp,
            Some(Whole(MIRRORED_REPEAT)) => WrapMode::Mirror,
            _ => WrapMode::Repeat,
        };
        let filter = |code| match code {
            Some(Whole(NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR)) => Filter::Nearest,
            _ => Filter::Linear,
        };
        Self {
            wrap: [wrap(written.wrap_s), wrap(written.wrap_t)],
            magnified: filter(written.mag_filter),
            minified: filter(written.min_filter),
        }
    }
}

impl GltfFile {
    /// Nothing if its picture cannot be read.
    pub(super) fn texture(&self, info: &json::TextureInfo) -> Option<Arc<Texture>> {
        let source = self.root.textures.get(info.index.index())?.image()?;
        let image = self.images.get(source.index())?;
        let decode_image = || {
            let picture = decode(&image.bytes)?.into_rgba8();
            Some(Arc::new(Texture { width: picture.width(), height: picture.height(), rgba: picture.into_raw() }))
        };
        image.decoded.get_or_init(decode_image).clone()
    }

    pub(super) fn sampler(&self, info: Option<&json::TextureInfo>) -> Sampler {
        let texture = info.and_then(|info| self.root.textures.get(info.index.index()));
        let written = texture.and_then(|texture| self.root.samplers.get(texture.sampler?.index()));
        written.map(Sampler::of).unwrap_or_default()
    }
}

pub(in crate::stage) fn picture_size(bytes: &[u8]) -> Result<(u32, u32), GltfError> {
    let size = if is_webp(bytes) {
        WebPDecoder::new(Cursor::new(bytes)).ok().map(|decoder| decoder.dimensions())
    } else {
        // Guessing the format fails only if reading does, and reading from memory cannot.
        let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        reader.ok().and_then(|reader| reader.into_dimensions().ok())
    };
    size.ok_or(GltfError::UnreadableImage)
}

fn is_webp(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::WebP)
}

pub(in crate::stage) fn decode(bytes: &[u8]) -> Option<DynamicImage> {
    if is_webp(bytes) { decode_webp(bytes) } else { image::load_from_memory(bytes).ok() }
}

fn decode_webp(bytes: &[u8]) -> Option<DynamicImage> {
    let mut decoder = WebPDecoder::new(Cursor::new(bytes)).ok()?;
    let (width, height) = decoder.dimensions();
    let mut pixels = vec![0; decoder.output_buffer_size()?];
    decoder.read_image(&mut pixels).ok()?;
    if decoder.has_alpha() {
        RgbaImage::from_raw(width, height, pixels).map(DynamicImage::from)
    } else {
        RgbImage::from_raw(width, height, pixels).map(DynamicImage::from)
    }
}

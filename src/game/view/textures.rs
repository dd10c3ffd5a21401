//! A model's textures, and the noise that the sky is made from.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::RgbaImage;
use image::imageops::thumbnail;
use tiltway::math::Random;
use tiltway::stage::Texture;

use super::asset_buffer::AssetBuffer;

/// The longest side that every GPU takes.
const LARGEST: u32 = 2048;
const NOISE_SIDE: usize = 256;

/// Makes each texture's image once, however many objects have it.
pub struct TextureCache<'a> {
    images: &'a mut AssetBuffer<Image>,
    known: Vec<(Arc<Texture>, Handle<Image>)>,
}

impl<'a> TextureCache<'a> {
    pub fn new(images: &'a mut AssetBuffer<Image>) -> Self {
        Self { images, known: Vec::new() }
    }

    pub fn image_of(&mut self, texture: &Arc<Texture>) -> Handle<Image> {
        if let Some((_, handle)) = self.known.iter().find(|(known, _)| Arc::ptr_eq(known, texture)) {
            return handle.clone();
        }
        let Some(whole) = RgbaImage::from_raw(texture.width, texture.height, texture.rgba.clone()) else {
            return default();
        };
        let halved = |level: &RgbaImage| {
            (level.len() > 4).then(|| thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1)))
        };
        let levels =
            std::iter::successors(Some(whole), halved).filter(|level| level.width().max(level.height()) <= LARGEST);
        let handle = self.images.add(tiling(levels.collect(), TextureFormat::Rgba8UnormSrgb));
        self.known.push((texture.clone(), handle.clone()));
        handle
    }
}

/// An image that repeats, from its mip levels.
fn tiling(levels: Vec<RgbaImage>, format: TextureFormat) -> Image {
    let size = Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(levels.into_iter().map(RgbaImage::into_raw).collect::<Vec<_>>().concat());
    image
}

/// Red is cloudy noise, green the same a step towards the light, and blue another.
pub fn noise() -> Image {
    let [first, second] = [3, 8].map(cloudy);
    let texel = |x: u32, y: u32| {
        let at = |field: &[f32], step: usize| {
            (field[(y as usize + step) % NOISE_SIDE * NOISE_SIDE + (x as usize + step) % NOISE_SIDE] * 255.0) as u8
        };
        image::Rgba([at(&first, 0), at(&first, 2), at(&second, 0), 255])
    };
    tiling(vec![RgbaImage::from_fn(NOISE_SIDE as u32, NOISE_SIDE as u32, texel)], TextureFormat::Rgba8Unorm)
}

/// The two knots that a texel lies between along one axis, and how much of the second it takes.
struct KnotSpan {
    from: usize,
    to: usize,
    blend: f32,
}

/// Octaves of value noise about one half, which tile.
fn cloudy(seed: u64) -> Vec<f32> {
    let mut field = vec![0.5; NOISE_SIDE * NOISE_SIDE];
    let mut random = Random::new(seed);
    for (cells, weight) in [(5, 0.24), (11, 0.15), (23, 0.075), (47, 0.035)] {
        let knots: Vec<_> = (0..cells * cells).map(|_| random.between(-weight, weight) as f32).collect();
        let span = |texel: usize| {
            let cell = texel * cells / NOISE_SIDE;
            let fraction = (texel * cells % NOISE_SIDE) as f32 / NOISE_SIDE as f32;
            KnotSpan { from: cell, to: (cell + 1) % cells, blend: fraction * fraction * (3.0 - 2.0 * fraction) }
        };
        let spans: Vec<_> = (0..NOISE_SIDE).map(span).collect();
        for (row, down) in field.chunks_mut(NOISE_SIDE).zip(&spans) {
            let line: Vec<_> =
                (0..cells).map(|x| knots[down.from * cells + x].lerp(knots[down.to * cells + x], down.blend)).collect();
            for (value, across) in row.iter_mut().zip(&spans) {
                *value += line[across.from].lerp(line[across.to], across.blend);
            }
        }
    }
    field
}

use std::io::Cursor;
use std::sync::Arc;

use super::json::{self, Attribute};
use super::{GltfError, GltfFile};
use crate::math::{DVec2, sin_cos};

pub(super) const MAX_TEXTURE_SIDE: u32 = 8192;

/// How a submesh of a model is drawn. Colours are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    pub colour: [f32; 4],
    pub emissive: [f32; 3],
    pub texture: Option<Arc<Texture>>,
    pub roughness: f32,
    pub metallic: f32,
    /// Whether its alpha is meant to be seen.
    pub blends: bool,
    pub unlit: bool,
}

/// A picture in sRGB, row by row from the top.
#[derive(Debug)]
#[non_exhaustive]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

pub(super) fn picture_size(bytes: &[u8]) -> Result<(u32, u32), GltfError> {
    // Guessing the format fails only if reading does, and reading from memory cannot.
    let reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    reader.ok().and_then(|reader| reader.into_dimensions().ok()).ok_or(GltfError::UnreadableImage)
}

impl GltfFile {
    pub(super) fn material(&self, written: &json::Material) -> Material {
        let pbr = &written.pbr_metallic_roughness;
        let texture = pbr.base_color_texture.as_ref().and_then(|info| {
            let image = self.images.get(self.root.textures.get(info.index.index())?.source?.index())?;
            let decode = || {
                let picture = image::load_from_memory(&image.bytes).ok()?.into_rgba8();
                Some(Arc::new(Texture { width: picture.width(), height: picture.height(), rgba: picture.into_raw() }))
            };
            image.decoded.get_or_init(decode).clone()
        });
        Material {
            colour: pbr.base_color_factor.unwrap_or([1.0; 4]),
            // Its own texture is not read, and without that the factor would light the whole submesh.
            emissive: if written.emissive_texture.is_some() { [0.0; 3] } else { written.emissive_factor },
            texture,
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            metallic: pbr.metallic_factor.unwrap_or(1.0),
            blends: matches!(written.alpha_mode.as_deref(), Some("BLEND" | "MASK")),
            unlit: written.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some()),
        }
    }
}

/// Which set of texture coordinates a material's picture uses, and how it moves them.
pub(super) fn texture_mapping(material: Option<&json::Material>) -> (Attribute, impl Fn(DVec2) -> DVec2) {
    let info = material.and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_ref());
    let moved = info.and_then(|info| info.extensions.as_ref()?.transform).unwrap_or_default();
    let (sin, cos) = sin_cos(f64::from(moved.rotation).to_degrees());
    let [offset, scale] = [moved.offset, moved.scale.unwrap_or([1.0; 2])].map(|pair| DVec2::from(pair.map(f64::from)));
    let set = moved.tex_coord.or(info.and_then(|info| info.tex_coord)).unwrap_or_default();
    let coordinates = Attribute::TexCoord(set.0.try_into().unwrap_or(u8::MAX));
    (coordinates, move |uv| offset + DVec2::new(cos, -sin).rotate(uv * scale))
}

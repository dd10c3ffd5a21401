use std::sync::Arc;

use super::json::{self, Attribute, TextureInfo, TextureTransform};
use super::{GltfFile, Sampler, Texture};
use crate::math::{DVec2, sin_cos};

/// How a submesh of a model is drawn. Colours are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Material {
    pub colour: [f32; 4],
    /// The emissive factor, or black if a texture varies it. [`emission`](Self::emission) has the whole of it.
    pub emissive: [f32; 3],
    pub emission: Option<Emission>,
    pub texture: Option<Arc<Texture>>,
    /// Of `texture`.
    pub sampler: Sampler,
    pub roughness: f32,
    pub metallic: f32,
    /// The fraction of light that passes through it, as through glass.
    pub transmission: f32,
    /// Whether its alpha is meant to be seen.
    pub blends: bool,
    /// If it has one, it is a hole where its alpha is less than this, and solid elsewhere.
    pub alpha_cutoff: Option<f32>,
    pub unlit: bool,
}

/// The light that a material gives off.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Emission {
    /// With its strength, so that it may be more than 1.
    pub colour: [f32; 3],
    /// Multiplies the colour.
    pub texture: Option<Arc<Texture>>,
    pub sampler: Sampler,
}

impl GltfFile {
    pub(super) fn material(&self, written: &json::Material) -> Material {
        let pbr = &written.pbr_metallic_roughness;
        let info = pbr.base_color_texture.as_deref();
        let extensions = written.extensions.unwrap_or_default();
        let alpha_mode = written.alpha_mode.as_deref();
        Material {
            colour: pbr.base_color_factor.unwrap_or([1.0; 4]),
            emissive: if written.emissive_texture.is_some() { [0.0; 3] } else { written.emissive_factor },
            emission: self.emission(written),
            texture: info.and_then(|info| self.texture(info)),
            sampler: self.sampler(info),
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            metallic: pbr.metallic_factor.unwrap_or(1.0),
            transmission: extensions.transmission.map_or(0.0, |glass| glass.transmission_factor.clamp(0.0, 1.0)),
            blends: matches!(alpha_mode, Some("BLEND" | "MASK")),
            alpha_cutoff: (alpha_mode == Some("MASK")).then(|| written.alpha_cutoff.unwrap_or(0.5)),
            unlit: extensions.unlit.is_some(),
        }
    }

    fn emission(&self, written: &json::Material) -> Option<Emission> {
        let extension = written.extensions.and_then(|extensions| extensions.emissive_strength);
        let strength = extension.and_then(|extension| extension.emissive_strength).unwrap_or(1.0);
        let colour = written.emissive_factor.map(|channel| (channel * strength).clamp(0.0, f32::MAX));
        if !colour.iter().any(|&channel| channel > 0.0) {
            return None;
        }
        let info = written.emissive_texture.as_deref();
        let texture = match info {
            // Without its texture, the colour would light the whole submesh.
            Some(info) => Some(self.texture(info)?),
            None => None,
        };
        Some(Emission { colour, texture, sampler: self.sampler(info) })
    }
}

/// Which set of texture coordinates a texture uses, and how it moves them.
#[derive(PartialEq)]
pub(super) struct TextureMapping {
    set: u8,
    offset: DVec2,
    /// The cosine and sine of the turn.
    turn: DVec2,
    scale: DVec2,
}

impl TextureMapping {
    pub fn of(info: Option<&TextureInfo>) -> Self {
        let moved: TextureTransform = info.and_then(|info| info.extensions.as_ref()?.transform).unwrap_or_default();
        let (sin, cos) = sin_cos(f64::from(moved.rotation).to_degrees());
        let set = moved.tex_coord.or(info.and_then(|info| info.tex_coord)).unwrap_or_default();
        Self {
            set: set.0.try_into().unwrap_or(u8::MAX),
            offset: moved.offset.map(f64::from).into(),
            turn: DVec2::new(cos, -sin),
            scale: moved.scale.unwrap_or([1.0; 2]).map(f64::from).into(),
        }
    }

    pub fn coordinates(&self) -> Attribute {
        Attribute::TexCoord(self.set)
    }

    pub fn apply(&self, uv: DVec2) -> DVec2 {
        self.offset + self.turn.rotate(uv * self.scale)
    }
}

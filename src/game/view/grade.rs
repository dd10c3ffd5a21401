//! A world's colour grade, which medium and high quality apply.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use serde::Deserialize;

/// A world's `[meta.grade]`. It matches the struct in `basics.wgsl`.
#[derive(Clone, Copy, Deserialize, ShaderType)]
#[serde(default, deny_unknown_fields)]
pub struct Grade {
    /// Multiplies the red, green and blue of dark colours.
    pub shadows: Vec3,
    pub exposure: f32,
    /// The same for bright colours.
    pub highlights: Vec3,
    pub contrast: f32,
    pub saturation: f32,
    /// How much the corners of the picture darken at high quality, from 0 to 1.
    pub vignette: f32,
    /// How strongly what glows spreads its light.
    pub bloom: f32,
}

impl Default for Grade {
    fn default() -> Self {
        Self {
            shadows: Vec3::ONE,
            exposure: 1.0,
            highlights: Vec3::ONE,
            contrast: 1.08,
            saturation: 1.06,
            vignette: 0.5,
            bloom: 0.35,
        }
    }
}

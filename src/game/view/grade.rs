//! A world's colour grade, which medium and high quality apply.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use tiltway::stage::world;

/// A world's `[grade]`. It matches the struct in `basics.wgsl`.
#[derive(Clone, Copy, Default, ShaderType)]
pub struct Grade {
    shadows: Vec3,
    exposure: f32,
    highlights: Vec3,
    contrast: f32,
    saturation: f32,
    vignette: f32,
    bloom: f32,
}

impl From<&world::Grade> for Grade {
    fn from(grade: &world::Grade) -> Self {
        let &world::Grade { shadows, exposure, highlights, contrast, saturation, vignette, bloom } = grade;
        Self { shadows, exposure, highlights, contrast, saturation, vignette, bloom }
    }
}

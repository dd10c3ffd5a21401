//! Paints a mesh as its glTF material says, except where the object's `look` says otherwise.

use bevy::prelude::*;
use tiltway::stage::{Emission, Material};

use super::batch::Finish;
use super::look::InheritedLook;
use super::material::{DrawLayer, EmissiveTexture};
use super::pattern::Pattern;
use super::style::BaseStyle;
use super::textures::TextureCache;

/// The alpha that is left to a material that lets all light through, so that it can still be seen.
const CLEAREST_GLASS: f32 = 0.25;
const GLASS_GLOSS: f32 = 0.9;

pub fn apply(style: &mut BaseStyle, material: &Material, look: &InheritedLook, textures: &mut TextureCache) {
    let paper = style.floor.paper;
    for finish in [&mut style.floor, &mut style.rail, &mut style.side] {
        set_shine(finish, material, look);
        if let Some(texture) = &material.texture {
            finish.material.pattern = Pattern::Texture;
            finish.material.texture = textures.image_of(texture);
            finish.material.sampler = material.sampler;
            finish.size = 1.0;
            finish.paper = paper;
        }
        if look.number("glass").is_none() {
            set_alpha(finish, material);
        }
        if let Some(emission) = &material.emission
            && look.number("glow").is_none()
            && !material.unlit
        {
            set_emission(finish, emission, textures);
        }
    }
    let has_own_edges = material.texture.is_some() || style.floor.material.emission.is_some();
    if has_own_edges && look.colour("trim").is_none() {
        style.trim = None;
    }
}

fn set_shine(finish: &mut Finish, material: &Material, look: &InheritedLook) {
    let smoothness = (1.0 - material.roughness).clamp(0.0, 1.0);
    let gloss = smoothness.powi(2).max(0.1).max(GLASS_GLOSS * material.transmission);
    finish.gloss = look.number("gloss").unwrap_or(gloss);
    finish.metal = look.number("metal").unwrap_or(material.metallic * smoothness.sqrt());
    if material.unlit && look.number("glow").is_none() {
        finish.glow = 1.0;
        finish.radiance = Some(0.0);
    }
}

fn set_alpha(finish: &mut Finish, material: &Material) {
    let own_alpha = if material.blends { material.colour[3] } else { 1.0 };
    let through_glass = 1.0_f32.lerp(CLEAREST_GLASS, material.transmission);
    finish.paper.alpha = own_alpha * through_glass;
    finish.ink.alpha = finish.paper.alpha;
    finish.alpha_cutoff = material.alpha_cutoff.unwrap_or(0.0) * through_glass;
    finish.material.layer = match material.alpha_cutoff {
        _ if material.transmission > 0.0 => DrawLayer::Clear,
        Some(_) => DrawLayer::CutOut,
        None if material.blends => DrawLayer::Clear,
        None => DrawLayer::Solid,
    };
}

/// The light's colour takes the place of the ink, so the surface has no pattern but its texture.
fn set_emission(finish: &mut Finish, emission: &Emission, textures: &mut TextureCache) {
    let colour = Vec3::from(emission.colour);
    let strength = colour.max_element().max(1.0);
    finish.ink = LinearRgba::from_vec3(colour / strength).into();
    finish.radiance = Some(strength);
    finish.size = 1.0;
    if finish.material.pattern != Pattern::Texture {
        finish.material.pattern = Pattern::Plain;
    }
    let texture = emission.texture.as_ref().map(|texture| textures.image_of(texture));
    finish.material.emission =
        Some(EmissiveTexture { texture: texture.unwrap_or_default(), sampler: emission.sampler });
}

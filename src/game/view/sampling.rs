//! How a texture is filtered, as the GPU is told it.

use bevy::prelude::*;
use bevy::render::render_resource::{AddressMode, FilterMode, MipmapFilterMode, SamplerDescriptor};
use tiltway::stage::{Filter, Sampler, WrapMode};

use crate::game::settings::Quality;

/// Mipmaps are always blended, whatever the file says, so that a far texture never sparkles.
pub fn descriptor(sampler: Sampler, quality: Quality) -> SamplerDescriptor<'static> {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        WrapMode::Repeat => AddressMode::Repeat,
        WrapMode::Mirror => AddressMode::MirrorRepeat,
        WrapMode::Clamp => AddressMode::ClampToEdge,
    });
    let filters = [sampler.magnified, sampler.minified];
    let [mag_filter, min_filter] = filters.map(|filter| match filter {
        Filter::Linear => FilterMode::Linear,
        Filter::Nearest => FilterMode::Nearest,
    });
    let anisotropy_clamp = match quality {
        // A GPU refuses anisotropy together with a filter that is not linear.
        _ if filters.contains(&Filter::Nearest) => 1,
        Quality::Low => 1,
        Quality::Medium => 4,
        Quality::High => 16,
    };
    SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        min_filter,
        mipmap_filter: MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anisotropy_grows_with_quality_and_needs_linear_filters() {
        let mut sampler = Sampler::default();
        let anisotropies = |sampler| {
            [Quality::Low, Quality::Medium, Quality::High].map(|quality| descriptor(sampler, quality).anisotropy_clamp)
        };
        assert_eq!(anisotropies(sampler), [1, 4, 16]);
        sampler.magnified = Filter::Nearest;
        assert_eq!(anisotropies(sampler), [1, 1, 1]);
    }
}

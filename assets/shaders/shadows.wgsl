// Reads the sun's shadow map.
#define_import_path tiltway::shadows

#import bevy_pbr::mesh_view_bindings::{directional_shadow_textures, directional_shadow_textures_comparison_sampler, lights}

#ifdef HIGH
const TAPS = 16;
// The radius of a shadow's soft edge, in texels of the map.
const SOFTNESS = 2.2;
#else
const TAPS = 5;
const SOFTNESS = 1.1;
#endif
const GOLDEN_ANGLE = 2.3999632;

// `place` is in the map's clip space.
fn tap(place: vec3<f32>) -> f32 {
    let spot = place.xy * vec2(0.5, -0.5) + 0.5;
#ifdef NO_ARRAY_TEXTURES_SUPPORT
    return textureSampleCompareLevel(directional_shadow_textures, directional_shadow_textures_comparison_sampler, spot, place.z);
#else
    let layer = i32(lights.directional_lights[0].depth_texture_base_index);
    return textureSampleCompareLevel(directional_shadow_textures, directional_shadow_textures_comparison_sampler, spot, layer, place.z);
#endif
}

// The fraction of the sun that a point sees. `depth` is how far it is in front of the eye.
fn sun_seen(position: vec3<f32>, normal: vec3<f32>, depth: f32) -> f32 {
    let cascade = lights.directional_lights[0].cascades[0];
    if lights.n_directional_lights == 0u || depth >= cascade.far_bound {
        return 1.0;
    }
    let sunward = lights.directional_lights[0].direction_to_light;
    let lifted = position + (normal * 1.5 + sunward) * cascade.texel_size;
    let centre = (cascade.clip_from_world * vec4(lifted, 1.0)).xyz;

    // The taps lie in the surface's own plane, so that a wide filter does not make it shade itself.
    let level = normalize(cross(normal, sunward) + vec3(1e-4, 0.0, 0.0));
    let radius = SOFTNESS * cascade.texel_size;
    let across = (cascade.clip_from_world * vec4(level * radius, 0.0)).xyz;
    let stretch = 1.0 / max(dot(normal, sunward), 0.4);
    let along = (cascade.clip_from_world * vec4(cross(normal, level) * radius * stretch, 0.0)).xyz;
    var seen = 0.0;
    for (var index = 0; index < TAPS; index++) {
        let turn = f32(index) * GOLDEN_ANGLE;
        let reach = sqrt((f32(index) + 0.5) / f32(TAPS));
        seen += tap(centre + (across * cos(turn) + along * sin(turn)) * reach);
    }
    return mix(seen / f32(TAPS), 1.0, smoothstep(0.75, 1.0, depth / cascade.far_bound));
}

// What the surface and sky shaders both read.
#define_import_path tiltway::basics

#import bevy_render::view::View
#import bevy_render::maths::affine3_to_square
#import bevy_pbr::mesh_bindings::mesh

// Matches `Grade` in src/game/view/grade.rs.
struct Grade {
    shadows: vec3<f32>,
    exposure: f32,
    highlights: vec3<f32>,
    contrast: f32,
    saturation: f32,
    vignette: f32,
    bloom: f32,
}

// Matches `BallShadow` in src/game/view/material.rs.
struct BallShadow {
    centre: vec3<f32>,
    reach: f32,
    down: vec3<f32>,
}

// Matches `ViewUniform` in src/game/view/material.rs.
struct ViewUniform {
    ball: BallShadow,
    other_balls: array<BallShadow, 7>,
    other_ball_count: u32,
    run_time: f32,
    up: vec3<f32>,
    idle_time: f32,
    sun: vec3<f32>,
    haze_distance: f32,
    eye_over_ground: vec3<f32>,
    scenery_scale: f32,
    sunward: vec3<f32>,
    cloud_shade: f32,
    grade: Grade,
    sun_in_sky: vec4<f32>,
    sunlight: vec4<f32>,
    shade: vec4<f32>,
    haze: vec4<f32>,
    zenith: vec4<f32>,
    cloud: vec4<f32>,
    ground: vec4<f32>,
    ground_accent: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> around: ViewUniform;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var emissive_picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var emissive_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var noise_picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var noise_sampler: sampler;

fn placement(instance: u32) -> mat4x4<f32> {
    return affine3_to_square(mesh[instance].world_from_local);
}

// Red is cloudy noise, green the same a step towards the light, and blue another.
fn noise(p: vec2<f32>) -> vec3<f32> {
    return textureSampleLevel(noise_picture, noise_sampler, p, 0.0).rgb;
}

// The fraction of a colour that haze hides.
fn haze_at(distance: f32) -> f32 {
    let far = distance * distance;
    return far / (far + around.haze_distance * around.haze_distance);
}

// Scenery and the ground are hazier than the stage at any distance, so that the stage stands out.
fn scenery_haze_at(distance: f32) -> f32 {
    return mix(0.1, 1.0, haze_at(distance * 1.6));
}

// How much of a pixel `blur` wide lies inside an edge that is `outside` away.
fn cover(outside: f32, blur: f32) -> f32 {
    return saturate(0.5 - outside / blur);
}

// A square wave from −1 to 1 that is 2 long, averaged over the pixel.
fn square(p: vec2<f32>, blur: vec2<f32>) -> vec2<f32> {
    return 2.0 * (abs(fract((p - 0.5 * blur) * 0.5) - 0.5) - abs(fract((p + 0.5 * blur) * 0.5) - 0.5)) / blur;
}

// A line of this width at each whole number, which fades to its average far away.
fn lines(x: f32, width: f32, blur: f32) -> f32 {
    let near = cover(abs(fract(x + 0.5) - 0.5) - 0.5 * max(width, blur), blur) * min(width / blur, 1.0);
    return mix(near, width, saturate(blur * 2.0 - 0.6));
}

fn scatter(cell: vec2<f32>) -> f32 {
    var p = fract(cell.xyx * 0.1031 + 0.37);
    p += dot(p, p.yzx + 33.33);
    return fract((p.x + p.y) * p.z);
}

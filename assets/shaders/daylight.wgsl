// The light of medium and high quality: a sun that casts shadows, and a sky that fills them and is mirrored.
#define_import_path tiltway::daylight

#import tiltway::basics::{around, noise}
#import tiltway::patterns::inked

// The width and the steepness of the slope at the edge of a pattern's ink. The width is in squares.
const RELIEF_WIDTH = 0.03;
const RELIEF_SLOPE = 0.7;

// `sun_seen` is the fraction of the sun that no shadow hides, and `occlusion` how much of the sky is hidden.
fn daylight(normal: vec3<f32>, sun_seen: f32, occlusion: f32) -> vec3<f32> {
    let sunward = dot(normal, around.sunward);
    let upward = dot(normal, around.up);
    let sky = around.shade.rgb * 1.05;
    // What the sunlit floor throws back, which keeps walls and undersides cheerful.
    let bounce = mix(around.shade.rgb, around.sunlight.rgb, 0.35);
    let fill = mix(bounce, sky, saturate(0.5 + 0.5 * upward)) * (1.0 + 0.15 * sunward);
    let direct = saturate(sunward) * (2.1 - saturate(sunward)) * sun_seen;
    let corner = 1.0 - occlusion * vec3(0.62, 0.66, 0.56);
    return mix(fill, around.sunlight.rgb, direct) * corner;
}

// The fraction of the sun that drifting clouds let through.
fn sun_between_clouds(position: vec3<f32>) -> f32 {
    let puff = noise(position.xz * 0.006 + around.idle_time * 0.006).r;
    return 1.0 - around.cloud_shade * smoothstep(0.56, 0.62, puff);
}

// The sky, as a glossy surface mirrors it in the direction `way`.
fn mirrored_sky(way: vec3<f32>) -> vec3<f32> {
    let height = max(way.y, 0.0);
    var above = mix(around.haze.rgb, around.zenith.rgb, height / (height + 0.3) * 1.3);
#ifdef HIGH
    let puff = noise(way.xz / (height + 0.3) * 0.3 + around.idle_time * 0.002);
    above = mix(above, around.cloud.rgb, smoothstep(0.52, 0.6, puff.r) * saturate(height * 10.0));
#endif
    // The sun as it is drawn, which is low enough to lay a path of light over a floor.
    let sunward = saturate(dot(way, around.sun_in_sky.xyz));
    above += around.sunlight.rgb * 1.6 * sunward / (70.0 - 69.0 * sunward);
    let ground = mix(around.ground.rgb, around.ground_accent.rgb, 0.4) * 0.6;
    return mix(mix(around.haze.rgb * 0.6, ground, saturate(-way.y * 3.0)), above, smoothstep(-0.04, 0.04, way.y));
}

// What takes the place of `light` on metal. It keeps some of that light, so that gold is gold under any sky.
fn metal_light(sky: vec3<f32>, way: vec3<f32>, light: vec3<f32>) -> vec3<f32> {
    let grey = vec3(dot(sky, vec3(0.3, 0.5, 0.2)));
    let sunward = saturate(0.5 + 0.5 * dot(way, around.sunward));
    let horizon = smoothstep(-0.1, 0.05, way.y) * saturate(1.0 - way.y * 2.0);
    return mix(sky, grey, 0.5) * 0.5 + light * (0.3 + 0.45 * horizon + 0.8 * sunward * sunward * sunward);
}

// How much of the sky a surface mirrors. It is held well below 1, so that a floor's pattern can always be read.
fn reflectance(gloss: f32, slant: f32) -> f32 {
    return gloss * gloss * mix(0.05, 0.55, slant * slant * slant);
}

// Bends a normal as if the pattern's ink were pressed into the surface.
fn embossed(normal: vec3<f32>, position: vec3<f32>, spot: vec2<f32>, detail: f32, ink: f32) -> vec3<f32> {
    let beside = inked(spot + vec2(RELIEF_WIDTH, 0.0), detail, around.run_time, around.idle_time);
    let ahead = inked(spot + vec2(0.0, RELIEF_WIDTH), detail, around.run_time, around.idle_time);
    let spot_x = dpdx(spot);
    let spot_y = dpdy(spot);
    let normal_to_y = cross(dpdy(position), normal);
    let normal_to_x = cross(normal, dpdx(position));
    let hand = sign(dot(normal_to_y, dpdx(position)));
    let across = normal_to_y * spot_x.x + normal_to_x * spot_y.x;
    let along = normal_to_y * spot_x.y + normal_to_x * spot_y.y;
    let scale = hand * inverseSqrt(max(max(dot(across, across), dot(along, along)), 1e-30));
    return normalize(normal + (across * (beside - ink) + along * (ahead - ink)) * scale * RELIEF_SLOPE);
}

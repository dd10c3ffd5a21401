// The two halves of the sky. The lower is an endless ground, on which the far scenery stands.

#import tiltway::basics::{around, cover, lines, noise, placement, scatter, scenery_haze_at, square, view}
#import tiltway::grade::graded

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) way: vec3<f32>,
}

// Past the corners of the screen, in its own coordinates.
const OFF_SCREEN = 2.0;
// Behind everything else. WebGL2 would round anything much less to zero.
const DEPTH = 2e-7;

// The direction, in the sky's own frame, that is seen at a point of the screen. It is linear in the point.
fn way_at(instance: u32, point: vec2<f32>) -> vec3<f32> {
    var in_view = (view.view_from_clip * vec4(point, 1.0, 1.0)).xyz;
    // With no perspective, all of the sky would be one colour. So it keeps that of an ordinary lens.
    if view.clip_from_view[3].w == 1.0 {
        in_view = vec3(in_view.xy * view.clip_from_view[1].y * 0.5, -1.0);
    }
    let in_world = view.world_from_view * vec4(in_view, 0.0);
    return (transpose(placement(instance)) * in_world).xyz;
}

// Each half is a rectangle on the screen, with one side along the horizon. A dome round the eye would have corners
// level with the eye, which Chromium's software renderer cannot project.
// `corner.x` is -1 or 1 along the horizon. `corner.y` is 0 on the horizon, 1 at the top and -1 at the bottom.
@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) corner: vec3<f32>) -> Pixel {
    let height = way_at(instance, vec2(0.0)).y;
    let slope = vec2(way_at(instance, vec2(1.0, 0.0)).y, way_at(instance, vec2(0.0, 1.0)).y) - height;
    // Straight up or down there is no slope, and one half fills the screen.
    let steepness = max(length(slope), 1e-4);
    let upward = select(vec2(0.0, 1.0), slope / steepness, length(slope) > 1e-4);
    let horizon = clamp(-height / steepness, -OFF_SCREEN, OFF_SCREEN);
    let rise = select(corner.y * OFF_SCREEN, horizon, corner.y == 0.0);
    let point = upward * rise + vec2(upward.y, -upward.x) * corner.x * OFF_SCREEN;
    return Pixel(vec4(point, DEPTH, 1.0), way_at(instance, point));
}

fn stars(p: vec2<f32>, blur: f32) -> f32 {
    let luck = scatter(floor(p));
    let offset = fract(p) - 0.2 - 0.6 * fract(luck * vec2(23.0, 157.0));
    let size = 0.015 + 0.07 * luck * luck * luck;
    let twinkle = 0.8 + 0.2 * sin(around.idle_time * 2.0 + luck * 90.0);
    return cover(length(offset) - max(size, blur * 0.5), blur) * min(size * 2.0 / blur, 1.0) * twinkle;
}

fn above(way: vec3<f32>) -> vec3<f32> {
    let height = way.y / (way.y + 0.16) * 1.16;
    var colour = mix(around.haze.rgb, around.zenith.rgb, height);
    let sunward = saturate(dot(way, around.sun_in_sky.xyz));
    let halo = sunward / (60.0 - 59.0 * sunward) * saturate(way.y * 25.0);
    colour += around.sunlight.rgb * (0.25 * halo * halo + saturate(halo * 120.0 - 113.0));
#ifdef CLOUDS
    let puff = noise(way.xz / (way.y + 0.3) * 0.3 + around.idle_time * 0.002);
    let shaded = mix(around.cloud.rgb, mix(around.haze.rgb, around.zenith.rgb, 0.3), saturate((puff.r - puff.g) * -9.0 + 0.3));
    colour = mix(colour, shaded, smoothstep(0.55, 0.6, puff.r) * saturate(way.y * 14.0 - 0.2));
#else
    let dome = way.xz / (way.y + 1.0);
    colour += stars(dome * 42.0, length(fwidth(dome)) * 36.0) * saturate(way.y * 10.0);
#endif
#ifdef AURORA
    let drift = noise(normalize(way.xz + 1e-5) * 0.22 + around.idle_time * 0.003);
    let rise = (way.y - 0.02 - drift.b * drift.b * 0.42) * 4.0;
    let curtain = saturate(rise * 14.0) * saturate(1.0 - rise) * saturate(1.0 - rise) * saturate(drift.r * 3.0 - 0.7);
    colour += mix(around.cloud.rgb, around.cloud.gbg * 0.8, saturate(rise * 1.6 - 0.2)) * curtain;
#endif
#ifdef NEBULA
    let dust = noise(way.xz / (way.y + 1.0) * 0.7);
    colour += around.cloud.rgb * smoothstep(0.4, 0.8, dust.r) * dust.b * saturate(way.y * 8.0);
#endif
    return colour;
}

// Noise that repeats every `span`, and evens out where a pixel is too wide to show it.
fn terrain(p: vec2<f32>, span: f32, blur: f32) -> vec3<f32> {
    return mix(noise(p / span), vec3(0.5), saturate(blur / span * 12.0 - 0.1));
}

fn ground(p: vec2<f32>) -> vec3<f32> {
    let blurs = fwidth(p) + 0.001;
    let blur = max(blurs.x, blurs.y);
    let plain = around.ground.rgb;
    let accent = around.ground_accent.rgb;
    var colour = plain;
#ifdef CLOTH
    let wave = square(p / 16.0, blurs / 16.0);
    let cloth = 0.5 + 0.25 * (wave.x + wave.y);
    colour = mix(plain, accent, cloth * (1.4 - 0.4 * cloth));
#endif
#ifdef CLOUDSEA
    let puff = terrain(p + around.idle_time * 1.5, 430.0, blur);
    let sea = plain * (0.75 + 0.5 * puff.b) * (1.0 - 0.35 * smoothstep(0.5, 0.56, puff.g));
    let top = mix(accent, around.cloud.rgb, saturate((puff.r - puff.g) * 8.0 + (puff.r - 0.48) * 4.0));
    colour = mix(sea, top, smoothstep(0.54, 0.57, puff.r));
#endif
#ifdef QUARRY
    let land = terrain(p + vec2(150.0, 260.0), 640.0, blur);
    let level = land.r * 11.0;
    let soft = fwidth(level) + 0.001;
    let terrace = (floor(level) + saturate(fract(level) / soft)) / 11.0;
    let cliff = lines(level + 0.1, 0.2, soft) * saturate(0.6 - (land.r - land.g) * 25.0);
    colour = mix(plain, accent, saturate(terrace * 2.6 - 0.9)) * (1.0 - 0.5 * cliff);
    colour = mix(colour, vec3(1.0, 0.42, 0.02) * (1.7 - level * 0.28), cover(level - 3.3, soft));
#endif
#ifdef FLOES
    let land = terrain(p + vec2(90.0, 150.0), 360.0, blur);
    let soft = fwidth(land.r) + 0.001;
    let sea = plain * (0.3 + 2.0 * land.r) + around.cloud.rgb * 0.1 * smoothstep(0.45, 0.8, land.b);
    let snow = accent * (0.85 + (land.r - land.g) * 2.5);
    colour = mix(mix(sea, mix(sea, accent, 0.3), cover(0.53 - land.r, soft)), snow, cover(0.56 - land.r, soft));
#endif
#ifdef CHART
    let spokes = atan2(p.x, p.y) * 3.8197186;
    let reach = length(p);
    let rule = max(lines(reach / 45.0, 0.012, blur / 45.0), lines(spokes, 1.6 / reach, blur * 3.82 / reach));
    colour = plain * (0.35 + 1.4 * noise(p / 900.0).r);
    colour = mix(colour, accent, rule * 0.55) + stars(p / 13.0, blur / 13.0) * saturate(2.0 - blur * 0.4);
#endif
    return colour;
}

@fragment
fn fragment(in: Pixel) -> @location(0) vec4<f32> {
    let way = normalize(in.way);
#ifdef ABOVE
    var colour = above(way);
#else
    let distance = around.eye_over_ground.y / max(-way.y, 0.0005);
    let haze = scenery_haze_at(distance * around.scenery_scale);
    var colour = mix(ground(around.eye_over_ground.xz + way.xz * distance), around.haze.rgb, haze);
#endif
#ifdef LIT
    // What is far brighter than white, such as the sun, stays so, and blooms.
    colour = graded(colour, in.clip.xy) + max(colour - 1.2, vec3(0.0));
#endif
    return vec4(colour, 1.0);
}

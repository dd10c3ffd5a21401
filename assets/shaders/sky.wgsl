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
const TAU: f32 = 6.2831853;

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

// A pure colour. From 0 to 1 it goes from red through green and blue, and back to red.
fn hue(turn: f32) -> vec3<f32> {
    let ramp = saturate(abs(fract(turn + vec3(1.0, 0.6667, 0.3333)) * 6.0 - 3.0) - 1.0);
    return ramp * ramp;
}

// Turns to the right of −Z, from −0.5 to 0.5.
fn bearing(way: vec3<f32>) -> f32 {
    return atan2(way.x, 1e-6 - way.z) / TAU;
}

fn starlight(way: vec3<f32>) -> f32 {
    let dome = way.xz / (way.y + 1.0);
    return stars(dome * 42.0, length(fwidth(dome)) * 36.0) * saturate(way.y * 10.0);
}

fn clouded(clear: vec3<f32>, way: vec3<f32>) -> vec3<f32> {
    let puff = noise(way.xz / (way.y + 0.3) * 0.3 + around.idle_time * 0.002);
    let shaded = mix(around.cloud.rgb, mix(around.haze.rgb, around.zenith.rgb, 0.3), saturate((puff.r - puff.g) * -9.0 + 0.3));
    return mix(clear, shaded, smoothstep(0.55, 0.6, puff.r) * saturate(way.y * 14.0 - 0.2));
}

// The bow is 42° from the point opposite the sun.
fn with_rainbow(sky: vec3<f32>, way: vec3<f32>) -> vec3<f32> {
    let inward = saturate((dot(way, -around.sun_in_sky.xyz) - 0.72) * 20.0);
    let strength = saturate(inward * (1.0 - inward) * 7.0) * saturate(way.y * 10.0 + 0.1);
    return mix(sky, sqrt(hue(inward * inward * 0.85 - 0.03)) * 0.9 + 0.12, strength * 0.72);
}

// The ground's fires light its lower edges.
fn smoked(clear: vec3<f32>, way: vec3<f32>) -> vec3<f32> {
    let puff = noise(way.xz / (way.y + 0.35) * 0.3 + around.idle_time * 0.004);
    let firelight = saturate((puff.r - puff.g) * 9.0) * saturate(1.0 - way.y * 1.6);
    let smoke = mix(around.haze.rgb, around.zenith.rgb, 0.75) * 0.6 + around.cloud.rgb * firelight * 0.2;
    return mix(clear, smoke, smoothstep(0.5, 0.57, puff.r) * saturate(way.y * 14.0 - 0.2));
}

// Each of 110 columns round the horizon rises at its own speed.
fn embers(way: vec3<f32>, blur: f32) -> f32 {
    let across = bearing(way) * 110.0;
    let column = floor(across);
    let up = way.y * 17.5 - around.idle_time * (0.25 + 0.4 * fract(column * 0.618));
    let luck = scatter(vec2(column, floor(up)));
    let sway = 0.25 * sin(way.y * 22.0 + luck * 60.0);
    let off = length(vec2(fract(across) - 0.5 - sway, (fract(up) - 0.3 - 0.4 * fract(luck * 37.0)) * 0.6));
    let spark = cover(off - 0.055 * luck, blur * 17.5) * 2.0 + saturate(1.0 - off * 5.6) * 0.25;
    return spark * step(0.45, luck) * saturate(way.y * 25.0) * saturate(1.5 - way.y * 2.5);
}

// Each of 14 sectors of the horizon has one burst at a time, which takes five seconds to open and fade.
fn fireworks(way: vec3<f32>, blur: f32) -> vec3<f32> {
    let across = bearing(way) * 14.0;
    let clock = around.idle_time * 0.2 + floor(across) * 0.382 + 0.3;
    let age = fract(clock);
    let luck = scatter(vec2(floor(across), floor(clock)));
    let centre = vec2(0.12 * fract(luck * 31.0) - 0.06, 0.135 + 0.15 * luck * luck - 0.03 * age * age);
    let p = vec2((fract(across) - 0.5) * TAU / 14.0, way.y) - centre;
    let radius = (0.09 + 0.06 * luck) * (1.02 - exp(age * -7.0));
    let spokes = atan2(p.x, p.y + 1e-6) / TAU * 30.0;
    let is_short = fract(floor(spokes) * 0.5) > 0.25;
    let along = length(p) / (radius * select(1.0, 0.64, is_short));
    let aside = abs(fract(spokes) - 0.5) * TAU / 30.0 * length(p);
    let tail = saturate((along - 0.6 * age - 0.25) / (0.75 - 0.6 * age));
    let streak = cover(aside - 0.0022 * tail, blur) * tail * saturate((1.0 - along) * 25.0);
    let glow = saturate(1.0 - length(p) / radius);
    let tint = hue(luck * 7.0 + select(0.0, 0.14, is_short)) + 0.12;
    let life = saturate(age * 12.0) * saturate(2.5 - age * 2.5);
    return (tint * streak * 2.2 + hue(luck * 7.0) * glow * glow * 0.25) * life;
}

// One beam sways in each of 8 sectors of the horizon.
fn searchlights(way: vec3<f32>) -> f32 {
    let across = bearing(way) * 8.0;
    let lean = 0.45 * sin(around.idle_time * 0.3 + floor(across) * 2.4 + 1.0);
    let aside = abs((fract(across) - 0.5) * TAU / 8.0 - way.y * lean);
    let beam = saturate(2.5 - 2.5 * aside / (0.006 + abs(way.y) * 0.09));
    let left = saturate(1.0 - way.y * 1.5);
    return beam * left * left * saturate(way.y * 12.0);
}

fn above(way: vec3<f32>) -> vec3<f32> {
    let height = way.y / (way.y + 0.16) * 1.16;
    var colour = mix(around.haze.rgb, around.zenith.rgb, height);
    let sunward = saturate(dot(way, around.sun_in_sky.xyz));
    let halo = sunward / (60.0 - 59.0 * sunward) * saturate(way.y * 25.0);
    colour += around.sunlight.rgb * (0.25 * halo * halo + saturate(halo * 120.0 - 113.0));
#ifdef CLOUDS
    colour = clouded(colour, way);
#else ifdef RAINBOW
    colour = with_rainbow(clouded(colour, way), way);
#else ifdef EMBERS
    colour = smoked(colour, way) + around.cloud.rgb * embers(way, length(fwidth(way)) * 0.7);
#else ifdef FIREWORKS
    colour += fireworks(way, length(fwidth(way)) * 0.7);
    colour += around.cloud.rgb * (searchlights(way) + starlight(way)) * 0.3;
#else
    colour += starlight(way);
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

// Water of the ground's colour, with lily pads and duckweed of its accent.
fn pond(p: vec2<f32>, blur: f32) -> vec3<f32> {
    let bed = terrain(p + vec2(60.0, 210.0), 620.0, blur);
    let swell = terrain(p + around.idle_time * 1.2, 130.0, blur);
    let leaf = around.ground_accent.rgb;
    let clear = saturate(1.5 - blur * 0.12);
    var water = around.ground.rgb * (0.45 + 1.1 * bed.b);
    water = mix(water, around.haze.rgb, lines(swell.r * 5.0, 0.1, 0.08 + blur * 0.1) * 0.1);

    let specks = vec2(p.x / 3.0 + 0.38 * floor(p.y / 3.0), p.y / 3.0);
    let speck = scatter(floor(specks));
    let off_speck = length(fract(specks) - 0.5 - (0.7 - 0.6 * speck) * (fract(speck * vec2(23.0, 157.0)) - 0.5));
    let weed = mix(cover(off_speck - 0.1 - 0.3 * speck, blur / 3.0), 0.25, saturate(blur * 0.6 - 0.4));
    water = mix(water, leaf * 1.25, weed * saturate((bed.r - 0.54) * 14.0 - fract(speck * 71.0)));

    // A pad and its ripples keep within one square of a staggered grid.
    let grid = vec2(p.x / 44.0 + 0.37 * floor(p.y / 44.0), p.y / 44.0);
    let luck = scatter(floor(grid));
    let radius = 0.17 + 0.2 * fract(luck * 13.0);
    let q = fract(grid) - 0.5 - (0.8 - 2.0 * radius) * (fract(luck * vec2(23.0, 157.0)) - 0.5);
    let soft = blur / 44.0;
    let is_there = step(0.35, luck) * clear;
    let outside = length(q) - radius;
    let ripple = lines(outside * 22.0 - around.idle_time * 0.35, 0.22, soft * 22.0);
    water = mix(water, around.haze.rgb, ripple * saturate(1.0 - abs(outside) * 10.0) * is_there * 0.3);
    water *= 1.0 - 0.3 * is_there * cover(length(q + vec2(0.015, 0.02)) - radius, soft + 0.02);
    let turn = fract(atan2(q.x, q.y + 1e-6) / TAU + luck * 9.0) - 0.5;
    let notch = (0.035 - abs(turn)) * TAU * length(q);
    let vein = lines(turn * 11.0 + 0.5, 0.08, soft * 1.8 / (length(q) + 0.01));
    let rim = cover(-outside - 0.016, soft);
    let pad = leaf * (0.75 + 0.45 * fract(luck * 71.0) + 0.35 * max(vein, rim));
    return mix(water, pad, cover(max(outside, notch), soft) * is_there);
}

// Six-sided plates of the ground's colour. Towards a river of its accent, their cracks widen until they melt away.
fn melt(p: vec2<f32>, blur: f32) -> vec3<f32> {
    let flow = terrain(p + around.idle_time * vec2(1.5, 2.5), 150.0, blur);
    // The noise has too few levels to give a bank a clean edge.
    let wobble = sin(p.yx * vec2(0.047, 0.059) + p * 0.021);
    let land = sin((p + wobble * 13.0 + p.yx * vec2(0.45, -0.3)) * vec2(0.0135, 0.0171) + vec2(0.4, 2.2));
    let heat = saturate(1.0 - abs(land.x + land.y * 0.9 - 0.25) * 1.7) * saturate(1.3 - blur * 0.012);
    let grid = vec2(1.0, 1.7320508);
    let q = (p + wobble * 5.0) / 19.0;
    let first = (fract(q / grid) - 0.5) * grid;
    let second = (fract(q / grid + 0.5) - 0.5) * grid;
    let off = select(second, first, dot(first, first) < dot(second, second));
    let luck = scatter(round((q - off) / grid * 2.0));
    let inside = 0.5 - max(abs(off.x), dot(abs(off), grid * 0.5));
    let soft = blur / 19.0;
    let clear = saturate(1.5 - soft * 3.0);
    let gap = 0.018 + 0.06 * heat + 0.6 * smoothstep(0.66, 0.95, heat);
    let bevel = cover(inside - gap - 0.06, soft) * (off.x + off.y);
    let fire = around.ground_accent.rgb;
    let plate = around.ground.rgb * (1.0 + (0.7 * luck - 0.35 + bevel) * clear) + fire * heat * heat * 0.1;
    let molten = fire * 1.25 + vec3(0.2, 0.42, 0.03) * saturate(heat * 3.0 - 2.0) * saturate(flow.r * 5.0 - 1.8);
    let crack = mix(around.ground.rgb * 0.3, molten, saturate(heat * heat * 2.0 + 0.05));
    return mix(plate, crack, mix(saturate(gap * 3.0), cover(inside - gap, soft), clear));
}

// A string of bulbs, one at each whole number of `along`. Both it and `aside` are in the bulbs' spacings.
fn bulbs(along: f32, aside: f32, blur: f32) -> vec3<f32> {
    let off = length(vec2(fract(along) - 0.5, aside));
    let chase = 0.8 + 0.2 * sin(around.idle_time * 2.0 + floor(along) * TAU / 4.0);
    let tint = hue(floor(along) * 0.25 + 0.1) * 0.8 + vec3(0.3, 0.2, 0.1);
    let pool = saturate(1.0 - off * 2.0);
    let near = tint * chase * (cover(off - 0.15, blur) * 1.5 + pool * pool * 0.5);
    let far = vec3(0.9, 0.5, 0.16) * saturate(1.0 - abs(aside) / (blur + 0.2)) / (1.0 + blur * 2.0);
    return mix(near, far, saturate(blur * 2.0 - 0.6));
}

// Lawns of the ground's colour, each with a lit ring, between avenues of its accent that are lined with bulbs.
fn lights(p: vec2<f32>, blur: f32) -> vec3<f32> {
    let bent = p + 9.0 * sin(p.yx * 0.017);
    // In bulbs' spacings of 4 m, with 24 to a block.
    let grid = vec2(bent.x + bent.y, bent.x - bent.y) * 0.1768;
    let soft = blur / 4.0;
    let q = (fract(grid / 24.0) - 0.5) * 24.0;
    let luck = scatter(floor(grid / 24.0));
    let kerb = max(abs(q.x), abs(q.y)) - 10.5;
    let ring = length(q) - 3.5 - 2.5 * luck;
    let turn = atan2(q.x, q.y + 1e-6) / TAU;
    let lamplight = saturate(1.0 + kerb * 0.25);
    let avenue = lamplight * lamplight * 0.25 + cover(-kerb, soft) * 0.6;
    var colour = around.ground.rgb + around.ground_accent.rgb * avenue;
    let stripe = lines(turn * 8.0 + around.idle_time * 0.1, 0.5, soft * 1.3 / (length(q) + 0.01));
    let canvas = mix(hue(luck * 5.0) * 0.16 + around.ground.rgb, around.ground_accent.rgb * 0.9, stripe);
    colour = mix(colour, canvas, cover(ring + 0.5, soft));
    let along_kerb = select(q.x, q.y, abs(q.x) > abs(q.y));
    let is_ring = abs(ring) < abs(kerb);
    colour += bulbs(select(along_kerb, turn * 28.0, is_ring), select(kerb, ring, is_ring), soft);
    return mix(colour, around.ground.rgb + around.ground_accent.rgb * 0.45, saturate(soft * 0.2 - 0.4));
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
#ifdef POND
    colour = pond(p, blur);
#endif
#ifdef MELT
    colour = melt(p, blur);
#endif
#ifdef LIGHTS
    colour = lights(p, blur);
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

// Everything but the sky: two colours and a pattern, lit by sun and sky, with the balls' shadows and haze.
// `LIT` is set at medium and high quality, and `HIGH` at high alone.

#import tiltway::basics::{
    BallShadow, around, cover, emissive_picture, emissive_sampler, haze_at, picture, picture_sampler, placement,
    scenery_haze_at, view
}
#import tiltway::fading::is_faded_out
#import tiltway::patterns::inked
#ifdef LIT
#import tiltway::daylight::{daylight, embossed, metal_light, mirrored_sky, reflectance, sun_between_clouds}
#import tiltway::grade::graded
#import tiltway::shadows::sun_seen
#endif

// Matches src/game/view/batch.rs.
const BRIGHTEST = 6.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) spot: vec2<f32>,
    @location(3) paper: vec4<f32>,
    @location(4) ink: vec4<f32>,
    // The pattern's detail, gloss, glow, and the pull towards the eye.
    @location(5) traits: vec4<f32>,
    // Occlusion, metal, the alpha cut-off, and radiance as a fraction of `BRIGHTEST`.
    @location(6) matter: vec4<f32>,
}

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) spot: vec2<f32>,
    @location(3) paper: vec4<f32>,
    @location(4) ink: vec4<f32>,
    @location(5) @interpolate(flat) traits: vec4<f32>,
    @location(6) matter: vec4<f32>,
}

fn from_srgb(colour: vec4<f32>) -> vec4<f32> {
    let c = colour.rgb;
    return vec4(c * (c * (c * 0.3053 + 0.6822) + 0.0125), colour.a);
}

@vertex
fn vertex(in: Vertex) -> Pixel {
    let place = placement(in.instance);
    let position = place * vec4(in.position, 1.0);
    var clip = view.clip_from_world * position;
    // The bias is a fraction of the distance from the eye, with perspective or without.
    clip.z += in.traits.w * select(clip.z, 1.0 - clip.z, view.clip_from_view[3].w == 1.0);
    // A mirror shows a triangle's back, whose normal is turned round again for each pixel.
    let hand = dot(cross(place[0].xyz, place[1].xyz), place[2].xyz);
    let normal = normalize((place * vec4(in.normal, 0.0)).xyz) * sign(hand);
    return Pixel(clip, position.xyz, normal, in.spot, from_srgb(in.paper), from_srgb(in.ink), in.traits, in.matter);
}

// It stays the ball's size however high the ball is, so that a landing can be judged from it.
fn ball_shadow(ball: BallShadow, position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let offset = position - ball.centre;
    let depth = dot(offset, ball.down);
    let aside = dot(offset, offset) - depth * depth;
    let spread = smoothstep(0.0, 1.0, (0.36 - aside) * 4.2);
    let facing = saturate(-4.0 * dot(normal, ball.down));
    return spread * facing * saturate(depth * 5.0) * saturate(ball.reach - depth);
}

fn ball_shadows(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    var darkest = ball_shadow(around.ball, position, normal);
    for (var other = 0u; other < around.other_ball_count; other++) {
        darkest = max(darkest, ball_shadow(around.other_balls[other], position, normal));
    }
    return darkest;
}

// What a badge is printed on.
fn disc(p: vec2<f32>, blurs: vec2<f32>) -> f32 {
    return cover(length(p) - 0.46, min(length(blurs), 0.3) + 0.0001);
}

@fragment
fn fragment(in: Pixel, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
#ifdef TEXTURE
    var base = in.paper * textureSample(picture, picture_sampler, in.spot);
#else
    let ink = inked(in.spot, in.traits.x, around.run_time, around.idle_time);
    var base = mix(in.paper, in.ink, ink);
#endif
#ifdef SHELL
    let blur = fwidth(in.spot.y) + 0.0001;
    base = mix(in.paper, in.ink, cover(-in.spot.y, blur));
    base = mix(base, vec4(1.0, 1.0, 1.0, min(in.ink.a * 2.2, 1.0)), cover(abs(in.spot.y) - 0.045, blur));
#endif
#ifdef CLEAR
#ifdef TEXTURE
    base.a *= step(in.matter.z, base.a);
#endif
#ifdef BADGE
    base.a = in.paper.a * disc(in.spot, fwidth(in.spot));
#endif
#ifdef BADGES
    base.a = in.paper.a * disc(fract(in.spot + 0.5) - 0.5, fwidth(in.spot));
#endif
#endif
    let line = view.world_position - in.position;
    let distance = length(line);
    let to_eye = line / distance;
    var normal = normalize(in.normal) * select(-1.0, 1.0, front);

#ifdef LIT
    var sun = 1.0;
#ifndef SCENERY
    sun = sun_seen(in.position, normal, dot(line, view.world_from_view[2].xyz));
#endif
#ifdef HIGH
#ifndef SCENERY
    sun *= sun_between_clouds(in.position);
#ifdef SOLID
#ifndef TEXTURE
    normal = embossed(normal, in.position, in.spot, in.traits.x, ink);
#endif
#endif
#endif
#endif
    // Occlusion is baked for a triangle's front alone.
    var light = daylight(normal, sun, select(0.0, in.matter.x, front));
#else
    let sun = 1.0;
    let lit = saturate(0.46 + 0.44 * dot(normal, around.sun) + 0.24 * dot(normal, around.up));
    var light = mix(around.shade.rgb, around.sunlight.rgb, lit);
#endif
#ifdef SCENERY
    light = mix(light, mix(around.shade.rgb, around.sunlight.rgb, 0.6), 0.2);
#endif
    // A faint glow counts for less in shadow, so that shadows still show on ice and belts.
    light = mix(light, vec3(1.05), in.traits.z * mix(in.traits.z, 1.0, sun));
    var under_ball = vec3(1.0);
#ifndef SHELL
#ifndef SCENERY
    under_ball -= ball_shadows(in.position, normal) * vec3(0.72, 0.7, 0.58);
#endif
#endif

    let facing = dot(normal, to_eye);
    let bounced = 2.0 * facing * normal - to_eye;
    let mirrored = saturate(dot(bounced, around.sun));
    let glint = mirrored / (70.0 - 69.0 * mirrored);
    let slant = saturate(1.0 - facing);
    let rim = slant * slant * slant;
    var shine = in.traits.y * glint * sun;
#ifdef SHELL
    shine = in.traits.y * smoothstep(0.2, 0.55, glint);
    // An outline in the ball's colour keeps its clear half from melting into a pale floor.
    let outline = saturate(rim * 3.0 - 0.35);
    base = vec4(mix(base.rgb, in.ink.rgb * 0.8, outline), saturate(base.a + outline + shine));
#endif
#ifdef LIT
    let sky = mirrored_sky(bounced);
    var reflected = reflectance(in.traits.y, slant) * (1.0 - in.matter.x);
#ifdef SHELL
    reflected *= 1.0 - outline;
#endif
    var colour = mix(base.rgb * light, base.rgb * metal_light(sky, bounced, light), in.matter.y);
    colour = mix(colour, sky, reflected);
#ifdef CLEAR
    // Glass hides more of what is behind it where it mirrors more.
    base.a += (1.0 - base.a) * saturate(reflected + shine) * saturate(base.a * 10.0);
#endif
#else
    var colour = mix(base.rgb * light, around.haze.rgb, in.traits.y * rim * 0.3);
#endif
    colour = colour * under_ball + shine * around.sunlight.rgb * 0.7;

    var radiance = vec3(0.0);
#ifdef EMITS
    radiance = in.ink.rgb * textureSample(emissive_picture, emissive_sampler, in.spot).rgb * in.matter.w * BRIGHTEST;
    // A bright light outshines its own paint, which would otherwise turn every colour of light pale.
    colour /= 1.0 + 2.0 * max(radiance.r, max(radiance.g, radiance.b));
    radiance *= mix(under_ball, vec3(1.0), 0.2);
#else
#ifdef LIT
#ifndef SHELL
    radiance = base.rgb * base.rgb * under_ball * under_ball * in.matter.w * BRIGHTEST;
#endif
#endif
#endif

#ifdef SCENERY
    let haze = scenery_haze_at(distance);
#else
    let haze = haze_at(distance);
#endif
    colour = mix(colour, around.haze.rgb, haze);
#ifdef LIT
    colour = graded(colour, in.clip.xy);
#endif
    colour += radiance * (1.0 - haze);

#ifdef CUT_OUT
    if base.a < in.matter.z {
        discard;
    }
    base.a = 1.0;
#endif
#ifdef SOLID
    base.a = 1.0;
#endif
#ifdef CLEAR
    // A veil that the eye passes through would otherwise fill the screen.
    base.a *= saturate(distance * 0.6 - 0.4);
#endif
#ifdef FADES
    if is_faded_out(in.position, in.clip.xy) {
        discard;
    }
#endif
    return vec4(colour, base.a);
}

// Everything but the sky: two colours and a pattern, lit by sun and sky, with the ball's shadow and haze.

#import tiltway::basics::{around, cover, hazed, picture, picture_sampler, placement, view}
#import tiltway::fading::is_faded_out
#import tiltway::patterns::inked

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) spot: vec2<f32>,
    @location(3) paper: vec4<f32>,
    @location(4) ink: vec4<f32>,
    // The pattern's detail, gloss, glow, and the pull towards the eye.
    @location(5) traits: vec4<f32>,
}

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) spot: vec2<f32>,
    @location(3) paper: vec4<f32>,
    @location(4) ink: vec4<f32>,
    @location(5) @interpolate(flat) traits: vec4<f32>,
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
    clip.z *= 1.0 + in.traits.w;
    // A mirror shows a triangle's back, whose normal is turned round again for each pixel.
    let hand = dot(cross(place[0].xyz, place[1].xyz), place[2].xyz);
    let normal = normalize((place * vec4(in.normal, 0.0)).xyz) * sign(hand);
    return Pixel(clip, position.xyz, normal, in.spot, from_srgb(in.paper), from_srgb(in.ink), in.traits);
}

// It stays the ball's size however high the ball is, so that a landing can be judged from it.
fn ball_shadow(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let offset = position - around.ball;
    let depth = dot(offset, around.down);
    let aside = dot(offset, offset) - depth * depth;
    let spread = smoothstep(0.0, 1.0, (0.36 - aside) * 4.2);
    let facing = saturate(-4.0 * dot(normal, around.down));
    return spread * facing * saturate(depth * 5.0) * saturate(around.shadow_reach - depth);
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
    var base = mix(in.paper, in.ink, inked(in.spot, in.traits.x, around.run_time, around.idle_time));
#endif
#ifdef SHELL
    let blur = fwidth(in.spot.y) + 0.0001;
    base = mix(in.paper, in.ink, cover(-in.spot.y, blur));
    base = mix(base, vec4(1.0, 1.0, 1.0, min(in.ink.a * 2.2, 1.0)), cover(abs(in.spot.y) - 0.045, blur));
#endif
#ifdef CLEAR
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
    let normal = normalize(in.normal) * select(-1.0, 1.0, front);
    let facing = dot(normal, to_eye);

    let lit = saturate(0.46 + 0.44 * dot(normal, around.sun) + 0.24 * dot(normal, around.up));
    var light = mix(around.shade.rgb, around.sunlight.rgb, lit);
    light = mix(light, vec3(1.05), in.traits.z);
#ifndef SHELL
    light *= 1.0 - ball_shadow(in.position, normal) * vec3(0.72, 0.7, 0.58);
#endif

    let mirrored = saturate(dot(2.0 * facing * normal - to_eye, around.sun));
    let glint = mirrored / (70.0 - 69.0 * mirrored);
    let slant = saturate(1.0 - facing);
    let rim = slant * slant * slant;
    var shine = in.traits.y * glint;
#ifdef SHELL
    shine = in.traits.y * smoothstep(0.2, 0.55, glint);
    // An outline in the ball's colour keeps its clear half from melting into a pale floor.
    let outline = saturate(rim * 3.0 - 0.35);
    base = vec4(mix(base.rgb, in.ink.rgb * 0.8, outline), saturate(base.a + outline + shine));
#endif
    let colour = mix(base.rgb * light, around.haze.rgb, in.traits.y * rim * 0.3) + shine * around.sunlight.rgb * 0.7;
#ifdef CLEAR
    // A veil that the eye passes through would otherwise fill the screen.
    base.a *= saturate(distance * 0.6 - 0.4);
#endif
#ifdef FADES
    if is_faded_out(in.position, in.clip.xy) {
        discard;
    }
#endif
    return vec4(hazed(colour, distance), base.a);
}

// Draws a surface into the sun's shadow map.

#import tiltway::basics::{picture, picture_sampler, placement, view}

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) spot: vec2<f32>,
    @location(3) paper: vec4<f32>,
    @location(6) matter: vec4<f32>,
}

struct Pixel {
    @builtin(position) clip: vec4<f32>,
    @location(0) spot: vec2<f32>,
    @location(1) alpha: f32,
    @location(2) cutoff: f32,
    @location(3) depth: f32,
}

@vertex
fn vertex(in: Vertex) -> Pixel {
    var clip = view.clip_from_world * (placement(in.instance) * vec4(in.position, 1.0));
    let depth = clip.z;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    // What is nearer to the sun than the map reaches still casts a shadow.
    clip.z = min(clip.z, 1.0);
#endif
    return Pixel(clip, in.spot, in.paper.a, in.matter.z, depth);
}

fn cut_holes(in: Pixel) {
#ifdef CUT_OUT
    if in.alpha * textureSample(picture, picture_sampler, in.spot).a < in.cutoff {
        discard;
    }
#endif
}

#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
@fragment
fn fragment(in: Pixel) -> @builtin(frag_depth) f32 {
    cut_holes(in);
    return saturate(in.depth);
}
#else
@fragment
fn fragment(in: Pixel) {
    cut_holes(in);
}
#endif

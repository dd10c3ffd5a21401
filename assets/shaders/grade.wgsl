// A world's colour grade. Each shader applies it to its own pixels, which saves a pass and spares the menus.
#define_import_path tiltway::grade

#import tiltway::basics::{around, view}

const LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
// Contrast leaves this brightness as it is.
const PIVOT = 0.55;
// Above this brightness, colours are eased towards 1. So only what glows passes 1, and blooms.
const SHOULDER = 0.9;

fn graded(colour: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let grade = around.grade;
    let exposed = max(colour, vec3(0.0)) * grade.exposure;
    let brightness = max(dot(exposed, LUMINANCE), 1e-4);
    var result = max(mix(vec3(brightness), exposed, grade.saturation), vec3(0.0));
    result *= pow(brightness / PIVOT, grade.contrast - 1.0);
    result *= mix(grade.shadows, grade.highlights, smoothstep(0.05, 0.7, brightness));

    let peak = max(max(result.r, result.g), max(result.b, SHOULDER));
    let room = 1.0 - SHOULDER;
    result *= (1.0 - room * exp((SHOULDER - peak) / room)) / peak;
#ifdef HIGH
    let from_middle = (pixel - view.viewport.xy) / view.viewport.zw * 2.0 - 1.0;
    let corner = smoothstep(0.5, 2.0, dot(from_middle, from_middle));
    result *= mix(vec3(1.0), grade.shadows * 0.5, corner * grade.vignette);
#endif
    return result;
}

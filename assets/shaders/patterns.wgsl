// Each pattern is a pipeline of its own, because a software renderer pays for every branch.
#define_import_path tiltway::patterns

#import tiltway::basics::{cover, lines, scatter, square}

const TAU: f32 = 6.2831853;

// The distance outside a star of radius 1. The fraction of `shape` is its inner radius, and the rest its points.
fn star(p: vec2<f32>, shape: f32) -> f32 {
    let sector = TAU / floor(shape);
    let angle = abs(fract(atan2(p.x, p.y) / sector + 0.5) - 0.5) * sector;
    let side = normalize(fract(shape) * vec2(cos(sector * 0.5), sin(sector * 0.5)) - vec2(1.0, 0.0));
    return dot(length(p) * vec2(cos(angle), sin(angle)) - vec2(1.0, 0.0), vec2(side.y, -side.x));
}

// The distance outside a rectangle that reaches `reach` from the origin.
fn slab(p: vec2<f32>, reach: vec2<f32>) -> f32 {
    let beyond = abs(p) - reach;
    return max(beyond.x, beyond.y);
}

// The distance outside a triangle that points along +X, and reaches `reach` from the origin.
fn wedge(p: vec2<f32>, reach: vec2<f32>) -> f32 {
    let slant = normalize(vec2(reach.y, 2.0 * reach.x));
    return max(-p.x - reach.x, dot(vec2(p.x - reach.x, abs(p.y)), slant));
}

// The distance outside a switch's glyph of radius 1. The numbers are those of `Glyph`, in `glyphs.rs`.
fn glyph(p: vec2<f32>, number: u32) -> f32 {
    var outside = wedge(p - vec2(0.15, 0.0), vec2(0.75, 0.9));
    if number == 1u {
        outside = min(wedge(p + vec2(0.4, 0.0), vec2(0.5, 0.85)), wedge(p - vec2(0.55, 0.0), vec2(0.5, 0.85)));
    } else if number == 2u {
        outside = min(slab(p + vec2(0.65, 0.0), vec2(0.17, 0.85)), wedge(p - vec2(0.4, 0.0), vec2(0.6, 0.85)));
    } else if number == 3u {
        let hoop = max(abs(length(p) - 0.72) - 0.17, min(-p.x, p.y));
        outside = min(hoop, wedge(vec2(-p.x - 0.25, p.y - 0.72), vec2(0.32, 0.48)));
    } else if number == 4u {
        let heads = min(wedge(vec2(-p.x - 0.3, p.y), vec2(0.42, 0.85)), wedge(vec2(0.5 - p.x, p.y), vec2(0.42, 0.85)));
        outside = min(heads, slab(p + vec2(0.82, 0.0), vec2(0.14, 0.85)));
    } else if number == 5u {
        outside = slab(vec2(abs(p.x) - 0.45, p.y), vec2(0.24, 0.85));
    } else if number == 6u {
        outside = slab(p, vec2(0.72));
    } else if number == 7u {
        let arrow = select(-p, p, p.y > 0.0) - vec2(0.0, 0.55);
        outside = min(slab(arrow + vec2(0.25, 0.0), vec2(0.65, 0.17)), wedge(arrow - vec2(0.6, 0.0), vec2(0.38, 0.52)));
    } else if number == 8u {
        let lids = length(vec2(p.x, abs(p.y) + 0.36)) - 1.1;
        outside = max(lids, 0.14 - abs(length(p) - 0.4));
    } else if number == 9u {
        outside = max(abs(abs(p.x) - abs(p.y)) * 0.707 - 0.19, (abs(p.x) + abs(p.y)) * 0.707 - 1.05);
    } else if number == 10u {
        let glass = wedge(vec2(0.36 - abs(p.y), p.x), vec2(0.52, 0.62));
        outside = min(glass, slab(vec2(p.x, abs(p.y) - 0.98), vec2(0.8, 0.11)));
    }
    return outside;
}

// The distance outside the numeral 1, which reaches 1 up and down.
fn numeral_one(p: vec2<f32>) -> f32 {
    let flag = max(abs(p.y - p.x - 0.85) * 0.707 - 0.2, slab(p - vec2(-0.3, 0.5), vec2(0.35, 0.5)));
    return min(min(slab(p, vec2(0.24, 1.0)), slab(p + vec2(0.0, 0.82), vec2(0.6, 0.18))), flag);
}

// A receiver's, whose `detail` is negative, is its shape, hollow. A switch's is a glyph between two of those, in a
// ring that beats. Its `detail` is its shape, and 32 times the code of its `SwitchFace`.
fn badge(p: vec2<f32>, detail: f32, blur: f32, time: f32) -> f32 {
    if detail < 0.0 {
        return cover(abs(star(p / 0.27, -detail) * 0.27) - 0.032, blur);
    }
    let code = u32(detail / 32.0);
    let aside = vec2(abs(p.x) - 0.355, p.y);
    var flank = abs(star(aside / 0.095, detail - 32.0 * f32(code)) * 0.095) - 0.016;
    if (code & 16u) != 0u && p.x > 0.0 {
        flank = numeral_one(aside / 0.14) * 0.14;
    }
    var ring = max(abs(length(p) - 0.38 - 0.018 * sin(time * 5.0)) - 0.024, 0.18 - abs(p.y));
    if (code & 32u) != 0u {
        ring = max(ring, 0.03 * sin(atan2(p.y, p.x) * 16.0));
    }
    return cover(min(min(glyph(p / 0.2, code & 15u) * 0.2, flank), ring), blur);
}

// How much ink is at `p`, in squares. `detail` is a speed in squares a second, or a badge's shape.
fn inked(p: vec2<f32>, detail: f32, run_time: f32, idle_time: f32) -> f32 {
    let blurs = fwidth(p) + 0.0001;
    let blur = max(blurs.x, blurs.y);
    let clear = saturate(1.6 - blur * 3.0);
    let centred = fract(p + 0.5) - 0.5;
    let wave = square(p, blurs);
    var amount = 0.0;
#ifdef CHECKS
    amount = 0.5 - 0.5 * wave.x * wave.y;
#endif
#ifdef GINGHAM
    amount = 0.5 + 0.25 * (wave.x + wave.y);
#endif
#ifdef STRIPES
    amount = 0.5 + 0.5 * wave.y;
#endif
#ifdef DOTS
    let spot = fract(vec2(p.x + 0.5 * floor(p.y + 0.5), p.y) + 0.5) - 0.5;
    amount = mix(0.2, cover(length(spot) - 0.25, blur), clear);
#endif
#ifdef TILES
    amount = max(max(lines(p.x, 0.06, blurs.x), lines(p.y, 0.06, blurs.y)), 0.2 - 0.2 * wave.x * wave.y);
#endif
#ifdef PLANKS
    let row = floor(p.y * 1.5);
    let along = p.x / 3.0 + row * 0.37;
    let tone = mix(0.25, 0.5 * scatter(vec2(floor(along), row)), clear);
    amount = max(tone, max(lines(p.y * 1.5, 0.08, blurs.y * 1.5), lines(along, 0.015, blurs.x / 3.0)));
#endif
#ifdef BRICKS
    let along = 0.5 * (p.x + floor(p.y));
    let tone = mix(0.25, 0.5 * scatter(floor(vec2(along, p.y))), clear);
    amount = max(tone, max(lines(p.y, 0.07, blurs.y), lines(along, 0.035, blurs.x * 0.5)));
#endif
#ifdef WAVES
    amount = lines(p.y + 0.15 * sin(p.x * TAU * 0.5), 0.4, blur);
#endif
#ifdef SPECKLE
    let luck = scatter(floor(p * 2.0));
    let crumb = fract(p * 2.0) - 0.25 - 0.5 * fract(luck * vec2(17.0, 131.0));
    amount = mix(0.06, cover(length(crumb) - 0.05 - 0.17 * luck, blur * 2.0), clear);
#endif
#ifdef STARS
    let twinkle = sqrt(abs(fract(p) - 0.5));
    let dark = 0.5 - 0.5 * wave.x * wave.y;
    amount = 0.3 * dark + (1.0 - dark) * clear * cover(twinkle.x + twinkle.y - 0.52, blur * 2.0);
#endif
#ifdef CHEVRONS
    amount = lines(p.y + abs(centred.x) - detail * run_time, 0.34, blur) * (1.0 - lines(p.x + 0.5, 0.14, blurs.x));
#endif
#ifdef ICE
    let slant = p.x + p.y * 0.6;
    let pane = scatter(floor(p * 0.5));
    let glint = max(lines(slant * 0.4 + pane, 0.12, blur * 0.5), lines(slant * 0.4 + pane + 0.14, 0.035, blur * 0.5));
    let frost = max(lines(p.x * 0.5, 0.025, blurs.x * 0.5), lines(p.y * 0.5, 0.025, blurs.y * 0.5));
    amount = max(max(glint * 0.75, frost), 0.25 * pane * clear);
#endif
#ifdef HONEYCOMB
    let grid = vec2(1.0, 1.7320508);
    let a = abs((fract(p / grid) - 0.5) * grid);
    let b = abs((fract(p / grid + 0.5) - 0.5) * grid);
    let wall = min(max(a.x, dot(a, grid * 0.5)), max(b.x, dot(b, grid * 0.5)));
    let ooze = 0.02 * sin(idle_time * 2.0 + p.x + p.y);
    amount = mix(0.4, max(cover(0.42 + ooze - wall, blur), wall * wall * 2.0), clear);
#endif
#ifdef SWIRL
    let reach = length(centred);
    let arms = atan2(centred.y, centred.x) / TAU * 2.0 + reach * 4.5 + idle_time * 0.6;
    amount = max(lines(arms, 0.5, blur * 3.0) * saturate(5.2 - reach * 9.0), saturate(1.0 - reach * 9.0));
#endif
#ifdef GRID
    let mesh = max(lines(p.x, 0.07, blurs.x), lines(p.y, 0.07, blurs.y));
    // A floor that does not trace has only the crossings of its grid.
    let crossing = mix(0.4, cover(max(abs(centred.x), abs(centred.y)) - 0.22, blur), clear);
    amount = mesh * mix(1.0, crossing, detail) * (0.85 + 0.15 * sin(idle_time * 3.0 - p.y * 0.7));
#endif
#ifdef RIPPLES
    amount = lines(length(p) - idle_time * 1.5, 0.45, blur);
#endif
#ifdef ZIGZAG
    amount = lines(p.y + abs(centred.x) * 1.2 + 0.2, 0.45, blur * 1.5);
#endif
#ifdef CROSSES
    let arm = abs(centred);
    amount = mix(0.12, cover(max(abs(arm.x - arm.y) - 0.07, arm.x + arm.y - 0.55), blur), clear);
#endif
#ifdef BULLSEYES
    let reach = length(centred);
    amount = mix(0.15, cover(min(reach - 0.07, abs(abs(reach - 0.26) - 0.08) - 0.028), blur), clear);
#endif
#ifdef BADGE
    amount = badge(p, detail, blur, idle_time);
#endif
#ifdef BADGES
    amount = mix(0.2, badge(centred, detail, blur, idle_time), clear);
#endif
#ifdef STREAKS
    let run = fract(p.y - detail * run_time);
    amount = saturate(run * 2.2 - 1.2) * saturate((1.0 - run) * 25.0) * saturate(2.0 - abs(p.x) * 4.0);
#endif
#ifdef ARROWS
    let run = fract(p.y * 0.25 - idle_time * 0.6) * 4.0 - 2.0;
    let head = max(run + abs(p.x) - 0.5, -run);
    amount = cover(min(head, max(abs(p.x) - 0.13, abs(run + 0.4) - 0.45)), blur) * clear;
#endif
#ifdef VORTEX
    let reach = length(p);
    let arms = atan2(p.y, p.x) / TAU * 3.0 + sqrt(reach) * 3.0 + idle_time * 1.2;
    amount = max(lines(arms, 0.35, 0.2 + blur * 3.0) * saturate(1.25 - reach * 0.6), saturate(1.2 - reach * 4.0));
#endif
#ifdef FIELD
    // Arrows along eight spokes, within a rim of radius abs(detail). They run outwards if `detail` is positive.
    let reach = length(p);
    let to_rim = abs(detail) - reach;
    let off_spoke = abs(fract(atan2(p.y, p.x) / TAU * 8.0 + 0.5) - 0.5) * TAU / 8.0 * reach;
    let arrows = lines(reach * sign(detail) + off_spoke - idle_time * 1.2, 0.32, blur);
    let on_spoke = cover(max(off_spoke - min(0.42, reach * 0.25), 0.2 - to_rim), blur);
    amount = max(arrows * on_spoke, cover(to_rim - 0.08, blur));
#endif
    return amount;
}

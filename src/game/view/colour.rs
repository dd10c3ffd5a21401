//! Colours from numbers, and from other colours.

use bevy::prelude::*;

/// The colour `0xrrggbb`.
pub fn rgb(colour: u32) -> Srgba {
    let [_, red, green, blue] = colour.to_be_bytes();
    Srgba::rgb_u8(red, green, blue)
}

pub fn dimmed(colour: Srgba, brightness: f32) -> Srgba {
    // Blue is dimmed least, as it is in shade.
    let blue_brightness = brightness.lerp(1.0, 0.15);
    Srgba::new(colour.red * brightness, colour.green * brightness, colour.blue * blue_brightness, colour.alpha)
}

/// A second colour for a pattern, near enough to read as the same surface.
pub fn companion(colour: Srgba) -> Srgba {
    if colour.luminance() > 0.25 { dimmed(colour, 0.84) } else { colour.mix(&Srgba::WHITE, 0.18) }
}

/// A colour that stands out against `colour`. It is `usual` if that does.
pub fn contrasting(colour: Srgba, usual: Srgba) -> Srgba {
    match colour.luminance() {
        own if (own - usual.luminance()).abs() > 0.28 => usual,
        0.5.. => dimmed(colour, 0.45),
        _ => Srgba::WHITE,
    }
}

//! The colours of the toy box, and how times are written.

use bevy::prelude::*;

pub const INK: Color = Color::srgb_u8(0x1d, 0x24, 0x4f);
/// Ink that the stage shows through.
pub const GLASS: Color = Color::srgba_u8(0x14, 0x1a, 0x40, 0xec);
pub const WHITE: Color = Color::WHITE;
pub const CREAM: Color = Color::srgb_u8(0xff, 0xf6, 0xe2);
pub const SAND: Color = Color::srgb_u8(0xea, 0xdc, 0xbc);
pub const SLATE: Color = Color::srgb_u8(0x5a, 0x62, 0x8c);
pub const SUN: Color = Color::srgb_u8(0xff, 0xd0, 0x33);
pub const CORAL: Color = Color::srgb_u8(0xff, 0x5d, 0x62);
pub const SKY: Color = Color::srgb_u8(0x2c, 0xb2, 0xf2);
pub const MINT: Color = Color::srgb_u8(0x35, 0xd6, 0x8e);
pub const GRAPE: Color = Color::srgb_u8(0xa9, 0x7b, 0xff);
pub const TANGERINE: Color = Color::srgb_u8(0xff, 0x97, 0x33);

pub const PLAYERS: [Color; 4] = [CORAL, SKY, MINT, SUN];
pub const MEDALS: [(&str, Color); 3] =
    [("Gold", SUN), ("Silver", Color::srgb_u8(0xcd, 0xd7, 0xe6)), ("Bronze", Color::srgb_u8(0xdc, 0x8a, 0x4e))];

/// Type sizes. Each further one costs a glyph atlas.
pub const SMALL: f32 = 13.0;
pub const BODY: f32 = 16.0;
pub const HEADING: f32 = 26.0;
pub const BANNER: f32 = 60.0;

/// Seconds to the millisecond, with minutes where there are any.
pub fn clock(seconds: f64) -> String {
    let thousandths = (seconds.max(0.0) * 1000.0).round() as u64;
    match (thousandths / 60_000, thousandths / 1000 % 60, thousandths % 1000) {
        (0, seconds, rest) => format!("{seconds}.{rest:03}"),
        (minutes, seconds, rest) => format!("{minutes}:{seconds:02}.{rest:03}"),
    }
}

/// How far behind (+) or ahead (−) a time is, and its colour.
pub fn gap(seconds: f64) -> (String, Color) {
    if seconds > 0.0 { (format!("+{seconds:.2}"), CORAL) } else { (format!("−{:.2}", seconds.abs()), MINT) }
}

/// One line of someone else's text, cut to fit.
pub fn short(text: &str, most: usize) -> String {
    let line = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    if text.chars().nth(most).is_none() { line.collect() } else { line.take(most - 1).chain(['…']).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_carries_into_the_minutes_when_it_rounds() {
        assert_eq!([7.05, 59.9996, 61.5].map(clock), ["7.050", "1:00.000", "1:01.500"]);
    }
}

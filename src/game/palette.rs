//! The colours that the menus, the editor and the racers' balls share.

use bevy::prelude::*;
use tiltway::save::Medal;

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
const BLOSSOM: Color = Color::srgb_u8(0xff, 0x8f, 0xdc);
const NAVY: Color = Color::srgb_u8(0x4a, 0x5f, 0xe8);

/// One for each seat of a race.
pub const PLAYER_COLOURS: [Color; 4] = [CORAL, SKY, MINT, SUN];
/// One for each ball of a match. The first four are [`PLAYER_COLOURS`].
pub const PARTY_COLOURS: [Color; 8] = [CORAL, SKY, MINT, SUN, GRAPE, TANGERINE, BLOSSOM, NAVY];

pub fn medal_colour(medal: Medal) -> Color {
    match medal {
        Medal::Bronze => Color::srgb_u8(0xdc, 0x8a, 0x4e),
        Medal::Silver => Color::srgb_u8(0xb4, 0xc2, 0xd8),
        Medal::Gold => SUN,
        Medal::Author => GRAPE,
    }
}

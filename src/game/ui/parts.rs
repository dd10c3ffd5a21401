//! Shapes that many screens share.

use std::f32::consts::TAU;

use bevy::prelude::*;
use tiltway::save::Medal;

use super::element::{Element, column, paragraph, row, text};
use super::theme::{BANNER, BODY, HEADING, SMALL, short};
use crate::game::palette::{CORAL, CREAM, GLASS, INK, SAND, SUN, WHITE, medal_colour};

/// A rounded box with a thick lower edge.
pub fn block(colour: Color) -> Element {
    row().fill(colour).edge(INK, 2.0, 2.0).round(10.0)
}

pub fn panel() -> Element {
    column().fill(CREAM).edge(INK, 3.0, 3.0).round(16.0).pad(10.0, 8.0).gap(4.0)
}

/// Something for light text to stand on, over the stage.
pub fn plate() -> Element {
    row().fill(GLASS).round(10.0).pad(9.0, 3.0).gap(5.0)
}

pub fn badge(words: &str, colour: Color) -> Element {
    row().fill(colour).edge(INK, 1.5, 0.0).round(9.0).pad(6.0, 0.0).with(text(words, SMALL, INK))
}

pub fn keycap(name: &str) -> Element {
    let cap = block(WHITE).edge(INK, 1.0, 1.0).round(5.0).pad(4.0, 0.0).centred();
    cap.node(|node| node.min_width = px(18)).with(text(name, SMALL, INK))
}

/// It carries a mark, so that colour is not all that tells one from another.
pub fn medal(medal: Medal) -> Element {
    let disc = row().size(19.0, 19.0).round(10.0).fill(medal_colour(medal)).edge(INK, 1.5, 0.0).centred();
    disc.with(text(medal_mark(medal), SMALL, INK))
}

pub fn large_medal(medal: Medal) -> Element {
    let face = row().size(38.0, 38.0).round(19.0).edge(WHITE.with_alpha(0.7), 2.0, 0.0).centred();
    let disc = row().size(50.0, 50.0).round(25.0).fill(medal_colour(medal)).edge(INK, 3.0, 0.0).centred();
    disc.with(face.with(text(medal_mark(medal), HEADING, INK)))
}

fn medal_mark(medal: Medal) -> &'static str {
    match medal {
        Medal::Bronze => "3",
        Medal::Silver => "2",
        Medal::Gold => "1",
        Medal::Author => "A",
    }
}

/// It stands for a stage's coins.
pub fn gem(colour: Color) -> Element {
    row().size(11.0, 11.0).round(2.0).fill(colour).edge(INK, 1.0, 0.0).turned(45.0)
}

pub fn padlock() -> Element {
    let shackle = row().size(14.0, 18.0).round(7.0).edge(CREAM, 3.0, 0.0).at(3.0, 0.0);
    row().size(20.0, 26.0).with(shackle).with(row().size(20.0, 15.0).round(3.0).fill(CREAM).at(0.0, 11.0))
}

/// A bar that is filled to a fraction of its length.
pub fn meter(fraction: f32, colour: Color) -> Element {
    let filled = row().fill(colour).round(4.0).node(|node| node.width = percent(100.0 * fraction.clamp(0.0, 1.0)));
    row().height(6.0).round(4.0).fill(WHITE.with_alpha(0.12)).align(AlignItems::Stretch).with(filled)
}

/// Lettering with an outline and a drop, made of copies of itself.
pub fn outlined(words: &str, size: f32, colour: Color) -> Element {
    let width = (size / 15.0).max(2.0);
    let ring = (0..12).map(|step| Vec2::from_angle(step as f32 * TAU / 12.0) * width);
    let offsets = ring.map(|offset| offset + Vec2::Y * offset.y.max(0.0) * 0.8);
    let copies = offsets.map(|offset| text(words, size, INK).at(0.0, 0.0).shifted(offset.x, offset.y));
    row().with_all(copies).with(text(words, size, colour))
}

/// A word across the picture, which springs in over its first moments.
pub fn banner(words: &str, colour: Color, age: f64) -> Element {
    springing(words, BANNER, colour, age)
}

/// A banner of any size.
pub fn springing(words: &str, size: f32, colour: Color, age: f64) -> Element {
    let settling = (1.0 - age as f32 / 0.22).clamp(0.0, 1.0);
    outlined(words, size, colour).scaled(1.0 + 0.5 * settling * settling).turned(-4.0)
}

/// A mistake in a file, or the like: as much of it as fits.
pub fn error_panel(heading: &str, message: &str) -> Element {
    // The line of carets under a mistake means nothing in a face whose letters differ in width.
    let lines = message.lines().filter(|line| !line.trim_end().ends_with('^')).take(7);
    let lines: Vec<_> = lines.map(|line| short(line.trim(), 220)).collect();
    let words = paragraph(lines.join("\n"), SMALL, INK, Justify::Left);
    panel().width(560.0).edge(CORAL, 3.0, 3.0).with(text(heading, BODY, INK)).with(words)
}

/// A flat row that can have the focus.
pub(super) fn flat_button(is_focused: bool) -> Element {
    let fill = if is_focused { SUN } else { WHITE };
    let edge = if is_focused { INK } else { SAND };
    row().height(29.0).pad(8.0, 0.0).gap(8.0).round(9.0).fill(fill).edge(edge, 2.0, 0.0).wrapping()
}

//! Shapes that many screens share.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{BANNER, CREAM, Element, GLASS, HEADING, INK, MEDALS, Menu, SMALL, WHITE};
use super::{column, layer, paragraph, row, space, text};
use crate::game::input::Action;

/// A toy brick.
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

/// Gold (0), silver or bronze. It carries its number, so that colour is not all that tells them apart.
pub fn medal(rank: usize) -> Element {
    let disc = row().size(19.0, 19.0).round(10.0).fill(MEDALS[rank].1).edge(INK, 1.5, 0.0).centred();
    disc.with(text((rank + 1).to_string(), SMALL, INK))
}

/// A bar that is `share` full.
pub fn meter(share: f32, colour: Color) -> Element {
    let filled = row().fill(colour).round(4.0).node(|node| node.width = percent(100.0 * share.clamp(0.0, 1.0)));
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
    let settling = (1.0 - age as f32 / 0.22).clamp(0.0, 1.0);
    outlined(words, BANNER, colour).scaled(1.0 + 0.5 * settling * settling).turned(-4.0)
}

/// A mistake in a file, or the like: as much of it as fits.
pub fn trouble(heading: &str, message: &str) -> Element {
    // The line of carets under a mistake means nothing in a face whose letters differ in width.
    let lines = message.lines().filter(|line| !line.trim_end().ends_with('^')).take(7);
    let lines: Vec<_> = lines.map(|line| super::short(line.trim(), 220)).collect();
    let words = paragraph(lines.join("\n"), SMALL, INK, Justify::Left);
    panel().width(560.0).edge(super::CORAL, 3.0, 3.0).with(text(heading, super::BODY, INK)).with(words)
}

impl Menu {
    /// A whole screen: a heading, a body and the keys that work it.
    pub fn page(&self, heading: &str, colour: Color, body: Element, note: &str) -> Element {
        let keys = [self.prompt(Action::Accept, "Choose"), self.prompt(Action::Cancel, "Back")];
        let note = (!note.is_empty()).then(|| plate().with(text(note, SMALL, WHITE)));
        let footer = row().gap(6.0).with_all(note).with(space()).with_all(keys);
        let heading = (!heading.is_empty()).then(|| outlined(heading, HEADING, WHITE));
        let middle = column().grow().gap(5.0).centred().with_all(heading).with(body);
        layer().fill(colour.with_alpha(0.55)).pad(8.0, 6.0).with(middle).with(footer)
    }
}

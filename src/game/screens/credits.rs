use bevy::prelude::*;

use super::{Screen, back, back_on_cancel};
use crate::game::ui::*;

const CREDITS: [(&str, &str); 6] = [
    ("Game, stages, art and music", "The Tiltway project"),
    ("Licence", "MIT or Apache 2.0"),
    ("Engine", "Bevy"),
    ("Libraries", "Avian, Kira, leafwing and more"),
    ("Typeface", "Noto Sans, by Google"),
    ("Inspired by", "Super Monkey Ball, Neverball, Rolled Out!"),
];

pub struct Credits;

impl Screen for Credits {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let lines =
            CREDITS.map(|(part, name)| row().with_all([text(part, SMALL, SLATE), space(), text(name, BODY, INK)]));
        let body = panel().width(500.0).pad(16.0, 12.0).gap(10.0).with_all(lines);
        let body = body.with(menu.button("Thanks for playing", || back(world)));
        menu.page("Credits", GRAPE, body, "")
    }
}

//! The credits.

use bevy::prelude::*;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;

const CREDITS: [(&str, &str); 6] = [
    ("Game, stages, art and music", "The Tiltway project"),
    ("Licence", "MIT or Apache 2.0"),
    ("Engine", "Bevy"),
    ("Libraries", "Avian, Kira, leafwing and more"),
    ("Typeface", "Noto Sans, by Google"),
    ("Inspired by", "Super Monkey Ball, Neverball, Rolled Out!"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Credits, show);
}

#[derive(Component)]
pub struct Credits;

impl ScreenParams for Credits {
    const SCREEN: Screen = Screen::Credits;
}

fn show(mut commands: Commands, mut menu: Current<Menu>) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let lines = CREDITS.map(|(part, name)| row().with_all([text(part, SMALL, SLATE), space(), text(name, BODY, INK)]));
    let done = menu.button("Thanks for playing", || commands.close_screen());
    let body = panel().width(500.0).pad(16.0, 12.0).gap(10.0).with_all(lines).with(done);
    menu.page("Credits", GRAPE, body, "")
}

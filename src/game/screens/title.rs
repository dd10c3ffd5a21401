//! The title, over a running demonstration.

use bevy::prelude::*;

use super::courses::Courses;
use super::credits::Credits;
use super::demo::Demo;
use super::lobby::Lobby;
use super::options::Options;
use super::replays::Replays;
use super::select::Select;
use super::{Screen, back, open};
use crate::game::audio::Sounds;
use crate::game::editor::Chooser;
use crate::game::input::Action;
use crate::game::playtest::Playtesting;
use crate::game::ui::*;
use crate::shipped::BUILD;

const LETTERS: [(&str, Color); 7] =
    [("T", CORAL), ("i", TANGERINE), ("l", SUN), ("t", MINT), ("w", SKY), ("a", GRAPE), ("y", CORAL)];

#[derive(Default)]
pub struct Title {
    demo: Demo,
}

impl Screen for Title {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        let half = |button: Element| button.width(105.0).pad(0.0, 0.0);
        let buttons = [
            menu.button("Time trial", || Select::open(world, None)),
            menu.button("Arcade", || Courses::open(world)),
            menu.button("Split-screen race", || open(world, Lobby::default())),
            menu.row(|menu| {
                let replays = menu.button("Replays", || Replays::open(world));
                let settings = menu.button("Settings", || open(world, Options::default()));
                row().gap(6.0).with_all([replays, settings].map(half))
            }),
            menu.row(|menu| {
                let editor = menu.button("Editor", || open(world, Chooser::default()));
                let playtesting = menu.button("Playtesting", || open(world, Playtesting::default()));
                row().gap(6.0).with_all([editor, playtesting].map(half))
            }),
            menu.row(|menu| {
                let credits = menu.button("Credits", || open(world, Credits));
                row().gap(6.0).with_all([credits, menu.button("Quit", || back(world))].map(half))
            }),
        ];
        let side = column().width(270.0).gap(14.0).align(AlignItems::Center).with(logo(menu.time));
        let side = side.with(column().width(216.0).gap(5.0).with_all(buttons));
        let version = plate().with(text(format!("Version {BUILD}"), SMALL, WHITE));
        let footer = row().with_all([version, space(), menu.prompt(Action::Accept, "Choose")]);
        layer().pad(8.0, 6.0).with(row().grow().pad(12.0, 0.0).with(side)).with(footer)
    }

    fn scene(&mut self, world: &mut World) -> bool {
        world.resource_mut::<Sounds>().play_title_music();
        self.demo.draw(world);
        true
    }
}

/// The name as a seesaw, with a ball that rolls along it.
fn logo(time: f32) -> Element {
    let swing = (time * 1.3).cos();
    let letters = LETTERS.iter().map(|&(letter, colour)| outlined(letter, BANNER, colour));
    let ball = row().size(22.0, 22.0).round(11.0).fill(WHITE).edge(INK, 2.5, 0.0).centred().turned(swing * 420.0);
    let ball = ball.with(row().size(17.0, 6.0).round(2.0).fill(CORAL)).shifted(swing * 100.0, 0.0);
    let squares = (0..12).map(|index| row().size(20.0, 7.0).fill(if index % 2 == 0 { WHITE } else { SUN }));
    let plank = row().edge(INK, 2.5, 2.0).round(4.0).fill(INK).with_all(squares);
    let logo = column().align(AlignItems::Center).with(row().gap(2.0).with_all(letters)).with(ball).with(plank);
    logo.turned(-swing * 4.0)
}

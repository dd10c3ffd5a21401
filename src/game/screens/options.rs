//! The settings.

use bevy::prelude::*;

use super::keys::Keys;
use super::{Screen, back_on_cancel, open};
use crate::game::settings::*;
use crate::game::ui::*;
use crate::game::view::{self, Quality};

const TABS: [(&str, &str); 5] = [
    ("Game", ""),
    ("Controls", ""),
    ("Picture", ""),
    ("Sound", ""),
    ("Assists", "More time and a slower game are marked on their records."),
];

#[derive(Default)]
pub struct Options {
    tab: usize,
}

impl Screen for Options {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let mut settings = world.resource::<Settings>().clone();
        let tabs = menu.tabs(&mut self.tab, &TABS.map(|(name, _)| name));
        let lines = match self.tab {
            0 => game(menu, &mut settings),
            1 => controls(menu, &mut settings, world),
            2 => picture(menu, &mut settings, world),
            3 => sound(menu, &mut settings),
            _ => assists(menu, &mut settings),
        };
        world.resource_mut::<Settings>().set_if_neq(settings);
        let body = column().gap(5.0).align(AlignItems::Center).with(tabs);
        menu.page("Settings", SKY, body.with(panel().size(440.0, 222.0).with_all(lines)), TABS[self.tab].1)
    }
}

fn percentage(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

fn game(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    let balls = view::balls().into_iter().enumerate().map(|(index, name)| (Some(index), name));
    let balls: Vec<_> = [(None, "The world's own")].into_iter().chain(balls).collect();
    vec![
        menu.choice("Ball", &mut settings.ball, &balls),
        menu.choice("Ghost", &mut settings.ghost, &GhostChoice::NAMED),
        menu.toggle("Hints", &mut settings.hints),
    ]
}

fn controls(menu: &mut Menu, settings: &mut Settings, world: &mut World) -> Vec<Element> {
    let stick = &mut settings.stick;
    vec![
        menu.button("Keys and buttons", || open(world, Keys::default())),
        menu.choice("Steering stick", &mut stick.right_hand, &[(false, "Left"), (true, "Right")]),
        menu.slider("Dead zone", &mut stick.dead_zone, (DEAD_ZONE, 20), percentage),
        menu.slider("Stick curve", &mut stick.curve, (CURVE, 10), |curve| format!("{curve:.1}")),
        menu.toggle("Steer with the mouse", &mut stick.mouse),
    ]
}

fn picture(menu: &mut Menu, settings: &mut Settings, world: &mut World) -> Vec<Element> {
    let qualities = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
    let sizes = [(TextSize::Small, "Small"), (TextSize::Normal, "Normal"), (TextSize::Large, "Large")];
    let (mut quality, comfort) = (*world.resource::<Quality>(), &mut settings.comfort);
    let lines = vec![
        menu.choice("Quality", &mut quality, &qualities),
        menu.toggle("Full screen", &mut settings.fullscreen),
        menu.slider("Field of view", &mut comfort.field_of_view, (FIELD_OF_VIEW, 11), |angle| format!("{angle:.0}°")),
        menu.slider("Drawn tilt", &mut comfort.drawn_tilt, (SHARE, 10), percentage),
        menu.toggle("Reduced motion", &mut comfort.reduced_motion),
        menu.choice("Text size", &mut settings.text_size, &sizes),
    ];
    // One given on the command line is not saved.
    if world.resource_mut::<Quality>().set_if_neq(quality) {
        settings.quality = Some(quality);
    }
    lines
}

fn sound(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    vec![
        menu.slider("All sound", &mut settings.volume, (SHARE, 10), percentage),
        menu.slider("Music", &mut settings.music_volume, (SHARE, 10), percentage),
        menu.slider("Effects", &mut settings.effects_volume, (SHARE, 10), percentage),
    ]
}

fn assists(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    vec![
        menu.toggle("Twice the time", &mut settings.more_time),
        menu.slider("Game speed", &mut settings.game_speed, (GAME_SPEED, 5), percentage),
        menu.toggle("Open every stage", &mut settings.open_all_stages),
    ]
}

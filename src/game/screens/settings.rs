//! The settings.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::bindings::BindingsPage;
use super::characters::CharacterSelect;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use super::touch_buttons::tilt_switch;
use crate::game::platform::display;
use crate::game::settings::*;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Settings, show);
}

#[derive(Component, Default)]
pub struct SettingsPage {
    tab_index: usize,
}

impl ScreenParams for SettingsPage {
    const SCREEN: Screen = Screen::Settings;
}

#[derive(Clone, Copy)]
enum SettingsTab {
    Game,
    Controls,
    Picture,
    Display,
    Sound,
    Assists,
}

const TABS: [(SettingsTab, &str); 6] = [
    (SettingsTab::Game, "Game"),
    (SettingsTab::Controls, "Controls"),
    (SettingsTab::Picture, "Picture"),
    (SettingsTab::Display, "Display"),
    (SettingsTab::Sound, "Sound"),
    (SettingsTab::Assists, "Assists"),
];

const FRAME_CAPS: [u32; 8] = [30, 60, 75, 90, 120, 144, 165, 240];
const TENTHS: SliderScale = SliderScale { range: FRACTION, notches: 10, write: percentage };

/// The widgets work on a copy, so that `Settings` counts as changed only when it is.
fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<SettingsPage>,
    mut settings: ResMut<Settings>,
    mut quality: ResMut<Quality>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let mut edited = settings.clone();
    let tabs = menu.tabs(&mut page.tab_index, &TABS.map(|(_, name)| name));
    let (tab, _) = TABS[page.tab_index];
    let lines = match tab {
        SettingsTab::Game => game_tab(&mut menu, &mut edited, &mut commands),
        SettingsTab::Controls => controls_tab(&mut menu, &mut edited, &mut commands),
        SettingsTab::Picture => picture_tab(&mut menu, &mut edited, &mut quality),
        SettingsTab::Display => display_tab(&mut menu, &mut edited),
        SettingsTab::Sound => sound_tab(&mut menu, &mut edited),
        SettingsTab::Assists => assists_tab(&mut menu, &mut edited),
    };
    settings.set_if_neq(edited);
    let note = match tab {
        SettingsTab::Display if display::CAN_SKIP_VSYNC => "With no vsync the picture lags less, but may tear.",
        SettingsTab::Assists => "More time and a slower game are marked on their records.",
        _ => "",
    };
    let body = column().gap(5.0).align(AlignItems::Center).with(tabs);
    // It is as tall as the tallest tab, so that the tabs stay under the finger.
    let height = if menu.layout.is_narrow { 363.0 } else { 222.0 };
    menu.page("Settings", SKY, body.with(panel().size(440.0, height).with_all(lines)), note)
}

fn percentage(fraction: f32) -> String {
    format!("{:.0}%", fraction * 100.0)
}

fn game_tab(menu: &mut Menu, settings: &mut Settings, commands: &mut Commands) -> Vec<Element> {
    vec![
        menu.button("Characters", || commands.open_screen(CharacterSelect::default())),
        menu.choice("Ghost", &mut settings.ghost, &GhostChoice::NAMED),
        menu.toggle("My best too", &mut settings.best_ghost_too),
        menu.toggle("Hints", &mut settings.hints),
    ]
}

fn controls_tab(menu: &mut Menu, settings: &mut Settings, commands: &mut Commands) -> Vec<Element> {
    let tilt = tilt_switch(commands, menu, settings);
    let stick = &mut settings.stick;
    let dead_zones = SliderScale { range: DEAD_ZONE, notches: 20, write: percentage };
    let curves = SliderScale { range: CURVE, notches: 10, write: |curve| format!("{curve:.1}") };
    let lines = [
        menu.button("Keys and buttons", || commands.open_screen(BindingsPage::default())),
        menu.choice("Steering stick", &mut stick.right_hand, &[(false, "Left"), (true, "Right")]),
        menu.slider("Dead zone", &mut stick.dead_zone, dead_zones),
        menu.slider("Stick curve", &mut stick.curve, curves),
        menu.toggle("Steer with the mouse", &mut stick.mouse),
        menu.toggle("Rumble", &mut settings.rumble),
    ];
    tilt.into_iter().chain(lines).collect()
}

fn picture_tab(menu: &mut Menu, settings: &mut Settings, quality_in_use: &mut ResMut<Quality>) -> Vec<Element> {
    let qualities = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
    let sizes = [(TextSize::Small, "Small"), (TextSize::Normal, "Normal"), (TextSize::Large, "Large")];
    let angles = SliderScale { range: FIELD_OF_VIEW, notches: 11, write: |angle| format!("{angle:.0}°") };
    let mut quality = **quality_in_use;
    let comfort = &mut settings.comfort;
    let lines = vec![
        menu.choice("Quality", &mut quality, &qualities),
        menu.slider("Field of view", &mut comfort.field_of_view, angles),
        menu.slider("Drawn tilt", &mut comfort.drawn_tilt, TENTHS),
        menu.toggle("Reduced motion", &mut comfort.reduced_motion),
        menu.choice("Text size", &mut settings.text_size, &sizes),
    ];
    // Only a quality that is chosen here is saved, and not one that was given on the command line.
    if quality != **quality_in_use {
        **quality_in_use = quality;
        settings.quality = Some(quality);
    }
    lines
}

fn display_tab(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    // The settings' file may have a cap that is not in the list.
    let rates: BTreeSet<u32> = FRAME_CAPS.into_iter().chain(settings.frame_cap).collect();
    let names: Vec<_> = rates.iter().map(|rate| format!("{rate} a second")).collect();
    let mut caps = vec![(None, "None")];
    caps.extend(rates.into_iter().map(Some).zip(names.iter().map(String::as_str)));
    let mut lines = Vec::new();
    if display::can_fill_screen() {
        lines.push(menu.toggle("Full screen", &mut settings.fullscreen));
    }
    if display::CAN_SKIP_VSYNC {
        lines.push(menu.toggle("Vsync", &mut settings.vsync));
    }
    lines.push(menu.choice("Frame cap", &mut settings.frame_cap, &caps));
    lines.push(menu.choice("Minimap", &mut settings.minimap, &MinimapZoom::NAMED));
    lines
}

fn sound_tab(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    vec![
        menu.slider("All sound", &mut settings.volume, TENTHS),
        menu.slider("Music", &mut settings.music_volume, TENTHS),
        menu.slider("Effects", &mut settings.effects_volume, TENTHS),
    ]
}

fn assists_tab(menu: &mut Menu, settings: &mut Settings) -> Vec<Element> {
    let speeds = SliderScale { range: GAME_SPEED, notches: 5, write: percentage };
    vec![
        menu.toggle("Twice the time", &mut settings.more_time),
        menu.slider("Game speed", &mut settings.game_speed, speeds),
        menu.toggle("Open every stage", &mut settings.open_all_stages),
    ]
}

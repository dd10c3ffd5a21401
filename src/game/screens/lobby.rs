//! Where racers take their seats.

use bevy::prelude::*;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use super::stage_select::StageSelect;
use crate::game::input::{Action, Controls, Device, Press, TILT};
use crate::game::play::Racer;
use crate::game::toast::Toast;
use crate::game::ui::*;

const FEWEST_RACERS: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Lobby, show);
}

#[derive(Component, Default)]
pub struct Lobby {
    seated: Vec<Device>,
}

impl ScreenParams for Lobby {
    const SCREEN: Screen = Screen::Lobby;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut lobby: Current<Lobby>,
    controls: Res<Controls>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    lobby.seated.retain(|&seated| controls.devices().any(|device| device == seated));
    let seated_before = lobby.seated.len();
    match controls.press {
        Some(Press { device, action: Action::Up }) => lobby.seat(device),
        Some(Press { device: pad @ Device::Pad(_), action: Action::Accept }) => lobby.seat(pad),
        Some(Press { device, action: Action::Down }) => lobby.seated.retain(|&seated| seated != device),
        _ => {}
    }
    let free = lobby.free_devices(&controls);
    let seats: Vec<_> = (0..PLAYER_COLOURS.len()).map(|index| lobby.card(&menu, index, &free)).collect();

    let is_ready = lobby.seated.len() >= FEWEST_RACERS;
    let start = menu.button(if is_ready { "Choose a stage" } else { "Seat the next player" }, || {
        // The press that seats a pad does not work the button too.
        if lobby.seated.len() != seated_before {
            return;
        }
        if is_ready {
            let racers = lobby.seated.iter().map(|&device| Racer { device, wins: 0 }).collect();
            commands.open_screen(StageSelect::for_race(racers));
        } else if let Some(&device) = free.first() {
            lobby.seat(device);
        } else {
            commands.trigger(Toast::new("The next player needs a pad or a keyboard."));
        }
    });
    let body = column()
        .gap(12.0)
        .align(AlignItems::Center)
        .with(row().gap(8.0).centred().wrapping().with_all(seats))
        .with(start);
    let note = if menu.is_touched() { "One player can race by touch." } else { "Press up to join, and down to leave." };
    menu.page("Split-screen race", MINT, body, note)
}

impl Lobby {
    fn seat(&mut self, device: Device) {
        if !self.seated.contains(&device) && self.seated.len() < PLAYER_COLOURS.len() {
            self.seated.push(device);
        }
    }

    /// The keyboard's two sides come before the pads. A player who is using touch may have no keyboard.
    fn free_devices(&self, controls: &Controls) -> Vec<Device> {
        let is_touched = controls.latest == Device::Touch;
        let is_offered = |device: &Device| match device {
            Device::Keys(_) => !is_touched,
            Device::Pad(_) => true,
            Device::Mouse => false,
            Device::Touch => is_touched,
        };
        let is_free = |device: &Device| is_offered(device) && !self.seated.contains(device);
        let mut free: Vec<_> = controls.devices().filter(is_free).collect();
        free.sort_by_key(|device| match device {
            Device::Keys(side) => *side,
            Device::Touch => 0,
            _ => usize::MAX,
        });
        free
    }

    fn card(&self, menu: &Menu, index: usize, free: &[Device]) -> Element {
        let name = |device: Device| match device {
            Device::Keys(side) => menu.names.cross(TILT, side).unwrap_or_else(|| "keys that are not all bound".into()),
            Device::Touch => "the touchscreen".into(),
            _ => "a pad".into(),
        };
        let colour = if index < self.seated.len() { PLAYER_COLOURS[index] } else { SAND };
        let words = match self.seated.get(index) {
            Some(&device) => format!("Ready, on {}", name(device)),
            None => match free.get(index - self.seated.len()) {
                Some(&device) => format!("Join with {}", name(device)),
                None => "Plug in a pad to join".into(),
            },
        };
        let ball = row().size(64.0, 64.0).round(32.0).fill(colour).edge(INK, 3.0, 0.0).centred();
        let ball = ball.with(text((index + 1).to_string(), HEADING, INK));
        let words = column().size(114.0, 36.0).with(paragraph(words, SMALL, INK, Justify::Center));
        panel().size(140.0, 150.0).gap(10.0).centred().with(ball).with(words)
    }
}

//! Where racers take their seats.

use bevy::prelude::*;

use super::play::Racer;
use super::select::Select;
use super::{Screen, back_on_cancel};
use crate::game::input::{Action, Controls, Device, Press, TILT};
use crate::game::ui::*;

#[derive(Default)]
pub struct Lobby {
    seated: Vec<Device>,
}

impl Screen for Lobby {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let controls = world.resource::<Controls>();
        self.seated.retain(|&seated| controls.devices().any(|device| device == seated));
        let before = self.seated.len();
        match controls.press {
            Some(Press { device, action: Action::Up }) => self.seat(device),
            Some(Press { device: pad @ Device::Pad(_), action: Action::Accept }) => self.seat(pad),
            Some(Press { device, action: Action::Down }) => self.seated.retain(|&seated| seated != device),
            _ => {}
        }
        let mut free: Vec<_> =
            controls.devices().filter(|it| *it != Device::Mouse && !self.seated.contains(it)).collect();
        free.sort_by_key(|device| if let Device::Keys(side) = device { *side } else { 2 });
        let seats: Vec<_> = (0..PLAYERS.len()).map(|index| self.card(menu, index, &free)).collect();
        let (mut is_chosen, is_ready) = (false, self.seated.len() >= 2);
        let start = menu.button(if is_ready { "Choose a stage" } else { "Seat the next player" }, || is_chosen = true);
        match free.first() {
            _ if !is_chosen || self.seated.len() != before => {}
            Some(&device) if !is_ready => self.seat(device),
            _ => Select::open(world, Some(self.seated.iter().map(|&device| Racer { device, wins: 0 }).collect())),
        }
        let body = column().gap(12.0).align(AlignItems::Center).with(row().gap(8.0).with_all(seats)).with(start);
        menu.page("Split-screen race", MINT, body, "Press up to join, and down to leave.")
    }
}

impl Lobby {
    fn seat(&mut self, device: Device) {
        if !self.seated.contains(&device) && self.seated.len() < PLAYERS.len() {
            self.seated.push(device);
        }
    }

    fn card(&self, menu: &Menu, index: usize, free: &[Device]) -> Element {
        let name = |device: Device| match device {
            Device::Keys(side) => menu.names.cross(TILT, side).unwrap_or_else(|| "keys that are not all bound".into()),
            _ => "a pad".into(),
        };
        let (colour, words) = match self.seated.get(index) {
            Some(&device) => (PLAYERS[index], format!("Ready, on {}", name(device))),
            None => match free.get(index - self.seated.len()) {
                Some(&device) => (SAND, format!("Join with {}", name(device))),
                None => (SAND, "Plug in a pad to join".into()),
            },
        };
        let ball = row().size(64.0, 64.0).round(32.0).fill(colour).edge(INK, 3.0, 0.0).centred();
        let ball = ball.with(text((index + 1).to_string(), HEADING, INK));
        let words = column().size(114.0, 36.0).with(paragraph(words, SMALL, INK, Justify::Center));
        panel().size(140.0, 150.0).gap(10.0).centred().with(ball).with(words)
    }
}

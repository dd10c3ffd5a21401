//! Where a party's humans join and choose their characters, who stand over their cards.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::math::DVec3;

use super::cast::Guest;
use super::setup::PartySetup;
use crate::game::input::{Action, Control, Controls, Device, Press, TILT};
use crate::game::library::{RescanLibrary, StageEntry};
use crate::game::play::Shown;
use crate::game::play::party::MOST_HUMANS;
use crate::game::screens::hud::player_badge;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::podium::{Figure, Framing, PLINTH_SPACING, Podium, PodiumCamera, add_filming, plinth};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::game::view;

const CARD_GAP: f32 = 4.0;
const CARD_HEIGHT: f32 = 92.0;
/// The seats have the plinths in the middle of the podium.
const FIRST_PLINTH: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Lobby, show);
    app.add_observer(|_: On<Add, Lobby>, mut commands: Commands| commands.trigger(RescanLibrary));
    add_filming(app, present_guests);
}

#[derive(Component, Default)]
#[require(Podium)]
pub struct Lobby {
    /// In the order of their seats.
    guests: Vec<Guest>,
    /// The arena that the next screens open at.
    suggested: Option<Arc<StageEntry>>,
}

impl ScreenParams for Lobby {
    const SCREEN: Screen = Screen::Lobby;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut lobby: Current<Lobby>,
    controls: Res<Controls>,
    settings: Res<Settings>,
) -> Element {
    lobby.guests.retain(|guest| controls.has(guest.device));
    let seated_before = lobby.guests.len();
    lobby.obey(&controls, &settings);
    // The press that seats or unseats a player does nothing else.
    let is_press_spent = lobby.guests.len() != seated_before;
    if !is_press_spent {
        commands.close_screen_on_cancel(&mut menu);
    }

    let free = lobby.free_devices(&controls);
    let cards: Vec<_> = (0..MOST_HUMANS).map(|seat| lobby.card(&menu, seat, &free)).collect();
    let go_on = menu.button(if lobby.guests.is_empty() { "Join" } else { "Choose a game" }, || {
        if is_press_spent {
            return;
        }
        if !lobby.guests.is_empty() {
            commands.open_screen(PartySetup::new(lobby.guests.clone(), lobby.suggested.clone()));
        } else if let Some(&device) = free.first() {
            lobby.seat(device, &settings);
        }
    });
    let room_for_characters = row().height(if menu.layout.is_for_fingers { 96.0 } else { 116.0 });
    let body = column().gap(6.0).align(AlignItems::Center);
    let body = body.with_all([room_for_characters, row().gap(CARD_GAP).with_all(cards), go_on]);
    let note = if menu.is_touched() {
        "Tap your card for another character."
    } else {
        "Left and right choose a character. Down leaves."
    };
    menu.page("Party", SKY, body, note).fill(Color::NONE)
}

impl Lobby {
    pub fn for_arena(arena: Arc<StageEntry>) -> Self {
        Self { guests: Vec::new(), suggested: Some(arena) }
    }

    /// Each device works its own card. The mouse works the first, and joins as the first device that is free.
    fn obey(&mut self, controls: &Controls, settings: &Settings) {
        if let Some(device) = joining_device(controls, settings) {
            self.seat(device, settings);
        }
        let Some(Press { device, action }) = controls.press else { return };
        let is_own = |guest: &Guest| guest.device == device || device == Device::Mouse;
        match (action, self.guests.iter().position(is_own)) {
            (Action::Up, _) if device == Device::Mouse => {
                if let Some(&free) = self.free_devices(controls).first() {
                    self.seat(free, settings);
                }
            }
            (Action::Up, None) => self.seat(device, settings),
            (Action::Down, Some(seat)) => _ = self.guests.remove(seat),
            (Action::Cancel, Some(seat)) if device.is_pad() => _ = self.guests.remove(seat),
            (Action::Left, Some(seat)) => self.change_character(seat, -1),
            (Action::Right, Some(seat)) => self.change_character(seat, 1),
            _ => {}
        }
    }

    /// The first to join has the character of the settings.
    fn seat(&mut self, device: Device, settings: &Settings) {
        if !self.is_seated(device) && self.guests.len() < MOST_HUMANS {
            let character = self.free_character(settings.ball.unwrap_or(0) % view::balls().len(), 1);
            self.guests.push(Guest { device, character });
        }
    }

    fn is_seated(&self, device: Device) -> bool {
        self.guests.iter().any(|guest| guest.device == device)
    }

    fn change_character(&mut self, seat: usize, step: isize) {
        self.guests[seat].character = self.free_character(self.guests[seat].character, step);
    }

    /// The first that nobody has, going round the list from `character`. There are more characters than seats.
    fn free_character(&self, mut character: usize, step: isize) -> usize {
        while self.guests.iter().any(|guest| guest.character == character) {
            character = (character as isize + step).rem_euclid(view::balls().len() as isize) as usize;
        }
        character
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
        let is_free = |device: &Device| is_offered(device) && !self.is_seated(*device);
        let mut free: Vec<_> = controls.devices().filter(is_free).collect();
        free.sort_by_key(|device| match device {
            Device::Keys(side) => *side,
            Device::Touch => 0,
            _ => usize::MAX,
        });
        free
    }

    fn card(&self, menu: &Menu, seat: usize, free: &[Device]) -> Element {
        let width = card_width(menu.layout);
        let card = column().size(width, CARD_HEIGHT).gap(2.0).round(10.0).edge(INK, 2.0, 2.0).centred();
        let words = |words: String| column().width(width - 8.0).with(paragraph(words, SMALL, INK, Justify::Center));
        if let Some(guest) = self.guests.get(seat) {
            let name = text(view::balls()[guest.character], BODY, INK);
            let arrow = |arrow| (!menu.layout.is_narrow).then(|| text(arrow, SMALL, SLATE));
            let character = row().gap(5.0).with_all(arrow("◄")).with(name).with_all(arrow("►"));
            let card =
                card.fill(CREAM).with_all([player_badge(seat), character, words(device_name(menu, guest.device))]);
            let is_pointed_at = if menu.is_touched() { guest.device == Device::Touch } else { seat == 0 };
            return if is_pointed_at { card.target(MouseTarget::Action(Action::Right)) } else { card };
        }
        let card = card.fill(SAND);
        let Some(&device) = free.get(seat - self.guests.len()) else {
            return card.with(words("Plug in a pad to join".into()));
        };
        let key = device.name_for(Action::PartyButton, &menu.names);
        let card = match key {
            Some(key) => card.with_all([keycap(&key), words(format!("to join on {}", device_name(menu, device)))]),
            None if device == Device::Touch => card.with(words("Tap to join".into())),
            None => card.with(words(format!("Push up to join on {}", device_name(menu, device)))),
        };
        let can_pointer_join = seat == self.guests.len() && (device == Device::Touch || !menu.is_touched());
        if can_pointer_join { card.target(MouseTarget::Action(Action::Up)) } else { card }
    }
}

/// The device whose party button was pressed in this frame. Here that button may also mean "Choose".
fn joining_device(controls: &Controls, settings: &Settings) -> Option<Device> {
    let binding = settings.bindings.get(Action::PartyButton);
    match controls.control? {
        Control::Key(key) => binding.keys.iter().position(|&own| own == Some(key)).map(Device::Keys),
        Control::Button(button) => {
            let joins = binding.button == Some(button) || controls.action() == Some(Action::Accept);
            Some(controls.latest).filter(|device| joins && device.is_pad())
        }
    }
}

fn device_name(menu: &Menu, device: Device) -> String {
    match device {
        Device::Keys(side) => menu.names.cross(TILT, side).unwrap_or_else(|| "unbound keys".into()),
        Device::Touch => "touch".into(),
        Device::Mouse => "the mouse".into(),
        Device::Pad(_) => "a pad".into(),
    }
}

fn card_width(layout: Layout) -> f32 {
    if layout.is_narrow { 82.0 } else { 116.0 }
}

/// The characters are as far apart as their cards.
fn present_guests(
    mut commands: Commands,
    lobby: Single<(Entity, &Lobby, &mut Podium), With<Shown>>,
    camera: PodiumCamera,
) {
    let (entity, lobby, mut podium) = lobby.into_inner();
    let units_a_metre = (card_width(*camera.layout) + CARD_GAP) / PLINTH_SPACING as f32;
    let framing = Framing { target: DVec3::Y * -0.15, units_a_metre };
    let figure = |(seat, guest): (usize, &Guest)| Figure {
        character: guest.character,
        colour: Some(PARTY_COLOURS[seat]),
        foot: plinth(FIRST_PLINTH + seat),
        is_hopping: false,
    };
    commands.entity(entity).insert(camera.film(&mut podium, framing, lobby.guests.iter().enumerate().map(figure)));
}

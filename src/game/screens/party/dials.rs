//! The instruments of one view of a match.

use bevy::prelude::*;
use tiltway::math::DVec3;
use tiltway::party::{Match, Mode, Wings};

use super::ranking::token;
use super::words::{place_name, points};
use crate::game::audio::HURRY_SECONDS;
use crate::game::input::{Action, Device};
use crate::game::play::party::MatchScene;
use crate::game::screens::hud::ALARM;
use crate::game::ui::*;

const TOUCH_BUTTON: f32 = 76.0;

/// A race's clock counts up until little time is left. The others count down.
pub fn timer(game: &Match) -> Element {
    let is_hurried = game.time_left() <= HURRY_SECONDS && !game.is_over();
    let counts_up = game.setup().mode == Mode::Race && !is_hurried;
    let seconds = if counts_up { game.time().floor() } else { game.time_left().ceil() } as u32;
    let plate = if is_hurried { plate().fill(ALARM) } else { plate() };
    plate.pad(7.0, 0.0).with(text(format!("{}:{:02}", seconds / 60, seconds % 60), HEADING, WHITE))
}

/// The player's place, and under it how they are doing.
pub fn standing(scene: &MatchScene, own: usize) -> Vec<Element> {
    let game = scene.game();
    let standing = game.standing(own);
    let large = || plate().pad(7.0, 0.0);
    if scene.entrants.len() == 1 {
        return vec![large().with(gem(SUN)).with(text(standing.score.to_string(), HEADING, WHITE))];
    }
    let place = text(place_name(standing.place), HEADING, if standing.place == 0 { SUN } else { WHITE });
    let mut plates = vec![large().with(token(own, &scene.entrants[own])).with(place)];
    let party = &scene.stage.party;
    let small = |words: String| plate().pad(7.0, 1.0).with(text(words, SMALL, WHITE));
    match game.setup().mode {
        Mode::Race if party.laps > 1 => {
            plates.push(small(format!("Lap {} of {}", party.laps.min(standing.laps + 1), party.laps)));
        }
        Mode::Race => {}
        Mode::Sumo | Mode::Hunt => plates.push(small(points(standing.score))),
        Mode::Target => {
            plates.push(small(points(standing.score)));
            plates.push(small(format!("Flight {} of {}", party.flights.min(game.flight() + 1), party.flights)));
            plates.push(wind(scene, own));
        }
    }
    plates
}

/// An arrow that points where the wind blows, with the way that the view faces at the top.
fn wind(scene: &MatchScene, own: usize) -> Element {
    let wind = scene.game().wind();
    let right = scene.eye(own).rotation * DVec3::X;
    let ahead = right.cross(scene.state(own).down());
    let degrees = Vec2::new(wind.dot(ahead) as f32, wind.dot(right) as f32).to_angle().to_degrees();
    let shaft = row().size(3.0, 10.0).fill(SKY).at(7.5, 8.0);
    let head = row().size(18.0, 12.0).centred().at(0.0, -1.0).with(text("▲", SMALL, SKY));
    let arrow = row().size(18.0, 18.0).with_all([shaft, head]).turned(degrees);
    plate().pad(7.0, 1.0).with(text("Wind", SMALL, WHITE)).with(arrow).with(text(
        format!("{:.1}", wind.length()),
        SMALL,
        WHITE,
    ))
}

/// How much of a dash is charged, in Sumo.
pub fn charge(game: &Match, own: usize) -> Option<Element> {
    let charge = game.charge(own) as f32;
    let bar = meter(charge, if charge < 1.0 { SKY } else { SUN }).size(90.0, 8.0);
    (game.setup().mode == Mode::Sumo).then(|| plate().pad(5.0, 4.0).with(bar))
}

/// What the button would do now, in a few words and in one.
fn button_effect(game: &Match, own: usize) -> Option<(&'static str, &'static str)> {
    match (game.setup().mode, game.wings(own)) {
        _ if !game.ball(own).is_in_play() => None,
        (Mode::Sumo, _) if game.charge(own) > 0.0 => Some(("Let go to dash", "Dash")),
        (Mode::Sumo, _) => Some(("Hold to charge", "Dash")),
        (Mode::Target, Wings::Folded) => Some(("Wings, in the air", "Open")),
        (Mode::Target, Wings::Open) => Some(("Close the wings", "Close")),
        _ => None,
    }
}

/// The player's own key or button, and what it would do now.
pub fn button_line(game: &Match, own: usize, device: Option<Device>, menu: &Menu) -> Option<Element> {
    let (effect, _) = button_effect(game, own)?;
    let key = match device {
        Some(Device::Mouse) => "Click".into(),
        Some(device) => device.name_for(Action::PartyButton, &menu.names)?,
        None => menu.names.of(Action::PartyButton),
    };
    Some(plate().pad(5.0, 2.0).with(keycap(&key)).with(text(effect, SMALL, WHITE)))
}

/// The button for a thumb. It stays for the whole round, so that a thumb that rests on it never becomes a stick.
pub fn touch_button(game: &Match, own: usize, menu: &Menu) -> Option<Element> {
    let label = button_effect(game, own).map_or("", |(_, label)| label);
    let button = menu.action_button(Action::PartyButton).size(TOUCH_BUTTON, TOUCH_BUTTON).round(TOUCH_BUTTON / 2.0);
    game.setup().mode.has_button().then(|| button.with(text(label, BODY, WHITE)))
}

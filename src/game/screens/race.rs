//! A race's split screen, its pause menu and its results.

use bevy::prelude::*;

use super::cards::pause_card;
use super::hud::Hud;
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::party::words::place_name;
use super::screen::{AddScreen, Current, Screen};
use crate::game::input::Active;
use crate::game::library::{StageSlot, Unlocks};
use crate::game::play::{Countdown, Race, Racer, Restart, Session};
use crate::game::settings::Settings;
use crate::game::ui::*;

const STRIP_HEIGHT: f32 = 38.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Race, show);
}

impl ScreenParams for Race {
    const SCREEN: Screen = Screen::Race;
}

pub fn load(slot: StageSlot, racers: Vec<Racer>, settings: &Settings) -> Loading {
    let name = slot.entry().name.clone();
    let more_time = settings.more_time;
    Loading::new(&name, async move || Race::load(slot, &racers, more_time).await)
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    race: Single<(Entity, &Race), With<Active>>,
    hud: Hud,
    unlocks: Unlocks,
) -> Element {
    let (entity, race) = *race;
    let corner =
        |seat| if session.has_results { seat_result(race, seat) } else { Vec::from_iter(standing(race, &hud, seat)) };
    let shown = layer().with(hud.show(&session, &menu, corner));
    if session.has_results {
        return shown.with(results(&mut commands, &mut menu, entity, race, &hud, &unlocks));
    }
    if !session.is_paused {
        return shown;
    }
    let card =
        pause_card(&mut commands, &mut menu, &mut session, &unlocks.settings, "Stage select", |commands, menu| {
            vec![menu.button("Start again", || commands.trigger(Restart { entity, countdown: Countdown::Full }))]
        });
    shown.with(card.show_over_seats(&menu, race.finishes.len()))
}

/// A racer's place or, once someone else has won, the time that they have left.
fn standing(race: &Race, hud: &Hud, seat: usize) -> Option<Element> {
    if let Some(place) = race.place(seat) {
        return Some(outlined(place_name(place), HEADING, PLAYER_COLOURS[seat]));
    }
    let (player, run) = hud.players().nth(seat)?;
    let left = race.grace_left(player.time(run))?;
    Some(badge(&format!("{:.0} s left", left.max(0.0).ceil()), CORAL))
}

/// A strip along the bottom, which leaves every racer's ball in view.
fn results(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    race: &Race,
    hud: &Hud,
    unlocks: &Unlocks,
) -> Element {
    commands.close_screen_on_cancel(menu);
    let buttons = menu.row(|menu| {
        let mut buttons = Vec::new();
        if let Some(next) = unlocks.next_stage(&race.slot) {
            let seats = hud.players().zip(&race.wins);
            let racers =
                seats.filter_map(|((player, _), &wins)| Some(Racer { device: player.device?, wins })).collect();
            buttons.push(menu.button("Next stage", || commands.replace_screen(load(next, racers, &unlocks.settings))));
        }
        buttons.push(menu.button("Race again", || commands.trigger(Restart { entity, countdown: Countdown::Full })));
        buttons.push(menu.button("Stage select", || commands.close_screen()));
        buttons
    });
    let winners: Vec<_> = (0..race.finishes.len()).filter(|&seat| race.place(seat) == Some(0)).collect();
    let heading = match winners[..] {
        [] => outlined("Nobody finished", HEADING, WHITE),
        [winner] => outlined(&format!("Player {} wins!", winner + 1), HEADING, PLAYER_COLOURS[winner]),
        _ => outlined("Dead heat!", HEADING, WHITE),
    };
    let strip = row().height(STRIP_HEIGHT).fill(INK).pad(12.0, 0.0).gap(6.0).wrapping().with(heading).with(space());
    layer().justify(JustifyContent::End).with(strip.with_all(buttons))
}

/// What a racer's own seat shows beside the results.
fn seat_result(race: &Race, seat: usize) -> Vec<Element> {
    let place = match race.place(seat) {
        Some(place) => outlined(place_name(place), HEADING, PLAYER_COLOURS[seat]),
        None => badge("Did not finish", SAND),
    };
    vec![place, plate().with(text(format!("Won {}", race.wins[seat]), SMALL, WHITE))]
}

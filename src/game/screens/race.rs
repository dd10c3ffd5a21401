//! A race's split screen, its pause menu and its results.

use bevy::prelude::*;

use super::cards::{RatingPrompt, card, pause_card};
use super::hud::{Hud, player_badge};
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::input::Active;
use crate::game::library::{StageSlot, Unlocks};
use crate::game::play::{Countdown, Race, Racer, Restart, Session};
use crate::game::settings::Settings;
use crate::game::ui::*;

const PLACES: [&str; 4] = ["1st", "2nd", "3rd", "4th"];

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Race, show);
}

impl ScreenParams for Race {
    const SCREEN: Screen = Screen::Race;
}

pub fn load(slot: StageSlot, racers: Vec<Racer>, settings: &Settings) -> Loading {
    let name = slot.entry().name.clone();
    let more_time = settings.more_time;
    Loading::new(&name, move || Race::load(slot, &racers, more_time))
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    race: Single<(Entity, &Race), With<Active>>,
    hud: Hud,
    mut rating: RatingPrompt,
    unlocks: Unlocks,
) -> Element {
    let (entity, race) = *race;
    let corner = |seat| if session.has_results { Vec::new() } else { Vec::from_iter(standing(race, &hud, seat)) };
    let shown = layer().with(hud.show(&session, &menu, corner));
    if session.has_results {
        return shown.with(results(&mut commands, &mut menu, entity, race, &hud, &unlocks));
    }
    if !session.is_paused {
        return shown;
    }
    let card = pause_card(&mut commands, &mut menu, &mut session, "Stage select", |commands, menu| {
        vec![menu.button("Start again", || commands.trigger(Restart { entity, countdown: Countdown::Full }))]
    });
    shown.with(card.with_all(rating.show(&mut menu, &session.stage)))
}

/// A racer's place or, once someone else has won, the time that they have left.
fn standing(race: &Race, hud: &Hud, seat: usize) -> Option<Element> {
    if let Some(place) = race.place(seat) {
        return Some(outlined(PLACES[place], HEADING, PLAYER_COLOURS[seat]));
    }
    let (player, run) = hud.players().nth(seat)?;
    let left = race.grace_left(player.time(run))?;
    Some(badge(&format!("{:.0} s left", left.max(0.0).ceil()), CORAL))
}

fn results(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    race: &Race,
    hud: &Hud,
    unlocks: &Unlocks,
) -> Element {
    commands.close_screen_on_cancel(menu);
    let mut ranking: Vec<usize> = (0..race.finishes.len()).collect();
    ranking.sort_by_key(|&seat| race.place(seat).unwrap_or(usize::MAX));
    let mut parts: Vec<_> = ranking.iter().map(|&seat| result_line(race, seat)).collect();

    if let Some(next) = unlocks.next_stage(&race.slot) {
        let seats = hud.players().zip(&race.wins);
        let racers = seats.filter_map(|((player, _), &wins)| Some(Racer { device: player.device?, wins })).collect();
        parts.push(menu.button("Next stage", || commands.replace_screen(load(next, racers, &unlocks.settings))));
    }
    parts.push(menu.button("Race again", || commands.trigger(Restart { entity, countdown: Countdown::Full })));
    parts.push(menu.button("Stage select", || commands.close_screen()));

    ranking.retain(|&seat| race.place(seat) == Some(0));
    match ranking[..] {
        [] => card("Nobody finished", WHITE, parts),
        [winner] => card(&format!("Player {} wins!", winner + 1), PLAYER_COLOURS[winner], parts),
        _ => card("Dead heat!", WHITE, parts),
    }
}

fn result_line(race: &Race, seat: usize) -> Element {
    let wins = text(format!("Won {}", race.wins[seat]), SMALL, SLATE);
    let time = text(race.finishes[seat].map_or("–".into(), clock), BODY, INK);
    row().gap(6.0).with_all([player_badge(seat), wins, space(), time])
}

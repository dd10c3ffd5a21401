//! An arcade game's display, its pause menu and its results.

use std::sync::Arc;

use bevy::prelude::*;

use super::cards::{RatingPrompt, card, figure, pause_card};
use super::hud::Hud;
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::input::Active;
use crate::game::library::StageList;
use crate::game::play::{Arcade, GiveUpTry, Run, Session, Tally};
use crate::game::settings::Settings;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Arcade, show);
}

impl ScreenParams for Arcade {
    const SCREEN: Screen = Screen::Arcade;
}

/// Loads the stage of a course that the tally has come to.
pub fn load(course: Arc<StageList>, tally: Tally, settings: &Settings) -> Loading {
    let name = course.stages[tally.index].name.clone();
    let more_time = settings.more_time;
    Loading::new(&name, move || Arcade::load(course, tally, more_time))
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    arcade: Single<(Entity, &Arcade), With<Active>>,
    hud: Hud,
    mut rating: RatingPrompt,
    settings: Res<Settings>,
) -> Element {
    let (entity, arcade) = *arcade;
    let run = hud.run();
    let corner = |_| if session.has_results { Vec::new() } else { standing(arcade, run) };
    let shown = layer().with(hud.show(&session, &menu, corner));
    let card = if session.has_results {
        results(&mut commands, &mut menu, arcade, &settings)
    } else if session.is_paused {
        let can_give_up = arcade.can_give_up(&session, run);
        pause_card(&mut commands, &mut menu, &mut session, "End the game", |commands, menu| {
            let mut parts = Vec::new();
            if can_give_up {
                parts.push(menu.button("Retry, for a life", || commands.trigger(GiveUpTry(entity))));
            }
            parts
        })
    } else {
        return shown;
    };
    shown.with(card.with_all(rating.show(&mut menu, &session.stage)))
}

/// The points, the lives and the time of the whole game.
fn standing(arcade: &Arcade, run: &Run) -> Vec<Element> {
    let tally = &arcade.tally;
    // The tally takes in a try's time as it ends.
    let time = tally.time + if run.outcome().is_none() { run.state().time() } else { 0.0 };
    let lives = plate().with(text("♥", BODY, CORAL)).with(text(tally.lives.to_string(), BODY, WHITE));
    let points = plate().with(text(format!("{} points", tally.points), BODY, WHITE));
    let progress = format!("Stage {} of {} · {}", arcade.index + 1, arcade.course.stages.len(), clock(time));
    vec![row().gap(3.0).with(points).with(lives), plate().with(text(progress, SMALL, WHITE))]
}

fn results(commands: &mut Commands, menu: &mut Menu, arcade: &Arcade, settings: &Settings) -> Element {
    let tally = &arcade.tally;
    let mut parts = Vec::new();
    let mut time = figure(if tally.assisted { "Time, assisted" } else { "Time" }, clock(tally.time));
    if let Some(cleared) = arcade.cleared {
        parts.push(figure("This stage", format!("+{}", cleared.points)));
        time = time.with_all(cleared.gap.map(gap).map(|(gap, colour)| badge(&gap, colour)));
    }
    parts.push(figure("Points", tally.points.to_string()));
    parts.push(time);
    parts.push(figure("Lives", tally.lives.to_string()));

    let mut play = |tally| commands.replace_screen(load(arcade.course.clone(), tally, settings));
    if arcade.cleared.is_some() && !tally.is_finished() {
        parts.push(menu.button("Next stage", || play(tally.clone())));
    } else {
        parts.push(menu.button("Play again", || play(Tally::of(&arcade.course))));
    }
    parts.push(menu.button("Leave", || commands.close_screen()));

    let has_warped = tally.index > arcade.index + 1;
    match arcade.cleared {
        None => card("Game over", CORAL, parts),
        Some(cleared) if cleared.is_record => card("Course record!", SUN, parts),
        Some(_) if tally.is_finished() => card("Course clear!", SUN, parts),
        Some(_) if has_warped => card(&format!("Warp to stage {}!", tally.index + 1), GRAPE, parts),
        Some(_) => card("Stage clear!", MINT, parts),
    }
}

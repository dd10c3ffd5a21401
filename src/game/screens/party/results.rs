//! What a round came to: its places, their points, and the way on.

use bevy::prelude::*;

use super::ranking::{name_of, token};
use super::winners::Winners;
use super::words::{achievement, place_name, points, round_name, victory};
use crate::game::library::StagedMatch;
use crate::game::play::party::{HuntVerdict, PartyRound, RoundEnding, Series, points_for};
use crate::game::screens::cards::figure;
use crate::game::screens::downloads::{DownloadReplay, download_chip};
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::Navigation;
use crate::game::ui::*;

const WIDTH: f32 = 340.0;

pub fn results(commands: &mut Commands, menu: &mut Menu, round: &PartyRound) -> Element {
    let Some(ending) = &round.ending else { return layer() };
    let series = round.scored_series();
    let (heading, sheet) = match ending.verdict {
        Some(verdict) => solo_sheet(round, verdict),
        None => table(round, &series),
    };
    let buttons = menu.row(|menu| buttons(commands, menu, round, ending, &series));
    let buttons = row().gap(6.0).centred().wrapping().with_all(buttons);
    // A finger should not have to scroll to the way on.
    let parts = if menu.layout.is_for_fingers { [heading, buttons, sheet] } else { [heading, sheet, buttons] };
    let content = column().gap(5.0).align(AlignItems::Center).with_all(parts);
    layer().fill(INK.with_alpha(0.45)).pad(8.0, 0.0).justify(JustifyContent::Center).with(menu.scrolling(content))
}

fn buttons(
    commands: &mut Commands,
    menu: &mut Menu,
    round: &PartyRound,
    ending: &RoundEnding,
    series: &Series,
) -> Vec<Element> {
    let podium = |commands: &mut Commands| commands.replace_screen(Winners::new(series.clone()));
    let mut buttons = vec![if series.is_last_round() {
        menu.button("To the podium", || podium(commands))
    } else {
        menu.button("One more round", || commands.replace_screen(Loading::round(series.next())))
    }];
    buttons.push(menu.button("Watch it", || {
        let staged = StagedMatch { stage: round.scene().stage.clone(), replay: ending.replay.clone() };
        commands.open_screen(Loading::staged_match(staged));
    }));
    buttons.extend(download_chip(commands, menu, DownloadReplay::File(ending.file.clone())));
    if series.rounds.is_none() {
        buttons.push(menu.button("Leave", || commands.close_screen()));
    } else if !series.is_last_round() {
        buttons.push(menu.button("End here", || podium(commands)));
    }
    buttons
}

/// The heading, and a line for each ball.
fn table(round: &PartyRound, series: &Series) -> (Element, Element) {
    let game = round.game();
    let entrants = series.lineup.entrants();
    let cell = |words: String, width: f32, colour: Color| {
        row().width(width).justify(JustifyContent::End).with(text(words, SMALL, colour))
    };
    let line = |player: usize| {
        let entrant = &entrants[player];
        let place = game.standing(player).place;
        let line = row().height(21.0).gap(5.0).pad(4.0, 0.0).round(6.0).with_all([
            text(place_name(place), SMALL, SLATE).width(24.0),
            token(player, entrant),
            text(name_of(entrant), SMALL, INK),
            space(),
            cell(achievement(game, player), 74.0, SLATE),
            cell(format!("+{}", points_for(place)), 34.0, INK),
            cell(series.points[player].to_string(), 34.0, INK),
        ]);
        if entrant.bot.is_none() { line.fill(PARTY_COLOURS[player].with_alpha(0.3)) } else { line }
    };
    let titles = [text(round_name(series), SMALL, SLATE), space(), cell("Won".into(), 34.0, SLATE)];
    let titles = row().gap(5.0).pad(4.0, 0.0).with_all(titles).with(cell("Total".into(), 34.0, SLATE));
    let sheet = panel().width(WIDTH).gap(1.0).with(titles).with_all(game.ranking().into_iter().map(line));
    let winners = (0..entrants.len()).filter(|&player| game.standing(player).place == 0);
    let (words, colour) = victory(winners.map(|player| (player, entrants[player].name.as_str())));
    (outlined(&words, HEADING, colour), sheet)
}

/// The heading and the figures of Hunt for one.
fn solo_sheet(round: &PartyRound, verdict: HuntVerdict) -> (Element, Element) {
    let heading =
        if verdict.is_record { outlined("New record!", HEADING, SUN) } else { outlined("Time up", HEADING, TANGERINE) };
    let score =
        row().gap(8.0).centred().with(gem(SUN)).with(text(points(round.game().standing(0).score), HEADING, INK));
    let label = if verdict.is_record { "Old best" } else { "Best" };
    let best = verdict.previous_best.map(|best| figure(label, best.to_string()));
    let assisted = round.is_assisted().then(|| row().centred().with(badge("Assisted", SKY)));
    (heading, panel().width(240.0).with(score).with_all(best).with_all(assisted))
}

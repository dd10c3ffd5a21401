//! The tally that plays between two stages.

use bevy::prelude::*;

use super::words::grouped;
use crate::game::play::arcade::{Arcade, PICKUPS_A_LIFE, Points, StageClear};
use crate::game::screens::cards::figure;
use crate::game::screens::touch_buttons::run_buttons;
use crate::game::ui::*;

/// It stands at one side, so that the ball can still be seen.
pub fn tally_card(arcade: &Arcade, cleared: &StageClear, menu: &Menu) -> Element {
    let lines_counted = cleared.lines_counted.unwrap_or(0.0);
    let game = &arcade.game;
    let mut sheet = panel().width(258.0).gap(2.0);
    let mut still_to_count = 0;
    for (index, part) in cleared.tally.parts.iter().enumerate() {
        let fraction = (lines_counted - index as f64).clamp(0.0, 1.0);
        let amount = ((part.amount as f64 * fraction) as u64).min(part.amount);
        still_to_count += part.amount - amount;
        sheet = sheet.with(shown_if(fraction > 0.0, part_line(part, amount)));
    }
    let points = text(grouped(game.points - still_to_count), HEADING, INK);
    sheet = sheet.with(row().height(2.0).fill(SAND));
    sheet = sheet.with(row().with_all([text("Points", BODY, INK), space(), points]));
    if !arcade.is_bonus {
        sheet = sheet.with(time_figure(arcade));
    }
    if !game.is_finished() {
        sheet = sheet.with(lives_line(arcade, cleared));
        let lead = if game.bonus.is_some() { "Bonus stage" } else { "Next" };
        let next = format!("{lead}: {}", short(&game.stage(&arcade.course).name, 22));
        sheet = sheet.with(text(next, SMALL, INK));
    }

    let (heading, colour) = if game.is_finished() {
        ("Course clear!".into(), SUN)
    } else if arcade.is_bonus {
        ("End of the bonus".into(), SUN)
    } else if game.index > arcade.index + 1 {
        (format!("Warp to stage {}!", game.index + 1), GRAPE)
    } else {
        ("Stage clear!".into(), MINT)
    };
    let hurry = plate().with(text(if menu.is_touched() { "A tap hurries" } else { "Any key hurries" }, SMALL, WHITE));
    let card =
        column().gap(3.0).align(AlignItems::Center).with_all([outlined(&heading, HEADING, colour), sheet, hurry]);
    let pause = run_buttons(menu, &[]).map(|pause| pause.at(8.0, 8.0));
    layer().pad(8.0, 0.0).centred().align(AlignItems::End).with(card).with_all(pause)
}

/// The game's time, and how it compares with the best game's at the stage that was just cleared.
pub fn time_figure(arcade: &Arcade) -> Element {
    let label = if arcade.game.assisted { "Time, assisted" } else { "Time" };
    let behind = arcade.cleared.as_ref().and_then(|cleared| cleared.gap).map(gap);
    figure(label, clock(arcade.game.time)).with_all(behind.map(|(words, colour)| badge(&words, colour)))
}

fn part_line(part: &Points, amount: u64) -> Element {
    let name = text(part.name, SMALL, INK);
    let reckoning = text(&part.reckoning, SMALL, SLATE);
    row().gap(6.0).with_all([name, reckoning, space(), text(format!("+{}", grouped(amount)), BODY, INK)])
}

fn lives_line(arcade: &Arcade, cleared: &StageClear) -> Element {
    let note = if cleared.extra_lives > 0 {
        badge(&counted(cleared.extra_lives as usize, "extra life!", "extra lives!"), MINT)
    } else {
        let wanted = PICKUPS_A_LIFE - arcade.game.pickups;
        text(format!("(one more in {})", counted(wanted as usize, "coin", "coins")), SMALL, SLATE)
    };
    let lives = text(arcade.game.lives.to_string(), BODY, INK);
    row().gap(6.0).with_all([text("Lives", SMALL, SLATE), note, space(), lives])
}

/// A line that is still to come keeps its room, so that the card does not grow.
fn shown_if(is_shown: bool, line: Element) -> Element {
    if is_shown { line } else { row() }.height(21.0)
}

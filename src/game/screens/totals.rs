//! The figures that say how far the player has come.

use tiltway::save::Medal;

use crate::game::library::Totals;
use crate::game::ui::*;

/// Medals won, stages with all their coins, and the sum of the best times, in one line of light text.
pub fn totals_line(label: &str, totals: Totals) -> Element {
    let figure = |icon: Element, words: String| row().gap(3.0).with(icon).with(text(words, SMALL, WHITE));
    let medals = figure(medal_disc(), format!("{}/{}", totals.medals, totals.medals_on_offer)).width(68.0);
    let coins = figure(gem(MINT), totals.all_coins.to_string()).width(32.0);
    let sum = figure(text("Sum", SMALL, SAND), sum_of_best(totals));
    row().gap(4.0).with_all([text(label, SMALL, SAND).width(42.0), medals, coins, sum])
}

/// It stands for a number of medals.
pub fn medal_disc() -> Element {
    row().size(11.0, 11.0).round(6.0).edge(INK, 1.0, 0.0).fill(medal_colour(Medal::Gold))
}

/// It ends with a plus until every stage has a time.
pub fn sum_of_best(totals: Totals) -> String {
    match totals.timed {
        0 => "–".into(),
        timed if timed < totals.stages => format!("{}+", clock(totals.time)),
        _ => clock(totals.time),
    }
}

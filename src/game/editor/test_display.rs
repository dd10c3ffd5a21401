//! What is shown over a test run.

use bevy::prelude::*;

use super::state::TestedBy;
use super::test_run::TestRun;
use crate::game::input::{Action, Active};
use crate::game::play::Run;
use crate::game::screens::{ending_words, speedometer};
use crate::game::ui::*;

/// The clock, the speed and the prompts. While editing there is no element to show, since egui draws the panels.
pub fn show(editor: Single<(&Menu, Option<&TestedBy>), With<Active>>, runs: Query<(&TestRun, &Run)>) -> Element {
    let (menu, tested_by) = *editor;
    let Some((test, run)) = tested_by.and_then(|tested_by| runs.get(tested_by.run()).ok()) else { return layer() };
    let time = plate().with(text(clock(run.state().time()), HEADING, WHITE));
    let back = if menu.is_touched() {
        menu.prompt(Action::Pause, "Edit")
    } else {
        plate().with(keycap("F5")).with(text("Edit", SMALL, WHITE))
    };
    let foot = row().gap(6.0).with_all([speedometer(run.state()), space(), menu.prompt(Action::Retry, "Retry"), back]);
    let ending = ending_words(run).map(|(words, colour)| banner(words, colour, test.aftermath));
    let middle = column().grow().centred().with_all(ending);
    layer().pad(8.0, 6.0).with(row().centred().with(time)).with(middle).with(foot)
}

//! The screen where a tester agrees to the log, and exports it.

use bevy::prelude::*;
use tiltway::playtest::Tester;
use tiltway::solver::Skill;

use super::cards::Ratings;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::game::settings::Settings;
use crate::game::ui::*;

const SKILLS: [(Skill, &str); 3] =
    [(Skill::Novice, "New to them"), (Skill::Regular, "Played some"), (Skill::Expert, "Expert")];
const PROMISE: &str = "The log shows designers where people fall and give up. It holds your skill, your attempts \
                       outside races and your ratings, and not your name. Nothing leaves this computer unless you \
                       send the file.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Playtesting, show);
}

#[derive(Component, Default)]
pub struct PlaytestingPage {
    /// Erasing takes a second press.
    is_about_to_erase: bool,
}

impl ScreenParams for PlaytestingPage {
    const SCREEN: Screen = Screen::Playtesting;
}

/// What a tester can ask to have done with their files.
#[derive(Event, Clone, Copy)]
pub enum PlaytestRequest {
    ExportLog,
    EraseLog,
    OpenOutbox,
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<PlaytestingPage>,
    mut settings: ResMut<Settings>,
    mut ratings: ResMut<Ratings>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    if menu.has_focus_moved() {
        page.is_about_to_erase = false;
    }
    let mut consent = settings.playtest.clone();
    let tester = consent.tester.get_or_insert_with(|| Tester::new(Skill::Novice));
    let choices = [
        menu.toggle("Keep a playtest log", &mut consent.keeps_log),
        menu.choice("Skill at rolling-ball games", &mut tester.skill, &SKILLS),
    ];
    let files = menu.row(|menu| {
        let export = menu.button("Export the log", || commands.trigger(PlaytestRequest::ExportLog));
        let open =
            HAS_FOLDERS.then(|| menu.button("Open the folder", || commands.trigger(PlaytestRequest::OpenOutbox)));
        [export, open.unwrap_or_else(row)]
    });
    let last = menu.row(|menu| {
        let done = menu.button("Done", || commands.close_screen());
        let label = if page.is_about_to_erase { "Erase it for good?" } else { "Erase the log" };
        let erase = menu.button(label, || {
            if page.is_about_to_erase {
                // A new id keeps what is logged later from being tied to what was sent before.
                *tester = Tester::new(tester.skill);
                *ratings = Ratings::default();
                commands.trigger(PlaytestRequest::EraseLog);
            }
            page.is_about_to_erase = !page.is_about_to_erase;
        });
        [done, erase]
    });
    if consent != settings.playtest {
        settings.playtest = consent;
    }
    let halves = |buttons: [Element; 2]| row().gap(6.0).with_all(buttons.map(|button| button.width(204.0)));
    let body = panel().width(440.0).with(paragraph(PROMISE, SMALL, SLATE, Justify::Left)).with_all(choices);
    let note =
        if menu.is_touched() { "To report a problem, pause a run." } else { "F8 reports a problem at any time." };
    menu.page("Playtesting", GRAPE, body.with_all([files, last].map(halves)), note)
}

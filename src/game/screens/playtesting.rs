//! The screen where a tester agrees to the log, and exports it.

use bevy::prelude::*;
use tiltway::playtest::Tester;
use tiltway::solver::Skill;

use super::cards::Ratings;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::online::Online;
use crate::game::platform::transfer::HAS_FOLDERS;
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::online::ServerAddress;

const SKILLS: [(Skill, &str); 3] =
    [(Skill::Novice, "New to them"), (Skill::Regular, "Played some"), (Skill::Expert, "Expert")];
const ABOUT_THE_LOG: &str = "The log shows designers where people fall and give up. It holds your skill, your attempts \
                             outside races and your ratings, and not your name.";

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
    online: Res<Online>,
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
    let sending = online.possible_inbox().map(|server| sending_toggle(&mut menu, &online, server));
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
    let promise = paragraph(format!("{ABOUT_THE_LOG} {}", promise(&online)), SMALL, SLATE, Justify::Left);
    let body = panel().width(440.0).with(promise).with_all(choices).with_all(sending);
    let note =
        if menu.is_touched() { "To report a problem, pause a run." } else { "F8 reports a problem at any time." };
    menu.page("Playtesting", GRAPE, body.with_all([files, last].map(halves)), note)
}

fn promise(online: &Online) -> String {
    match online.possible_inbox().map(|server| short(server.host(), 50)) {
        Some(host) if online.account().inbox.is_some() => format!("Your reports and the log go to {host} as you play."),
        Some(host) => format!("Reports and the log stay here unless you send the files, or have them sent to {host}."),
        None => "Nothing leaves this computer unless you send the file.".into(),
    }
}

fn sending_toggle(menu: &mut Menu, online: &Online, server: &ServerAddress) -> Element {
    let was_on = online.account().inbox.is_some();
    let mut is_on = was_on;
    let toggle = menu.toggle("Send reports and the log", &mut is_on);
    if is_on != was_on {
        let inbox = is_on.then(|| server.clone());
        online.change(move |account| {
            account.ensure_key();
            account.inbox = inbox;
        });
    }
    toggle
}

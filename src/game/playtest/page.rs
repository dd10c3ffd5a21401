//! The screen where a tester agrees to the log, and exports it.

use std::process::{Command, Stdio};

use bevy::prelude::*;
use tiltway::playtest::{Log, Tester};
use tiltway::solver::Skill;

use super::log::{Ratings, log};
use super::{outbox, shown};
use crate::game::saves::Saves;
use crate::game::screens::{Screen, back, back_on_cancel, open};
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::shipped::BUILD;

const SKILLS: [(Skill, &str); 3] =
    [(Skill::Novice, "New to them"), (Skill::Regular, "Played some"), (Skill::Expert, "Expert")];
const PROMISE: &str = "The log shows designers where people fall and give up. It holds your skill, every attempt and \
                       your ratings, and not your name. Nothing leaves this computer unless you send the file.";
const FILE_MANAGER: &str = cfg_select! {
    windows => "explorer",
    target_os = "macos" => "open",
    _ => "xdg-open",
};

#[derive(Default)]
pub struct Playtesting {
    /// Erasing takes a second press.
    is_about_to_erase: bool,
}

pub fn ask_once_in_a_beta(world: &mut World) {
    if BUILD.contains("(beta") && world.resource::<Settings>().playtest.tester.is_none() {
        open(world, Playtesting::default());
    }
}

impl Screen for Playtesting {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        self.is_about_to_erase &= menu.sound.is_none();
        let mut consent = world.resource::<Settings>().playtest.clone();
        let tester = consent.tester.get_or_insert_with(|| Tester::new(Skill::Novice));
        let choices = [
            menu.toggle("Keep a playtest log", &mut consent.keeps_log),
            menu.choice("Skill at rolling-ball games", &mut tester.skill, &SKILLS),
        ];
        let files = menu.row(|menu| {
            let export = menu.button("Export the log", || export(world.resource()));
            [export, menu.button("Open the folder", || open_folder(world.resource()))]
        });
        let last = menu.row(|menu| {
            let label = if self.is_about_to_erase { "Erase it for good?" } else { "Erase the log" };
            [menu.button("Done", || back(world)), menu.button(label, || self.erase(world, tester))]
        });
        world.resource_mut::<Settings>().map_unchanged(|settings| &mut settings.playtest).set_if_neq(consent);
        let halves = |buttons: [Element; 2]| row().gap(6.0).with_all(buttons.map(|button| button.width(204.0)));
        let body = panel().width(440.0).with(paragraph(PROMISE, SMALL, SLATE, Justify::Left)).with_all(choices);
        menu.page("Playtesting", GRAPE, body.with_all([files, last].map(halves)), "F8 reports a problem at any time.")
    }
}

impl Playtesting {
    fn erase(&mut self, world: &mut World, tester: &mut Tester) {
        self.is_about_to_erase ^= true;
        if self.is_about_to_erase {
            return;
        }
        *tester = Tester::new(tester.skill);
        world.insert_resource(Ratings::default());
        let (saves, failed) = (world.resource::<Saves>(), |error| format!("The log could not be erased: {error}."));
        let log = log(saves);
        saves.write(move || Some(log.erase().map_or_else(failed, |()| "The log is erased.".into())));
    }
}

fn export(saves: &Saves) {
    let (log, folder) = (log(saves), outbox(saves));
    saves.write(move || {
        Some(match log.entries() {
            Err(error) => format!("The log cannot be exported: {error}."),
            Ok(entries) if entries.is_empty() => "The log is empty. Turn it on, and play a stage.".into(),
            Ok(entries) => match Log::export_into(&entries, &folder) {
                Ok(path) => format!("Thank you. The log to send is {}", shown(&path)),
                Err(error) => format!("The log could not be exported to {}: {error}.", shown(&folder)),
            },
        })
    });
}

fn open_folder(saves: &Saves) {
    let folder = outbox(saves);
    saves.write(move || {
        let start = |()| Command::new(FILE_MANAGER).arg(&folder).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
        match std::fs::create_dir_all(&folder).and_then(start) {
            Ok(mut manager) => _ = std::thread::spawn(move || manager.wait()),
            Err(error) => return Some(format!("{} cannot be opened: {error}.", shown(&folder))),
        }
        None
    });
}

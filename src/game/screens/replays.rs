//! The replays folder, newest first.

use std::collections::HashMap;
use std::path::PathBuf;

use bevy::prelude::*;
use tiltway::replay::{Header, Replay};
use tiltway::sim::PHYSICS_VERSION;
use tiltway::source::has_extension;

use super::play::{Trial, marks, outcome_words};
use super::viewer::Viewer;
use super::{Screen, back_on_cancel, open};
use crate::game::saves::Saves;
use crate::game::ui::*;

const TABS: [&str; 2] = ["Latest", "Records"];

pub struct Replays {
    /// For each tab.
    files: [Vec<PathBuf>; 2],
    lists: [List; 2],
    tab: usize,
    /// A file is read when it is first shown.
    headers: HashMap<PathBuf, Option<Header>>,
}

impl Replays {
    pub fn open(world: &mut World) {
        let saves = world.resource::<Saves>();
        let files = std::fs::read_dir(saves.replays()).into_iter().flatten().flatten();
        let mut files: Vec<_> =
            files.map(|file| (file.metadata().and_then(|it| it.modified()).ok(), file.path())).collect();
        files.sort();
        let latest: Vec<_> =
            files.into_iter().rev().map(|(_, path)| path).filter(|it| has_extension(it, "replay")).collect();
        let best: Vec<_> = saves.records().replays().collect();
        let is_best = |path: &&PathBuf| path.file_name().is_some_and(|name| best.iter().any(|&best| name == best));
        let files = [latest.clone(), latest.iter().filter(is_best).cloned().collect()];
        open(world, Self { files, lists: default(), tab: 0, headers: HashMap::new() });
    }
}

impl Screen for Replays {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        let tabs = menu.tabs(&mut self.tab, &TABS);
        let files = &self.files[self.tab];
        let list = self.lists[self.tab].show(menu, files.len(), "Your runs will be kept here.", |menu, index| {
            let file = &files[index];
            let header =
                self.headers.entry(file.clone()).or_insert_with(|| Replay::read(file).ok().map(|it| it.header));
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let unreadable = || vec![text(short(&name, 40), BODY, SLATE), space(), badge("Unreadable", CORAL)];
            let parts = header.as_ref().map_or_else(unreadable, describe);
            let watch = menu.line(|| open(world, Viewer::load(world, file))).grow().with_all(parts);
            let race = menu.line(|| open(world, Trial::against(world, file))).with(text("Race it", SMALL, INK));
            row().grow().gap(4.0).with(watch).with(race)
        });
        let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(list);
        menu.page("Replays", GRAPE, body, "Drop anyone's replay on the window to watch it.")
    }
}

fn describe(header: &Header) -> Vec<Element> {
    let (outcome, colour) = header.outcome.map_or(("Unfinished", SAND), outcome_words);
    let mut parts = vec![text(short(&header.stage_name, 20), BODY, INK), space()];
    parts.extend(marks(header.marks).take(1));
    parts.extend((header.physics != PHYSICS_VERSION).then(|| badge("Old physics", SAND)));
    parts.push(badge(outcome, colour));
    parts.push(row().width(62.0).justify(JustifyContent::End).with(text(clock(header.time), BODY, INK)));
    parts
}

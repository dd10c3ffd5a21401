//! The player's replays and matches, newest first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use jiff::Timestamp;
use tiltway::party::MatchHeader;
use tiltway::pausing::pause;
use tiltway::replay::Header;
use tiltway::save::Records;
use tiltway::sim::PHYSICS_VERSION;

use super::downloads::{DownloadReplay, download_chip};
use super::hud::{mark_badges, outcome_words};
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::party::ranking::name_of;
use super::party::words::{mode_colour, mode_name};
use super::replay_date;
use super::screen::{AddScreen, Current, Screen};
use crate::game::library::Library;
use crate::game::platform::{self, Storage, Task, files};
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::ui::*;

const TABS: [&str; 3] = ["Latest", "Records", "Party"];
const PARTY_TAB: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Replays, show);
}

#[derive(Component, Default)]
pub struct Replays {
    tab: usize,
    lists: [PagedList; TABS.len()],
    folder: ReplayFolder,
}

impl ScreenParams for Replays {
    const SCREEN: Screen = Screen::Replays;
}

/// What has been read of the folder, in the background.
#[derive(Default)]
struct ReplayFolder {
    /// For each tab, once the folder has been listed.
    files: Option<[Vec<PathBuf>; TABS.len()]>,
    listing: Option<Task<[Vec<PathBuf>; TABS.len()]>>,
    /// A file is read when it is first shown.
    summaries: HashMap<PathBuf, ReplaySummary>,
    reading: Option<Task<HashMap<PathBuf, ReplaySummary>>>,
}

struct ReplaySummary {
    contents: Contents,
    made: Option<Timestamp>,
}

enum Contents {
    Run(Header),
    Match(MatchHeader),
    Unreadable,
}

impl Contents {
    fn of(file: &Path, storage: &Storage) -> Self {
        match files::read_match(file) {
            Ok(Some(replay)) => Self::Match(replay.header),
            Ok(None) => storage.read_replay(file).map_or(Self::Unreadable, |replay| Self::Run(replay.header)),
            Err(_) => Self::Unreadable,
        }
    }
}

impl ReplayFolder {
    fn list(&mut self, storage: &Storage, records: &Records) {
        if let Some(listed) = Task::take_result(&mut self.listing) {
            self.files = Some(listed.unwrap_or_default());
        }
        if self.files.is_some() || self.listing.is_some() {
            return;
        }
        let storage = storage.clone();
        let record_names: Vec<String> = records.replays().map(String::from).collect();
        self.listing = Some(Task::pausing(async move || {
            let mut latest = storage.list_replays();
            pause().await;
            latest.sort_by_cached_key(|file| Reverse(replay_date::of_file(file)));
            let mut records = Vec::new();
            for path in &latest {
                pause().await;
                if record_names.iter().any(|name| path.ends_with(name)) {
                    records.push(path.clone());
                }
            }
            let mut matches = storage.list_matches();
            matches.sort_by_cached_key(|file| Reverse(replay_date::of_file(file)));
            [latest, records, matches]
        }));
    }

    fn read_summaries(&mut self, storage: &Storage, mut files: Vec<PathBuf>) {
        if let Some(Ok(summaries)) = Task::take_result(&mut self.reading) {
            self.summaries.extend(summaries);
        }
        files.retain(|file| !self.summaries.contains_key(file));
        if files.is_empty() || self.reading.is_some() {
            return;
        }
        let storage = storage.clone();
        self.reading = Some(Task::pausing(async move || {
            let mut summaries = HashMap::new();
            for file in files {
                pause().await;
                let contents = Contents::of(&file, &storage);
                let made = replay_date::of_file(&file);
                summaries.insert(file, ReplaySummary { contents, made });
            }
            summaries
        }));
    }

    fn row_of(&self, file: &Path, layout: Layout) -> Vec<Element> {
        let Some(summary) = self.summaries.get(file) else { return Vec::new() };
        let date = summary.made.map(|made| replay_date::words(made, platform::clock::now())).unwrap_or_default();
        let mut parts = vec![row().width(80.0).with(text(date, SMALL, SLATE))];
        match &summary.contents {
            Contents::Run(header) => parts.extend(describe(header, layout)),
            Contents::Match(header) => parts.extend(describe_match(header, layout)),
            Contents::Unreadable => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                parts.extend([name_cell(&short(&name, 40), SLATE, layout), badge("Unreadable", CORAL)]);
            }
        }
        parts
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut replays: Current<Replays>,
    library: Res<Library>,
    saves: Res<Saves>,
    settings: Res<Settings>,
    storage: Res<Storage>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Replays { tab, lists, folder } = &mut **replays;
    folder.list(&storage, saves.records());
    let tabs = menu.tabs(tab, &TABS);
    let files = folder.files.as_ref().map_or(&[][..], |files| &files[*tab]);
    let is_party = *tab == PARTY_TAB;
    let promise =
        if is_party { "Your latest rounds of Party will be kept here." } else { "Your runs will be kept here." };
    let if_empty = if folder.files.is_some() { promise } else { "" };
    let list = lists[*tab].show(&mut menu, files.len(), if_empty, |menu, index| {
        let file = &files[index];
        let watch = menu.line(|| commands.open_screen(Loading::replay_file(file, &library)));
        let race =
            (!is_party).then(|| menu.line(|| commands.open_screen(Loading::race_against(file, &library, &settings))));
        let download = download_chip(&mut commands, menu, DownloadReplay::File(file.clone()));
        let watch = fill_row(watch).with_all(folder.row_of(file, menu.layout));
        let race = race.map(|race| race.with(text("Race it", SMALL, INK)));
        if menu.layout.is_narrow {
            let buttons = row().gap(4.0).justify(JustifyContent::End).with_all(race).with_all(download);
            return fill_row(column()).gap(2.0).with(row().with(watch)).with(buttons);
        }
        fill_row(row()).gap(4.0).with(watch).with_all(race).with_all(download)
    });
    let shown = files[lists[*tab].shown(files.len())].to_vec();
    folder.read_summaries(&storage, shown);
    let body = column().gap(4.0).align(AlignItems::Center).with(tabs).with(list);
    menu.page("Replays", GRAPE, body, "Files, on the title, opens anyone's replay.")
}

fn describe(header: &Header, layout: Layout) -> Vec<Element> {
    let (outcome, colour) = header.outcome.map_or(("Unfinished", SAND), outcome_words);
    let mut parts = vec![name_cell(&short(&header.stage_name, 20), INK, layout)];
    parts.extend(mark_badges(header.marks).take(1));
    parts.extend((header.physics != PHYSICS_VERSION).then(|| badge("Old", SAND)));
    parts.push(badge(outcome, colour));
    parts.push(row().width(62.0).justify(JustifyContent::End).with(text(clock(header.time), BODY, INK)));
    parts
}

fn describe_match(header: &MatchHeader, layout: Layout) -> Vec<Element> {
    let mode = header.setup.mode;
    let leader = header.ranking.first().and_then(|&player| header.entrants.get(player));
    let mut parts = vec![name_cell(&short(&header.stage_name, 20), INK, layout)];
    parts.push(match leader.filter(|_| header.is_over) {
        Some(leader) => text(format!("1st: {}", name_of(leader)), SMALL, SLATE),
        None => badge("Unfinished", SAND),
    });
    parts.push(text(counted(header.setup.players, "ball", "balls"), SMALL, SLATE));
    parts.push(badge(mode_name(mode), mode_colour(mode)));
    parts
}

/// In a narrow layout it keeps its room, and the badges go to a second line.
fn name_cell(name: &str, colour: Color, layout: Layout) -> Element {
    let least = if layout.is_narrow { 130.0 } else { 0.0 };
    fill_row(row()).node(|node| node.min_width = px(least)).clipped().with(text(name, BODY, colour))
}

/// It takes the room that the rest of its row leaves, and no more.
fn fill_row(element: Element) -> Element {
    element.width(0.0).grow().node(|node| node.min_width = px(0))
}

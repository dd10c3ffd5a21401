//! The stage select, for a time trial or a race.

use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::save::Record;

use super::pictures::Pictures;
use super::play::{Race, Racer, Trial};
use super::{Screen, back_on_cancel, open};
use crate::game::library::{Entry, Library, Shelf, cleared};
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::ui::*;

const COLUMNS: usize = 5;
const PAGE: usize = 2 * COLUMNS;
const CARD_WIDTH: f32 = 118.0;

pub struct Select {
    racers: Option<Vec<Racer>>,
    pages: Vec<(Arc<Shelf>, Range<usize>)>,
    page: usize,
    /// Those of one page, with its number.
    pictures: Option<(usize, Pictures)>,
}

/// A stage's place on its shelf.
#[derive(Clone)]
pub struct Slot {
    pub shelf: Arc<Shelf>,
    pub index: usize,
}

impl Slot {
    pub fn entry(&self) -> &Arc<Entry> {
        &self.shelf.stages[self.index]
    }

    pub fn lock(&self, world: &World) -> Option<String> {
        let lock = world.resource::<Library>().stage_lock(&self.shelf, self.index, world.resource::<Saves>().records());
        lock.filter(|_| !world.resource::<Settings>().open_all_stages)
    }

    /// The stage after this one, here or on the next page, if it is open.
    pub fn next(&self, world: &World) -> Option<Self> {
        let pages = world.resource::<Library>().shelves().filter(|shelf| shelf.is_page);
        let mut later = pages.skip_while(|shelf| !Arc::ptr_eq(shelf, &self.shelf)).skip(1);
        let next = if self.index + 1 < self.shelf.stages.len() {
            Self { index: self.index + 1, ..self.clone() }
        } else {
            Self { shelf: later.next()?.clone(), index: 0 }
        };
        next.lock(world).is_none().then_some(next)
    }
}

/// Looks for new stages, and tells the player of courses that cannot be read.
pub fn refresh_library(world: &mut World) {
    let mut library = world.resource_mut::<Library>();
    library.rescan();
    let problems: Vec<_> = library.problems().filter_map(|problems| problems.0.first().cloned()).collect();
    for problem in problems {
        let notice = format!("{}:{}: {}", problem.file.display(), problem.line, problem.message);
        world.resource_mut::<Notices>().tell(notice);
    }
}

pub fn colour_of(shelf: &Shelf) -> Color {
    shelf.course.as_ref().and_then(|course| course.colour).map_or(SKY, Color::srgb_from_array)
}

impl Select {
    pub fn open(world: &mut World, racers: Option<Vec<Racer>>) {
        refresh_library(world);
        let mut pages = Vec::new();
        for shelf in world.resource::<Library>().shelves().filter(|shelf| shelf.is_page) {
            let starts = (0..shelf.stages.len()).step_by(PAGE);
            pages.extend(starts.map(|start| (shelf.clone(), start..shelf.stages.len().min(start + PAGE))));
        }
        open(world, Self { racers, pages, page: 0, pictures: None });
    }

    fn heading(&mut self, menu: &mut Menu) -> Element {
        let pager = menu.pager(&mut self.page, self.pages.len());
        let name = short(&self.pages[self.page].0.name, 26);
        let number = badge(&format!("{} / {}", self.page + 1, self.pages.len()), WHITE);
        let name = row().width(420.0).gap(10.0).centred().with(outlined(
            &name,
            HEADING,
            if pager.is_focused { SUN } else { WHITE },
        ));
        menu.between_page_keys(name.with(number).target(Target::Widget(pager.place)))
    }

    fn choose(&self, world: &mut World, slot: &Slot) {
        match (slot.lock(world), &self.racers) {
            (Some(lock), _) => world.resource_mut::<Notices>().tell(format!("{lock} to open this stage.")),
            (None, Some(racers)) => open(world, Race::load(world, slot.clone(), racers.clone())),
            (None, None) => open(world, Trial::load(world, slot.clone())),
        }
    }
}

impl Screen for Select {
    fn frame(&mut self, world: &mut World, menu: &mut Menu) -> Element {
        back_on_cancel(world, menu);
        if self.pages.is_empty() {
            return menu.page("No stages were found", SKY, row(), "");
        }
        if self.pictures.is_none() {
            menu.focus = (1, 0);
        }
        let heading = self.heading(menu);
        let (shelf, range) = self.pages[self.page].clone();
        let kept = self.pictures.take().filter(|(page, _)| *page == self.page);
        let (_, mut pictures) = kept.unwrap_or_else(|| (self.page, Pictures::of(&shelf.stages[range.clone()])));
        let (mut grid, mut focused) = (column().size(614.0, 214.0).gap(6.0), None);
        for start in range.clone().step_by(COLUMNS) {
            let cards = menu.row(|menu| {
                let cards = (start..range.end.min(start + COLUMNS)).map(|index| {
                    let (slot, mut is_chosen) = (Slot { shelf: shelf.clone(), index }, false);
                    let image = pictures.get(world, index - range.start);
                    let card = menu.choosable(
                        || is_chosen = true,
                        |is_focused| {
                            focused = focused.take().or(is_focused.then(|| slot.clone()));
                            card(world, &slot, image, is_focused)
                        },
                    );
                    is_chosen.then(|| self.choose(world, &slot));
                    card
                });
                row().gap(6.0).with_all(cards)
            });
            grid = grid.with(cards);
        }
        self.pictures = Some((self.page, pictures));
        let strip = panel().size(614.0, 58.0).pad(10.0, 2.0).gap(0.0).justify(JustifyContent::Center);
        let strip = strip.with_all(focused.map_or_else(|| about(&shelf), |slot| details(world, &slot)));
        let done = cleared(&shelf, world.resource::<Saves>().records());
        let mode = if self.racers.is_some() { "Race" } else { "Time trial" };
        let note = format!("{mode} · {done} of {} cleared", shelf.stages.len());
        menu.page("", colour_of(&shelf), column().gap(6.0).with_all([heading, grid, strip]), &note)
    }
}

/// The record to show for a stage, what to say of it, and its medal.
fn standing(world: &World, entry: &Entry) -> Option<(Record, &'static str, Option<usize>)> {
    let (records, facts) = (world.resource::<Saves>().records(), entry.facts()?);
    let best = |assisted| records.best(&entry.key, facts.edition, assisted).cloned();
    match best(false).or_else(|| best(true)) {
        Some(best) => Some((best.clone(), if best.assisted { "assisted" } else { "" }, facts.medal(best.time))),
        None => Some((records.old(&entry.key, facts.edition)?.clone(), "old", None)),
    }
}

fn card(world: &World, slot: &Slot, image: Option<Handle<Image>>, is_focused: bool) -> Element {
    let is_locked = slot.lock(world).is_some();
    let number = (slot.index + 1).to_string();
    let plain = || row().fill(colour_of(&slot.shelf)).centred().with(text(&number, HEADING, WHITE));
    let art = image.map_or_else(plain, picture).size(CARD_WIDTH - 10.0, 61.0).round(6.0);
    let mut top = row().with(art).with_all(is_locked.then(|| layer().fill(GLASS).round(6.0).centred().with(padlock())));

    if let Some((record, remark, rank)) = standing(world, slot.entry()) {
        top = top.with_all(rank.map(|rank| medal(rank).at(87.0, 2.0)));
        top = top.with(plate().pad(4.0, 0.0).round(6.0).at(0.0, 45.0).with(text(
            format!("{} {remark}", clock(record.time)).trim_end(),
            SMALL,
            WHITE,
        )));
    }
    let name = paragraph(short(&slot.entry().name, 26), SMALL, INK, Justify::Center);
    let name = column().size(CARD_WIDTH - 10.0, 32.0).justify(JustifyContent::Center).clipped().with(name);
    let card = column().size(CARD_WIDTH, 104.0).pad(3.0, 3.0).round(10.0).edge(INK, 2.0, 2.0);
    card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.06 } else { 1.0 }).with_all([top, name])
}

fn padlock() -> Element {
    let shackle = row().size(14.0, 18.0).round(7.0).edge(CREAM, 3.0, 0.0).at(3.0, 0.0);
    row().size(20.0, 26.0).with(shackle).with(row().size(20.0, 15.0).round(3.0).fill(CREAM).at(0.0, 11.0))
}

fn about(shelf: &Shelf) -> [Element; 2] {
    let about = shelf.course.as_ref().map_or("", |course| &course.about);
    [text(short(&shelf.name, 60), BODY, INK), text(short(about, 85), SMALL, SLATE)]
}

fn details(world: &World, slot: &Slot) -> [Element; 2] {
    let entry = slot.entry();
    let best = match (slot.lock(world), standing(world, entry)) {
        (Some(lock), _) => format!("Locked. {}.", short(&lock, 44)),
        (_, Some((record, "old", _))) => format!("{} on an earlier version", clock(record.time)),
        (_, Some((record, remark, _))) => format!("Best {} {remark}", clock(record.time)),
        (_, None) => "No time yet".into(),
    };
    let medals = entry.facts().and_then(|facts| facts.medals).into_iter().flatten().enumerate();
    let medals = medals.map(|(rank, time)| row().gap(3.0).with(medal(rank)).with(text(clock(time), SMALL, INK)));
    let name = text(format!("{}. {}", slot.index + 1, short(&entry.name, 50)), BODY, INK);
    [name, row().gap(10.0).height(20.0).with(text(best, SMALL, SLATE)).with(space()).with_all(medals)]
}

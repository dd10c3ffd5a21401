//! The arenas of one mode, with their pictures.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::party::Mode;
use tiltway::save::Records;

use super::cast::PartyPlan;
use super::words::{mode_colour, mode_name};
use crate::game::library::{Library, StageEntry};
use crate::game::play::party::{Fixture, Series, best_hunt};
use crate::game::saves::Saves;
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::screens::thumbnails::Thumbnails;
use crate::game::ui::*;

const CARDS_A_PAGE: usize = 6;
const PICTURE: Vec2 = Vec2::new(152.0, 84.0);
const CARD_GAP: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::ArenaSelect, show);
}

#[derive(Component)]
pub struct ArenaSelect {
    plan: PartyPlan,
    mode: Mode,
    arenas: Vec<Arc<StageEntry>>,
    cards: Vec<ArenaCard>,
    page: usize,
    /// The card that takes the focus when the screen is first shown.
    first_focused: Option<usize>,
    /// The page that was last shown, with the pictures of its arenas.
    shown: Option<(usize, Thumbnails)>,
}

impl ScreenParams for ArenaSelect {
    const SCREEN: Screen = Screen::ArenaSelect;
}

#[derive(Clone)]
enum ArenaCard {
    AllInTurn,
    One(Arc<StageEntry>),
}

impl ArenaCard {
    fn entry(&self) -> Option<&Arc<StageEntry>> {
        match self {
            Self::AllInTurn => None,
            Self::One(entry) => Some(entry),
        }
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut select: Current<ArenaSelect>,
    saves: Res<Saves>,
    mut images: ResMut<Assets<Image>>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let heading = if select.is_solo() { "Hunt alone" } else { mode_name(select.mode) };
    let colour = mode_colour(select.mode);
    if select.cards.is_empty() {
        return menu.page(heading, colour, panel().with(text("There is no arena for this mode.", BODY, INK)), "");
    }
    let cards: Vec<_> = select.cards.iter().skip(select.page * CARDS_A_PAGE).take(CARDS_A_PAGE).cloned().collect();
    // Four cards make a square.
    let columns = if menu.layout.is_narrow || select.cards.len() == 4 { 2 } else { 3 };
    if let Some(index) = select.first_focused.take().map(|index| index % CARDS_A_PAGE) {
        menu.focus = WidgetId { row: index / columns, column: index % columns };
    }

    let pictures = select.pictures(&cards, &mut images);
    let mut own_pictures = pictures.iter().cloned();
    let mut grid = column().gap(CARD_GAP);
    for line in cards.chunks(columns) {
        let line: Vec<_> = menu.row(|menu| {
            let widget = |card: &ArenaCard| {
                let (name, art) = match card {
                    ArenaCard::AllInTurn => ("All in turn", mosaic(&pictures, colour)),
                    ArenaCard::One(entry) => {
                        let record = select.is_solo().then(|| record_plate(entry, saves.records()));
                        (
                            entry.name.as_str(),
                            row().with(art(own_pictures.next().flatten(), PICTURE, colour)).with_all(record),
                        )
                    }
                };
                let choose = || {
                    if let Some(series) = select.series(card) {
                        commands.open_screen(Loading::round(series));
                    }
                };
                menu.choosable(choose, |is_focused| framed(art, name, is_focused))
            };
            line.iter().map(widget).collect()
        });
        grid = grid.with(row().gap(CARD_GAP).with_all(line));
    }
    let pages = select.cards.len().div_ceil(CARDS_A_PAGE);
    let turner = (pages > 1).then(|| menu.page_turner(&mut select.page, pages));
    menu.page(heading, colour, column().gap(6.0).align(AlignItems::Center).with(grid).with_all(turner), "")
}

impl ArenaSelect {
    /// It opens at the `suggested` arena, if that is for this mode.
    pub fn new(plan: PartyPlan, mode: Mode, library: &Library, suggested: Option<&StageEntry>) -> Self {
        let arenas: Vec<_> = library.arenas_for(mode).cloned().collect();
        let has_turns = arenas.len() > 1 && plan.rounds > Some(1);
        let all = has_turns.then_some(ArenaCard::AllInTurn);
        let cards: Vec<_> = all.into_iter().chain(arenas.iter().cloned().map(ArenaCard::One)).collect();
        let is_suggested = |card: &ArenaCard| card.entry().zip(suggested).is_some_and(|(own, it)| own.key == it.key);
        let first = cards.iter().rposition(is_suggested).unwrap_or(0);
        Self { plan, mode, arenas, cards, page: first / CARDS_A_PAGE, first_focused: Some(first), shown: None }
    }

    fn is_solo(&self) -> bool {
        self.plan.lineup.contestants.len() == 1
    }

    /// One for each arena among the page's cards. They are fetched anew when the page has turned.
    fn pictures(&mut self, cards: &[ArenaCard], images: &mut Assets<Image>) -> Vec<Option<Handle<Image>>> {
        let entries: Vec<_> = cards.iter().filter_map(ArenaCard::entry).cloned().collect();
        self.shown.take_if(|(page, _)| *page != self.page);
        let (_, thumbnails) = self.shown.get_or_insert_with(|| (self.page, Thumbnails::of(&entries)));
        thumbnails.poll(images);
        (0..entries.len()).map(|index| thumbnails.get(index)).collect()
    }

    fn series(&self, card: &ArenaCard) -> Option<Series> {
        let entries = card.entry().map_or(&self.arenas[..], std::slice::from_ref);
        let fixtures = entries.iter().map(|entry| Fixture { mode: self.mode, entry: entry.clone() }).collect();
        self.plan.clone().in_turn(fixtures)
    }
}

fn art(picture: Option<Handle<Image>>, size: Vec2, colour: Color) -> Element {
    picture.map_or_else(|| row().fill(colour), image).size(size.x, size.y).round(6.0)
}

/// Four of the pictures, small.
fn mosaic(pictures: &[Option<Handle<Image>>], colour: Color) -> Element {
    let mut pieces = pictures.iter().cycle().map(|picture| art(picture.clone(), PICTURE / 2.0 - 1.0, colour));
    let mut line = || row().gap(2.0).with_all(pieces.by_ref().take(2));
    column().gap(2.0).with_all([line(), line()])
}

fn record_plate(entry: &StageEntry, records: &Records) -> Element {
    let best = |is_assisted| best_hunt(entry, entry.facts()?.edition, is_assisted, records);
    let words = match (best(false), best(true)) {
        (Some(best), _) => format!("Best {best}"),
        (None, Some(best)) => format!("Best {best}, assisted"),
        (None, None) => "No record yet".into(),
    };
    plate().pad(5.0, 0.0).round(6.0).at(0.0, PICTURE.y - 18.0).with(text(words, SMALL, WHITE))
}

fn framed(art: Element, name: &str, is_focused: bool) -> Element {
    let card = column().width(PICTURE.x + 10.0).pad(3.0, 3.0).round(10.0).edge(INK, 2.0, 2.0).align(AlignItems::Center);
    let card = card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.05 } else { 1.0 });
    card.with(art).with(text(short(name, 20), SMALL, INK))
}

//! The stage select, for a time trial or a race, with contact or without.

use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::party::Mode;
use tiltway::save::Records;

use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::party::cast::PartyPlan;
use super::race;
use super::screen::{AddScreen, Current, Screen};
use super::thumbnails::Thumbnails;
use super::totals::{sum_of_best, totals_line};
use crate::game::library::{Library, RescanLibrary, StageEntry, StageList, StageSlot, Totals, Unlocks};
use crate::game::play::Racer;
use crate::game::toast::Toast;
use crate::game::ui::*;

const COLUMNS: usize = 5;
const STAGES_A_PAGE: usize = 2 * COLUMNS;
const CARD_WIDTH: f32 = 118.0;
const NARROW_COLUMNS: usize = 3;
const NARROW_CARD_WIDTH: f32 = 110.0;
/// A list's name with more letters than this is written smaller.
const LONGEST_LARGE_NAME: usize = 15;
/// Behind the time of a medal that is won.
const WON: Color = Color::srgb_u8(0xb4, 0xf0, 0xd2);
/// The row above it is the heading.
const FIRST_CARD: WidgetId = WidgetId { row: 1, column: 0 };

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::StageSelect, show);
    app.add_observer(|_: On<Add, StageSelect>, mut commands: Commands| commands.trigger(RescanLibrary));
}

#[derive(Component)]
pub struct StageSelect {
    purpose: Purpose,
    page_index: usize,
    /// The page that was last shown, with its pictures.
    shown: Option<(StagePage, Thumbnails)>,
}

impl ScreenParams for StageSelect {
    const SCREEN: Screen = Screen::StageSelect;
}

/// What the chosen stage is played as.
enum Purpose {
    TimeTrial,
    /// With no contact.
    Race(Vec<Racer>),
    Party(PartyPlan),
}

/// The part of a list that fits on the screen.
#[derive(Clone)]
struct StagePage {
    list: Arc<StageList>,
    range: Range<usize>,
}

impl PartialEq for StagePage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.list, &other.list) && self.range == other.range
    }
}

/// The player's time on a stage.
enum BestTime {
    Present {
        time: f64,
        is_assisted: bool,
    },
    /// The stage or the physics has changed since.
    Old {
        time: f64,
    },
}

impl StageSelect {
    pub fn for_time_trial() -> Self {
        Self { purpose: Purpose::TimeTrial, page_index: 0, shown: None }
    }

    /// For a time trial, open at the page that has this stage.
    pub fn showing(slot: &StageSlot, library: &Library) -> Self {
        let has_it = |page: &StagePage| Arc::ptr_eq(&page.list, &slot.list) && page.range.contains(&slot.index);
        Self { page_index: pages(library).iter().position(has_it).unwrap_or(0), ..Self::for_time_trial() }
    }

    pub fn for_race(racers: Vec<Racer>) -> Self {
        Self { purpose: Purpose::Race(racers), ..Self::for_time_trial() }
    }

    pub fn for_party(plan: PartyPlan) -> Self {
        Self { purpose: Purpose::Party(plan), ..Self::for_time_trial() }
    }

    /// Fetches the pictures anew when the page has turned, or the library has been scanned again.
    fn thumbnails(&mut self, page: &StagePage) -> &mut Thumbnails {
        self.shown.take_if(|(shown, _)| shown != page);
        let fetch = || (page.clone(), Thumbnails::of(&page.list.stages[page.range.clone()]));
        let (_, thumbnails) = self.shown.get_or_insert_with(fetch);
        thumbnails
    }

    fn heading(&mut self, menu: &mut Menu, pages: &[StagePage]) -> Element {
        let pager = menu.pager(&mut self.page_index, pages.len());
        let colour = if pager.is_focused { SUN } else { WHITE };
        let name = &pages[self.page_index].list.name;
        let is_narrow = menu.layout.is_narrow;
        let size = if is_narrow || name.chars().count() > LONGEST_LARGE_NAME { BODY } else { HEADING };
        let name = outlined(&short(name, if is_narrow { 18 } else { 24 }), size, colour);
        let heading = row().size(if is_narrow { 160.0 } else { 240.0 }, 36.0).centred().with(name);
        menu.between_page_keys(heading.target(MouseTarget::Widget(pager.id)))
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut select: Current<StageSelect>,
    unlocks: Unlocks,
    mut images: ResMut<Assets<Image>>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let pages = pages(&unlocks.library);
    if pages.is_empty() {
        return menu.page("No stages were found", SKY, row(), "");
    }
    if select.shown.is_none() {
        menu.focus = FIRST_CARD;
    }
    let heading = select.heading(&mut menu, &pages);
    let page = &pages[select.page_index];
    let totals = Totals::of(&page.list.stages, unlocks.saves.records());
    let both = [totals_line("Here", totals), totals_line("In all", unlocks.campaign_totals())];
    let figures = plate().width(282.0).pad(8.0, 0.0).with(column().with_all(both));
    let page_number = select.page_index + 1;
    let thumbnails = select.thumbnails(page);
    thumbnails.poll(&mut images);

    let (columns, width) =
        if menu.layout.is_narrow { (NARROW_COLUMNS, NARROW_CARD_WIDTH) } else { (COLUMNS, CARD_WIDTH) };
    let span = |count: usize, each: f32| count as f32 * (each + 6.0) - 6.0;
    let mut grid = column().size(span(columns, width), span(STAGES_A_PAGE.div_ceil(columns), 104.0)).gap(6.0);
    let mut focused = None;
    let mut chosen = None;
    for start in page.range.clone().step_by(columns) {
        let mut cards = row().gap(6.0);
        cards = menu.row(|menu| {
            for index in start..page.range.end.min(start + columns) {
                let slot = StageSlot { list: page.list.clone(), index };
                let look = |is_focused| {
                    if is_focused {
                        focused = Some(slot.clone());
                    }
                    card(&unlocks, &slot, thumbnails.get(index - page.range.start), width, is_focused)
                };
                cards = cards.with(menu.choosable(|| chosen = Some(slot.clone()), look));
            }
            cards
        });
        grid = grid.with(cards);
    }
    if let Some(slot) = chosen {
        choose(&mut commands, &select, &unlocks, slot);
    }

    let lines = match focused {
        Some(slot) => stage_details(&unlocks, &slot),
        None => list_details(&page.list, totals),
    };
    // Its lines wrap in a narrow layout, and the cards must not move when they do.
    let height = if menu.layout.is_narrow { 96.0 } else { 58.0 };
    let strip = panel().size(614.0, height).pad(10.0, 2.0).gap(0.0).justify(JustifyContent::Center).with_all(lines);
    let mode = if matches!(select.purpose, Purpose::TimeTrial) { "Time trial" } else { "Race" };
    let note =
        format!("{mode} · page {page_number} of {} · {} of {} cleared", pages.len(), totals.cleared, totals.stages);
    if menu.layout.is_for_fingers {
        let body = column().gap(6.0).align(AlignItems::Center).with_all([grid, strip, figures]);
        return menu.page_for_fingers(heading, colour_of(&page.list), body, &note);
    }
    let heading = row().with_all([heading, space(), figures]);
    menu.page("", colour_of(&page.list), column().gap(6.0).with_all([heading, grid, strip]), &note)
}

fn pages(library: &Library) -> Vec<StagePage> {
    let mut pages = Vec::new();
    for list in library.lists().filter(|list| list.is_page) {
        for start in (0..list.stages.len()).step_by(STAGES_A_PAGE) {
            let end = list.stages.len().min(start + STAGES_A_PAGE);
            pages.push(StagePage { list: list.clone(), range: start..end });
        }
    }
    pages
}

fn choose(commands: &mut Commands, select: &StageSelect, unlocks: &Unlocks, slot: StageSlot) {
    if let Some(lock) = unlocks.stage_lock(&slot) {
        commands.trigger(Toast::new(format!("{lock} to open this stage.")));
        return;
    }
    commands.open_screen(match &select.purpose {
        Purpose::TimeTrial => Loading::time_trial(slot, &unlocks.settings),
        Purpose::Race(racers) => race::load(slot, racers.clone(), &unlocks.settings),
        Purpose::Party(plan) => Loading::round(plan.clone().always_on(Mode::Race, slot.entry().clone())),
    });
}

pub fn colour_of(list: &StageList) -> Color {
    list.course.as_ref().and_then(|course| course.colour).map_or(SKY, Color::srgb_from_array)
}

impl BestTime {
    fn of(entry: &StageEntry, records: &Records) -> Option<Self> {
        let facts = entry.facts()?;
        Some(match entry.present_best(records) {
            Some(best) => Self::Present { time: best.time, is_assisted: best.assisted },
            None => Self::Old { time: records.old(&entry.key, facts.edition)?.time },
        })
    }

    fn label(&self) -> String {
        match *self {
            Self::Present { time, is_assisted: false } => clock(time),
            Self::Present { time, is_assisted: true } => format!("{} assisted", clock(time)),
            Self::Old { time } => format!("{} old", clock(time)),
        }
    }
}

fn card(
    unlocks: &Unlocks,
    slot: &StageSlot,
    thumbnail: Option<Handle<Image>>,
    width: f32,
    is_focused: bool,
) -> Element {
    let art = match thumbnail {
        Some(thumbnail) => image(thumbnail),
        None => row().fill(colour_of(&slot.list)).centred().with(text((slot.index + 1).to_string(), HEADING, WHITE)),
    };
    let mut top = row().with(art.size(width - 10.0, 61.0).round(6.0));
    if unlocks.stage_lock(slot).is_some() {
        top = top.with(layer().fill(GLASS).round(6.0).centred().with(padlock()));
    }
    let progress = unlocks.saves.records().progress(&slot.entry().key);
    top = top.with_all(progress.medal.map(|won| medal(won).at(width - 31.0, 2.0)));
    top = top.with_all(progress.all_coins.then(|| gem(MINT).scaled(1.3).at(width - 27.0, 26.0)));
    if let Some(best) = BestTime::of(slot.entry(), unlocks.saves.records()) {
        top = top.with(plate().pad(4.0, 0.0).round(6.0).at(0.0, 45.0).with(text(best.label(), SMALL, WHITE)));
    }
    let name = paragraph(short(&slot.entry().name, 26), SMALL, INK, Justify::Center);
    // The focus enlarges the name, but not what clips it.
    let name = column().size(width - 10.0, 32.0).pad(2.5, 0.0).justify(JustifyContent::Center).clipped().with(name);
    let card = column().size(width, 104.0).pad(3.0, 3.0).round(10.0).edge(INK, 2.0, 2.0);
    card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.06 } else { 1.0 }).with_all([top, name])
}

fn list_details(list: &StageList, totals: Totals) -> [Element; 2] {
    let about = list.course.as_ref().map_or("", |course| &course.about);
    let figures = format!("{} · sum of best times {}", counted(totals.medals, "medal", "medals"), sum_of_best(totals));
    let name = row().with_all([text(short(&list.name, 34), BODY, INK), space(), text(figures, SMALL, SLATE)]);
    [name, text(short(about, 85), SMALL, SLATE)]
}

fn stage_details(unlocks: &Unlocks, slot: &StageSlot) -> [Element; 2] {
    let entry = slot.entry();
    let status = if let Some(lock) = unlocks.stage_lock(slot) {
        format!("Locked. {}.", short(&lock, 36))
    } else {
        match BestTime::of(entry, unlocks.saves.records()) {
            Some(BestTime::Old { time }) => format!("{} on an earlier version", clock(time)),
            Some(best) => format!("Best {}", best.label()),
            None => "No time yet".into(),
        }
    };
    let progress = unlocks.saves.records().progress(&entry.key);
    let medal_times = entry.facts().into_iter().flat_map(|facts| facts.medals.iter());
    let medals = medal_times.map(|(offered, time)| {
        let target = row().gap(3.0).pad(2.0, 0.0).round(10.0).with(medal(offered)).with(text(clock(time), SMALL, INK));
        if Some(offered) <= progress.medal { target.fill(WON) } else { target }
    });
    let coins = entry.facts().filter(|facts| facts.top_score > 0).map(|facts| {
        let best = unlocks.saves.records().all(&entry.key).iter().map(|record| record.score).max().unwrap_or(0);
        let words = if progress.all_coins { "All coins".into() } else { format!("{best} of {}", facts.top_score) };
        row().gap(4.0).with(gem(if progress.all_coins { MINT } else { SUN })).with(text(words, SMALL, INK))
    });
    let attempts =
        (progress.attempts > 0).then(|| text(counted(progress.attempts as usize, "attempt", "attempts"), SMALL, SLATE));
    let name = text(format!("{}. {}", slot.index + 1, short(&entry.name, 36)), BODY, INK);
    let first = row().gap(10.0).with(name).with(space()).with_all(attempts).with_all(coins);
    [
        first,
        row()
            .gap(4.0)
            .height(20.0)
            .with(text(status, SMALL, SLATE))
            .with(space())
            .with(row().gap(4.0).with_all(medals)),
    ]
}

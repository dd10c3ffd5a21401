//! A board: its top, the player's neighbours and their friends.

use std::error::Error;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::stage::Stage;

use super::entry::EntryPage;
use super::launcher::Launcher;
use super::request::{ASKING, Request};
use crate::game::input::Active;
use crate::game::library::StageList;
use crate::game::online::{Online, Ranks, course_digest};
use crate::game::platform::network::Client;
use crate::game::platform::{FrameClock, Storage};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;
use crate::online::api::{Board, Class, Daily, Entry, Listing};
use crate::online::{BoardQuery, Digest};

const TABS: [&str; 3] = ["Top", "Near you", "Friends"];
const IF_EMPTY: [&str; 3] =
    ["Nobody has a time here yet.", "You have no time here yet.", "No friend has a time here yet."];
const TOP_LENGTH: u32 = 96;
/// The rows above it have the chips and the tabs.
const FIRST_ENTRY: WidgetId = WidgetId { row: 2, column: 0 };
const RETRY_SECONDS: f64 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Board, show);
    app.add_observer(note_uncovering);
}

#[derive(Component)]
pub struct BoardPage {
    contest: Contest,
    name: String,
    class: Class,
    /// The date, if it is a stage of the day's own board.
    day: Option<String>,
    tab: usize,
    lists: [PagedList; TABS.len()],
    /// It stays while a newer one is fetched, so that the focus keeps its place.
    shown: Option<Board>,
    request: Request<Board>,
    is_stale: bool,
    /// That of the latest request.
    failure: Option<Failure>,
    /// The focus is on Play if there is that, and otherwise goes to the first entry as it comes.
    is_focus_placed: bool,
    launcher: Launcher,
}

impl ScreenParams for BoardPage {
    const SCREEN: Screen = Screen::Board;
}

struct Failure {
    cause: String,
    /// In seconds.
    age: f64,
}

/// What the board is of.
#[derive(Clone)]
enum Contest {
    Stage(Arc<Stage>),
    Course(Arc<StageList>),
    /// The player has come from the server's own lists, so they are offered it to play.
    Listed(Box<Listing>),
}

impl BoardPage {
    pub fn of_stage(stage: &Arc<Stage>, class: Class) -> Self {
        Self { class, ..Self::new(Contest::Stage(stage.clone()), &stage.name) }
    }

    pub fn of_course(course: &Arc<StageList>) -> Self {
        Self::new(Contest::Course(course.clone()), &course.name)
    }

    pub(super) fn of_listing(listing: &Listing) -> Self {
        Self::new(Contest::Listed(Box::new(listing.clone())), &listing.name)
    }

    pub(super) fn of_the_day(daily: &Daily) -> Self {
        Self { day: Some(daily.day.clone()), ..Self::of_listing(&daily.listing) }
    }

    fn new(contest: Contest, name: &str) -> Self {
        Self {
            is_focus_placed: matches!(contest, Contest::Listed(_)),
            failure: None,
            contest,
            name: name.into(),
            class: Class::Plain,
            day: None,
            tab: 0,
            lists: default(),
            shown: None,
            request: default(),
            is_stale: true,
            launcher: default(),
        }
    }

    fn ask(&mut self, client: Client, online: &Online) {
        let query = BoardQuery {
            class: self.class,
            day: self.day.clone(),
            player: online.player(),
            friends: online.account().friends.iter().map(|friend| friend.player.clone()).collect(),
            limit: Some(TOP_LENGTH),
        };
        let contest = self.contest.clone();
        self.is_stale = false;
        self.request = Request::new(async move || -> Result<_, Box<dyn Error>> {
            let digest = match contest {
                Contest::Stage(stage) => Digest::of_stage(&stage),
                Contest::Course(course) => course_digest(&course).await?,
                Contest::Listed(listing) => listing.digest,
            };
            Ok(client.board(&digest, &query).await?)
        });
    }

    /// Takes in an answer, and asks again some time after a failure.
    fn follow_request(&mut self, seconds: f64) {
        match self.request.take() {
            Some(Ok(board)) => {
                self.shown = Some(board);
                self.failure = None;
            }
            Some(Err(cause)) => self.failure = Some(Failure { cause, age: 0.0 }),
            None => {}
        }
        if let Some(failure) = self.failure.as_mut().filter(|_| !self.request.is_waiting()) {
            failure.age += seconds;
            self.is_stale |= failure.age > RETRY_SECONDS;
        }
    }

    /// The board's name, and the chips that play it and change its class.
    fn heading(&mut self, commands: &mut Commands, menu: &mut Menu, client: &Client, storage: &Storage) -> Element {
        let chips = menu.row(|menu| {
            let mut chips = Vec::new();
            if let Contest::Listed(listing) = &self.contest {
                chips.push(self.launcher.chip(commands, menu, listing, client, storage));
            }
            chips.push(menu.chip(&format!("{} runs", self.class.title()), WHITE, || {
                self.class = Class::ALL[(self.class as usize + 1) % Class::ALL.len()];
                self.shown = None;
                self.request = default();
                self.is_stale = true;
            }));
            chips
        });
        let today = if self.day.is_some() { "Today: " } else { "" };
        let name = outlined(&format!("{today}{}", short(&self.name, 26)), BODY, WHITE);
        row().width(590.0).gap(6.0).wrapping().with(name).with(space()).with_all(chips)
    }
}

/// The player may have set a time while it was covered.
fn note_uncovering(added: On<Add, Active>, mut pages: Query<&mut BoardPage>) {
    if let Ok(mut page) = pages.get_mut(added.entity) {
        page.is_stale = true;
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<BoardPage>,
    online: Res<Online>,
    ranks: Res<Ranks>,
    storage: Res<Storage>,
    frame: FrameClock,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Some(client) = online.client() else { return menu.page("Join a server first", MINT, row(), "") };
    let page = &mut **page;
    let heading = page.heading(&mut commands, &mut menu, &client, &storage);
    page.is_stale |= online.is_changed() || ranks.is_changed();
    if page.is_stale && !page.request.is_waiting() {
        page.ask(client, &online);
    }
    page.follow_request(frame.seconds());
    if page.shown.is_some() && !page.is_focus_placed {
        page.is_focus_placed = true;
        menu.focus = FIRST_ENTRY;
    }

    let tabs = menu.tabs(&mut page.tab, &TABS);
    let entries = page.shown.as_ref().map_or(&[][..], |board| [&board.entries, &board.near, &board.friends][page.tab]);
    let if_empty = match &page.failure {
        _ if page.shown.is_some() => IF_EMPTY[page.tab],
        Some(failure) => &failure.cause,
        None => ASKING,
    };
    let player = online.player();
    let list = page.lists[page.tab].show(&mut menu, entries.len(), if_empty, |menu, index| {
        let entry = &entries[index];
        let mark = if Some(&entry.player) == player.as_ref() {
            Some(badge("You", MINT))
        } else {
            online.account().has_friend(&entry.player).then(|| badge("Friend", SKY))
        };
        entry_line(menu.line(|| commands.open_screen(EntryPage::new(entry))), entry, mark)
    });
    let count = page
        .shown
        .as_ref()
        .filter(|board| board.count > 0)
        .map(|board| counted(board.count as usize, "player", "players"));
    let note = count.map(|count| format!("{count}. Choose one to race or watch.")).unwrap_or_default();
    menu.page("", MINT, column().gap(4.0).align(AlignItems::Center).with_all([heading, tabs, list]), &note)
}

fn entry_line(line: Element, entry: &Entry, mark: Option<Element>) -> Element {
    let rank = row().node(|node| node.min_width = px(28)).justify(JustifyContent::End);
    let rank = rank.with(text(entry.rank.to_string(), BODY, SLATE));
    let name = text(short(&entry.name, 24), BODY, INK);
    line.grow().with(rank).with(name).with_all(mark).with(space()).with(text(clock(entry.time), BODY, INK))
}

//! One pack of the catalogue: play it, rate it, and see its boards.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::board::BoardPage;
use super::card_grid::{CardFace, CardGrid};
use super::launcher::Launcher;
use super::request::{Request, excuse, note};
use crate::game::online::Online;
use crate::game::platform::network::Client;
use crate::game::platform::{Clipboard, Storage};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::api::{Difficulty, Listing, PackDetails, PackSummary};
use crate::online::{Id, PlayerKey};

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Pack, show);
}

#[derive(Component)]
pub struct PackPage {
    summary: PackSummary,
    details: Request<PackDetails>,
    grid: CardGrid,
    launcher: Launcher,
    /// The rating that the player has just given.
    stars: Option<u8>,
    /// Withdrawing takes a second press.
    is_about_to_withdraw: bool,
    change: Request<PackChanged>,
}

impl ScreenParams for PackPage {
    const SCREEN: Screen = Screen::Pack;
}

#[derive(Event)]
pub enum PackChanged {
    Rated(PackSummary),
    Withdrawn,
}

#[derive(SystemParam)]
struct Services<'w> {
    online: Res<'w, Online>,
    storage: Res<'w, Storage>,
    clipboard: ResMut<'w, Clipboard>,
    images: ResMut<'w, Assets<Image>>,
}

impl PackPage {
    pub fn new(summary: PackSummary) -> Self {
        Self {
            summary,
            details: default(),
            grid: default(),
            launcher: default(),
            stars: None,
            is_about_to_withdraw: false,
            change: default(),
        }
    }

    fn follow_change(&mut self, commands: &mut Commands) {
        match self.change.take() {
            Some(Ok(change)) => {
                match &change {
                    PackChanged::Rated(summary) => self.summary = summary.clone(),
                    PackChanged::Withdrawn => commands.close_screen(),
                }
                commands.trigger(change);
            }
            Some(Err(failure)) => {
                self.stars = None;
                commands.trigger(Toast::new(failure));
            }
            None => {}
        }
    }

    /// Its owner can withdraw it, and anyone else can rate it.
    fn verdict_chips(&mut self, menu: &mut Menu, client: &Client, key: &PlayerKey) -> Vec<Element> {
        if self.summary.owner == key.id() {
            self.is_about_to_withdraw &= !menu.has_focus_moved();
            let label = if self.is_about_to_withdraw { "Withdraw it for good?" } else { "Withdraw" };
            return vec![menu.chip(label, WHITE, || {
                if self.is_about_to_withdraw {
                    self.change = withdraw(client.clone(), key.clone(), self.summary.id.clone());
                }
                self.is_about_to_withdraw = !self.is_about_to_withdraw;
            })];
        }
        let mut chips = vec![text("Your stars", SMALL, SLATE)];
        for stars in 1..=5 {
            chips.push(menu.chip(&stars.to_string(), if Some(stars) <= self.stars { MINT } else { WHITE }, || {
                self.stars = Some(stars);
                self.change = rate(client.clone(), key.clone(), self.summary.id.clone(), stars);
            }));
        }
        chips
    }
}

fn withdraw(client: Client, key: PlayerKey, pack: Id) -> Request<PackChanged> {
    Request::new(async move || client.withdraw(&key, &pack).await.map(|()| PackChanged::Withdrawn))
}

fn rate(client: Client, key: PlayerKey, pack: Id, stars: u8) -> Request<PackChanged> {
    Request::new(async move || client.rate(&key, &pack, stars).await.map(PackChanged::Rated))
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<PackPage>,
    mut services: Services,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Some((client, key)) = services.online.signing_client() else { return layer() };
    let page = &mut **page;
    page.follow_change(&mut commands);
    page.grid.poll(&mut services.images);
    if page.details.is_idle() {
        let client = client.clone();
        let id = page.summary.id.clone();
        page.details = Request::new(async move || client.pack(&id).await);
    }
    let heading = short(&page.summary.name, 30);
    let about = panel().width(610.0).with_all(description(&page.summary));
    let listings = match page.details.poll() {
        Some(Ok(details)) => details.listings.clone(),
        answer => return menu.page(&heading, TANGERINE, about.with(note(excuse(answer))), ""),
    };

    let chips = menu.row(|menu| {
        let play =
            listings.first().map(|first| page.launcher.chip(&mut commands, menu, first, &client, &services.storage));
        let copy = menu.chip("Copy its link", WHITE, || {
            services.clipboard.write(client.pack_link(&page.summary.id));
            commands.trigger(Toast::new("The link is on the clipboard."));
        });
        row()
            .gap(4.0)
            .wrapping()
            .with_all(play)
            .with(copy)
            .with(space())
            .with_all(page.verdict_chips(menu, &client, &key))
    });
    let (cards, chosen) = page.grid.show(&mut menu, &client, &Vec::from_iter(listings.iter().map(face)), 1);
    match chosen.map(|index| &listings[index]) {
        Some(arena) if arena.is_arena() => page.launcher.launch(&mut commands, arena, &client, &services.storage),
        Some(listing) => commands.open_screen(BoardPage::of_listing(listing)),
        None => {}
    }
    let body = column().gap(6.0).align(AlignItems::Center).with(about.with(chips)).with(cards);
    menu.page(&heading, TANGERINE, body, "Choose a stage to see its board, or an arena to play it.")
}

fn description(pack: &PackSummary) -> Vec<Element> {
    let mut lines =
        vec![paragraph(format!("By {} · {}", short(&pack.owner_name, 24), pack.facts()), SMALL, INK, Justify::Left)];
    if let Some(Difficulty { novice, regular, expert }) = pack.difficulty {
        lines.push(note(&format!(
            "Simulated players clear it: novice {novice}%, regular {regular}%, expert {expert}%."
        )));
    }
    lines
}

fn face(listing: &Listing) -> CardFace<'_> {
    let detail = listing.kind().unwrap_or_else(|| listing.author.clone());
    CardFace { name: &listing.name, detail, picture: listing.picture.as_deref(), difficulty: listing.difficulty }
}

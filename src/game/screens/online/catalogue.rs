//! The packs that players have published.

use bevy::prelude::*;

use super::card_grid::{CardFace, CardGrid};
use super::pack::{PackChanged, PackPage};
use super::prompt::{Prompt, Purpose, SearchEntered};
use super::request::{Request, excuse};
use crate::game::online::Online;
use crate::game::platform::network::Client;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;
use crate::online::api::{Catalogue, PackOrder, PackSummary};

const ROWS: usize = 2;
/// The row above it has the search and the order.
const FIRST_CARD: WidgetId = WidgetId { row: 1, column: 0 };

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Catalogue, show);
    app.add_observer(search);
    app.add_observer(follow_pack);
}

#[derive(Component, Default)]
pub struct CataloguePage {
    search: String,
    order: PackOrder,
    found: Found,
    grid: CardGrid,
}

/// As many of the server's pages as the player has come to.
#[derive(Default)]
struct Found {
    packs: Vec<PackSummary>,
    pages_fetched: usize,
    is_complete: bool,
    request: Request<Catalogue>,
}

impl ScreenParams for CataloguePage {
    const SCREEN: Screen = Screen::Catalogue;
}

impl CataloguePage {
    fn start_again(&mut self) {
        self.found = default();
        self.grid.page = 0;
    }

    /// Asks for the server's next page as the player reaches the last of those that have come.
    fn fetch(&mut self, client: &Client) {
        let found = &mut self.found;
        if found.request.poll().is_some_and(Result::is_ok)
            && let Some(Ok(page)) = found.request.take()
        {
            found.is_complete = !page.has_more || page.packs.is_empty();
            found.packs.extend(page.packs);
            found.pages_fetched += 1;
        }
        let is_at_the_end = self.grid.page + 1 >= CardGrid::page_count(found.packs.len(), ROWS);
        if is_at_the_end && !found.is_complete && found.request.is_idle() {
            let client = client.clone();
            let search = self.search.clone();
            let order = self.order;
            let page = found.pages_fetched;
            found.request = Request::new(async move || client.catalogue(&search, order, page).await);
        }
    }
}

fn search(entered: On<SearchEntered>, mut page: Single<&mut CataloguePage>) {
    page.search.clone_from(&entered.0);
    page.start_again();
}

fn follow_pack(changed: On<PackChanged>, mut page: Single<&mut CataloguePage>) {
    match changed.event() {
        PackChanged::Rated(rated) => {
            if let Some(pack) = page.found.packs.iter_mut().find(|pack| pack.id == rated.id) {
                pack.clone_from(rated);
            }
        }
        PackChanged::Withdrawn => page.start_again(),
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<CataloguePage>,
    online: Res<Online>,
    mut images: ResMut<Assets<Image>>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Some(client) = online.client() else { return layer() };
    let page = &mut **page;
    let chips = menu.row(|menu| {
        let label =
            if page.search.is_empty() { "Search".into() } else { format!("Search: {}", short(&page.search, 16)) };
        let search = menu.chip(&label, WHITE, || commands.open_screen(Prompt::new(Purpose::Search, &page.search)));
        let order = menu.chip(page.order.title(), WHITE, || {
            page.order = PackOrder::ALL[(page.order as usize + 1) % PackOrder::ALL.len()];
            page.start_again();
        });
        [search, order]
    });
    let was_empty = page.found.packs.is_empty();
    page.fetch(&client);
    if was_empty && !page.found.packs.is_empty() && menu.focus == WidgetId::default() {
        menu.focus = FIRST_CARD;
    }
    page.grid.poll(&mut images);

    let Found { packs, is_complete, request, .. } = &mut page.found;
    let (mut cards, chosen) = page.grid.show(&mut menu, &client, &Vec::from_iter(packs.iter().map(face)), ROWS);
    if let Some(index) = chosen {
        commands.open_screen(PackPage::new(packs[index].clone()));
    }
    if packs.is_empty() {
        let words = if *is_complete { "No pack was found." } else { excuse(request.poll()) };
        let notice = panel().widest(320.0).with(paragraph(words, BODY, SLATE, Justify::Center));
        cards = cards.with(layer().centred().with(notice));
    }
    let heading = row().gap(6.0).wrapping().with(outlined("Catalogue", BODY, WHITE)).with(space()).with_all(chips);
    menu.page("", TANGERINE, column().gap(6.0).with(heading).with(cards), "The editor's File menu publishes your own.")
}

fn face(pack: &PackSummary) -> CardFace<'_> {
    let detail = match pack.stars {
        Some(stars) => format!("{stars:.1} stars · {}", pack.owner_name),
        None => format!("by {}", pack.owner_name),
    };
    CardFace { name: &pack.name, detail, picture: Some(&pack.picture), difficulty: pack.difficulty }
}

//! The Online page: the way to all that a server offers.

use bevy::prelude::*;

use super::account::AccountPage;
use super::board::BoardPage;
use super::catalogue::CataloguePage;
use super::friends::FriendsPage;
use super::invitation::Invitation;
use super::prompt::{Prompt, Purpose};
use super::request::{Request, excuse, note, sentence};
use crate::game::input::Active;
use crate::game::online::{Online, Sender};
use crate::game::platform::network::Client;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;
use crate::online::api::Daily;
use crate::online::names::default_name;
use crate::online::{ClientError, Id};

const ABOUT: &str = "A server has boards to climb, ghosts to race and other players' stages. The game uses no network \
                     until you join one.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Online, show);
    app.add_observer(ask_again_when_uncovered);
}

#[derive(Component, Default)]
pub struct OnlinePage {
    greeting: Request<Greeting>,
}

impl ScreenParams for OnlinePage {
    const SCREEN: Screen = Screen::Online;
}

struct Greeting {
    name: String,
    daily: Daily,
}

/// The screen that covered it may have changed the name.
fn ask_again_when_uncovered(added: On<Add, Active>, mut pages: Query<&mut OnlinePage>) {
    if let Ok(mut page) = pages.get_mut(added.entity) {
        page.greeting = default();
    }
}

async fn greet(client: Client, player: Id) -> Result<Greeting, ClientError> {
    let daily = client.daily().await?;
    let name = match client.player(&player).await {
        Ok(player) => player.name,
        Err(error) if error.is_not_found() => default_name(&player),
        Err(error) => return Err(error),
    };
    Ok(Greeting { name, daily })
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<OnlinePage>,
    online: Res<Online>,
    sender: Res<Sender>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Some((client, key)) = online.signing_client() else {
        let body = ways_to_join(&mut commands, &mut menu, &online);
        return menu.page("Online", MINT, body, "");
    };
    let host = short(client.server.host(), 40);
    if page.greeting.is_idle() || online.is_changed() {
        page.greeting = Request::new(async move || greet(client, key.id()).await);
    }
    let answer = page.greeting.poll();
    let greeting = answer.and_then(|answer| answer.as_ref().ok());
    let mut body = panel().width(340.0).with(match greeting {
        Some(greeting) => {
            paragraph(format!("You are {} on {host}.", short(&greeting.name, 30)), SMALL, INK, Justify::Left)
        }
        None => note(excuse(answer)),
    });

    let mut asks_again = false;
    let label = match answer {
        Some(Ok(greeting)) => format!("Stage of the day: {}", short(&greeting.daily.listing.name, 18)),
        Some(Err(_)) => "Try again".into(),
        None => "Stage of the day".into(),
    };
    let name = greeting.map_or("", |greeting| &greeting.name);
    body = body.with_all([
        menu.button(&label, || match greeting {
            Some(greeting) => commands.open_screen(BoardPage::of_the_day(&greeting.daily)),
            None => asks_again = answer.is_some(),
        }),
        menu.button("Catalogue", || commands.open_screen(CataloguePage::default())),
        menu.button("Friends", || commands.open_screen(FriendsPage::default())),
        menu.button("Change your name", || commands.open_screen(Prompt::new(Purpose::Name, name))),
        menu.button("Key and server", || commands.open_screen(AccountPage::default())),
    ]);
    if let Some(trouble) = &sender.trouble {
        body = body.with(note(&format!("Some things wait to be sent. {}", sentence(trouble))));
    }
    if asks_again {
        page.greeting = default();
    }
    menu.page("Online", MINT, body, "Each stage's board is in its pause menu and its results.")
}

fn ways_to_join(commands: &mut Commands, menu: &mut Menu, online: &Online) -> Element {
    let mut body = panel().width(340.0).with(note(ABOUT));
    if let Some(server) = &online.offered {
        let label = format!("Join {}", short(server.host(), 28));
        body = body.with(menu.button(&label, || commands.open_screen(Invitation(server.clone()))));
    }
    let label = if online.offered.is_some() { "Join another server" } else { "Join a server" };
    let last = online.account().declined.as_ref().filter(|_| online.offered.is_none());
    let last = last.map(ToString::to_string).unwrap_or_default();
    body.with_all([
        menu.button(label, || commands.open_screen(Prompt::new(Purpose::Server, &last))),
        menu.button("Key and server", || commands.open_screen(AccountPage::default())),
    ])
}

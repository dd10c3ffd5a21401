//! Moving a key to another device, leaving a server, and erasing what it holds.

use bevy::prelude::*;

use super::prompt::{Prompt, Purpose};
use super::request::{Request, note};
use crate::game::input::Active;
use crate::game::online::{HoldsSending, Online, SendRecords, Sender};
use crate::game::platform::{Clipboard, network};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::{Account, ClientError, ServerAddress};

const ABOUT_KEYS: &str = "Your key stands in for a password. To play as yourself on another device, copy it here and \
                          paste it there. Show it to nobody.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Account, show);
}

#[derive(Component, Default)]
pub struct AccountPage {
    erasing: Erasing,
}

#[derive(Default)]
enum Erasing {
    #[default]
    NotAsked,
    /// It takes a second press.
    AskedOnce,
    /// A run or a report that is on its way would put the player back, so it must arrive first.
    AwaitingSender,
    Requested(Request<()>),
}

impl ScreenParams for AccountPage {
    const SCREEN: Screen = Screen::Account;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    page: Single<(Entity, &mut AccountPage), With<Active>>,
    online: Res<Online>,
    sender: Res<Sender>,
    mut clipboard: ResMut<Clipboard>,
) -> Element {
    let (entity, mut page) = page.into_inner();
    page.follow_erasing(&mut commands, entity, &online, &sender);
    // Once it has been asked for, the player must learn whether it was done.
    if !matches!(page.erasing, Erasing::Requested(_)) {
        commands.close_screen_on_cancel(&mut menu);
    }
    match page.erasing {
        Erasing::AwaitingSender | Erasing::Requested(_) => {
            return menu.page("Key and server", GRAPE, panel().with(text("Erasing…", BODY, INK)), "");
        }
        Erasing::AskedOnce if menu.has_focus_moved() => page.erasing = Erasing::NotAsked,
        Erasing::NotAsked | Erasing::AskedOnce => {}
    }
    let account = online.account();
    let mut body = panel().width(360.0).with(note(ABOUT_KEYS));
    if let Some(key) = &account.key {
        body = body.with(menu.button("Copy my key", || {
            clipboard.write(key.to_text());
            commands.trigger(Toast::new("Your key is on the clipboard."));
        }));
    }
    body = body.with(menu.button("Use another key", || commands.open_screen(Prompt::new(Purpose::Key, ""))));
    if account.server.is_some() {
        body = body.with(menu.button("Send my best times again", || {
            commands.trigger(SendRecords);
            commands.trigger(Toast::new("They are on their way."));
        }));
        body = body.with(menu.button("Leave the server", || {
            online.change(Account::leave);
            commands.close_screen();
        }));
    }
    if !servers(account).is_empty() {
        body = body.with(match page.erasing {
            Erasing::AskedOnce => menu.button("Your times and packs too, for good?", || {
                commands.entity(entity).insert(HoldsSending);
                page.erasing = Erasing::AwaitingSender;
            }),
            _ => menu.button("Erase me from the server", || page.erasing = Erasing::AskedOnce),
        });
    }
    menu.page("Key and server", GRAPE, body, "")
}

impl AccountPage {
    fn follow_erasing(&mut self, commands: &mut Commands, entity: Entity, online: &Online, sender: &Sender) {
        let answer = match &mut self.erasing {
            Erasing::AwaitingSender if !sender.is_busy() => {
                let account = online.account().clone();
                self.erasing = Erasing::Requested(Request::new(async move || erase(&account).await));
                return;
            }
            Erasing::Requested(request) => request.take(),
            _ => return,
        };
        match answer {
            None => return,
            // Sending stays held until the page is left, by when the account names no server.
            Some(Ok(())) => {
                online.change(|account| {
                    account.leave();
                    account.inbox = None;
                });
                commands.trigger(Toast::new("The server holds nothing more on you, and you have left it."));
            }
            Some(Err(failure)) => {
                commands.entity(entity).remove::<HoldsSending>();
                commands.trigger(Toast::new(format!("You were not erased. {failure}")));
            }
        }
        self.erasing = Erasing::NotAsked;
    }
}

/// Those that may hold something on the player.
fn servers(account: &Account) -> Vec<&ServerAddress> {
    let mut servers: Vec<_> = account.server.iter().chain(&account.inbox).collect();
    servers.dedup();
    servers
}

async fn erase(account: &Account) -> Result<(), ClientError> {
    let Some(key) = &account.key else { return Ok(()) };
    for server in servers(account) {
        network::client(server).erase(key).await?;
    }
    Ok(())
}

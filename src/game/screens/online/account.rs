//! Moving a key to another device, leaving a server, and erasing what it holds.

use bevy::prelude::*;

use super::prompt::{Prompt, Purpose};
use super::request::{Request, note};
use crate::game::online::{Online, SendRecords};
use crate::game::platform::{Clipboard, network};
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::{Account, ClientError, PlayerKey, ServerAddress};

const ABOUT_KEYS: &str = "Your key stands in for a password. To play as yourself on another device, copy it here and \
                          paste it there. Show it to nobody.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Account, show);
}

#[derive(Component, Default)]
pub struct AccountPage {
    /// Erasing takes a second press.
    is_about_to_erase: bool,
    erasing: Request<()>,
}

impl ScreenParams for AccountPage {
    const SCREEN: Screen = Screen::Account;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<AccountPage>,
    online: Res<Online>,
    mut clipboard: ResMut<Clipboard>,
) -> Element {
    page.follow_erasing(&mut commands, &online);
    if page.erasing.is_waiting() {
        return menu.page("Key and server", GRAPE, panel().with(text("Erasing…", BODY, INK)), "");
    }
    commands.close_screen_on_cancel(&mut menu);
    if menu.has_focus_moved() {
        page.is_about_to_erase = false;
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
    let mut servers: Vec<_> = account.server.iter().chain(&account.inbox).cloned().collect();
    servers.dedup();
    if let Some(key) = account.key.clone().filter(|_| !servers.is_empty()) {
        let label =
            if page.is_about_to_erase { "Your times and packs too, for good?" } else { "Erase me from the server" };
        body = body.with(menu.button(label, || {
            if page.is_about_to_erase {
                page.erasing = Request::new(async move || erase(&servers, &key).await);
            }
            page.is_about_to_erase = !page.is_about_to_erase;
        }));
    }
    menu.page("Key and server", GRAPE, body, "")
}

impl AccountPage {
    fn follow_erasing(&mut self, commands: &mut Commands, online: &Online) {
        match self.erasing.take() {
            Some(Ok(())) => {
                // The player's next goal or report would otherwise put them back.
                online.change(|account| {
                    account.leave();
                    account.inbox = None;
                });
                commands.trigger(Toast::new("The server holds nothing more on you, and you have left it."));
            }
            Some(Err(failure)) => commands.trigger(Toast::new(format!("You were not erased. {failure}"))),
            None => {}
        }
    }
}

async fn erase(servers: &[ServerAddress], key: &PlayerKey) -> Result<(), ClientError> {
    for server in servers {
        network::client(server).erase(key).await?;
    }
    Ok(())
}

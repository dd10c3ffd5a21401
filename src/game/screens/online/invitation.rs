//! Asks whether to use the server that the build offers.

use bevy::prelude::*;

use super::prompt::{Prompt, Purpose, TERMS, join};
use super::request::note;
use crate::game::online::Online;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::ui::*;
use crate::online::ServerAddress;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Invitation, show);
}

#[derive(Component)]
pub struct Invitation(pub ServerAddress);

impl ScreenParams for Invitation {
    const SCREEN: Screen = Screen::Invitation;
}

/// Offers the build's server or, with none, asks for an address.
pub fn ask_to_join(commands: &mut Commands, online: &Online) {
    match &online.offered {
        Some(server) => commands.open_screen(Invitation(server.clone())),
        None => commands.open_screen(Prompt::new(Purpose::Server, "")),
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    invitation: Current<Invitation>,
    online: Res<Online>,
) -> Element {
    // A link's stage covers the invitation, and the player may have joined from its results.
    if online.has_joined() {
        commands.close_screen();
        return layer();
    }
    let server = &invitation.0;
    let mut is_declined = menu.take_cancel();
    let buttons = menu.row(|menu| {
        let accept = menu.button("Join", || {
            commands.close_screen();
            join(&mut commands, &online, server.clone());
        });
        [accept, menu.button("Not now", || is_declined = true)]
    });
    if is_declined {
        let server = server.clone();
        online.change(move |account| account.declined = Some(server));
        commands.close_screen();
    }
    let question = paragraph(format!("Race other players on {}?", short(server.host(), 60)), BODY, INK, Justify::Left);
    let buttons = row().gap(6.0).with_all(buttons.map(Element::grow));
    let body = panel().width(400.0).gap(8.0).with_all([question, note(TERMS), buttons]);
    menu.page("Play online?", MINT, body, "Online, on the title, can change this later.")
}

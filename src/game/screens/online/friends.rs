//! The players whose times each board picks out. The list is on this device, and a friend is not told.

use bevy::prelude::*;

use super::prompt::{Prompt, Purpose};
use crate::game::online::Online;
use crate::game::platform::Clipboard;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::toast::Toast;
use crate::game::ui::*;

const NO_FRIENDS: &str = "Add a friend by their code, or choose anyone on a board.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Friends, show);
}

#[derive(Component, Default)]
pub struct FriendsPage(PagedList);

impl ScreenParams for FriendsPage {
    const SCREEN: Screen = Screen::Friends;
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<FriendsPage>,
    online: Res<Online>,
    mut clipboard: ResMut<Clipboard>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let code = online.player().map(|player| player.to_string()).unwrap_or_default();
    let chips = menu.row(|menu| {
        let add = menu.chip("Add by code", WHITE, || commands.open_screen(Prompt::new(Purpose::Friend, "")));
        let copy = menu.chip("Copy my code", WHITE, || {
            clipboard.write(code.clone());
            commands.trigger(Toast::new("Your code is on the clipboard."));
        });
        [add, copy]
    });
    let friends = &online.account().friends;
    let list = page.0.show(&mut menu, friends.len(), NO_FRIENDS, |menu, index| {
        let player = friends[index].player.clone();
        let remove = || online.change(move |account| account.remove_friend(&player));
        let name = text(short(&friends[index].name, 24), BODY, INK);
        row().grow().gap(8.0).with_all([name, space(), menu.chip("Remove", WHITE, remove)])
    });
    let body = column().gap(4.0).align(AlignItems::Center).with(row().gap(6.0).with_all(chips)).with(list);
    menu.page("Friends", MINT, body, &format!("Your code is {code}"))
}

//! Asks for one line of text, and does with it what it was asked for.

use bevy::prelude::*;

use super::request::{ASKING, Request, note, sentence};
use super::text_field::{TextField, TextSources};
use crate::game::input::InputContext;
use crate::game::online::Online;
use crate::game::platform::network;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::api::Player;
use crate::online::names::player_name;
use crate::online::{Id, PlayerKey, ServerAddress};

/// What a player agrees to by joining a server.
pub const TERMS: &str = "The server is sent your best times so far, and each goal from now on. Others see them with \
                         your name, and can race them. There is no password or e-mail, and you can erase it all.";

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Prompt, show);
}

#[derive(Component)]
#[require(InputContext::Typing)]
pub struct Prompt {
    purpose: Purpose,
    field: TextField,
    request: Request<Reply>,
    failure: Option<String>,
}

impl ScreenParams for Prompt {
    const SCREEN: Screen = Screen::Prompt;
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Server,
    Name,
    Friend,
    Key,
    Search,
}

/// Words to look for in the catalogue.
#[derive(Event)]
pub struct SearchEntered(pub String);

/// What the text came to, once it was checked.
enum Reply {
    Server(ServerAddress),
    Renamed(Player),
    Friend(Player),
    Key(Box<PlayerKey>),
    Search(String),
}

impl Purpose {
    /// The heading, the help and the button's label.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Server => ["The server's address", TERMS, "Join"],
            Self::Name => ["Your name", "Others see it on the boards. It may have up to 24 characters.", "Save"],
            Self::Friend => ["A friend's code", "They find it under Online, in Friends.", "Add"],
            Self::Key => [
                "Another key",
                "Paste the key that you copied on your other device. You then play as that player.",
                "Use it",
            ],
            Self::Search => ["Search", "The name of a pack, a stage or a designer.", "Search"],
        }
    }
}

impl Prompt {
    pub fn new(purpose: Purpose, text: &str) -> Self {
        Self { purpose, field: TextField::new(text), request: default(), failure: None }
    }

    /// Gives the reply at once, unless a server must be asked.
    fn check(&mut self, online: &Online) -> Result<Option<Reply>, String> {
        let text = self.field.text.trim();
        let joined = || online.signing_client().ok_or("Join a server first.");
        self.request = match self.purpose {
            Purpose::Search => return Ok(Some(Reply::Search(text.into()))),
            Purpose::Key => return Ok(Some(Reply::Key(Box::new(text.parse().map_err(sentence)?)))),
            Purpose::Server => {
                let client = network::client(&text.parse().map_err(sentence)?);
                Request::new(async move || client.daily().await.map(|_| Reply::Server(client.server.clone())))
            }
            Purpose::Name => {
                let name = player_name(text).map_err(sentence)?;
                let (client, key) = joined()?;
                Request::new(async move || client.rename(&key, &name).await.map(Reply::Renamed))
            }
            Purpose::Friend => {
                let friend = Id::from_link(text).map_err(|_| "A friend's code has 16 digits and letters.")?;
                let (client, key) = joined()?;
                if friend == key.id() {
                    return Err("That is your own code.".into());
                }
                Request::new(async move || client.player(&friend).await.map(Reply::Friend))
            }
        };
        Ok(None)
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut prompt: Current<Prompt>,
    mut sources: TextSources,
    online: Res<Online>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let [heading, help, label] = prompt.purpose.words();
    let mut is_entered = false;
    let buttons =
        menu.row(|menu| [menu.button(label, || is_entered = true), menu.button("Cancel", || commands.close_screen())]);
    let [field, helpers] = prompt.field.show(&mut menu, &mut sources, heading);
    let checked = if is_entered { prompt.check(&online) } else { prompt.request.take().transpose() };
    match checked {
        Ok(Some(reply)) => finish(&mut commands, reply, &online),
        Ok(None) => {}
        Err(failure) => prompt.failure = Some(failure),
    }
    let words = match &prompt.failure {
        _ if prompt.request.is_waiting() => note(ASKING),
        Some(failure) => paragraph(failure, SMALL, INK, Justify::Left),
        None => note(help),
    };
    let buttons = row().gap(6.0).with_all(buttons.map(Element::grow));
    menu.page(heading, SKY, panel().width(440.0).with_all([field, words, buttons, helpers]), "")
}

fn finish(commands: &mut Commands, reply: Reply, online: &Online) {
    commands.close_screen();
    match reply {
        Reply::Server(server) => join(commands, online, server),
        Reply::Renamed(player) => {
            commands.trigger(Toast::new(format!("Others see you as {}.", short(&player.name, 30))))
        }
        Reply::Friend(player) => online.add_friend(commands, player),
        Reply::Key(key) => {
            commands.trigger(Toast::new(format!("You now play as {}.", key.id())));
            online.change(move |account| account.replace_key(*key));
        }
        Reply::Search(words) => commands.trigger(SearchEntered(words)),
    }
}

/// It goes on to ask for a name.
pub fn join(commands: &mut Commands, online: &Online, server: ServerAddress) {
    online.change(move |account| account.join(server));
    commands.open_screen(Prompt::new(Purpose::Name, ""));
}

//! One entry of a board: race it, watch it, or make its player a friend.

use bevy::prelude::*;

use super::request::{Request, excuse, note};
use crate::game::library::Library;
use crate::game::online::{Ghosts, Online};
use crate::game::platform::Storage;
use crate::game::play::{ReplayViewer, TimeTrial};
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::online::api::{Entry, Player, Run};

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Entry, show);
}

#[derive(Component)]
pub struct EntryPage {
    entry: Entry,
    run: Request<Run>,
    /// A game of a course has a ghost for each of its goals.
    legs: PagedList,
}

impl ScreenParams for EntryPage {
    const SCREEN: Screen = Screen::Entry;
}

impl EntryPage {
    pub fn new(entry: &Entry) -> Self {
        Self { entry: entry.clone(), run: default(), legs: default() }
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut page: Current<EntryPage>,
    online: Res<Online>,
    library: Res<Library>,
    storage: Res<Storage>,
    settings: Res<Settings>,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let Some(client) = online.client() else { return layer() };
    let EntryPage { entry, run, legs } = &mut **page;
    if run.is_idle() {
        let client = client.clone();
        let id = entry.run.clone();
        *run = Request::new(async move || client.run(&id).await);
    }
    let heading = format!("{}. {}, {}", entry.rank, short(&entry.name, 24), clock(entry.time));
    let answer = run.poll();
    let Some(Ok(run)) = answer else {
        let notice = panel().widest(340.0).with(note(excuse(answer)));
        return menu.page(&heading, MINT, notice, "");
    };
    let ghosts = || Ghosts { client: client.clone(), library: library.clone(), storage: storage.clone() };
    let list = legs.show(&mut menu, run.legs.len(), "", |menu, index| {
        let race = menu.chip("Race", WHITE, || commands.open_screen(race(ghosts(), run, index, settings.more_time)));
        let watch = menu.chip("Watch", WHITE, || commands.open_screen(watch(ghosts(), run, index)));
        let leg = &run.legs[index];
        let name = text(short(&leg.stage_name, 26), BODY, INK);
        row().grow().gap(6.0).wrapping().with_all([name, space(), text(clock(leg.time), BODY, INK), race, watch])
    });
    let friend = (Some(&entry.player) != online.player().as_ref())
        .then(|| friend_button(&mut commands, &mut menu, entry, &online));
    menu.page(&heading, MINT, column().gap(4.0).align(AlignItems::Center).with(list).with_all(friend), "")
}

fn friend_button(commands: &mut Commands, menu: &mut Menu, entry: &Entry, online: &Online) -> Element {
    let id = entry.player.clone();
    if online.account().has_friend(&id) {
        menu.chip("Remove from friends", WHITE, || online.change(move |account| account.remove_friend(&id)))
    } else {
        menu.chip("Add to friends", WHITE, || online.add_friend(commands, Player { id, name: entry.name.clone() }))
    }
}

fn race(ghosts: Ghosts, run: &Run, leg: usize, more_time: bool) -> Loading {
    let run = run.clone();
    Loading::over_network(&run.legs[leg].stage_name.clone(), async move || {
        let staged = ghosts.fetch(&run.id, leg, &run.legs[leg].stage).await;
        staged.map(|staged| TimeTrial::against(staged, &run.name, more_time))
    })
}

fn watch(ghosts: Ghosts, run: &Run, leg: usize) -> Loading {
    let run = run.clone();
    Loading::over_network(&run.legs[leg].stage_name.clone(), async move || {
        match ghosts.fetch(&run.id, leg, &run.legs[leg].stage).await {
            Ok(staged) => Ok(ReplayViewer::new_pausing(staged).await),
            Err(error) => Err(error),
        }
    })
}

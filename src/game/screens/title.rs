//! The title, over a running demonstration.

use bevy::prelude::*;

use super::arcade::Courses;
use super::characters::CharacterSelect;
use super::credits::Credits;
use super::editor_chooser::EditorChooser;
use super::files::FilesPage;
use super::navigation::{Navigation, ScreenParams};
use super::online::OnlinePage;
use super::party::lobby::Lobby;
use super::playtesting::PlaytestingPage;
use super::replays::Replays;
use super::screen::{AddScreen, Current, Screen};
use super::settings::SettingsPage;
use super::stage_select::StageSelect;
use super::totals::sum_of_best;
use crate::game::input::Action;
use crate::game::library::{Totals, Unlocks};
use crate::game::platform::CAN_QUIT;
use crate::game::play::Demo;
use crate::game::ui::*;
use crate::shipped::BUILD;

const LETTERS: [(&str, Color); 7] =
    [("T", CORAL), ("i", TANGERINE), ("l", SUN), ("t", MINT), ("w", SKY), ("a", GRAPE), ("y", CORAL)];

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Title, show);
}

#[derive(Component)]
#[require(Demo)]
pub struct Title;

impl ScreenParams for Title {
    const SCREEN: Screen = Screen::Title;
}

fn show(mut commands: Commands, mut menu: Current<Menu>, unlocks: Unlocks) -> Element {
    let [time_trial, characters] = menu.row(|menu| {
        let time_trial = menu.button("Time trial", || commands.open_screen(StageSelect::for_time_trial()));
        [time_trial, menu.button("Characters", || commands.open_screen(CharacterSelect::default()))]
    });
    let mut buttons = vec![
        time_trial,
        menu.row(|menu| {
            let arcade = menu.button("Arcade", || commands.open_screen(Courses::default()));
            let online = menu.button("Online", || commands.open_screen(OnlinePage::default()));
            side_by_side([arcade, online])
        }),
        menu.button("Party", || commands.open_screen(Lobby::default())),
        menu.row(|menu| {
            let replays = menu.button("Replays", || commands.open_screen(Replays::default()));
            let settings = menu.button("Settings", || commands.open_screen(SettingsPage::default()));
            side_by_side([replays, settings])
        }),
        menu.row(|menu| {
            let editor = menu.button("Editor", || commands.open_screen(EditorChooser::default()));
            let playtesting = menu.button("Playtesting", || commands.open_screen(PlaytestingPage::default()));
            side_by_side([editor, playtesting])
        }),
        menu.row(|menu| {
            let credits = menu.button("Credits", || commands.open_screen(Credits));
            let files = menu.button("Files", || commands.open_screen(FilesPage));
            side_by_side([credits, files])
        }),
    ];
    buttons.extend(CAN_QUIT.then(|| menu.button("Quit", || commands.close_screen())));
    if menu.layout.is_for_fingers {
        return for_fingers(&menu, progress(unlocks.campaign_totals()).with(characters), buttons);
    }
    let side = column().width(270.0).gap(8.0).align(AlignItems::Center).with(logo(menu.time));
    let side = side.with(column().width(216.0).gap(4.0).with_all(buttons));
    // The footer keeps to the right, since the buttons take the whole height of the smallest window.
    let footer = row().gap(6.0).with(version()).with(menu.prompt(Action::Accept, "Choose"));
    let progress = progress(unlocks.campaign_totals()).with(characters);
    let right = layer().pad(8.0, 6.0).align(AlignItems::End).with_all([progress, space(), footer]);
    layer().with(row().grow().pad(20.0, 0.0).with(side)).with(right)
}

/// The buttons are too tall to stand under the logo, unless the window is upright.
fn for_fingers(menu: &Menu, progress: Element, buttons: impl IntoIterator<Item = Element>) -> Element {
    let buttons = column().width(216.0).gap(3.0).with_all(buttons);
    let stack = column().gap(8.0).align(AlignItems::Center).with(logo(menu.time));
    let content = if menu.layout.is_narrow {
        stack.with_all([buttons, progress.width(216.0), version()])
    } else {
        let stack = stack.width(270.0).with_all([progress, version()]);
        row().pad(12.0, 0.0).justify(JustifyContent::SpaceBetween).with_all([stack, buttons])
    };
    layer().pad(8.0, 0.0).justify(JustifyContent::Center).with(menu.scrolling(content))
}

fn version() -> Element {
    plate().with(text(format!("Version {BUILD}"), SMALL, WHITE))
}

fn progress(totals: Totals) -> Element {
    let line = |label, value: String| row().with_all([text(label, SMALL, SLATE), space(), text(value, SMALL, INK)]);
    panel().width(200.0).gap(2.0).with_all([
        line("Medals", format!("{} of {}", totals.medals, totals.medals_on_offer)),
        line("Stages cleared", format!("{} of {}", totals.cleared, totals.stages)),
        line("With all coins", totals.all_coins.to_string()),
        line("Sum of best", sum_of_best(totals)),
    ])
}

fn side_by_side(buttons: [Element; 2]) -> Element {
    row().gap(6.0).with_all(buttons.map(|button| button.width(105.0).pad(0.0, 0.0)))
}

/// The name as a seesaw, with a ball that rolls along it.
fn logo(time: f32) -> Element {
    let swing = (time * 1.3).cos();
    let letters = LETTERS.iter().map(|&(letter, colour)| outlined(letter, BANNER, colour));
    let ball = row().size(22.0, 22.0).round(11.0).fill(WHITE).edge(INK, 2.5, 0.0).centred().turned(swing * 420.0);
    let ball = ball.with(row().size(17.0, 6.0).round(2.0).fill(CORAL)).shifted(swing * 100.0, 0.0);
    let squares = (0..12).map(|index| row().size(20.0, 7.0).fill(if index % 2 == 0 { WHITE } else { SUN }));
    let plank = row().edge(INK, 2.5, 2.0).round(4.0).fill(INK).with_all(squares);
    let logo = column().align(AlignItems::Center).with(row().gap(2.0).with_all(letters)).with(ball).with(plank);
    logo.turned(-swing * 4.0)
}

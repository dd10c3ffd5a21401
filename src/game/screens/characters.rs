//! The character select. The characters stand on a podium, each over its card.

use bevy::prelude::*;
use tiltway::math::DVec3;

use super::navigation::{Navigation, ScreenParams};
use super::podium::{Figure, Framing, PLINTH_SPACING, Podium, PodiumCamera, add_filming, plinth};
use super::screen::{AddScreen, Current, Screen};
use super::totals::medal_disc;
use crate::game::input::Active;
use crate::game::library::{CHARACTER_MEDALS, Unlocks};
use crate::game::settings::Settings;
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::game::view;

const CARD_WIDTH: f32 = 72.0;
/// A narrow layout has rows of this many cards, and shows one character at a time.
const NARROW_COLUMNS: usize = 4;
/// How much larger that character is.
const NARROW_ZOOM: f32 = 1.7;
const CARD_GAP: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Characters, show);
    app.add_observer(|chosen: On<BallChosen>, mut settings: ResMut<Settings>| settings.ball = chosen.0);
    add_filming(app, present_podium);
}

#[derive(Component, Default)]
#[require(Podium)]
pub struct CharacterSelect {
    focused: Option<usize>,
    /// The last that had the focus. A narrow layout shows it.
    last_focused: usize,
    has_been_shown: bool,
}

impl ScreenParams for CharacterSelect {
    const SCREEN: Screen = Screen::Characters;
}

#[derive(Event)]
struct BallChosen(Option<usize>);

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut select: Current<CharacterSelect>,
    unlocks: Unlocks,
) -> Element {
    commands.close_screen_on_cancel(&mut menu);
    let names = view::balls();
    let ball = unlocks.settings.ball.filter(|&ball| ball < names.len());
    let columns = columns(menu.layout);
    if !select.has_been_shown {
        select.has_been_shown = true;
        let first = ball.unwrap_or(0);
        menu.focus = WidgetId { row: first / columns, column: first % columns };
    }
    let medals = unlocks.campaign_totals().medals;
    select.focused = None;
    let mut rows = column().gap(CARD_GAP);
    for start in (0..names.len()).step_by(columns) {
        let cards: Vec<_> = menu.row(|menu| {
            let widget = |index: usize| {
                let lock = unlocks.character_lock(index);
                let choose = || match lock {
                    Some(needed) => commands.trigger(Toast::new(how_to_open(names[index], needed - medals))),
                    None => commands.trigger(BallChosen(Some(index))),
                };
                menu.choosable(choose, |is_focused| {
                    if is_focused {
                        select.focused = Some(index);
                        select.last_focused = index;
                    }
                    card(names[index], status(lock, medals, ball == Some(index)), is_focused)
                })
            };
            (start..names.len().min(start + columns)).map(widget).collect()
        });
        rows = rows.with(row().gap(CARD_GAP).with_all(cards));
    }
    let own = menu.line(|| commands.trigger(BallChosen(None))).width(300.0).centred();
    let own = own.with(text("Each world's own", BODY, INK)).with_all(ball.is_none().then(|| badge("Chosen", MINT)));

    // The characters stand in the middle of the screen, so a second row of cards needs as much room above them.
    let room = if menu.layout.is_narrow { 220.0 } else { 130.0 };
    let body = column().gap(6.0).align(AlignItems::Center).with_all([row().height(room), rows, own]);
    let note = format!("You have won {}.", counted(medals, "medal", "medals"));
    menu.page("Characters", SKY, body, &note).fill(Color::NONE)
}

fn columns(layout: Layout) -> usize {
    if layout.is_narrow { NARROW_COLUMNS } else { CHARACTER_MEDALS.len() }
}

fn how_to_open(name: &str, missing: usize) -> String {
    format!("Win {} to play as {name} in every world.", counted(missing, "more medal", "more medals"))
}

fn status(lock: Option<usize>, medals: usize, is_chosen: bool) -> Element {
    match lock {
        Some(needed) => {
            let price = row().gap(3.0).with(medal_disc()).with(text(needed.to_string(), SMALL, INK));
            let bar = meter(medals as f32 / needed as f32, TANGERINE).width(56.0).fill(SLATE);
            column().gap(2.0).align(AlignItems::Center).with(price).with(bar)
        }
        None if is_chosen => badge("Chosen", MINT).pad(2.0, 0.0),
        None => text("Open", SMALL, SLATE),
    }
}

fn card(name: &str, status: Element, is_focused: bool) -> Element {
    let card = column().size(CARD_WIDTH, 64.0).pad(0.0, 2.0).round(10.0).edge(INK, 2.0, 2.0).align(AlignItems::Center);
    let card = card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.06 } else { 1.0 });
    card.with(text(name, SMALL, INK)).with(status)
}

/// The characters are as far apart as their cards. A narrow layout is close to one of them.
fn present_podium(
    mut commands: Commands,
    select: Single<(Entity, &CharacterSelect, &mut Podium), With<Active>>,
    camera: PodiumCamera,
) {
    let (entity, select, mut podium) = select.into_inner();
    let is_narrow = camera.layout.is_narrow;
    let zoom = if is_narrow { NARROW_ZOOM } else { 1.0 };
    let units_a_metre = zoom * (CARD_WIDTH + CARD_GAP) / PLINTH_SPACING as f32;
    let target = if is_narrow { plinth(select.last_focused) } else { DVec3::Y * 0.1 };
    let shown = if is_narrow { select.last_focused..select.last_focused + 1 } else { 0..CHARACTER_MEDALS.len() };
    let figures = shown.map(|index| Figure {
        character: index,
        colour: None,
        foot: plinth(index),
        is_hopping: select.focused == Some(index),
    });
    commands.entity(entity).insert(camera.film(&mut podium, Framing { target, units_a_metre }, figures));
}

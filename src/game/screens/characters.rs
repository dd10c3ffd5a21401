//! The character select. The characters stand on a podium, each over its card.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::camera::Eye;
use tiltway::math::DVec3;
use tiltway::scene::TICK;
use tiltway::sim::{self, Input, step};
use tiltway::stage::Stage;

use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use super::totals::medal_disc;
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::library::{CHARACTER_MEDALS, Unlocks};
use crate::game::platform::FrameClock;
use crate::game::play::{Character, Ghost, GhostRunner, HasPicture, RunFrame};
use crate::game::settings::{Comfort, Settings};
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::game::view;

const CARD_WIDTH: f32 = 112.0;
const NARROW_CARD_WIDTH: f32 = 64.0;
const CARD_GAP: f32 = 6.0;
/// Metres from one character to the next, as in the podium's file.
const SPACING: f64 = 1.25;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::Characters, show);
    app.add_observer(|chosen: On<BallChosen>, mut settings: ResMut<Settings>| settings.ball = chosen.0);
    app.add_systems(Update, present_podium.in_set(FrameSystems::Present));
}

#[derive(Component)]
#[require(HasPicture)]
pub struct CharacterSelect {
    podium: Arc<Stage>,
    /// It is stepped only so that time passes in the picture.
    state: sim::State,
    /// Ticks that have passed and are not stepped yet.
    fraction: f64,
    focused: Option<usize>,
    has_been_shown: bool,
}

impl Default for CharacterSelect {
    fn default() -> Self {
        let podium = Arc::new(view::podium());
        Self { state: sim::State::new(&podium), podium, fraction: 0.0, focused: None, has_been_shown: false }
    }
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
    if !select.has_been_shown {
        select.has_been_shown = true;
        menu.focus = WidgetId { row: 0, column: ball.unwrap_or(0) };
    }
    let medals = unlocks.campaign_totals().medals;
    let layout = menu.layout;
    select.focused = None;
    let cards: Vec<_> = menu.row(|menu| {
        let widget = |(index, &name): (usize, &&str)| {
            let lock = unlocks.character_lock(index);
            let choose = || match lock {
                Some(needed) => {
                    let missing = counted(needed - medals, "more medal", "more medals");
                    commands.trigger(Toast::new(format!("Win {missing} to play as {name} in every world.")));
                }
                None => commands.trigger(BallChosen(Some(index))),
            };
            menu.choosable(choose, |is_focused| {
                if is_focused {
                    select.focused = Some(index);
                }
                card(name, status(lock, medals, ball == Some(index), layout), is_focused, layout)
            })
        };
        names.iter().enumerate().map(widget).collect()
    });
    let own = menu.line(|| commands.trigger(BallChosen(None))).width(300.0).centred();
    let own = own.with(text("Each world's own", BODY, INK)).with_all(ball.is_none().then(|| badge("Chosen", MINT)));

    let cards = row().gap(CARD_GAP).with_all(cards);
    let body = column().gap(6.0).align(AlignItems::Center).with_all([row().height(150.0), cards, own]);
    let note = format!("You have won {}.", counted(medals, "medal", "medals"));
    menu.page("Characters", SKY, body, &note).fill(Color::NONE)
}

fn status(lock: Option<usize>, medals: usize, is_chosen: bool, layout: Layout) -> Element {
    match lock {
        Some(needed) if layout.is_narrow => {
            row().gap(3.0).with(medal_disc()).with(text(needed.to_string(), SMALL, INK))
        }
        Some(needed) => {
            let bar = meter(medals as f32 / needed as f32, TANGERINE).width(88.0).fill(SLATE);
            column().gap(2.0).align(AlignItems::Center).with(text(format!("Win {needed} medals"), SMALL, INK)).with(bar)
        }
        None if is_chosen && layout.is_narrow => badge("Chosen", MINT).pad(2.0, 0.0),
        None if is_chosen => badge("Chosen", MINT),
        None => text("Open", SMALL, SLATE),
    }
}

fn card_width(layout: Layout) -> f32 {
    if layout.is_narrow { NARROW_CARD_WIDTH } else { CARD_WIDTH }
}

fn card(name: &str, status: Element, is_focused: bool, layout: Layout) -> Element {
    let card =
        column().size(card_width(layout), 64.0).pad(0.0, 2.0).round(10.0).edge(INK, 2.0, 2.0).align(AlignItems::Center);
    let card = card.fill(if is_focused { SUN } else { CREAM }).scaled(if is_focused { 1.06 } else { 1.0 });
    card.with(text(name, if layout.is_narrow { SMALL } else { BODY }, INK)).with(status)
}

fn present_podium(
    mut commands: Commands,
    select: Single<(Entity, &mut CharacterSelect), With<Active>>,
    layout: Res<Layout>,
    comfort: Res<Comfort>,
    clock: FrameClock,
) {
    let (entity, select) = select.into_inner();
    let select = select.into_inner();
    if !comfort.reduced_motion {
        select.fraction += clock.seconds() / TICK;
    }
    while select.fraction >= 1.0 {
        step(&select.podium, &mut select.state, Input::default());
        select.fraction -= 1.0;
    }
    let eye = eye_over_cards(*layout, view::vertical_field_of_view(comfort.field_of_view, layout.window));
    let mut frame = RunFrame::still(&select.podium, &select.state, eye);
    let seconds = select.state.tick() as f32 * TICK as f32;
    for index in 0..CHARACTER_MEDALS.len() {
        let is_focused = select.focused == Some(index);
        let hop = if is_focused { 0.14 * (seconds * 5.0).sin().abs() } else { 0.0 };
        let across = index as f64 - (CHARACTER_MEDALS.len() - 1) as f64 / 2.0;
        let position = DVec3::new(across * SPACING, 0.5 + f64::from(hop), 0.0);
        let speed = if is_focused { 3.0 } else { 0.5 };
        let velocity = (eye.position - position).normalize() * speed;
        let runner = GhostRunner { character: Character::InOwnBall(index), velocity, down: DVec3::NEG_Y };
        frame.ghosts.push(Ghost { runner: Some(runner), ..Ghost::new(position, WHITE) });
    }
    commands.entity(entity).insert(frame);
}

/// The eye from which the characters are as far apart as their cards.
fn eye_over_cards(layout: Layout, field_of_view: f32) -> Eye {
    let units_a_metre = (card_width(layout) + CARD_GAP) / SPACING as f32;
    let distance = layout.window.y / 2.0 / units_a_metre / (field_of_view / 2.0).to_radians().tan();
    let target = DVec3::Y * 0.1;
    Eye::looking_at(target + DVec3::new(0.0, 0.18, 1.0) * f64::from(distance), target, DVec3::Y)
}

//! An arcade game's display, and the cards that stand over it.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::tally::{tally_card, time_figure};
use super::words::{grouped, stage_reached};
use crate::game::input::Active;
use crate::game::library::StageList;
use crate::game::platform::Storage;
use crate::game::play::arcade::{Arcade, ContinueGame, EndGame, Game, GiveUpTry, StageClear};
use crate::game::play::{Run, Session};
use crate::game::screens::cards::{Card, RatingPrompt, card, figure, pause_card};
use crate::game::screens::hud::Hud;
use crate::game::screens::loading::Loading;
use crate::game::screens::navigation::{Navigation, ScreenParams};
use crate::game::screens::online::BoardWidgets;
use crate::game::screens::screen::{AddScreen, Current, Screen};
use crate::game::settings::Settings;
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Arcade, Cards>();
    app.add_screen(Screen::Arcade, show);
}

impl ScreenParams for Arcade {
    const SCREEN: Screen = Screen::Arcade;
}

/// What the screen remembers of the cards that stand over the game.
#[derive(Component, Default)]
struct Cards {
    is_asking_to_end: bool,
    /// The one that was up in the last frame.
    latest: Option<CardKind>,
}

#[derive(Clone, Copy, PartialEq)]
enum CardKind {
    Pause,
    EndQuestion,
    Continue,
    Result,
}

impl Cards {
    /// The card that is due. A new one starts with the focus on its first button.
    fn choose(&mut self, arcade: &Arcade, session: &Session, menu: &mut Menu) -> Option<CardKind> {
        self.is_asking_to_end &= session.is_paused;
        let card = if session.has_results {
            Some(if arcade.result.is_some() { CardKind::Result } else { CardKind::Continue })
        } else if self.is_asking_to_end {
            Some(CardKind::EndQuestion)
        } else {
            session.is_paused.then_some(CardKind::Pause)
        };
        if card != self.latest {
            menu.focus = WidgetId::default();
        }
        self.latest = card;
        card
    }
}

/// Makes the screen that loads a stage of a game.
#[derive(SystemParam)]
pub struct GameLoader<'w> {
    settings: Res<'w, Settings>,
    storage: Res<'w, Storage>,
}

impl GameLoader<'_> {
    pub fn begin(&self, course: &Arc<StageList>, began: u64) -> Loading {
        let owned = course.clone();
        let more_time = self.settings.more_time;
        Loading::new(&course.name, async move || Arcade::begin(owned, began, more_time).await)
    }

    pub fn resume(&self, course: &Arc<StageList>, game: &Game) -> Loading {
        let owned = course.clone();
        let game = game.clone();
        let storage = self.storage.clone();
        let more_time = self.settings.more_time;
        Loading::new(&course.name, async move || Arcade::resume(owned, game, &storage, more_time).await)
    }

    fn next_stage(&self, arcade: &Arcade) -> Loading {
        let course = arcade.course.clone();
        let game = arcade.game.clone();
        let more_time = self.settings.more_time;
        let name = &game.stage(&arcade.course).name;
        Loading::new(name, async move || Arcade::next_stage(course, game, more_time).await)
    }
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    arcade: Single<(Entity, &Arcade, &mut Session, &mut Cards), With<Active>>,
    hud: Hud,
    mut rating: RatingPrompt,
    loader: GameLoader,
    boards: BoardWidgets,
) -> Element {
    let (entity, arcade, mut session, mut cards) = arcade.into_inner();
    let run = hud.run();
    let tally = arcade.cleared.as_ref().filter(|cleared| cleared.lines_counted.is_some());
    let has_hud = !session.has_results && tally.is_none();
    let shown = layer().with_all(has_hud.then(|| hud.show(&session, &menu, |_| standing(arcade, run))));
    let card = match cards.choose(arcade, &session, &mut menu) {
        Some(CardKind::Pause) => paused_card(&mut commands, &mut menu, &mut session, entity, arcade, &hud, &mut cards),
        Some(CardKind::EndQuestion) => end_card(&mut commands, &mut menu, entity, &mut cards),
        Some(CardKind::Continue) => continue_card(&mut commands, &mut menu, entity, &arcade.game),
        Some(CardKind::Result) => result_card(&mut commands, &mut menu, arcade, &boards),
        None => {
            if tally.is_some_and(StageClear::is_done) && arcade.result.is_none() {
                commands.replace_screen(loader.next_stage(arcade));
            }
            return shown.with_all(tally.map(|cleared| tally_card(arcade, cleared, &menu)));
        }
    };
    shown.with(card.beside(rating.show(&mut menu, &session.stage)).show(&menu))
}

/// The points, the lives and the time of the whole game.
fn standing(arcade: &Arcade, run: &Run) -> Vec<Element> {
    let game = &arcade.game;
    // The game takes in a try's time and points as it ends. The points are for the tally to tell.
    let is_at_stake = run.outcome().is_none() && !arcade.is_bonus;
    let time = game.time + if is_at_stake { run.state().time() } else { 0.0 };
    let untold = arcade.cleared.as_ref().map_or(0, |cleared| cleared.tally.total());
    let points = plate().with(text(format!("{} points", grouped(game.points - untold)), BODY, WHITE));
    let lives = plate().with(text("♥", BODY, CORAL)).with(text(game.lives.to_string(), BODY, WHITE));
    let mut lines = vec![row().gap(3.0).with(points).with(lives)];
    if arcade.is_bonus {
        lines.push(badge("Bonus stage", SUN));
    } else {
        let progress = format!("Stage {} of {} · {}", arcade.index + 1, arcade.course.stages.len(), clock(time));
        lines.push(plate().with(text(progress, SMALL, WHITE)));
    }
    if game.lives == 1 && is_at_stake {
        lines.push(badge("Last life", CORAL));
    }
    lines
}

fn paused_card(
    commands: &mut Commands,
    menu: &mut Menu,
    session: &mut Session,
    entity: Entity,
    arcade: &Arcade,
    hud: &Hud,
    cards: &mut Cards,
) -> Card {
    // A game that has just ended has nothing left to suspend.
    let leave = if arcade.result.is_some() { "Leave" } else { "Suspend and leave" };
    let can_give_up = Arcade::can_give_up(session, hud.run());
    pause_card(commands, menu, session, &hud.settings, leave, |commands, menu| {
        let mut parts = Vec::new();
        if can_give_up {
            let label = if arcade.is_bonus {
                "Leave the bonus stage"
            } else if arcade.game.lives > 1 {
                "Retry, for a life"
            } else {
                "Give up the last life"
            };
            parts.push(menu.button(label, || commands.trigger(GiveUpTry(entity))));
        }
        if arcade.result.is_none() {
            parts.push(menu.button("End the game", || cards.is_asking_to_end = true));
        }
        parts
    })
}

fn continue_card(commands: &mut Commands, menu: &mut Menu, entity: Entity, game: &Game) -> Card {
    let left = counted(game.continues_left as usize, "continue is", "continues are");
    let terms = format!("{left} left. You keep your points, and play this stage again with new lives.");
    let parts = [
        figure(&stage_reached(game), format!("{} points", grouped(game.points))),
        paragraph(terms, SMALL, INK, Justify::Left),
        menu.button("Continue", || commands.trigger(ContinueGame(entity))),
        menu.button("Suspend and leave", || commands.close_screen()),
        menu.button("End the game", || commands.trigger(EndGame(entity))),
    ];
    card("Continue?", SUN, parts)
}

fn end_card(commands: &mut Commands, menu: &mut Menu, entity: Entity, cards: &mut Cards) -> Card {
    if menu.take_cancel() {
        cards.is_asking_to_end = false;
    }
    let parts = [
        paragraph("Its score is kept, but it cannot be resumed.", SMALL, INK, Justify::Left),
        menu.button("No, go back", || cards.is_asking_to_end = false),
        menu.button("Yes, end it", || commands.trigger(EndGame(entity))),
    ];
    card("End this game?", WHITE, parts)
}

fn result_card(commands: &mut Commands, menu: &mut Menu, arcade: &Arcade, boards: &BoardWidgets) -> Card {
    commands.close_screen_on_cancel(menu);
    let game = &arcade.game;
    let is_cleared = game.is_finished();
    let mut parts = vec![text(short(&game.course_name, 24), BODY, INK), figure("Points", grouped(game.points))];
    if !is_cleared {
        parts.push(figure("Reached", stage_reached(game)));
    }
    parts.push(time_figure(arcade));
    parts.push(figure("Continues used", game.continues_used.to_string()));
    let result = arcade.result.as_ref();
    parts.extend(result.and_then(|result| result.place).map(|place| figure("In the table", format!("Number {place}"))));
    if is_cleared {
        parts.extend(boards.lines(game.edition.fingerprint, game.class()));
    }
    parts.push(menu.button("High scores", || commands.close_screen()));
    if result.is_some_and(|result| result.is_record) {
        card("Course record!", SUN, parts)
    } else if is_cleared {
        card("Course clear!", SUN, parts)
    } else {
        card("Game over", CORAL, parts)
    }
}

//! A time trial's display, its pause menu and its results.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::save::MedalTimes;
use tiltway::sim::Outcome;

use super::cards::{Aside, Card, RatingPrompt, card, pause_card};
use super::downloads::{DownloadReplay, download_chip};
use super::hints::hint_block;
use super::hud::{Hud, outcome_words};
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::online::BoardWidgets;
use super::results::Results;
use super::rivals::{ghost_widgets, rival_plate};
use super::screen::{AddScreen, Current, Screen};
use super::touch_buttons::buttons;
use crate::game::input::{Action, Active};
use crate::game::library::{StagedReplay, Unlocks};
use crate::game::platform::transfer::with_known_paths;
use crate::game::play::{Countdown, ReplayViewer, Restart, RivalKind, Run, Session, TimeTrial, Verdict};
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::online::api::Class;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::TimeTrial, show);
}

impl ScreenParams for TimeTrial {
    const SCREEN: Screen = Screen::TimeTrial;
}

const TOO_HEAVY: &str = "This stage is too heavy to play here. Tell its designer.";
/// What fits between the practice keys and the pause menu.
const PAUSED_HINT_WIDTH: f32 = 176.0;

/// What the player has won, on this device and on a server.
#[derive(SystemParam)]
struct Achievements<'w> {
    unlocks: Unlocks<'w>,
    boards: BoardWidgets<'w>,
}

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    trial: Single<(Entity, &TimeTrial), With<Active>>,
    hud: Hud,
    mut rating: RatingPrompt,
    achievements: Achievements,
) -> Element {
    let Achievements { unlocks, boards } = &achievements;
    let (entity, trial) = *trial;
    let run = hud.run();
    let is_racing = !session.is_paused && run.outcome().is_none();
    let corner = |_| if is_racing { targets(trial, run, unlocks) } else { Vec::new() };
    let mut shown = layer().with_all((!session.has_results).then(|| hud.show(&session, &menu, corner)));

    if session.has_results
        && let Some(verdict) = &trial.verdict
    {
        let age = hud.players().map(|(player, _)| player.seconds_since_done()).sum();
        let figures = Results { trial, verdict, stage: &session.stage, unlocks, boards, age }.show(&menu);
        let card = results_card(&mut commands, &mut menu, entity, trial, &session, verdict, &achievements);
        let too_heavy = run.state().passed_limit().map(|_| too_heavy());
        let card = card.beside([figures]).beside(too_heavy).beside(rewind_button(&menu, run));
        shown = shown.with(card.beside(rating.show(&mut menu, &session.stage)).show(&menu));
    } else if session.is_paused {
        let card = pause(&mut commands, &mut menu, entity, trial, &mut session, Class::of(run.marks()), &achievements);
        let card = card.beside(paused_hint(&session, &menu, &unlocks.settings)).beside([practice_keys(&menu)]);
        shown = shown.with(card.beside(rating.show(&mut menu, &session.stage)).show(&menu));
    }
    if let Some(problems) = &trial.problems {
        let problems = error_panel("The last good stage is still in play", &with_known_paths(&problems.to_string()));
        shown = shown.with(layer().pad(0.0, 8.0).align(AlignItems::Center).with(problems));
    }
    shown
}

/// The rivals with their gaps. Where none stands for them, the best medal that can still be won and the best time.
fn targets(trial: &TimeTrial, run: &Run, unlocks: &Unlocks) -> Vec<Element> {
    let rivals = &trial.rivals.racing;
    let mut plates: Vec<_> = rivals.iter().map(|rival| rival_plate(rival, run.stage(), &unlocks.settings)).collect();
    let medals = MedalTimes::of(run.stage());
    if !rivals.iter().any(|rival| matches!(rival.kind, RivalKind::Medal(_)))
        && let Some(within_reach) = medals.won_by(run.state().time())
        && let Some(time) = medals.time(within_reach)
    {
        plates.push(plate().with(medal(within_reach)).with(text(clock(time), SMALL, WHITE)));
    }
    if !rivals.iter().any(|rival| rival.kind == RivalKind::Best)
        && let Some(best) = trial.best_time(run, &unlocks.saves)
    {
        plates.push(plate().with(text(format!("Best {}", clock(best)), SMALL, WHITE)));
    }
    plates
}

fn pause(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    trial: &TimeTrial,
    session: &mut Session,
    class: Class,
    achievements: &Achievements,
) -> Card {
    let settings = &achievements.unlocks.settings;
    let stage = session.stage.clone();
    let ghost = trial.rivals.racing.first().map(|rival| staged(trial, session, &rival.replay));
    pause_card(commands, menu, session, settings, leave_label(trial), |commands, menu| {
        let mut parts = vec![menu.row(|menu| {
            let retry = retry_button(commands, menu, entity);
            let board = achievements.boards.board_button(commands, menu, &stage, class);
            row().gap(4.0).with(retry.grow()).with_all(board.map(Element::grow))
        })];
        parts.extend(ghost_widgets(commands, menu, trial, settings));
        if let Some(ghost) = ghost {
            parts.push(menu.button("Watch the ghost", || watch(commands, ghost)));
        }
        parts
    })
}

fn paused_hint(session: &Session, menu: &Menu, settings: &Settings) -> Option<Aside> {
    let width = if menu.layout.is_for_fingers { 290.0 } else { PAUSED_HINT_WIDTH };
    let content = hint_block(&session.stage, menu, settings)?.widest(width);
    Some(Aside { place: layer().pad(186.0, 70.0).align(AlignItems::Start), content })
}

fn too_heavy() -> Aside {
    let place = layer().pad(20.0, 8.0).align(AlignItems::End).justify(JustifyContent::End);
    Aside { place, content: plate().widest(290.0).with(paragraph(TOO_HEAVY, SMALL, WHITE, Justify::Center)) }
}

/// The way back into a run that was lost, for a touchscreen.
fn rewind_button(menu: &Menu, run: &Run) -> Option<Aside> {
    let is_offered = menu.is_touched() && run.outcome() != Some(Outcome::Goal);
    is_offered.then(|| Aside { place: layer(), content: menu.prompt(Action::Rewind, "Hold to rewind") })
}

fn practice_keys(menu: &Menu) -> Aside {
    let key =
        |action: Action| row().gap(5.0).with(keycap(&menu.names.of(action))).with(text(action.label(), SMALL, WHITE));
    let keys = if menu.is_touched() {
        vec![buttons(menu, &[Action::Save, Action::Load]).centred()]
    } else {
        [Action::Rewind, Action::Slow, Action::Save, Action::Load].map(key).into()
    };
    let list = column().gap(3.0).pad(0.0, 3.0).with(text("Practice (sets no record)", SMALL, SUN)).with_all(keys);
    Aside { place: layer().pad(8.0, 0.0).centred().align(AlignItems::Start), content: plate().with(list) }
}

fn results_card(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    trial: &TimeTrial,
    session: &Session,
    verdict: &Verdict,
    achievements: &Achievements,
) -> Card {
    let Achievements { unlocks, boards } = achievements;
    // With no stage select to go back to, a stray Escape would quit the game.
    if trial.slot.is_some() {
        commands.close_screen_on_cancel(menu);
    }
    let outcome = verdict.replay.header.outcome.unwrap_or(Outcome::Fall);
    let mut parts = Vec::new();
    if outcome == Outcome::Goal
        && let Some(next) = trial.slot.as_ref().and_then(|slot| unlocks.next_stage(slot))
    {
        let go_on = || commands.replace_screen(Loading::time_trial(next, &unlocks.settings));
        parts.push(menu.button("Next stage", go_on));
    }
    parts.push(retry_button(commands, menu, entity));
    parts.extend(boards.results_row(commands, menu, entity, &session.stage, Class::of(verdict.replay.header.marks)));
    parts.push(menu.row(|menu| {
        let watch = menu.button("Watch the replay", || watch(commands, staged(trial, session, &verdict.replay)));
        let download = download_chip(commands, menu, DownloadReplay::Run(verdict.replay.clone()));
        row().gap(4.0).with(watch.pad(0.0, 0.0).grow()).with_all(download)
    }));
    parts.extend(ghost_widgets(commands, menu, trial, &unlocks.settings));
    parts.push(menu.button(leave_label(trial), || commands.close_screen()));
    if verdict.is_record {
        return card("New record!", SUN, parts);
    }
    let (heading, colour) = outcome_words(outcome);
    card(heading, colour, parts)
}

fn retry_button(commands: &mut Commands, menu: &mut Menu, entity: Entity) -> Element {
    menu.button("Retry", || commands.trigger(Restart { entity, countdown: Countdown::Short }))
}

fn leave_label(trial: &TimeTrial) -> &'static str {
    if trial.slot.is_some() { "Stage select" } else { "Leave" }
}

fn staged(trial: &TimeTrial, session: &Session, replay: &Arc<Replay>) -> StagedReplay {
    StagedReplay { entry: trial.entry.clone(), stage: session.stage.clone(), replay: replay.clone(), report: None }
}

fn watch(commands: &mut Commands, staged: StagedReplay) {
    let name = staged.stage.name.clone();
    commands.open_screen(Loading::quick(&name, async move || ReplayViewer::new_pausing(staged).await));
}

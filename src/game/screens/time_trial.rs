//! A time trial's display, its pause menu and its results.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::replay::Replay;
use tiltway::sim::Outcome;

use super::cards::{RatingPrompt, card, figure, pause_card};
use super::hud::{Hud, mark_badges, outcome_words};
use super::loading::Loading;
use super::navigation::{Navigation, ScreenParams};
use super::screen::{AddScreen, Current, Screen};
use crate::game::input::{Action, Active};
use crate::game::library::{StageFacts, StagedReplay, Unlocks};
use crate::game::play::{Countdown, ReplayViewer, Restart, Run, Session, TimeTrial, Verdict, may_set_record};
use crate::game::saves::Saves;
use crate::game::settings::{GhostChoice, Settings};
use crate::game::ui::*;

pub(super) fn plugin(app: &mut App) {
    app.add_screen(Screen::TimeTrial, show);
    app.add_observer(|chosen: On<GhostChosen>, mut settings: ResMut<Settings>| settings.ghost = chosen.0);
}

impl ScreenParams for TimeTrial {
    const SCREEN: Screen = Screen::TimeTrial;
}

const TOO_HEAVY: &str = "This stage is too heavy to play here. Tell its designer.";

#[derive(Event)]
struct GhostChosen(GhostChoice);

fn show(
    mut commands: Commands,
    mut menu: Current<Menu>,
    mut session: Current<Session>,
    trial: Single<(Entity, &TimeTrial), With<Active>>,
    hud: Hud,
    mut rating: RatingPrompt,
    unlocks: Unlocks,
) -> Element {
    let (entity, trial) = *trial;
    let run = hud.run();
    let is_racing = !session.is_paused && run.outcome().is_none();
    let corner = |_| if is_racing { targets(trial, run, &unlocks.saves) } else { Vec::new() };
    let mut shown = layer().with(hud.show(&session, &menu, corner));

    if session.has_results
        && let Some(verdict) = &trial.verdict
    {
        let card = results(&mut commands, &mut menu, entity, trial, &session, verdict, &unlocks);
        let card = card.with_all(run.state().passed_limit().map(|_| text(TOO_HEAVY, SMALL, INK)));
        shown = shown.with(card.with_all(rating.show(&mut menu, &session.stage)));
    } else if session.is_paused {
        let card = pause(&mut commands, &mut menu, entity, trial, &mut session, &unlocks.settings);
        shown = shown.with(card.with_all(rating.show(&mut menu, &session.stage)).with(practice_keys(&menu)));
    }
    if let Some(problems) = &trial.problems {
        let problems = error_panel("The last good stage is still in play", &problems.to_string());
        shown = shown.with(layer().pad(0.0, 8.0).align(AlignItems::Center).with(problems));
    }
    shown
}

/// The best medal that the run can still win, the best time, and the gap to the ghost.
fn targets(trial: &TimeTrial, run: &Run, saves: &Saves) -> Vec<Element> {
    let mut plates = Vec::new();
    let facts = StageFacts::of(run.stage());
    if let Some(times) = facts.medals
        && let Some(rank) = facts.medal(run.state().time())
    {
        plates.push(plate().with(medal(rank)).with(text(clock(times[rank]), SMALL, WHITE)));
    }
    if let Some(best) = trial.best_time(run, saves) {
        plates.push(plate().with(text(format!("Best {}", clock(best)), SMALL, WHITE)));
    }
    if trial.rival.replay.is_some() {
        let (gap, colour) = gap(trial.rival.gap);
        plates.push(plate().with(text("Ghost", SMALL, WHITE)).with(text(gap, BODY, colour)));
    }
    plates
}

fn pause(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    trial: &TimeTrial,
    session: &mut Session,
    settings: &Settings,
) -> Element {
    let ghost = trial.rival.replay.as_ref().map(|replay| staged(trial, session, replay));
    pause_card(commands, menu, session, leave_label(trial), |commands, menu| {
        let mut parts = vec![retry_button(commands, menu, entity)];
        if !trial.rival.is_picked {
            let mut choice = settings.ghost;
            parts.push(menu.choice("Ghost", &mut choice, &GhostChoice::NAMED));
            if choice != settings.ghost {
                commands.trigger(GhostChosen(choice));
            }
        }
        if let Some(ghost) = ghost {
            parts.push(menu.button("Watch the ghost", || watch(commands, ghost)));
        }
        parts
    })
}

fn practice_keys(menu: &Menu) -> Element {
    let key =
        |action: Action| row().gap(5.0).with(keycap(&menu.names.of(action))).with(text(action.label(), SMALL, WHITE));
    let keys = [Action::Rewind, Action::Slow, Action::Save, Action::Load].map(key);
    let list = column().gap(3.0).pad(0.0, 3.0).with(text("Practice (sets no record)", SMALL, SUN)).with_all(keys);
    layer().pad(8.0, 0.0).centred().align(AlignItems::Start).with(plate().with(list))
}

fn results(
    commands: &mut Commands,
    menu: &mut Menu,
    entity: Entity,
    trial: &TimeTrial,
    session: &Session,
    verdict: &Verdict,
    unlocks: &Unlocks,
) -> Element {
    // With no stage select to go back to, a stray Escape would quit the game.
    if trial.slot.is_some() {
        commands.close_screen_on_cancel(menu);
    }
    let outcome = verdict.replay.header.outcome.unwrap_or(Outcome::Fall);
    let mut parts = Vec::new();
    if outcome == Outcome::Goal {
        parts.extend(goal_figures(verdict, StageFacts::of(&session.stage)));
        if let Some(next) = trial.slot.as_ref().and_then(|slot| unlocks.next_stage(slot)) {
            let go_on = || commands.replace_screen(Loading::time_trial(next, &unlocks.settings));
            parts.push(menu.button("Next stage", go_on));
        }
    }
    parts.push(retry_button(commands, menu, entity));
    parts.push(menu.button("Watch the replay", || watch(commands, staged(trial, session, &verdict.replay))));
    parts.push(menu.button(leave_label(trial), || commands.close_screen()));
    if verdict.is_record {
        return card("New record!", SUN, parts);
    }
    let (heading, colour) = outcome_words(outcome);
    card(heading, colour, parts)
}

/// The time and its medal, the record that it was up against, and the time for the next medal.
fn goal_figures(verdict: &Verdict, facts: StageFacts) -> Vec<Element> {
    let header = &verdict.replay.header;
    let counts = may_set_record(header);
    let rank = facts.medal(header.time).filter(|_| counts);
    let won = rank.map(|rank| {
        let (name, _) = MEDALS[rank];
        row().gap(9.0).with(medal(rank).scaled(1.3)).with(text(name, BODY, INK))
    });
    let mut parts = vec![
        row().gap(14.0).centred().with(text(clock(header.time), HEADING, INK)).with_all(won),
        row().gap(4.0).centred().with_all(mark_badges(header.marks)),
    ];
    if let Some(previous) = verdict.previous_best {
        let label = if verdict.is_record { "Old best" } else { "Best" };
        let (gap, colour) = gap(header.time - previous);
        parts.push(figure(label, clock(previous)).with(badge(&gap, colour)));
    }
    if counts
        && let Some(times) = facts.medals
        && let Some(next_rank) = rank.unwrap_or(MEDALS.len()).checked_sub(1)
    {
        let (name, _) = MEDALS[next_rank];
        parts.push(figure(&format!("For {}", name.to_lowercase()), clock(times[next_rank])));
    }
    parts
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
    commands.open_screen(Loading::quick(&name, || ReplayViewer::new(staged)));
}

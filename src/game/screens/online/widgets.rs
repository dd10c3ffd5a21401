//! What the pause menu and the results show of a board: the rank, and the way to race the ghost just above.

use std::error::Error;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde_json::json;
use tiltway::replay::Replay;
use tiltway::stage::Stage;

use super::board::BoardPage;
use super::invitation::ask_to_join;
use super::request::{Request, note, sentence};
use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::json_events::JsonEvents;
use crate::game::online::{Online, Ranks, RunStatus, Sender};
use crate::game::play::{Countdown, Restart, Session, TimeTrial};
use crate::game::screens::navigation::Navigation;
use crate::game::toast::Toast;
use crate::game::ui::*;
use crate::online::api::{Class, Entry, Receipt};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, begin_challenge.in_set(FrameSystems::MoveFocus));
}

#[derive(SystemParam)]
pub struct BoardWidgets<'w> {
    online: Res<'w, Online>,
    ranks: Res<'w, Ranks>,
    sender: Res<'w, Sender>,
}

/// On a time trial whose player has asked to race an entry, while its ghost is fetched.
#[derive(Component)]
struct Challenge {
    entry: Entry,
    ghost: Request<Replay>,
}

impl BoardWidgets<'_> {
    /// What came of the latest goal on a stage, or the latest clear of a course.
    pub fn lines(&self, fingerprint: u64, class: Class) -> Vec<Element> {
        let Some(status) = self.ranks.get(fingerprint, class) else { return Vec::new() };
        let line = |label: &str, words: String| {
            row().gap(5.0).with_all([text(label, SMALL, SLATE), space(), text(words, BODY, INK)])
        };
        match status {
            RunStatus::Ranked(receipt) => {
                let label = if class == Class::Plain { "Online rank" } else { "Assisted rank" };
                let mut lines = vec![line(label, format!("{} of {}", receipt.rank, receipt.count))];
                lines.extend(receipt.daily_rank.map(|rank| line("Today's rank", rank.to_string())));
                lines
            }
            RunStatus::Awaited if self.sender.trouble.is_some() => {
                vec![note("The server is away. Your run will be sent later.")]
            }
            RunStatus::Awaited => vec![note("Sending your run…")],
            RunStatus::NoBoard => vec![note("The server has no board for this.")],
            RunStatus::Refused(cause) => vec![note(&sentence(short(cause, 90)))],
        }
    }

    /// There is none unless the player has joined a server.
    pub fn board_button(
        &self,
        commands: &mut Commands,
        menu: &mut Menu,
        stage: &Arc<Stage>,
        class: Class,
    ) -> Option<Element> {
        self.online
            .has_joined()
            .then(|| menu.button("Board", || commands.open_screen(BoardPage::of_stage(stage, class))))
    }

    /// The row of a time trial's results. It is there before the rank is, so that the focus does not jump.
    pub fn results_row(
        &self,
        commands: &mut Commands,
        menu: &mut Menu,
        trial: Entity,
        stage: &Arc<Stage>,
        class: Class,
    ) -> Option<Element> {
        if !self.online.has_joined() {
            self.online.unanswered_offer()?;
            return Some(menu.button("Join the board", || ask_to_join(commands, &self.online)));
        }
        let above = self.receipt(stage.fingerprint(), class).and_then(|receipt| receipt.above.as_ref());
        Some(menu.row(|menu| {
            let race = above.map(|entry| {
                menu.button(&format!("Race {}", short(&entry.name, 12)), || self.challenge(commands, trial, entry))
            });
            let buttons = race.into_iter().chain(self.board_button(commands, menu, stage, class));
            row().gap(4.0).with_all(buttons.map(|button| button.pad(4.0, 0.0).grow()))
        }))
    }

    fn receipt(&self, fingerprint: u64, class: Class) -> Option<&Receipt> {
        match self.ranks.get(fingerprint, class)? {
            RunStatus::Ranked(receipt) => Some(receipt),
            _ => None,
        }
    }

    fn challenge(&self, commands: &mut Commands, trial: Entity, entry: &Entry) {
        let Some(client) = self.online.client() else { return };
        let run = entry.run.clone();
        let ghost = Request::new(async move || -> Result<_, Box<dyn Error>> {
            Ok(Replay::from_bytes(&client.ghost(&run, 0).await?)?)
        });
        commands.entity(trial).insert(Challenge { entry: entry.clone(), ghost });
    }
}

fn begin_challenge(
    mut commands: Commands,
    trial: Single<(Entity, &mut TimeTrial, &Session, &mut Challenge), With<Active>>,
    events: Res<JsonEvents>,
) {
    let (entity, mut trial, session, mut challenge) = trial.into_inner();
    let Some(ghost) = challenge.ghost.take() else { return };
    commands.entity(entity).remove::<Challenge>();
    match ghost {
        Ok(ghost) => {
            let Entry { player, name, time, .. } = &challenge.entry;
            trial.rivals.pick(Arc::new(ghost), name);
            events.print(json!({"event": "racing", "player": player, "time": time}));
            // A player who grew tired of waiting has retried already, and keeps that run.
            if session.has_results {
                commands.trigger(Restart { entity, countdown: Countdown::Short });
            }
        }
        Err(failure) => commands.trigger(Toast::new(failure)),
    }
}

//! A stage's hint, which leaves the display once it has been up long enough to be read.

use std::collections::HashMap;

use bevy::prelude::*;
use tiltway::stage::Stage;

use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::platform::FrameClock;
use crate::game::play::arcade::Arcade;
use crate::game::play::{Phase, Players, Race, Run, Session, TimeTrial};
use crate::game::settings::Settings;
use crate::game::ui::*;

const LONGEST: usize = 200;
const SHORTEST_SECONDS: f64 = 3.0;
const LETTERS_READ_A_SECOND: f64 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HintsRead>();
    app.add_systems(Update, time_reading.in_set(FrameSystems::Follow));
}

/// The seconds for which each hint has been up since the game started, by its text.
#[derive(Resource, Default)]
pub struct HintsRead(HashMap<String, f64>);

impl HintsRead {
    pub fn is_read(&self, stage: &Stage) -> bool {
        let letters = stage.hint.chars().take(LONGEST).count();
        let needed = SHORTEST_SECONDS + letters as f64 / LETTERS_READ_A_SECOND;
        self.0.get(&stage.hint).is_some_and(|&seconds| seconds >= needed)
    }
}

/// The modes whose screens show the display.
type WithHud = Or<(With<TimeTrial>, With<Arcade>, With<Race>)>;

fn time_reading(
    session: Single<(&Session, &Players), (With<Active>, WithHud)>,
    runs: Query<&Run>,
    mut read: ResMut<HintsRead>,
    settings: Res<Settings>,
    clock: FrameClock,
) -> Result {
    let (session, players) = *session;
    let is_shown = match session.phase {
        Phase::Preparing => false,
        Phase::FlyOver { .. } => true,
        // A split screen has no room for it.
        Phase::Countdown { .. } | Phase::Rolling | Phase::Frozen => {
            players.len() == 1 && runs.get(players.first())?.outcome().is_none()
        }
    };
    if is_shown && settings.hints && !session.is_paused && !session.has_results {
        *read.0.entry(session.stage.hint.clone()).or_default() += clock.seconds();
    }
    Ok(())
}

/// None if the stage has no hint, or the player wants none.
pub fn hint_block(stage: &Stage, menu: &Menu, settings: &Settings) -> Option<Element> {
    if stage.hint.is_empty() || !settings.hints {
        return None;
    }
    let words = paragraph(menu.names.hint(&short(&stage.hint, LONGEST)), SMALL, INK, Justify::Center);
    Some(block(CREAM).widest(400.0).pad(10.0, 4.0).with(words))
}

//! A stage's hint, which leaves the display once it has been up long enough to be read.

use std::collections::HashMap;

use bevy::prelude::*;
use tiltway::stage::Stage;

use crate::game::FrameSystems;
use crate::game::input::Active;
use crate::game::platform::FrameClock;
use crate::game::play::{Phase, Session};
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

fn time_reading(
    session: Single<&Session, With<Active>>,
    mut read: ResMut<HintsRead>,
    settings: Res<Settings>,
    clock: FrameClock,
) {
    if settings.hints && session.phase != Phase::Preparing && !session.is_paused && !session.has_results {
        *read.0.entry(session.stage.hint.clone()).or_default() += clock.seconds();
    }
}

/// None if the stage has no hint, or the player wants none.
pub fn hint_block(stage: &Stage, menu: &Menu, settings: &Settings) -> Option<Element> {
    if stage.hint.is_empty() || !settings.hints {
        return None;
    }
    let words = paragraph(menu.names.hint(&short(&stage.hint, LONGEST)), SMALL, INK, Justify::Center);
    Some(block(CREAM).widest(400.0).pad(10.0, 4.0).with(words))
}

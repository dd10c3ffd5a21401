//! The playtest log, which is kept only while the tester agrees.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tiltway::playtest::{self, Activity, Entry, Log, Tester};
use tiltway::stage::Stage;

use crate::game::attempt::Attempt;
use crate::game::input::{Control, Controls};
use crate::game::library::key;
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::ui::*;
use crate::shipped::BUILD;

const DIGITS: [KeyCode; 5] = [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5];

/// Part of the settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Consent {
    pub keeps_log: bool,
    /// From the first time that they were asked.
    pub tester: Option<Tester>,
}

/// The ratings given since the game started, by the stage's key.
#[derive(Resource, Default)]
pub struct Ratings(HashMap<String, u8>);

impl Consent {
    /// Who to log for, if anyone.
    pub fn tester(&self) -> Option<&Tester> {
        self.tester.as_ref().filter(|_| self.keeps_log)
    }
}

pub(super) fn log(saves: &Saves) -> Log {
    Log::at(saves.home.join("playtest.jsonl"))
}

fn append(
    saves: &Saves,
    tester: &Tester,
    stage: &Arc<Stage>,
    deed: impl FnOnce(&Stage) -> Option<Activity> + Send + 'static,
) {
    let (log, tester, stage) = (log(saves), tester.clone(), stage.clone());
    saves.write(move || {
        let error = log.append(&Entry::new(&tester, BUILD, &stage, deed(&stage)?)).err()?;
        Some(format!("The playtest log could not be written: {error}."))
    });
}

pub fn log_attempts(mut attempts: MessageReader<Attempt>, settings: Res<Settings>, saves: Res<Saves>) {
    for Attempt { stage, replay, .. } in attempts.read() {
        if let (Some(tester), replay) = (settings.playtest.tester(), replay.clone()) {
            append(&saves, tester, stage, move |stage| playtest::Attempt::of(stage, &replay).map(Activity::Attempt));
        }
    }
}

/// A row of marks from 1 to 5 to put beside a card, if the log is on. The number keys work it too.
pub fn rating(world: &mut World, menu: &mut Menu, stage: &Arc<Stage>) -> Option<Element> {
    let tester = world.resource::<Settings>().playtest.tester()?.clone();
    let (key, controls) = (key(stage.id.as_deref(), &stage.name), world.resource::<Controls>());
    let unbound = controls.control.filter(|_| controls.press.is_none());
    let mut chosen = (1..).zip(DIGITS).find(|&(_, digit)| unbound == Some(Control::Key(digit))).map(|(mark, _)| mark);
    let given = world.resource::<Ratings>().0.get(&key).copied();
    let marks = menu.row(|menu| {
        let colour = |mark| if Some(mark) <= given { MINT } else { WHITE };
        [1, 2, 3, 4, 5].map(|mark| menu.chip(&mark.to_string(), colour(mark), || chosen = Some(mark)))
    });
    if let Some(mark) = chosen.filter(|_| chosen != given) {
        world.resource_mut::<Ratings>().0.insert(key, mark);
        append(world.resource(), &tester, stage, move |_| Some(Activity::Rating(mark)));
    }
    let question = text(if given.is_some() { "Thank you!" } else { "How much fun is this stage?" }, SMALL, WHITE);
    let scale = row().gap(3.0).with(text("None", SMALL, WHITE)).with_all(marks).with(text("Lots", SMALL, WHITE));
    let both = plate().with(column().gap(2.0).pad(0.0, 2.0).align(AlignItems::Center).with(question).with(scale));
    Some(layer().pad(120.0, 8.0).align(AlignItems::Start).justify(JustifyContent::End).with(both))
}

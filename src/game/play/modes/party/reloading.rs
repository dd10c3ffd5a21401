//! Starts a round again when its stage's files are saved.

use std::sync::Arc;

use bevy::prelude::*;
use serde_json::json;
use tiltway::party::SetupError;
use tiltway::stage::Stage;

use super::round::{NewRound, PartyRound, RoundError};
use super::series::Series;
use crate::game::json_events::JsonEvents;
use crate::game::play::frame::Shown;
use crate::game::play::session::{Countdown, Session};
use crate::game::toast::Toast;

/// It goes on under a menu, so that a designer sees each save whatever is open.
pub fn take_reloaded_stage(
    mut commands: Commands,
    round: Single<(Entity, &mut PartyRound, &Session), With<Shown>>,
    events: Res<JsonEvents>,
) {
    let (entity, round, session) = round.into_inner();
    let round = round.into_inner();
    let Some(reloader) = &mut round.reloader else { return };
    if let Some(error) = reloader.watcher.take_error() {
        commands.trigger(Toast::new(error.to_string()));
    }
    if reloader.take_change() {
        let series = round.series.clone();
        reloader.reload(async move |stage| begin_again(stage, series).await);
    }
    let Some(reloaded) = reloader.poll() else { return };
    match reloaded.map_err(RoundError::from).and_then(|new| Ok(new?)) {
        Ok(mut new) => {
            events.print(json!({"event": "loaded", "name": new.session.stage.name}));
            new.round.reloader = round.reloader.take();
            new.session.count_down(Countdown::Short);
            new.session.is_paused = session.is_paused;
            commands.entity(entity).remove::<PartyRound>().insert(new);
        }
        Err(problem) => {
            events.print(json!({"event": "error", "message": problem.to_string()}));
            round.problem = Some(problem);
        }
    }
}

/// An arena that no longer has the round's mode is played in its first one.
async fn begin_again(stage: Arc<Stage>, mut series: Series) -> Result<NewRound, SetupError> {
    let is_solo = series.is_solo();
    let fixture = series.fixture_mut();
    fixture.entry = fixture.entry.reloaded(&stage);
    if let Some(&first) = stage.party.modes.first()
        && !stage.party.modes.contains(&fixture.mode)
        && !is_solo
    {
        fixture.mode = first;
    }
    NewRound::on(stage, series).await
}

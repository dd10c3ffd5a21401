//! The playtest log, which is kept only while the tester agrees.

use bevy::prelude::*;
use tiltway::playtest::{Activity, Attempt, Entry};

use crate::game::FrameSystems;
use crate::game::online::Online;
use crate::game::platform::{Replies, Storage};
use crate::game::play::RecordedRun;
use crate::game::screens::StageRated;
use crate::game::settings::Settings;
use crate::shipped::BUILD;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, log_runs.in_set(FrameSystems::Save));
    app.add_observer(log_rating);
}

/// Races are left out, since the game cannot tell which seat is the tester's.
fn log_runs(
    mut recorded: MessageReader<RecordedRun>,
    settings: Res<Settings>,
    online: Res<Online>,
    storage: Res<Storage>,
) {
    let is_sent = online.account().inbox.is_some();
    for run in recorded.read().filter(|run| !run.is_of_a_race).cloned() {
        let Some(tester) = settings.playtest.tester().cloned() else { continue };
        storage.queue(move |storage, replies| {
            if let Some(attempt) = Attempt::of(&run.stage, &run.replay) {
                append(storage, &Entry::new(&tester, BUILD, &run.stage, Activity::Attempt(attempt)), is_sent, replies);
            }
        });
    }
}

fn log_rating(rated: On<StageRated>, settings: Res<Settings>, online: Res<Online>, storage: Res<Storage>) {
    let is_sent = online.account().inbox.is_some();
    let Some(tester) = settings.playtest.tester().cloned() else { return };
    let stage = rated.stage.clone();
    let activity = Activity::Rating(rated.rating);
    storage.queue(move |storage, replies| {
        append(storage, &Entry::new(&tester, BUILD, &stage, activity), is_sent, replies)
    });
}

fn append(storage: &Storage, entry: &Entry, is_sent: bool, replies: &mut Replies) {
    let spooled = if is_sent { storage.spool().add_to_log(entry) } else { Ok(()) };
    if let Err(error) = storage.append_to_log(entry).and(spooled) {
        replies.notify(format!("The playtest log could not be written: {error}."));
    }
}

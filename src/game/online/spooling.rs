//! Puts in the spool each goal, each course that is cleared, and on joining a server the player's records.

use std::io;

use bevy::prelude::*;
use tiltway::pausing::pause;
use tiltway::replay::Replay;

use super::account::{Online, PlayerChanged};
use super::ranks::{Ranks, RunStatus};
use super::sending::ItemSpooled;
use super::stages::course_digest;
use crate::game::FrameSystems;
use crate::game::library::Library;
use crate::game::platform::{Replies, Storage};
use crate::game::play::arcade::{CourseCleared, Game};
use crate::game::play::{RecordedRun, may_set_record};
use crate::game::saves::Saves;
use crate::online::api::{Class, Submission};
use crate::online::{Digest, SpooledRun, Subject};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, spool_goals.in_set(FrameSystems::Save));
    app.add_observer(spool_course);
    app.add_observer(spool_records);
    app.add_observer(start_afresh);
}

/// Asks for the replay of each of the player's records to be sent.
#[derive(Event)]
pub struct SendRecords;

fn start_afresh(_: On<PlayerChanged>, mut commands: Commands, mut ranks: ResMut<Ranks>) {
    ranks.clear();
    commands.trigger(SendRecords);
}

/// A race is left out, since any of its seats may be a guest's.
fn spool_goals(
    mut recorded: MessageReader<RecordedRun>,
    online: Res<Online>,
    storage: Res<Storage>,
    mut ranks: ResMut<Ranks>,
) {
    let counts = |run: &&RecordedRun| online.has_joined() && !run.is_of_a_race && may_set_record(&run.replay.header);
    for RecordedRun { stage, replay, .. } in recorded.read().filter(counts).cloned() {
        ranks.set(replay.header.fingerprint, Class::of(replay.header.marks), RunStatus::Awaited);
        storage.queue(move |storage, replies| {
            let run = SpooledRun::of_stage(Subject::Digest(Digest::of_stage(&stage)), Replay::clone(&replay));
            announce(storage.spool().add_run(&run), replies);
        });
    }
}

fn spool_course(
    cleared: On<CourseCleared>,
    online: Res<Online>,
    library: Res<Library>,
    storage: Res<Storage>,
    mut ranks: ResMut<Ranks>,
) {
    let game = cleared.0.clone();
    let course = library.lists().find(|list| list.key() == game.course_key && list.edition() == Some(game.edition));
    let Some(course) = course.cloned().filter(|_| online.has_joined()) else { return };
    // A game that an earlier release suspended has no names of its earlier replays.
    if game.clears.len() != game.splits.iter().flatten().count() {
        return;
    }
    ranks.set(game.edition.fingerprint, game.class(), RunStatus::Awaited);
    storage.queue_prepared(
        async move || course_digest(&course).await,
        move |digest, storage, replies| {
            let run = digest.map_err(io::Error::other).and_then(|digest| spooled_game(&game, digest, storage));
            announce(run.and_then(|run| storage.spool().add_run(&run)), replies);
        },
    );
}

fn spooled_game(game: &Game, course: Digest, storage: &Storage) -> io::Result<SpooledRun> {
    let mut replays = Vec::new();
    for name in &game.clears {
        let mut replay = storage.read_replay(&storage.replays_folder().join(name)).map_err(io::Error::other)?;
        // The assist may have been on only for a try that failed.
        replay.header.marks.assisted |= game.assisted;
        replays.push(replay);
    }
    let lost_time = game.time - replays.iter().map(|replay| replay.header.time).sum::<f64>();
    Ok(SpooledRun {
        subject: Subject::Digest(course),
        fingerprint: game.edition.fingerprint,
        class: game.class(),
        time: game.time,
        submission: Submission::new(replays, lost_time.max(0.0)),
    })
}

fn spool_records(_: On<SendRecords>, online: Res<Online>, saves: Res<Saves>, storage: Res<Storage>) {
    if !online.has_joined() {
        return;
    }
    // The names sort by date, and what is spooled last is sent first.
    let names = std::collections::BTreeSet::from_iter(saves.records().replays().map(String::from));
    let reader = storage.clone();
    let read_all = async move || {
        let mut runs = Vec::new();
        for name in names {
            pause().await;
            let Ok(replay) = reader.read_replay(&reader.replays_folder().join(name)) else { continue };
            runs.push(SpooledRun::of_stage(Subject::Fingerprint(replay.header.fingerprint), replay));
        }
        runs
    };
    storage.queue_prepared(read_all, |runs, storage, replies| {
        announce(runs.iter().try_for_each(|run| storage.spool().add_run(run)), replies);
    });
}

fn announce(spooled: io::Result<()>, replies: &mut Replies) {
    if let Err(error) = spooled {
        replies.notify(format!("The run cannot be kept for the server: {error}."));
    }
    replies.trigger(ItemSpooled);
}

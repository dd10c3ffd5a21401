//! Brings records up to date in the background.
//!
//! A record of older physics stays current if its replay still holds. Each current record is then awarded what it
//! wins on the stage as it is now, since a medal's time may have been eased.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::save::{Progress, Record, Records};

use super::catalogue::Library;
use super::entry::StageEntry;
use crate::game::FrameSystems;
use crate::game::platform::{Storage, Task};
use crate::game::saves::Saves;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Renewing>();
    app.add_observer(begin_renewal);
    app.add_observer(offer_renewed);
    app.add_systems(Startup, renew_library);
    app.add_systems(Update, finish_renewals.in_set(FrameSystems::Receive));
}

/// Asks for the records of these stages to be renewed. They change some frames later.
#[derive(Event)]
pub struct RenewRecords(pub Vec<Arc<StageEntry>>);

/// Records of the present edition, each with its stage's key and what it wins.
#[derive(Event)]
struct Renewed(Vec<(String, Record, Progress)>);

#[derive(Resource, Default)]
struct Renewing(Vec<Task<Renewed>>);

fn renew_library(mut commands: Commands, library: Res<Library>) {
    commands.trigger(RenewRecords(library.stages().cloned().collect()));
}

fn begin_renewal(asked: On<RenewRecords>, saves: Res<Saves>, storage: Res<Storage>, mut renewing: ResMut<Renewing>) {
    let cleared: Vec<_> = asked.0.iter().filter(|entry| saves.records().is_cleared(&entry.key)).cloned().collect();
    if !cleared.is_empty() {
        let records = saves.records().clone();
        let storage = Storage::clone(&storage);
        renewing.0.push(Task::pausing(async move || renew(&cleared, &records, &storage).await));
    }
}

async fn renew(entries: &[Arc<StageEntry>], records: &Records, storage: &Storage) -> Renewed {
    let mut renewed = Vec::new();
    for entry in entries {
        let carried_over = carry_over(entry, &records.awaiting_renewal(&entry.key), storage).await;
        let Ok(facts) = entry.facts_or_load().await else { continue };
        let present = records.all(&entry.key).iter().filter(|record| record.edition == facts.edition);
        for record in present.cloned().chain(carried_over) {
            let won = facts.won_by(record.time, record.score);
            renewed.push((entry.key.clone(), record, won));
        }
    }
    Renewed(renewed)
}

/// The records of older physics whose replays still hold, as records of the present edition.
async fn carry_over(entry: &StageEntry, older: &[Record], storage: &Storage) -> Vec<Record> {
    if older.is_empty() {
        return Vec::new();
    }
    let Ok(stage) = entry.load_pausing().await else { return Vec::new() };
    let read = |record: &Record| storage.read_replay(&storage.replays_folder().join(record.replay.as_ref()?)).ok();
    let mut renewed = Vec::new();
    for record in older {
        let Some(replay) = read(record) else { continue };
        renewed.extend(record.renewed_pausing(&stage, &replay).await);
    }
    renewed
}

fn finish_renewals(mut commands: Commands, mut renewing: ResMut<Renewing>) {
    renewing.0.retain_mut(|task| {
        let Some(result) = task.poll() else { return true };
        if let Ok(renewed) = result {
            commands.trigger(renewed);
        }
        false
    });
}

fn offer_renewed(renewed: On<Renewed>, mut saves: ResMut<Saves>) {
    saves.change_records(|records| {
        for (key, record, won) in &renewed.0 {
            records.offer(key, record.clone());
            records.award(key, *won);
        }
    });
}

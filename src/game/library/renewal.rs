//! Plays the replays of records of older physics in the background, and keeps current those that still hold.

use std::sync::Arc;

use bevy::prelude::*;
use tiltway::save::Record;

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

/// Records of the present edition, each with its stage's key.
#[derive(Event)]
struct Renewed(Vec<(String, Record)>);

#[derive(Resource, Default)]
struct Renewing(Vec<Task<Renewed>>);

fn renew_library(mut commands: Commands, library: Res<Library>) {
    commands.trigger(RenewRecords(library.stages().cloned().collect()));
}

fn begin_renewal(asked: On<RenewRecords>, saves: Res<Saves>, storage: Res<Storage>, mut renewing: ResMut<Renewing>) {
    let mut awaiting = Vec::new();
    for entry in &asked.0 {
        let records = saves.records().awaiting_renewal(&entry.key);
        if !records.is_empty() {
            awaiting.push((entry.clone(), records));
        }
    }
    if !awaiting.is_empty() {
        let storage = Storage::clone(&storage);
        renewing.0.push(Task::spawn(move || renew(&awaiting, &storage)));
    }
}

fn renew(awaiting: &[(Arc<StageEntry>, Vec<Record>)], storage: &Storage) -> Renewed {
    let mut renewed = Vec::new();
    for (entry, records) in awaiting {
        let Ok(stage) = entry.load() else { continue };
        for record in records {
            if let Some(name) = &record.replay
                && let Ok(replay) = storage.read_replay(&storage.replays_folder().join(name))
                && let Some(record) = record.renewed(&stage, &replay)
            {
                renewed.push((entry.key.clone(), record));
            }
        }
    }
    Renewed(renewed)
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
    saves.offer_all(&renewed.0);
}

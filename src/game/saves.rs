//! Keeps the player's records, replays, matches and settings in storage.

mod settings_merge;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::party::MatchReplay;
use tiltway::replay::Replay;
use tiltway::save::{Opened, Record, Records, SaveDocument, SaveError};

use crate::game::FrameSystems;
use crate::game::platform::{Replies, SavesOverwritten, Shared, Storage, clock};
use crate::game::settings::Settings;
use crate::game::toast::Toast;

/// How much of a stage's name goes into the name of a replay's file.
const NAME_LENGTH: usize = 40;

/// Reads the settings and the records from the app's [`Storage`], since the first frame needs them.
pub fn plugin(app: &mut App) {
    let storage = app.world().resource::<Storage>().clone();
    let records = storage.open_document::<Records>();
    let settings = storage.open_document::<Settings>();
    let notices: Vec<_> = records.notice.into_iter().chain(settings.notice).collect();
    let settings = settings.document.clamped();
    app.insert_resource(settings.clone());
    app.insert_resource(Saves {
        storage,
        records: records.document,
        has_unsaved_records: false,
        stored_settings: Shared::new(settings.clone()),
        queued_settings: settings,
        latest_replay_number: 0,
    });

    app.add_systems(Startup, move |mut commands: Commands| {
        for notice in &notices {
            commands.trigger(Toast::new(notice));
        }
    });
    app.add_observer(absorb_saved_records);
    app.add_observer(save_records_again);
    let saving = (save_settings, save_records_on_quitting.run_if(on_message::<AppExit>));
    app.add_systems(Last, saving.chain().in_set(FrameSystems::Save));
}

#[derive(Resource)]
pub struct Saves {
    storage: Storage,
    records: Records,
    has_unsaved_records: bool,
    /// The latest that were sent for writing.
    queued_settings: Settings,
    /// The latest whose changes are known to be in the file. Only the queue's jobs lock it.
    stored_settings: Shared<Settings>,
    latest_replay_number: u128,
}

/// What the records' file holds after a save, with any records that another copy of the game has set.
#[derive(Event)]
struct RecordsSaved(Records);

impl Saves {
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// Says whether it is a new record.
    pub fn offer(&mut self, key: &str, record: Record) -> bool {
        self.change_records(|records| records.offer(key, record))
    }

    /// Makes any number of changes to the records, and saves them once.
    pub fn change_records<T>(&mut self, change: impl FnOnce(&mut Records) -> T) -> T {
        let before = self.records.clone();
        let result = change(&mut self.records);
        if self.records != before {
            self.save_records();
        }
        result
    }

    /// Queues a replay for writing, and gives the path that it will have.
    pub fn keep_replay(&mut self, replay: Arc<Replay>) -> PathBuf {
        let path = self.storage.replays_folder().join(self.new_file_name(&replay.header.stage_name, "replay"));
        let destination = path.clone();
        self.storage.queue(move |storage, replies| {
            if let Err(error) = storage.write_replay(&destination, &replay) {
                let folder = storage.replays_folder();
                replies.notify(format!("The replay could not be saved in {}: {error}.", folder.display()));
            }
        });
        path
    }

    /// The same for a round of Party.
    pub fn keep_match(&mut self, replay: Arc<MatchReplay>) -> PathBuf {
        let name = self.new_file_name(&replay.header.stage_name, MatchReplay::EXTENSION);
        let path = self.storage.matches_folder().join(name);
        let destination = path.clone();
        self.storage.queue(move |storage, replies| {
            if let Err(error) = storage.write_match(&destination, &replay) {
                let folder = storage.matches_folder();
                replies.notify(format!("The match could not be saved in {}: {error}.", folder.display()));
            }
        });
        path
    }

    /// The names sort by time, and no two are the same.
    fn new_file_name(&mut self, stage_name: &str, extension: &str) -> String {
        self.latest_replay_number = clock::unix_microseconds().max(self.latest_replay_number + 1);
        format!("{}-{}.{extension}", self.latest_replay_number, plain_name(stage_name))
    }

    /// Tries once more to save records that could not be saved.
    pub fn retry_unsaved_records(&mut self) {
        if self.has_unsaved_records {
            self.save_records();
        }
    }

    fn save_records(&mut self) {
        self.has_unsaved_records = true;
        let records = self.records.clone();
        self.storage.queue(move |storage, replies| {
            if let Some(stored) = save(storage, &records, replies) {
                replies.trigger(RecordsSaved(stored));
            }
        });
    }
}

/// A stage's name as a part of a file's name.
pub fn plain_name(stage_name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '-' };
    stage_name.chars().take(NAME_LENGTH).map(plain).collect()
}

/// Gives what the file then holds, or tells the player why it could not be written.
pub fn save<T: SaveDocument>(storage: &Storage, document: &T, replies: &mut Replies) -> Option<T> {
    report(storage.save_document(document), replies)
}

fn report<T>(saved: Result<Opened<T>, SaveError>, replies: &mut Replies) -> Option<T> {
    match saved {
        Ok(saved) => {
            if let Some(notice) = saved.notice {
                replies.notify(notice);
            }
            Some(saved.document)
        }
        Err(error) => {
            replies.notify(error.to_string());
            None
        }
    }
}

fn absorb_saved_records(saved: On<RecordsSaved>, mut saves: ResMut<Saves>) {
    saves.records.absorb(&saved.0);
    saves.has_unsaved_records = saves.records != saved.0;
}

fn save_records_again(_: On<SavesOverwritten>, mut saves: ResMut<Saves>) {
    saves.save_records();
}

/// Only what this copy of the game changed is written, so another's changes are kept.
fn save_settings(settings: Res<Settings>, mut saves: ResMut<Saves>) {
    if !settings.is_changed() || *settings == saves.queued_settings {
        return;
    }
    saves.queued_settings.clone_from(&settings);
    let settings = settings.clone();
    let stored = saves.stored_settings.clone();
    saves.storage.queue(move |storage, replies| {
        let mut stored = stored.lock();
        let saved = storage.change_document(|file: &mut Settings| file.take_changes(&stored, &settings));
        if report(saved, replies).is_some() {
            *stored = settings;
        }
    });
}

fn save_records_on_quitting(mut saves: ResMut<Saves>) {
    saves.retry_unsaved_records();
}

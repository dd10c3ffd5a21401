//! Exports the player's saves to one file, and merges such a file into them.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use tiltway::save::{Records, SaveArchive, SaveArchiveError, SaveDocument, SaveError, Unpacked};

use crate::game::library::{Library, RenewRecords, RescanLibrary};
use crate::game::platform::{Storage, clock, files};
use crate::game::play::arcade::{HighScores, Saved, SuspendedGames};
use crate::game::saves::Saves;
use crate::game::settings::Settings;
use crate::game::toast::Toast;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(queue_export);
    app.add_observer(queue_import);
    app.add_observer(take_imported);
}

#[derive(Event)]
pub struct ExportSaves;

#[derive(Event)]
pub struct ImportSaves(pub PathBuf);

/// Why saves were not exported or imported.
#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    #[error(transparent)]
    Archive(#[from] SaveArchiveError),
    #[error(transparent)]
    Save(#[from] SaveError),
    #[error(transparent)]
    Write(#[from] io::Error),
    /// It holds what the player is told of one of their own files.
    #[error("{0}")]
    Unreadable(String),
}

pub struct Exported {
    pub bytes: Vec<u8>,
    /// How many old replays there was no room for.
    pub left_out: usize,
}

#[derive(Event)]
pub struct Imported {
    pub files: Unpacked,
    documents: Documents,
}

struct Documents {
    records: Records,
    high_scores: HighScores,
    suspended: SuspendedGames,
    settings: Settings,
}

impl Documents {
    fn of(archive: &SaveArchive) -> Result<Self, SaveArchiveError> {
        Ok(Self {
            records: archive.document()?,
            high_scores: archive.document()?,
            suspended: archive.document()?,
            settings: archive.document()?,
        })
    }
}

impl Exported {
    /// `place` says where the file is.
    pub fn summary(&self, place: &str) -> String {
        match self.left_out {
            0 => format!("Your saves are in {place}."),
            count => format!("Your saves are in {place}. Old replays that there was no room for: {count}."),
        }
    }
}

impl Imported {
    pub fn summary(&self) -> String {
        let Unpacked { replays, stage_files, renamed, .. } = self.files;
        let added = format!("The saves are imported. New replays: {replays}. New files of stages: {stage_files}.");
        match renamed {
            0 => added,
            _ => format!("{added} Given a number, since a different file has the name: {renamed}."),
        }
    }
}

/// It blocks.
pub fn export(storage: &Storage) -> Result<Exported, TransferError> {
    let mut archive = SaveArchive::default();
    archive.put(&stored::<Records>(storage)?)?;
    archive.put(&stored::<HighScores>(storage)?)?;
    archive.put(&stored::<SuspendedGames>(storage)?)?;
    archive.put(&stored::<Settings>(storage)?.portable())?;
    let left_out = storage.gather_saves(&mut archive)?;
    Ok(Exported { bytes: archive.to_bytes()?, left_out })
}

/// It blocks. A file that is refused changes nothing, and an import that was cut short can be made again.
pub fn import(storage: &Storage, file: &Path) -> Result<Imported, TransferError> {
    let mut archive = files::read_saves(file)?;
    // The documents are checked before anything is written, and read again once they have the replays' new names.
    Documents::of(&archive)?;
    let files = storage.unpack_saves(&mut archive)?;
    let mut documents = Documents::of(&archive)?;

    let displaced = stored::<SuspendedGames>(storage)?.displaced_in_merge(&documents.suspended);
    storage.save_document(&documents.records)?;
    let high_scores = storage.change_document(|scores: &mut HighScores| {
        scores.absorb(&documents.high_scores);
        scores.offer_displaced(&displaced);
    })?;
    documents.high_scores = high_scores.document;
    storage.save_document(&documents.suspended)?;
    storage.change_document(|settings: &mut Settings| settings.import(&documents.settings))?;
    Ok(Imported { files, documents })
}

/// A document that cannot be read must not pass for an empty one.
fn stored<T: SaveDocument>(storage: &Storage) -> Result<T, TransferError> {
    let opened = storage.open_document::<T>();
    match opened.notice {
        Some(notice) => Err(TransferError::Unreadable(notice)),
        None => Ok(opened.document),
    }
}

fn queue_export(_: On<ExportSaves>, storage: Res<Storage>) {
    storage.queue(|storage, replies| match export_for_player(storage) {
        Ok(summary) => replies.trigger(Toast::new(summary)),
        Err(error) => replies.notify(failure("The saves were not exported", &error)),
    });
}

fn export_for_player(storage: &Storage) -> Result<String, TransferError> {
    let exported = export(storage)?;
    let name = format!("tiltway-{}.{}", clock::now().strftime("%Y-%m-%d-%H%M%S"), SaveArchive::EXTENSION);
    Ok(exported.summary(&storage.export(&name, &exported.bytes)?))
}

fn queue_import(request: On<ImportSaves>, storage: Res<Storage>) {
    let file = request.0.clone();
    storage.queue(move |storage, replies| {
        match import(storage, &file) {
            Ok(imported) => replies.trigger(imported),
            Err(error) => replies.notify(failure("The saves were not imported", &error)),
        }
        files::discard_if_temporary(&file);
    });
}

fn failure(what: &str, error: &TransferError) -> String {
    format!("{what}: {}.", error.to_string().trim_end_matches('.'))
}

fn take_imported(
    imported: On<Imported>,
    mut commands: Commands,
    mut saves: ResMut<Saves>,
    mut high_scores: ResMut<Saved<HighScores>>,
    mut suspended: ResMut<Saved<SuspendedGames>>,
    mut settings: ResMut<Settings>,
    library: Res<Library>,
) {
    let documents = &imported.documents;
    saves.change_records(|records| records.absorb(&documents.records));
    high_scores.absorb(&documents.high_scores);
    suspended.absorb(&documents.suspended);
    settings.import(&documents.settings);
    commands.trigger(RescanLibrary);
    commands.trigger(RenewRecords(library.stages().cloned().collect()));
    commands.trigger(Toast::new(imported.summary()));
}

//! Finds the stages and the ghosts that a server names. Await these only in a task.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiltway::pack::Pack;
use tiltway::replay::{self, Replay};
use tiltway::source::Problems;

use crate::game::library::{Library, RescanLibrary, StageEntry, StageList, StageSource, StagedReplay};
use crate::game::platform::network::Client;
use crate::game::platform::{Storage, files};
use crate::online::api::{Listing, PackVersion};
use crate::online::{ClientError, Digest, Id};

#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error(transparent)]
    Problems(#[from] Problems),
    #[error("the ghost is refused: {0}")]
    Ghost(#[from] replay::ReadError),
    #[error("the pack cannot be saved: {0}")]
    Write(#[from] io::Error),
    #[error("this version of the game does not have that version of the stage")]
    OtherVersion,
}

/// All that fetching a ghost with its stage needs.
#[derive(Clone)]
pub struct Ghosts {
    pub client: Client,
    pub library: Library,
    pub storage: Storage,
}

impl Ghosts {
    /// One goal of a run. Its stage's pack is installed if it must be.
    pub async fn fetch(&self, run: &Id, leg: usize, stage: &Digest) -> Result<StagedReplay, FetchError> {
        let replay = Replay::from_bytes(&self.client.ghost(run, leg).await?)?;
        let entry = self.entry(&self.client.listing(stage).await?).await?;
        let stage = entry.load_pausing().await?;
        if !replay.is_of(&stage) {
            return Err(FetchError::OtherVersion);
        }
        Ok(StagedReplay { entry, stage, replay: Arc::new(replay), report: None })
    }

    async fn entry(&self, listing: &Listing) -> Result<Arc<StageEntry>, FetchError> {
        let path = Path::new(&listing.path);
        let Some(pack) = &listing.pack else {
            let built_in = self.library.stages().find(|entry| entry.source.is_built_in && entry.path == path);
            return built_in.cloned().ok_or(FetchError::OtherVersion);
        };
        let pack = files::read_pack(&install(&self.client, &self.storage, pack).await?)?;
        Ok(StageEntry::new(&StageSource::of_pack(pack), path.into()))
    }
}

/// Downloads a pack into the stages folder, unless it is there. It replaces the pack's other versions.
pub async fn install(client: &Client, storage: &Storage, pack: &PackVersion) -> Result<PathBuf, FetchError> {
    let folder = storage.stages_folder().join("catalogue");
    let prefix = format!("{}-", pack.id);
    let path = folder.join(format!("{prefix}{}.{}", pack.version, tiltway::pack::EXTENSION));
    if files::is_taken(&path) {
        return Ok(path);
    }
    let bytes = client.download(&pack.id).await?;
    Pack::from_bytes(&bytes, "The pack")?;
    let destination = path.clone();
    storage.run_in_turn(move |_| {
        let mut earlier = files::find(&folder, 1);
        earlier.retain(|file| {
            *file != destination && file.file_name().unwrap_or_default().to_string_lossy().starts_with(&prefix)
        });
        files::write(&destination, &bytes)?;
        earlier.iter().try_for_each(|file| files::remove(file))
    })?;
    storage.queue(|_, replies| replies.trigger(RescanLibrary));
    Ok(path)
}

/// It loads every stage of the course.
pub async fn course_digest(course: &StageList) -> Result<Digest, Problems> {
    let mut stages = Vec::new();
    for entry in &course.stages {
        stages.push(Digest::of_stage(&*entry.load_pausing().await?));
    }
    Ok(Digest::of_course(&stages))
}

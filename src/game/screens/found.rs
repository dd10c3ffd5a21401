//! Finds the stage that a replay was made on.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use tiltway::playtest::Details;
use tiltway::replay::Replay;
use tiltway::stage::Stage;

use super::{Loading, Screen};
use crate::game::library::{Entry, Library, key};
use crate::runs::{self, RunFile};

/// A replay and its stage.
#[derive(Clone)]
pub struct Found {
    pub entry: Arc<Entry>,
    pub stage: Arc<Stage>,
    pub replay: Arc<Replay>,
    /// What was said of it, if it came in a report.
    pub report: Option<Arc<Details>>,
}

impl Found {
    /// Looks in `listed`, beside the file and where it was recorded. An edited stage serves if the very one is gone.
    pub fn search(replay: Replay, file: &Path, listed: Vec<Arc<Entry>>) -> Result<Self, String> {
        let header = &replay.header;
        let wanted = key(header.stage_id.as_deref(), &header.stage_name);
        let entries = listed.into_iter().chain(runs::stage_paths(file, header).map(|path| Entry::on_disk(&path)));
        let loaded = entries.filter(|entry| entry.key == wanted).filter_map(|entry| Some((entry.load().ok()?, entry)));
        let (stage, entry) =
            loaded.min_by_key(|(stage, _)| stage.fingerprint() != header.fingerprint).ok_or_else(|| {
                let name = header.stage_name.escape_debug();
                format!("its stage, \"{name}\", was not found: put it in your stages folder, or use `watch --stage`")
            })?;
        Ok(Self { entry, stage, replay: Arc::new(replay), report: None })
    }

    /// Reads a replay and finds its stage, then makes a screen of them.
    pub(super) fn load<S: Screen>(
        world: &World,
        file: &Path,
        then: impl FnOnce(Self) -> S + Send + 'static,
    ) -> Loading {
        let (file, listed) = (file.to_owned(), world.resource::<Library>().stages().cloned().collect::<Vec<_>>());
        Loading::new("Replay", move || {
            let RunFile { replay, report } = runs::read(&file).map_err(|error| error.to_string())?;
            Self::search(replay, &file, listed).map(|found| then(Self { report: report.map(Arc::new), ..found }))
        })
    }
}

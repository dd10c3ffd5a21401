//! A stage that the menus know of, which may not have been loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Deserialize;

use tiltway::replay::Replay;
use tiltway::save::Edition;
use tiltway::sim::PHYSICS_VERSION;
use tiltway::source::{Disk, Files, Problems, decode};
use tiltway::stage::Stage;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// What the records know a stage or a course by.
pub fn key(id: Option<&str>, name: &str) -> String {
    id.map_or_else(|| format!("name:{name}"), |id| format!("id:{id}"))
}

/// Somewhere that stages and courses are kept.
#[derive(Clone)]
pub struct Source {
    /// What to call the stages that are in no folder and no course.
    pub name: String,
    pub files: Arc<dyn Files>,
    pub root: PathBuf,
    /// Whether its files can change, and so are watched.
    pub is_on_disk: bool,
}

impl Source {
    pub fn on_disk(name: &str, root: PathBuf) -> Self {
        Self { name: name.into(), files: Arc::new(Disk), root, is_on_disk: true }
    }
}

/// As much of a stage's file as the menus need.
#[derive(Default, Deserialize)]
struct Heading {
    name: Option<String>,
    id: Option<String>,
}

impl Heading {
    fn read(source: &Source, path: &Path) -> Option<Self> {
        toml::from_str(&decode(&source.files.read(path, MAX_FILE_BYTES).ok()?).0).ok()
    }
}

/// What only loading a stage can tell.
#[derive(Clone, Copy)]
pub struct Facts {
    pub edition: Edition,
    pub medals: Option<[f64; 3]>,
}

impl Facts {
    pub fn of(stage: &Stage) -> Self {
        Self { edition: Edition { fingerprint: stage.fingerprint(), physics: PHYSICS_VERSION }, medals: stage.medals }
    }

    /// Gold (0), silver or bronze. Times are compared as they are shown.
    pub fn medal(self, time: f64) -> Option<usize> {
        self.medals?.iter().position(|&medal| time < medal + 0.0005)
    }
}

pub struct Entry {
    pub source: Source,
    pub path: PathBuf,
    pub name: String,
    pub key: String,
    facts: Mutex<Option<Facts>>,
}

impl Entry {
    pub fn new(source: &Source, path: PathBuf) -> Arc<Self> {
        let Heading { name, id } = Heading::read(source, &path).unwrap_or_default();
        let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
        Arc::new(Self { source: source.clone(), key: key(id.as_deref(), &name), path, name, facts: Mutex::default() })
    }

    /// A stage that is in no library.
    pub fn on_disk(path: &Path) -> Arc<Self> {
        Self::new(&Source::on_disk("", PathBuf::new()), path.to_owned())
    }

    pub fn load(&self) -> Result<Arc<Stage>, Problems> {
        Stage::load(&*self.source.files, &self.path).inspect(|stage| self.learn(stage)).map(Arc::new)
    }

    /// This entry after its file was saved, which may have renamed the stage.
    pub fn reloaded(&self, stage: &Stage) -> Arc<Self> {
        self.learn(stage);
        let (name, facts) = (stage.name.clone(), Mutex::new(self.facts()));
        Arc::new(Self {
            source: self.source.clone(),
            path: self.path.clone(),
            key: key(stage.id.as_deref(), &name),
            name,
            facts,
        })
    }

    fn learn(&self, stage: &Stage) {
        if let Ok(mut facts) = self.facts.lock() {
            *facts = Some(Facts::of(stage));
        }
    }

    /// None until it has been loaded once.
    pub fn facts(&self) -> Option<Facts> {
        *self.facts.lock().ok()?
    }

    /// Like [`facts`](Self::facts), but loads the stage if it must.
    pub fn study(&self) -> Result<Facts, Problems> {
        self.facts().map_or_else(|| self.load().map(|stage| Facts::of(&stage)), Ok)
    }

    pub fn proof(&self) -> Option<Replay> {
        Replay::from_bytes(&self.beside("replay")?).ok()
    }

    /// The file of the same name with another extension, in any case.
    pub fn beside(&self, extension: &str) -> Option<Vec<u8>> {
        let (folder, wanted) = (self.path.parent()?, self.path.with_extension(extension));
        let wanted = wanted.file_name()?.to_string_lossy();
        let name = self.source.files.list(folder).into_iter().find(|name| name.eq_ignore_ascii_case(&wanted))?;
        Some(self.source.files.read(&folder.join(name), MAX_FILE_BYTES).ok()?.into())
    }
}

//! A stage that the menus know of, which may not have been loaded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use tiltway::party::Mode;
use tiltway::pausing::{pause, run_through};
use tiltway::replay::{self, Replay};
use tiltway::save::{Edition, Medal, MedalTimes, Progress, Record, Records};
use tiltway::source::{Files, Problems, decode};
use tiltway::stage::Stage;

use crate::game::platform::files::LocalFiles;
use crate::game::platform::{Shared, deferred};

const MAX_FILE_BYTES: u64 = 16 << 20;
/// No more of a stage's proofs than this are read.
const MOST_PROOFS: usize = 16;

/// What the records know a stage or a course by.
pub fn record_key(id: Option<&str>, name: &str) -> String {
    id.map_or_else(|| format!("name:{name}"), |id| format!("id:{id}"))
}

/// Somewhere that stages and courses are kept.
#[derive(Clone)]
pub struct StageSource {
    /// What to call the stages that are in no folder and no course.
    pub name: String,
    pub files: Arc<dyn Files>,
    pub root: PathBuf,
    /// Whether its files can change, and so are watched.
    pub is_on_disk: bool,
    pub is_built_in: bool,
}

impl StageSource {
    pub fn on_disk(name: &str, root: PathBuf) -> Self {
        Self { name: name.into(), files: Arc::new(LocalFiles), root, is_on_disk: true, is_built_in: false }
    }
}

/// As much of a stage's file as the menus need.
#[derive(Default, Deserialize)]
struct StageHeading {
    name: Option<String>,
    id: Option<String>,
    /// It is any value, so that a mistake in it does not cost the stage its name.
    medals: Option<toml::Value>,
    /// So is this.
    party: Option<toml::Value>,
}

impl StageHeading {
    fn read(source: &StageSource, path: &Path) -> Option<Self> {
        let bytes = source.files.read(path, MAX_FILE_BYTES).ok()?;
        let (text, _) = decode(&bytes);
        toml::from_str(&text).ok()
    }
}

fn modes_in(party: &toml::Value) -> Option<Vec<Mode>> {
    let names = party.get("modes")?.as_array()?;
    Some(names.iter().filter_map(|name| Mode::named(name.as_str()?)).collect())
}

/// What only loading a stage can tell.
#[derive(Clone, Copy)]
pub struct StageFacts {
    pub edition: Edition,
    pub medals: MedalTimes,
    /// The score of all its coins.
    pub top_score: u64,
}

impl StageFacts {
    pub fn of(stage: &Stage) -> Self {
        Self { edition: Edition::of(stage), medals: MedalTimes::of(stage), top_score: stage.top_score() }
    }

    /// What a run wins by reaching the goal with this time and this score.
    pub fn won_by(self, time: f64, score: u64) -> Progress {
        let mut won = Progress::default();
        won.medal = self.medals.won_by(time);
        won.all_coins = self.top_score > 0 && score >= self.top_score;
        won
    }
}

pub struct StageEntry {
    pub source: StageSource,
    pub path: PathBuf,
    pub name: String,
    pub key: String,
    /// How many medals it offers.
    pub medal_count: usize,
    /// Whether one of them is gold.
    pub has_gold: bool,
    /// The modes of Party that it is an arena for.
    pub modes: Vec<Mode>,
    /// Filled in by whichever task loads the stage.
    facts: Shared<Option<StageFacts>>,
}

impl StageEntry {
    pub fn new(source: &StageSource, path: PathBuf) -> Arc<Self> {
        let StageHeading { name, id, medals, party } = StageHeading::read(source, &path).unwrap_or_default();
        let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
        Arc::new(Self {
            source: source.clone(),
            key: record_key(id.as_deref(), &name),
            path,
            name,
            medal_count: medals.as_ref().and_then(toml::Value::as_table).map_or(0, toml::Table::len),
            has_gold: medals.is_some_and(|medals| medals.get("gold").is_some()),
            modes: party.as_ref().and_then(modes_in).unwrap_or_default(),
            facts: Shared::default(),
        })
    }

    /// A stage that is in no library.
    pub fn on_disk(path: &Path) -> Arc<Self> {
        Self::new(&StageSource::on_disk("", PathBuf::new()), path.to_owned())
    }

    pub fn is_arena(&self) -> bool {
        !self.modes.is_empty()
    }

    pub fn load(&self) -> Result<Arc<Stage>, Problems> {
        run_through(self.load_pausing())
    }

    pub async fn load_pausing(&self) -> Result<Arc<Stage>, Problems> {
        let stage = Stage::load_pausing(&*self.source.files, &self.path).await?;
        self.remember_facts(&stage);
        Ok(Arc::new(stage))
    }

    /// The JPEG that the menus show for it. Await it only in a task.
    pub async fn picture(&self) -> Option<Vec<u8>> {
        self.read(&self.path_beside("jpg")?).await
    }

    /// This entry after its file was saved, which may have renamed the stage.
    pub fn reloaded(&self, stage: &Stage) -> Arc<Self> {
        self.remember_facts(stage);
        let name = stage.name.clone();
        Arc::new(Self {
            source: self.source.clone(),
            path: self.path.clone(),
            key: record_key(stage.id.as_deref(), &name),
            name,
            medal_count: MedalTimes::of(stage).iter().count(),
            has_gold: MedalTimes::of(stage).time(Medal::Gold).is_some(),
            modes: stage.party.modes.clone(),
            facts: Shared::new(self.facts()),
        })
    }

    fn remember_facts(&self, stage: &Stage) {
        *self.facts.lock() = Some(StageFacts::of(stage));
    }

    /// None until it has been loaded once.
    pub fn facts(&self) -> Option<StageFacts> {
        *self.facts.lock()
    }

    /// Like [`facts`](Self::facts), but loads the stage if it must.
    pub async fn facts_or_load(&self) -> Result<StageFacts, Problems> {
        if let Some(facts) = self.facts() {
            return Ok(facts);
        }
        let stage = self.load_pausing().await?;
        Ok(StageFacts::of(&stage))
    }

    /// The best run on the stage as it is now. One with assists serves if there is no other.
    pub fn present_best<'a>(&self, records: &'a Records) -> Option<&'a Record> {
        let edition = self.facts()?.edition;
        records.best(&self.key, edition, false).or_else(|| records.best(&self.key, edition, true))
    }

    /// Every replay that is kept beside the stage and can be read. Await it only in a task.
    pub async fn proofs(&self) -> Vec<Replay> {
        let mut proofs = Vec::new();
        for path in replay::proofs(&*self.source.files, &self.path).into_iter().take(MOST_PROOFS) {
            pause().await;
            proofs.extend(self.read_replay(&path).await);
        }
        proofs
    }

    /// Await it only in a task.
    pub async fn proof(&self) -> Option<Replay> {
        self.read_replay(&self.path_beside("replay")?).await
    }

    async fn read_replay(&self, path: &Path) -> Option<Replay> {
        Replay::from_bytes(&self.read(path).await?).ok()
    }

    async fn read(&self, path: &Path) -> Option<Vec<u8>> {
        if self.source.is_built_in {
            return deferred::read(path).await;
        }
        Some(self.source.files.read(path, MAX_FILE_BYTES).ok()?.into())
    }

    /// The file of the same name with another extension, in any case.
    fn path_beside(&self, extension: &str) -> Option<PathBuf> {
        let folder = self.path.parent()?;
        let wanted = self.path.with_extension(extension);
        let wanted = wanted.file_name()?.to_string_lossy();
        let name = self.source.files.list(folder).into_iter().find(|name| name.eq_ignore_ascii_case(&wanted))?;
        Some(folder.join(name))
    }
}

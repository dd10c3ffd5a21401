//! Runs the editor's searches in the background, and keeps the latest finding on each topic.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use bevy::prelude::*;
use tiltway::stage::Stage;

use super::findings::{Finding, StoredRun, replay_runs};
use super::preview::Preview;
use super::search::{self, Search, SpentPercent};
use crate::game::library::record_key;
use crate::game::platform::files::LocalFiles;
use crate::game::platform::{Storage, Task};
use crate::game::saves::Saves;

/// Each has one finding at a time. The panel of problems lists them in this order.
#[derive(Clone, Copy)]
pub enum Topic {
    Played,
    Solved,
    Rated,
    Proved,
    Packed,
    Stored,
    Tested,
}

const TOPIC_COUNT: usize = Topic::Tested as usize + 1;

/// Dropping it stops its search.
pub struct RunningJob {
    pub name: &'static str,
    /// The percentage of its budget that is spent. The work holds it weakly, and stops when it has gone.
    percent_spent: Arc<AtomicU8>,
    task: Task<Option<Finding>>,
}

#[derive(Default)]
pub struct TopicState {
    pub running: Option<RunningJob>,
    pub finding: Option<Finding>,
}

#[derive(Component, Default)]
pub struct Jobs {
    pub topics: [TopicState; TOPIC_COUNT],
}

impl RunningJob {
    pub fn fraction_spent(&self) -> f32 {
        f32::from(self.percent_spent.load(Ordering::Relaxed)) / 100.0
    }
}

impl Jobs {
    pub fn take_findings(&mut self) {
        for topic in &mut self.topics {
            if let Some(job) = &mut topic.running
                && let Some(result) = job.task.poll()
            {
                topic.finding = result.ok().flatten();
                topic.running = None;
            }
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.topics.iter().filter_map(|topic| topic.finding.as_ref())
    }

    pub fn set_finding(&mut self, topic: Topic, finding: Finding) {
        self.topics[topic as usize].finding = Some(finding);
    }

    pub fn solve(&mut self, search: Search, preview: &Preview) {
        self.begin_search(Topic::Solved, "Solving", search, preview);
    }

    pub fn rate(&mut self, preview: &Preview) {
        self.begin_search(Topic::Rated, "Rating", Search::Rate, preview);
    }

    /// Plays the inputs of the saved stage's proofs, and of the player's records on it.
    pub fn check_stored_runs(
        &mut self,
        path: &Path,
        stage: &Stage,
        proofs: Vec<PathBuf>,
        saves: &Saves,
        storage: &Storage,
    ) {
        let mut runs = Vec::new();
        for proof in proofs {
            runs.push(StoredRun { name: proof.file_name().unwrap_or_default().to_string_lossy().into(), path: proof });
        }
        // A renewed record shares its replay with the old one.
        let records = saves.records().all(&record_key(stage.id.as_deref(), &stage.name));
        for file in records.iter().filter_map(|record| record.replay.as_deref()).collect::<BTreeSet<_>>() {
            runs.push(StoredRun { name: "your record".into(), path: storage.replays_folder().join(file) });
        }
        if runs.is_empty() {
            return;
        }
        let path = path.to_owned();
        let task = Task::pausing(async move || {
            let saved = Stage::load_pausing(&LocalFiles, &path).await.ok()?;
            Some(replay_runs(&saved, &runs).await)
        });
        self.begin(Topic::Stored, "Playing the stored runs", task);
    }

    /// It replaces the topic's finding, and stops any job that the topic has.
    pub fn begin(&mut self, topic: Topic, name: &'static str, task: Task<Option<Finding>>) {
        self.replace_job(topic, RunningJob { name, percent_spent: Arc::default(), task });
    }

    /// The same, for a task that says how far it has got, and learns in that way when to stop.
    pub fn begin_with_progress(
        &mut self,
        topic: Topic,
        name: &'static str,
        start: impl FnOnce(SpentPercent) -> Task<Option<Finding>>,
    ) {
        let percent_spent = Arc::default();
        let task = start(SpentPercent::new(Arc::downgrade(&percent_spent)));
        self.replace_job(topic, RunningJob { name, percent_spent, task });
    }

    fn begin_search(&mut self, topic: Topic, name: &'static str, search: Search, preview: &Preview) {
        let stage = preview.stage.clone();
        let text = preview.text.clone();
        self.begin_with_progress(topic, name, |spent| {
            Task::pausing(async move || Some(search::run(search, stage, text, &spent).await))
        });
    }

    fn replace_job(&mut self, topic: Topic, job: RunningJob) {
        self.topics[topic as usize] = TopicState { running: Some(job), finding: None };
    }
}

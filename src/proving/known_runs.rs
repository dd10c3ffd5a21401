//! The runs that medals are set from, and the line that suggests them.

use std::path::PathBuf;

use crate::replay::{Replay, proof_path, proofs};
use crate::save::Medal;
use crate::sim::Outcome;
use crate::solver::{SuggestedMedals, Yardsticks, held_key_wins};
use crate::source::Files;
use crate::stage::Stage;

/// The runs that are known to win a stage.
#[derive(Clone)]
pub struct KnownRuns {
    /// The held keys come first.
    pub runs: Vec<Replay>,
    held_keys: usize,
    /// The time of the quickest win with a held key.
    pub held: Option<f64>,
    /// The times of the careful run at the steady pace, and of the quickest careful run.
    pub steady: Option<f64>,
    pub brisk: Option<f64>,
}

impl KnownRuns {
    /// The proofs beside a stage that still hold, and the held keys that win within `seconds` of trying.
    pub fn of(files: &dyn Files, stage: &Stage, seconds: Option<f64>) -> Self {
        let runs = held_key_wins(stage, seconds);
        let held = runs.first().map(|run| run.header.time);
        let mut known = Self { held_keys: runs.len(), held, steady: None, brisk: None, runs };
        let brisk_path = brisk_proof_path(files, stage, stage.medals.is_some());
        for path in proofs(files, &stage.path) {
            let Some(run) = Replay::read_from(files, &path).ok().filter(|run| wins(run, stage)) else { continue };
            if path.file_stem() == stage.path.file_stem() {
                known.steady = Some(run.header.time);
            } else if path == brisk_path {
                known.brisk = Some(run.header.time);
            }
            known.runs.push(run);
        }
        known
    }

    /// Takes in careful runs that have just been found, from the slowest pace to the briskest.
    pub fn add_careful(&mut self, runs: &[Option<Replay>; 3]) {
        self.steady = steadiest(runs).map(|run| run.header.time).or(self.steady);
        self.brisk = quickest(runs.iter().flatten()).map(|run| run.header.time).or(self.brisk);
        self.runs.extend(runs.iter().flatten().cloned());
    }

    /// Without the held keys, which blunder along.
    pub fn steered(&self) -> &[Replay] {
        &self.runs[self.held_keys..]
    }

    pub fn to_plain_goal(&self, stage: &Stage) -> impl Iterator<Item = &Replay> {
        self.runs.iter().filter(|run| is_to_plain_goal(run, stage))
    }

    pub fn quickest(&self, stage: &Stage) -> Option<&Replay> {
        quickest(self.to_plain_goal(stage))
    }

    /// With the time of the best run that is known, and with a held key as the bar for silver.
    pub fn yardsticks(&self, stage: &Stage, best: f64) -> Yardsticks {
        let brisk = self.brisk.or(self.steady).unwrap_or(best);
        let mut yardsticks = Yardsticks::new(best, brisk, self.steady.unwrap_or(brisk));
        yardsticks.silver_bar = self.held;
        yardsticks.time_limit = stage.time_limit;
        yardsticks
    }
}

/// Where the quickest careful run is kept. On a stage with no medals, it stands as the gold run.
pub(super) fn brisk_proof_path(files: &dyn Files, stage: &Stage, has_medals: bool) -> PathBuf {
    proof_path(files, &stage.path, if has_medals { "brisk" } else { medal_key(Medal::Gold) })
}

/// What a stage's `medals` and the name of a proof call a medal.
pub(super) fn medal_key(medal: Medal) -> &'static str {
    match medal {
        Medal::Bronze => "bronze",
        Medal::Silver => "silver",
        Medal::Gold => "gold",
        Medal::Author => "author",
    }
}

/// The steady run or, without one, the slow or the brisk.
pub(super) fn steadiest([slow, steady, brisk]: &[Option<Replay>; 3]) -> Option<&Replay> {
    steady.as_ref().or(slow.as_ref()).or(brisk.as_ref())
}

pub(super) fn quickest<'a>(runs: impl Iterator<Item = &'a Replay>) -> Option<&'a Replay> {
    runs.min_by(|a, b| a.header.time.total_cmp(&b.header.time))
}

/// Whether a run verifies, and reaches a goal with no more time than the stage gives.
pub fn wins(run: &Replay, stage: &Stage) -> bool {
    run.header.outcome == Some(Outcome::Goal) && !run.header.marks.more_time && run.verify(stage).is_ok()
}

/// Whether a run ends at a goal with the stage's lowest `warp`. Medals are set from such runs.
pub fn is_to_plain_goal(run: &Replay, stage: &Stage) -> bool {
    stage.goals().filter_map(|goal| stage.objects[goal].warp()).min() == Some(run.header.warp)
}

/// The line to paste into a stage.
pub fn medals_line(SuggestedMedals { author, gold, silver, bronze, .. }: SuggestedMedals) -> String {
    format!("medals = {{ author = {author}, gold = {gold}, silver = {silver}, bronze = {bronze} }}")
}

//! Finds a stage's careful runs, has the simulated players copy them, and suggests medals.

use web_time::Instant;

use super::OnProgress;
use super::error::ProveError;
use super::known_runs::{KnownRuns, quickest};
use crate::replay::Replay;
use crate::solver::{self, Rating, Request, Skill, SuggestedMedals, polish, rate_within, search_carefully};
use crate::source::Files;
use crate::stage::Stage;

/// The most that is spent on polishing a run for the suggested medals.
const POLISHING_TICKS: u64 = 2_000_000;
/// The rest of the time is kept for the players.
const SEARCHING_SHARE: f64 = 0.75;

/// A stage's careful runs, from the slowest pace, and how the players did on them.
pub struct RatedStage {
    pub runs: [Option<Replay>; 3],
    pub ratings: [Rating; 3],
    /// Those runs, the proofs, the held keys that win, and a polished run.
    pub known: KnownRuns,
    /// The medals to suggest.
    pub medals: SuggestedMedals,
}

impl RatedStage {
    /// The stage's proofs are read from `files`.
    pub fn of(
        files: &dyn Files,
        stage: &Stage,
        request: &Request,
        attempts: usize,
        on_progress: OnProgress,
    ) -> Result<Self, ProveError> {
        let began = Instant::now();
        let left_of = |share: f64| seconds_left(request, share, began);
        // The held keys come first, since no medal may be suggested without them.
        let mut known = KnownRuns::of(files, stage, left_of(0.25));
        let mut search = request.clone();
        search.seconds = left_of(SEARCHING_SHARE);
        let runs = search_carefully(stage, &search, Skill::ALL.map(Skill::pace), on_progress)?;
        known.add_careful(&runs);
        let careful = quickest(runs.iter().flatten()).expect("the search gives at least one run");

        search.seconds = left_of(SEARCHING_SHARE).map(|seconds| seconds / 2.0);
        search.ticks = Some(request.ticks.map_or(POLISHING_TICKS, |ticks| ticks.min(POLISHING_TICKS)));
        let polished = polish(stage, &known.runs, &search, on_progress);
        let best = polished.as_ref().unwrap_or(careful).header.time;
        known.runs.extend(polished);

        let ratings = rate_within(stage, &runs, attempts, request.seed, left_of(1.0)).ok_or(ProveError::OutOfTime)?;
        let mut yardsticks = known.yardsticks(stage, best);
        yardsticks.gold_bar = ratings[Skill::Novice as usize].times().first().copied();
        Ok(Self { runs, ratings, known, medals: yardsticks.medals() })
    }
}

/// How the players do on the branch that a request's `goal` and `via` name.
pub fn rate_branch(
    stage: &Stage,
    request: &Request,
    attempts: usize,
    on_progress: OnProgress,
) -> Result<[Rating; 3], ProveError> {
    let began = Instant::now();
    let mut branch = request.clone();
    branch.is_branch = true;
    branch.seconds = seconds_left(request, SEARCHING_SHARE, began);
    let runs = search_carefully(stage, &branch, Skill::ALL.map(Skill::pace), on_progress)?;
    branch.seconds = seconds_left(request, 1.0, began);
    solver::rate_branch(stage, &runs, attempts, &branch).ok_or(ProveError::OutOfTime)
}

/// What is left of the first `share` of a request's time.
pub(super) fn seconds_left(request: &Request, share: f64, began: Instant) -> Option<f64> {
    request.seconds.map(|seconds| share * seconds - began.elapsed().as_secs_f64())
}

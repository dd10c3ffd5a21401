//! The proofs of a stage's medals, which players race as ghosts.

use std::ops::RangeInclusive;
use std::time::Instant;

use tiltway::replay::{Replay, proof_path};
use tiltway::solver::{Request, ghost_window, pace, polish};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::{ProveError, Prover};
use crate::cli::medals::{GOLD, KnownRuns};
use crate::cli::solve::progress_bar;
use crate::cli::{Failure, about};

const AUTHOR: &str = "author";

/// A medal, by the kind of its proof.
#[derive(Clone, Copy)]
struct Medal {
    kind: &'static str,
    seconds: f64,
    /// The time of the medal above it.
    better: Option<f64>,
}

impl Medal {
    /// From the quickest.
    fn all_of(stage: &Stage) -> Vec<Self> {
        let mut better = stage.author_time;
        let mut medals = Vec::from_iter(better.map(|seconds| Self { kind: AUTHOR, seconds, better: None }));
        for (kind, seconds) in [GOLD, "silver", "bronze"].into_iter().zip(stage.medals.into_iter().flatten()) {
            medals.push(Self { kind, seconds, better });
            better = Some(seconds);
        }
        medals
    }

    /// The times that its proof may take. The author's run may be as quick as it likes.
    fn window(self) -> RangeInclusive<f64> {
        if self.kind == AUTHOR { 0.0..=self.seconds } else { ghost_window(self.seconds, self.better) }
    }

    fn is_proved_by(self, time: f64) -> bool {
        self.window().contains(&time)
    }
}

impl Prover<'_> {
    /// Makes the medals' proofs that are missing or out of date, and says what it made.
    ///
    /// `known` has the runs of a rating that has just been made.
    pub(super) fn prove_medals(
        &self,
        stage: &Stage,
        known: Option<KnownRuns>,
        began: Instant,
    ) -> Result<Vec<String>, Failure> {
        let file = |medal: Medal| proof_path(&Disk, &stage.path, medal.kind);
        let mut due = Medal::all_of(stage);
        due.retain(|&medal| !self.kept(stage, &file(medal)).is_some_and(|ending| medal.is_proved_by(ending.time)));
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = known.unwrap_or_else(|| KnownRuns::of(stage, self.share(began, 2).seconds));
        let mut made = Vec::new();
        for (index, &medal) in due.iter().enumerate() {
            // One share of the time is left for the warp goals.
            let shares = due.len() - index + 1;
            if known.quickest(stage).is_none_or(|run| run.header.time > medal.seconds) {
                let polished = polish(stage, &known.runs, &self.share(began, 2), &mut progress_bar());
                known.runs.extend(polished);
            }
            let Some(quickest) = known.quickest(stage).cloned() else { break };
            if quickest.header.time > medal.seconds {
                let suggested = known.yardsticks(stage, quickest.header.time).medals();
                return Err(about(&stage.path, ProveError::MedalNotMet { medal: medal.kind, suggested }));
            }
            let run = match medal.kind {
                AUTHOR => quickest,
                _ => ghost(stage, &known, medal, &self.share(began, shares)).unwrap_or(quickest),
            };
            let time = run.header.time;
            let remark = if medal.is_proved_by(time) { "" } else { ", the nearest to its time that was found" };
            made.push(format!("{} in {time:.2} s{remark}", medal.kind));
            self.store(&run, &file(medal))?;
            known.runs.push(run);
        }
        Ok(made)
    }

    /// A search that has one of `shares` equal shares of the time that is left.
    fn share(&self, began: Instant, shares: usize) -> Request {
        let mut request = self.command.search.request(began);
        request.seconds = request.seconds.map(|seconds| seconds / shares as f64);
        request
    }
}

/// A calm run that keeps a medal's time or, failing that, the slowest that is known to earn the medal.
fn ghost(stage: &Stage, known: &KnownRuns, medal: Medal, request: &Request) -> Option<Replay> {
    let paced = pace(stage, known.steered(), medal.window(), request, &mut progress_bar());
    if paced.as_ref().is_some_and(|run| medal.is_proved_by(run.header.time)) {
        return paced;
    }
    let earning = known.to_plain_goal(stage).chain(&paced).filter(|run| run.header.time <= medal.seconds);
    earning.max_by(|a, b| a.header.time.total_cmp(&b.header.time)).cloned()
}

//! The proofs of a stage's medals, which players race as ghosts.

use std::ops::RangeInclusive;
use std::time::Instant;

use tiltway::replay::Replay;
use tiltway::save::{Medal, MedalTimes};
use tiltway::solver::{Request, ghost_window, pace, polish};
use tiltway::stage::Stage;

use super::{ProveError, Prover};
use crate::cli::medals::{KnownRuns, medal_key, medal_proof_path};
use crate::cli::solve::progress_bar;
use crate::cli::{Failure, about};

/// What the proof of one medal must do.
#[derive(Clone, Copy)]
struct MedalProof {
    medal: Medal,
    seconds: f64,
    /// The time of the medal above it.
    better: Option<f64>,
}

impl MedalProof {
    /// From the quickest.
    fn all_of(stage: &Stage) -> Vec<Self> {
        let mut better = None;
        let mut proofs = Vec::new();
        for (medal, seconds) in MedalTimes::of(stage).iter().rev() {
            proofs.push(Self { medal, seconds, better });
            better = Some(seconds);
        }
        proofs
    }

    /// The times that it may take. The author's run may be as quick as it likes.
    fn window(self) -> RangeInclusive<f64> {
        if self.medal == Medal::Author { 0.0..=self.seconds } else { ghost_window(self.seconds, self.better) }
    }

    fn allows(self, time: f64) -> bool {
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
        let file = |proof: MedalProof| medal_proof_path(stage, proof.medal);
        let mut due = MedalProof::all_of(stage);
        due.retain(|&proof| !self.kept(stage, &file(proof)).is_some_and(|ending| proof.allows(ending.time)));
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = known.unwrap_or_else(|| KnownRuns::of(stage, self.share(began, 2).seconds));
        let mut made = Vec::new();
        for (index, &proof) in due.iter().enumerate() {
            let medal = proof.medal;
            // One share of the time is left for the warp goals.
            let shares = due.len() - index + 1;
            if known.quickest(stage).is_none_or(|run| run.header.time > proof.seconds) {
                let polished = polish(stage, &known.runs, &self.share(began, 2), &mut progress_bar());
                known.runs.extend(polished);
            }
            let quickest =
                known.quickest(stage).cloned().ok_or_else(|| about(&stage.path, ProveError::NoMedalRun { medal }))?;
            if quickest.header.time > proof.seconds {
                let suggested = known.yardsticks(stage, quickest.header.time).medals();
                return Err(about(&stage.path, ProveError::MedalNotMet { medal, suggested }));
            }
            let run = match medal {
                Medal::Author => quickest,
                _ => ghost(stage, &known, proof, &self.share(began, shares)).unwrap_or(quickest),
            };
            let time = run.header.time;
            let remark = if proof.allows(time) { "" } else { ", the nearest to its time that was found" };
            made.push(format!("{} in {time:.2} s{remark}", medal_key(medal)));
            self.store(&run, &file(proof))?;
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
fn ghost(stage: &Stage, known: &KnownRuns, proof: MedalProof, request: &Request) -> Option<Replay> {
    let paced = pace(stage, known.steered(), proof.window(), request, &mut progress_bar());
    if paced.as_ref().is_some_and(|run| proof.allows(run.header.time)) {
        return paced;
    }
    let earning = known.to_plain_goal(stage).chain(&paced).filter(|run| run.header.time <= proof.seconds);
    earning.max_by(|a, b| a.header.time.total_cmp(&b.header.time)).cloned()
}

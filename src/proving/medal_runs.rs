//! The proofs of a stage's medals, which players race as ghosts.

use std::ops::RangeInclusive;

use super::error::ProveError;
use super::known_runs::{KnownRuns, medal_key};
use super::prover::Prover;
use crate::replay::Replay;
use crate::save::{Medal, MedalTimes};
use crate::solver::{Request, ghost_window, pace, polish};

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
    fn all_of(medals: MedalTimes) -> Vec<Self> {
        let mut better = None;
        let mut proofs = Vec::new();
        for (medal, seconds) in medals.iter().rev() {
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
    /// Makes the medals' proofs that are missing or out of date.
    pub(super) fn prove_medals(&mut self) -> Result<(), ProveError> {
        let stage = self.stage;
        let mut due = MedalProof::all_of(self.medals);
        due.retain(|&proof| {
            let kept = self.kept(&self.path_of(medal_key(proof.medal)));
            !kept.is_some_and(|ending| proof.allows(ending.time))
        });
        if due.is_empty() {
            return Ok(());
        }
        let mut known = match &self.rated {
            Some(rated) => rated.known.clone(),
            None => KnownRuns::of(&self.files, stage, self.share(2).seconds),
        };
        for (index, &proof) in due.iter().enumerate() {
            let medal = proof.medal;
            // One share of the time is left for the warp goals.
            let shares = due.len() - index + 1;
            if known.quickest(stage).is_none_or(|run| run.header.time > proof.seconds) {
                let polished = polish(stage, &known.runs, &self.share(2), self.on_progress);
                known.runs.extend(polished);
            }
            let quickest = known.quickest(stage).cloned().ok_or(ProveError::NoMedalRun { medal })?;
            if quickest.header.time > proof.seconds {
                let suggested = known.yardsticks(stage, quickest.header.time).medals();
                return Err(ProveError::MedalNotMet { medal, suggested });
            }
            let run = match medal {
                Medal::Author => quickest,
                _ => self.ghost(&known, proof, &self.share(shares)).unwrap_or(quickest),
            };
            let time = run.header.time;
            let remark = if proof.allows(time) { "" } else { ", the nearest to its time that was found" };
            self.made.push(format!("{} in {time:.2} s{remark}", medal_key(medal)));
            self.store(&run, self.path_of(medal_key(medal)));
            known.runs.push(run);
        }
        Ok(())
    }

    /// A calm run that keeps a medal's time or, failing that, the slowest that is known to earn the medal.
    fn ghost(&mut self, known: &KnownRuns, proof: MedalProof, request: &Request) -> Option<Replay> {
        let paced = pace(self.stage, known.steered(), proof.window(), request, self.on_progress);
        if paced.as_ref().is_some_and(|run| proof.allows(run.header.time)) {
            return paced;
        }
        let earning = known.to_plain_goal(self.stage).chain(&paced).filter(|run| run.header.time <= proof.seconds);
        earning.max_by(|a, b| a.header.time.total_cmp(&b.header.time)).cloned()
    }
}

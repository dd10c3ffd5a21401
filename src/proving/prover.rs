//! Makes the proofs that a stage lacks.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use web_time::Instant;

use super::OnProgress;
use super::error::ProveError;
use super::known_runs::{brisk_proof_path, medal_key, medals_line, quickest, steadiest};
use super::new_files::NewFiles;
use super::rating::{RatedStage, seconds_left};
use crate::party::try_arena;
use crate::replay::{Replay, proof_path};
use crate::save::{Medal, MedalTimes};
use crate::sim::{Ending, Outcome};
use crate::solver::{Pace, Progress, Request, SuggestedMedals, search};
use crate::source::Files;
use crate::stage::Stage;

const ATTEMPTS: usize = 100;

/// What is made again.
#[derive(Clone, Copy, PartialEq)]
pub enum Redo {
    /// The proofs that no longer hold, or no longer fit their medals.
    Broken,
    /// Those, and the medals. The stage is rated, and is proved as if it had the medals that this suggests.
    Medals,
    Everything,
}

/// What came of proving a stage.
pub struct Proved {
    /// The new proofs, to be written in this order. Those that were made before an error are good.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The rating, if one had to be made.
    pub rated: Option<RatedStage>,
    pub error: Option<ProveError>,
    /// A few words on each thing that was made.
    made: Vec<String>,
}

pub(super) struct Prover<'a> {
    pub stage: &'a Stage,
    pub medals: MedalTimes,
    pub files: NewFiles<'a>,
    pub rated: Option<RatedStage>,
    pub made: Vec<String>,
    pub on_progress: OnProgress<'a>,
    request: &'a Request,
    redo: Redo,
    began: Instant,
}

/// The request's seconds are for all of the proofs together, and its ticks are for each search.
pub fn prove(files: &dyn Files, stage: &Stage, request: &Request, redo: Redo, on_progress: OnProgress) -> Proved {
    let began = Instant::now();
    let mut on_progress = |mut progress: Progress| {
        if let Some(seconds) = request.seconds {
            progress.spent = (began.elapsed().as_secs_f64() / seconds).clamp(0.0, 1.0);
        }
        on_progress(progress)
    };
    let mut prover = Prover {
        stage,
        medals: MedalTimes::of(stage),
        files: NewFiles { old: files, new: Vec::new() },
        rated: None,
        made: Vec::new(),
        on_progress: &mut on_progress,
        request,
        redo,
        began,
    };
    let error = prover.prove_all().err();
    Proved { files: prover.files.new, rated: prover.rated, error, made: prover.made }
}

impl Proved {
    pub fn summary(&self) -> String {
        if self.made.is_empty() { "its proofs hold".into() } else { self.made.join("; ") }
    }
}

impl Prover<'_> {
    fn prove_all(&mut self) -> Result<(), ProveError> {
        if self.stage.is_arena() {
            return self.prove_arena();
        }
        let has_steady = self.kept(&self.steady_path()).is_some();
        let has_brisk = self.kept(&self.brisk_path()).is_some();
        let gold = self.path_of(medal_key(Medal::Gold));
        if self.redo == Redo::Medals || !has_steady {
            self.prove_route()?;
        } else if !has_brisk {
            match self.kept(&gold).and_then(|_| self.read(&gold)) {
                // Earlier releases kept the quickest careful run as the gold run, as a stage with no medals still does.
                Some(run) => {
                    self.store(&run, self.brisk_path());
                    self.made.push("brisk copied from gold".to_owned());
                }
                None => self.prove_route()?,
            }
        }
        self.prove_shortcut()?;
        self.prove_medals()?;
        self.prove_warps()
    }

    /// Bots play alike on every machine, so there is no run to keep.
    fn prove_arena(&mut self) -> Result<(), ProveError> {
        try_arena(self.stage)?;
        let modes: Vec<_> = self.stage.party.modes.iter().map(|mode| mode.name()).collect();
        self.made.push(format!("simulated players can play it: {}", modes.join(", ")));
        Ok(())
    }

    fn prove_route(&mut self) -> Result<(), ProveError> {
        let rated = RatedStage::of(&self.files, self.stage, &self.share(1), ATTEMPTS, self.on_progress)?;
        if self.redo == Redo::Medals {
            let SuggestedMedals { author, gold, silver, bronze } = rated.medals;
            self.medals = MedalTimes::new(author, gold, silver, bronze);
        }
        if let Some(proof) = steadiest(&rated.runs)
            && self.kept(&self.steady_path()).is_none()
        {
            self.move_neighbours_proof();
            self.store(proof, self.steady_path());
        }
        if let Some(quickest) = quickest(rated.runs.iter().flatten())
            && self.kept(&self.brisk_path()).is_none()
        {
            self.store(quickest, self.brisk_path());
        }
        self.made.push(route_summary(&rated));
        self.rated = Some(rated);
        Ok(())
    }

    fn prove_shortcut(&mut self) -> Result<(), ProveError> {
        let file = self.path_of("shortcut");
        if self.stage.shortcut.is_empty() || self.kept(&file).is_some() {
            return Ok(());
        }
        // The other share is left for the medals and the warp goals.
        let mut request = self.share(2);
        request.via.clone_from(&self.stage.shortcut);
        request.careful = Some(Pace::Brisk);
        let replay = search(self.stage, &request, self.on_progress).map_err(ProveError::NoShortcutRun)?;
        self.made.push(format!("shortcut in {:.2} s", replay.header.time));
        self.store(&replay, file);
        Ok(())
    }

    fn prove_warps(&mut self) -> Result<(), ProveError> {
        let stage = self.stage;
        for (goal, number) in stage.goals().filter(|&goal| stage.objects[goal].warp() > Some(1)).zip(1..) {
            let file = self.path_of(&format!("warp-{number}"));
            if self.kept(&file).is_none_or(|ending| ending.goal != Some(goal)) {
                let mut request = self.share(1);
                request.goal = Some(goal);
                request.careful = Some(Pace::Brisk);
                let found = search(stage, &request, self.on_progress);
                let replay = found.map_err(|unsolved| ProveError::NoWarpRun { number, unsolved })?;
                self.made.push(format!("warp {number} in {:.2} s", replay.header.time));
                self.store(&replay, file);
            }
        }
        Ok(())
    }

    /// `a.gold.replay` belongs to `a.gold.toml`, but holds the gold run of `a.toml` if that was proved alone before.
    fn move_neighbours_proof(&mut self) {
        let name = self.stage.path.with_extension("");
        let Some(kind) = name.extension() else { return };
        let Some(proof) = self.read(&self.steady_path()) else { return };
        let Ok(neighbour) = Stage::load(&self.files, &name.with_extension("toml")) else { return };
        let new_path = proof_path(&self.files, &neighbour.path, &kind.to_string_lossy());
        let is_free = self.files.read(&new_path, 0).is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if proof.is_of(&neighbour) && is_free {
            self.store(&proof, new_path);
        }
    }

    /// How the proof in this file ends, if there is one, it reaches a goal, and it is not to be made again.
    pub fn kept(&self, file: &Path) -> Option<Ending> {
        let replay = self.read(file).filter(|_| self.redo != Redo::Everything)?;
        replay.verify(self.stage).ok()?.ending().filter(|ending| ending.outcome == Outcome::Goal)
    }

    /// A proof is found by being beside its stage, so it names no folder of the machine that made it.
    pub fn store(&mut self, replay: &Replay, path: PathBuf) {
        let mut replay = replay.clone();
        replay.header.stage_path.clear();
        self.files.new.push((path, replay.to_bytes()));
    }

    /// A search that has one of `shares` equal shares of the time that is left.
    pub fn share(&self, shares: usize) -> Request {
        let mut request = self.request.clone();
        request.seconds = seconds_left(self.request, 1.0, self.began).map(|seconds| seconds / shares as f64);
        request
    }

    /// Where the proof of one kind, such as `gold`, is kept.
    pub fn path_of(&self, kind: &str) -> PathBuf {
        proof_path(&self.files, &self.stage.path, kind)
    }

    fn steady_path(&self) -> PathBuf {
        self.stage.path.with_extension("replay")
    }

    fn brisk_path(&self) -> PathBuf {
        brisk_proof_path(&self.files, self.stage, self.medals != MedalTimes::default())
    }

    fn read(&self, file: &Path) -> Option<Replay> {
        Replay::read_from(&self.files, file).ok()
    }
}

fn route_summary(rated: &RatedStage) -> String {
    let time = steadiest(&rated.runs).map_or(0.0, |run| run.header.time);
    let [novice, regular, expert] = rated.ratings.each_ref().map(|rating| rating.clear_rate() * 100.0);
    let clears = format!("simulated clears {novice:.0}%, {regular:.0}% and {expert:.0}%");
    format!("proved in {time:.2} s; {clears}; {}", medals_line(rated.medals))
}

//! What the editor can find out about a stage. Each function here is slow, and `jobs` runs it in the background.

use std::path::PathBuf;

use bevy::math::DVec3;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use tiltway::proving::{self, ProveError, Redo};
use tiltway::replay::{Marks, Replay};
use tiltway::sim::Outcome;
use tiltway::solver::{self, Furthest, Pace, Progress, Request, Unsolved};
use tiltway::source::Files;
use tiltway::stage::Stage;

use crate::game::palette::{CORAL, GRAPE, MINT, TANGERINE};
use crate::game::platform::files::LocalFiles;

const RATING_ATTEMPTS: usize = 60;
/// For all of one stage's proofs.
const PROVING_SECONDS: f64 = 120.0;
const POINTS_A_SECOND: f64 = 20.0;
const MOST_POINTS: f64 = 4000.0;
/// A stored run's last input is held for this many more ticks, in case an edit has made it a little slower.
const EXTRA_TICKS: usize = 120;

pub struct Finding {
    pub words: String,
    pub colour: Color,
    pub paths: Vec<Vec<DVec3>>,
    pub falls: Vec<DVec3>,
    pub rings: Vec<FallRing>,
    /// The stage that it is true of.
    pub fingerprint: u64,
    /// A run that wins from the start.
    pub proof: Option<Replay>,
    pub furthest: Option<FurthestMark>,
    pub new_proofs: NewProofs,
}

/// How far a search that failed got.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FurthestMark {
    pub position: DVec3,
    /// Whether no way to the goal is known, and the search was still finding new ground.
    pub is_worth_longer: bool,
}

/// What is to be written for a stage that was proved.
#[derive(Default, Serialize, Deserialize)]
pub struct NewProofs {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The times that they were made for, from the author's to bronze, if those are to be set.
    pub medals: Option<[f64; 4]>,
    /// Whether the stage then has all of its proofs.
    pub are_complete: bool,
}

/// A ring round a place where many fell.
pub struct FallRing {
    pub centre: DVec3,
    pub radius: f64,
}

/// A proof or a record, in a file.
pub struct StoredRun {
    pub name: String,
    pub path: PathBuf,
}

/// A search calls it as it goes, and stops if it gives false.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> bool;

impl Finding {
    pub fn new(stage: &Stage, colour: Color, words: String) -> Self {
        Self {
            words,
            colour,
            paths: Vec::new(),
            falls: Vec::new(),
            rings: Vec::new(),
            fingerprint: stage.fingerprint(),
            proof: None,
            furthest: None,
            new_proofs: NewProofs::default(),
        }
    }
}

pub fn solve(stage: &Stage, seconds: f64, on_progress: OnProgress) -> Finding {
    let mut request = Request::default();
    request.seconds = Some(seconds);
    let wild = match solver::search(stage, &request, on_progress) {
        Ok(wild) => wild,
        Err(why) => return unsolved(stage, &why),
    };
    request.careful = Some(Pace::Steady);
    let careful = solver::solve(stage, &request, on_progress);
    let manner = if careful.is_some() { "carefully" } else { "only wildly" };
    let run = careful.unwrap_or(wild);
    let words = format!("A simulated player finished {manner}, in {:.2} s.", run.header.time);
    Finding { paths: vec![path_of(&run)], proof: Some(run), ..Finding::new(stage, MINT, words) }
}

pub fn rate(stage: &Stage, on_progress: OnProgress) -> Finding {
    let mut request = Request::default();
    request.seconds = Some(60.0);
    let paces = [Pace::Slow, Pace::Steady, Pace::Brisk];
    let lines = match solver::search_carefully(stage, &request, paces, on_progress) {
        Ok(lines) => lines,
        Err(why) => return unsolved(stage, &why),
    };
    let Some(ratings) = solver::rate(stage, &lines, RATING_ATTEMPTS, 0) else {
        return Finding::new(stage, TANGERINE, "The simulated players had no run to copy.".into());
    };
    let clears =
        ratings.each_ref().map(|rating| format!("{} {:.0}%", rating.skill.name(), rating.clear_rate() * 100.0));
    let words = format!("Simulated players finish: {}. Crosses mark their falls.", clears.join(", "));
    Finding {
        paths: lines.iter().flatten().map(path_of).collect(),
        falls: ratings.iter().flat_map(|rating| rating.falls()).collect(),
        ..Finding::new(stage, GRAPE, words)
    }
}

/// It writes nothing: the finding has what is to be written.
pub fn prove(files: &dyn Files, stage: &Stage, sets_medals: bool, on_progress: OnProgress) -> Finding {
    let mut request = Request::default();
    request.seconds = Some(PROVING_SECONDS);
    let redo = if sets_medals { Redo::Medals } else { Redo::Broken };
    let proved = proving::prove(files, stage, &request, redo, on_progress);
    let suggested = proved.rated.as_ref().filter(|_| sets_medals).map(|rated| rated.medals);
    let medals = suggested.map(|medals| [medals.author, medals.gold, medals.silver, medals.bronze]);
    let finding = match (&proved.error, medals) {
        (None, Some([author, gold, silver, bronze])) => {
            let times = format!("author {author} s, gold {gold} s, silver {silver} s and bronze {bronze} s");
            Finding::new(stage, MINT, format!("Proved by simulated players. The medals are {times}."))
        }
        (None, None) => Finding::new(stage, MINT, "Proved by simulated players.".into()),
        (Some(ProveError::MedalNotMet { .. }), _) => {
            let words = "Not proved: no run is as quick as its medals ask. Choose \"Prove and set the medals\".";
            Finding::new(stage, TANGERINE, words.into())
        }
        (Some(error), _) => match error.furthest() {
            Some(furthest) => stopped(stage, &format!("Not proved: {error}."), furthest),
            None => Finding::new(stage, TANGERINE, format!("Not proved: {error}.")),
        },
    };
    Finding { new_proofs: NewProofs { files: proved.files, medals, are_complete: proved.error.is_none() }, ..finding }
}

fn unsolved(stage: &Stage, why: &Unsolved) -> Finding {
    match why {
        Unsolved::Stopped(furthest) if furthest.can_be_won => {
            stopped(stage, "It can be won, but no careful run was found in time.", furthest)
        }
        Unsolved::Stopped(furthest) => stopped(stage, "No way to the goal was found.", furthest),
        _ => Finding::new(stage, TANGERINE, "There is no goal to reach.".into()),
    }
}

fn stopped(stage: &Stage, opening: &str, furthest: &Furthest) -> Finding {
    let is_worth_longer = furthest.is_finding_new_ground && !furthest.can_be_won;
    Finding {
        paths: vec![path_of(&furthest.run)],
        furthest: Some(FurthestMark { position: furthest.position, is_worth_longer }),
        ..Finding::new(stage, CORAL, format!("{opening} {}", furthest.describe(stage)))
    }
}

/// The finding has a path for each run that no longer finishes.
pub async fn replay_runs(stage: &Stage, runs: &[StoredRun]) -> Finding {
    let mut verdicts = Vec::new();
    let mut finished = 0;
    let mut paths = Vec::new();
    for StoredRun { name, path } in runs {
        let Ok(stored) = Replay::read_from(&LocalFiles, path) else {
            verdicts.push(format!("{name} cannot be read"));
            continue;
        };
        let last_input = stored.inputs.last().copied().unwrap_or_default();
        let inputs = stored.inputs.iter().copied().chain(std::iter::repeat_n(last_input, EXTRA_TICKS));
        let marks = Marks { more_time: stored.header.marks.more_time, ..default() };
        let played = Replay::of_inputs_pausing(stage, inputs, marks).await;
        if played.header.outcome == Some(Outcome::Goal) {
            finished += 1;
            verdicts.push(format!("{name} still finishes, in {:.2} s", played.header.time));
        } else {
            let cause = played.header.outcome.map_or("it stops short", Outcome::name);
            verdicts.push(format!("{name} no longer finishes ({cause})"));
            paths.push(path_of(&played));
        }
    }
    if finished == runs.len() && finished > 1 {
        return Finding::new(stage, MINT, format!("All {finished} stored runs still finish."));
    }
    let colour = if paths.is_empty() { MINT } else { CORAL };
    Finding { paths, ..Finding::new(stage, colour, format!("Stored runs: {}.", verdicts.join("; "))) }
}

fn path_of(run: &Replay) -> Vec<DVec3> {
    let count = (run.header.time * POINTS_A_SECOND).clamp(1.0, MOST_POINTS) as u32;
    (0..=count).map(|point| run.position_at(run.header.time * f64::from(point) / f64::from(count))).collect()
}

#[cfg(test)]
mod tests {
    use tiltway::math::DVec2;
    use tiltway::pausing::run_through;
    use tiltway::sim::Input;
    use tiltway::source::Memory;

    use super::*;

    #[test]
    fn a_stored_run_is_played_on_the_edited_stage() {
        let runway = |length: u32| {
            let text = format!(
                "format = 1\nname = 'A'\nstart.position = [0, 0.5, -1]\n\
                 object = [{{ shape.track.path = [{{ straight = {length} }}] }}, {{ position = [0, 0, -20], goal = {{}} }}]"
            );
            Stage::load(&Memory([("a".into(), text.into())].into()), "a".as_ref()).unwrap()
        };
        let file = tempfile::NamedTempFile::new().unwrap();
        Replay::of_inputs(&runway(30), std::iter::repeat(Input::new(DVec2::Y, 0.0)), default())
            .write(file.path())
            .unwrap();
        let stored = [StoredRun { name: "proof".into(), path: file.path().into() }];
        let longer = run_through(replay_runs(&runway(40), &stored));
        let shorter = run_through(replay_runs(&runway(8), &stored));
        assert!(longer.words.contains("proof still finishes") && longer.paths.is_empty(), "{}", longer.words);
        assert!(shorter.words.contains("no longer finishes (fall)") && shorter.paths.len() == 1, "{}", shorter.words);
    }
}

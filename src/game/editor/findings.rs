//! What the editor can find out about a stage. Each function here is slow, and `jobs` runs it in the background.

use std::path::PathBuf;

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::replay::{Marks, Replay};
use tiltway::sim::Outcome;
use tiltway::solver::{self, Pace, Progress, Request};
use tiltway::stage::Stage;

use crate::game::palette::{CORAL, GRAPE, MINT, TANGERINE};
use crate::game::platform::files::LocalFiles;

const RATING_ATTEMPTS: usize = 60;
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
        }
    }
}

pub fn solve(stage: &Stage, on_progress: OnProgress) -> Finding {
    let mut request = Request::default();
    let Some(wild) = solver::solve(stage, &request, on_progress) else { return unsolved(stage) };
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
    let Some(lines) = solver::solve_carefully(stage, &request, paces, on_progress) else { return unsolved(stage) };
    let Some(ratings) = solver::rate(stage, &lines, RATING_ATTEMPTS, 0) else { return unsolved(stage) };
    let clears =
        ratings.each_ref().map(|rating| format!("{} {:.0}%", rating.skill.name(), rating.clear_rate() * 100.0));
    let words = format!("Simulated players finish: {}. Crosses mark their falls.", clears.join(", "));
    Finding {
        paths: lines.iter().flatten().map(path_of).collect(),
        falls: ratings.iter().flat_map(|rating| rating.falls()).collect(),
        ..Finding::new(stage, GRAPE, words)
    }
}

fn unsolved(stage: &Stage) -> Finding {
    let words = match stage.goals().next() {
        Some(_) => "No way to the goal was found in time, which does not show that there is none.",
        None => "There is no goal to reach.",
    };
    Finding::new(stage, TANGERINE, words.into())
}

/// The finding has a path for each run that no longer finishes.
pub async fn replay_runs(stage: &Stage, runs: &[StoredRun]) -> Finding {
    let mut verdicts = Vec::new();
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
            verdicts.push(format!("{name} still finishes, in {:.2} s", played.header.time));
        } else {
            let cause = played.header.outcome.map_or("it stops short", Outcome::name);
            verdicts.push(format!("{name} no longer finishes ({cause})"));
            paths.push(path_of(&played));
        }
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

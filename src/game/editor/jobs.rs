//! Work in the background, and what it and the designer's own runs have found.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use bevy::math::DVec3;
use bevy::prelude::*;
use tiltway::replay::{Marks, Replay, proofs};
use tiltway::sim::Outcome;
use tiltway::solver::{self, Pace, Progress, Request};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use crate::game::library::key;
use crate::game::saves::Saves;
use crate::game::ui::{CORAL, GRAPE, MINT, TANGERINE};

const ATTEMPTS: usize = 60;
const POINTS_A_SECOND: f64 = 20.0;
const MOST_POINTS: f64 = 4000.0;

/// Each has one finding at a time.
#[derive(Clone, Copy)]
pub enum Topic {
    Played,
    Solved,
    Rated,
    Stored,
    Tested,
}

pub struct Finding {
    pub words: String,
    pub colour: Color,
    pub paths: Vec<Vec<DVec3>>,
    pub falls: Vec<DVec3>,
    /// Each with its radius.
    pub rings: Vec<(DVec3, f64)>,
    /// The stage that it is true of.
    pub fingerprint: u64,
    /// A run that wins from the start.
    pub proof: Option<Replay>,
}

/// Dropping it stops its search.
pub struct Job {
    pub name: &'static str,
    /// The percentage of its budget that is spent.
    spent: Arc<AtomicU8>,
    thread: JoinHandle<Option<Finding>>,
}

#[derive(Default)]
pub struct Jobs {
    pub running: [Option<Job>; 5],
    pub findings: [Option<Finding>; 5],
}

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

impl Job {
    pub fn spent(&self) -> f32 {
        f32::from(self.spent.load(Ordering::Relaxed)) / 100.0
    }
}

impl Jobs {
    pub fn keep_up(&mut self) {
        for (running, finding) in self.running.iter_mut().zip(&mut self.findings) {
            if let Some(job) = running.take_if(|job| job.thread.is_finished()) {
                *finding = job.thread.join().ok().flatten();
            }
        }
    }

    pub fn solve(&mut self, stage: &Arc<Stage>) {
        let stage = stage.clone();
        self.begin(Topic::Solved, "Solving", move |watch| {
            let mut request = Request::default();
            let Some(wild) = solver::solve(&stage, &request, watch) else { return Some(unsolved(&stage)) };
            request.careful = Some(Pace::Steady);
            let (run, manner) =
                solver::solve(&stage, &request, watch).map_or((wild, "only wildly"), |run| (run, "carefully"));
            let words = format!("A simulated player finished {manner}, in {:.2} s.", run.header.time);
            Some(Finding { paths: vec![path_of(&run)], proof: Some(run), ..Finding::new(&stage, MINT, words) })
        });
    }

    pub fn rate(&mut self, stage: &Arc<Stage>) {
        let (stage, mut request) = (stage.clone(), Request::default());
        request.seconds = Some(60.0);
        self.begin(Topic::Rated, "Rating", move |watch| {
            let lines = solver::solve_carefully(&stage, &request, [Pace::Slow, Pace::Steady, Pace::Brisk], watch);
            let Some(ratings) = lines.as_ref().and_then(|lines| solver::rate(&stage, lines, ATTEMPTS, 0)) else {
                return Some(unsolved(&stage));
            };
            let clears = ratings.each_ref().map(|it| format!("{} {:.0}%", it.skill.name(), it.clear_rate() * 100.0));
            let words = format!("Simulated players finish: {}. Crosses mark their falls.", clears.join(", "));
            let paths = lines.iter().flatten().flatten().map(path_of).collect();
            Some(Finding {
                paths,
                falls: ratings.iter().flat_map(|it| it.falls()).collect(),
                ..Finding::new(&stage, GRAPE, words)
            })
        });
    }

    /// Plays the inputs of the saved stage's proofs, and of the player's records on it.
    pub fn check_runs(&mut self, path: &Path, stage: &Stage, saves: &Saves) {
        let records = saves.records().all(&key(stage.id.as_deref(), &stage.name)).iter();
        let records =
            records.filter_map(|record| Some(("your record".into(), saves.replays().join(record.replay.as_ref()?))));
        let named = |proof: PathBuf| (proof.file_name().unwrap_or_default().to_string_lossy().into(), proof);
        let (runs, path): (Vec<_>, _) =
            (proofs(&Disk, path).into_iter().map(named).chain(records).collect(), path.to_owned());
        if !runs.is_empty() {
            self.begin(Topic::Stored, "Playing the stored runs", move |_| {
                Some(replay_runs(&Stage::load(&Disk, &path).ok()?, &runs))
            });
        }
    }

    pub fn begin(
        &mut self,
        topic: Topic,
        name: &'static str,
        work: impl FnOnce(&mut dyn FnMut(Progress) -> bool) -> Option<Finding> + Send + 'static,
    ) {
        let spent = Arc::new(AtomicU8::new(0));
        let watched: Weak<_> = Arc::downgrade(&spent);
        let mut watch = move |progress: Progress| {
            watched.upgrade().map(|spent| spent.store((progress.spent * 100.0) as u8, Ordering::Relaxed)).is_some()
        };
        self.findings[topic as usize] = None;
        self.running[topic as usize] = Some(Job { name, spent, thread: thread::spawn(move || work(&mut watch)) });
    }
}

fn unsolved(stage: &Stage) -> Finding {
    let words = match stage.goals().next() {
        Some(_) => "No way to the goal was found in time, which does not show that there is none.",
        None => "There is no goal to reach.",
    };
    Finding::new(stage, TANGERINE, words.into())
}

/// Those that no longer finish are drawn.
fn replay_runs(stage: &Stage, runs: &[(String, PathBuf)]) -> Finding {
    let mut finding = Finding::new(stage, MINT, String::new());
    let verdicts = runs.iter().map(|(name, path)| {
        let Ok(old) = Replay::read(path) else { return format!("{name} cannot be read") };
        // A run that has become a little slower coasts on.
        let inputs =
            old.inputs.iter().copied().chain(std::iter::repeat_n(old.inputs.last().copied().unwrap_or_default(), 120));
        let new = Replay::of_inputs(stage, inputs, Marks { more_time: old.header.marks.more_time, ..default() });
        if new.header.outcome == Some(Outcome::Goal) {
            return format!("{name} still finishes, in {:.2} s", new.header.time);
        }
        finding.colour = CORAL;
        finding.paths.push(path_of(&new));
        format!("{name} no longer finishes ({})", new.header.outcome.map_or("it stops short", Outcome::name))
    });
    let words = format!("Stored runs: {}.", verdicts.collect::<Vec<_>>().join("; "));
    Finding { words, ..finding }
}

fn path_of(run: &Replay) -> Vec<DVec3> {
    let count = (run.header.time * POINTS_A_SECOND).clamp(1.0, MOST_POINTS) as u32;
    (0..=count).map(|point| run.position_at(run.header.time * f64::from(point) / f64::from(count))).collect()
}

#[cfg(test)]
mod tests {
    use tiltway::math::DVec2;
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
        let [longer, shorter] =
            [40, 8].map(|length| replay_runs(&runway(length), &[("proof".into(), file.path().into())]));
        assert!(longer.words.contains("proof still finishes") && longer.paths.is_empty(), "{}", longer.words);
        assert!(shorter.words.contains("no longer finishes (fall)") && shorter.paths.len() == 1, "{}", shorter.words);
    }
}

//! `tiltway polish`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;
use tiltway::proving::{KnownRuns, ProveError, is_to_plain_goal, medals_line, wins};
use tiltway::replay::Replay;
use tiltway::solver::{Pace, polish, solve_carefully};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::medals::{add_medals, held_key_note};
use super::overwrite::spare_inputs;
use super::solve::{SearchOptions, progress_bar};
use super::{Done, Failure, about, read_replay, say, write_replay};

/// Make a stage's best run quicker, through the chase camera and at a thumb's speed, and suggest medals from it
///
/// It starts from the quickest of the stage's proofs and held keys.
#[derive(clap::Args)]
pub struct PolishCommand {
    stage: PathBuf,
    /// Where to write the run. Name the stage's NAME.author.replay to keep it, and to go on from it next time
    ///
    /// A quicker win that is already there is left as it is.
    #[arg(short, long, value_name = "REPLAY")]
    output: Option<PathBuf>,
    /// Start from this run instead, such as one that takes another way
    #[arg(long, value_name = "REPLAY")]
    from: Option<PathBuf>,
    /// Suggest a silver that a held key may earn, as on a first stage
    #[arg(long)]
    easy_silver: bool,
    #[command(flatten)]
    search: SearchOptions,
}

#[derive(Debug, thiserror::Error)]
enum PolishError {
    #[error("it does not end at a goal with the stage's lowest `warp`")]
    NotToPlainGoal,
    #[error("no careful run was found within the budget, so there is nothing to polish")]
    NoCarefulRun,
    #[error("no run through the chase camera was found within the budget")]
    NoRun,
}

impl PolishCommand {
    pub fn run(&self, json: bool) -> Done {
        let began = Instant::now();
        let stage = Stage::load(&Disk, &self.stage)?;
        if stage.is_arena() {
            return Err(about(&self.stage, ProveError::Arena));
        }
        if let Some(path) = &self.output {
            spare_inputs(path, stage.sources.iter().chain(&self.from))?;
        }
        let given = self.from.as_deref().map(|path| read_start(path, &stage)).transpose()?;
        let mut known = KnownRuns::of(&Disk, &stage, self.search.request(began).seconds);
        if known.steady.is_none() || known.brisk.is_none() {
            let mut request = self.search.request(began);
            request.seconds = request.seconds.map(|seconds| seconds / 2.0);
            let found = solve_carefully(&stage, &request, [Pace::Steady, Pace::Brisk], &mut progress_bar());
            let [steady, brisk] = found.unwrap_or_default();
            known.add_careful(&[None, steady, brisk]);
        }
        let starts = if given.is_some() { given.as_slice() } else { &known.runs };
        let error = if starts.is_empty() { PolishError::NoCarefulRun } else { PolishError::NoRun };
        let run = polish(&stage, starts, &self.search.request(began), &mut progress_bar());
        let mut run = run.ok_or_else(|| about(&self.stage, error))?;
        let time = run.header.time;
        let kept = self.output.as_deref().and_then(|path| winning_time(path, &stage)).filter(|&kept| kept < time);
        if let Some(path) = &self.output
            && kept.is_none()
        {
            if path.parent() == self.stage.parent() {
                // It is found by being beside its stage, as a proof is.
                run.header.stage_path.clear();
            }
            write_replay(&run, path)?;
        }
        self.print(&stage, &known, time, kept, json)
    }

    /// `kept` is the time of the run that was left in the output, for being quicker.
    fn print(&self, stage: &Stage, known: &KnownRuns, time: f64, kept: Option<f64>, json: bool) -> Done {
        let quickest_known = known.quickest(stage).map(|run| run.header.time);
        let best = kept.into_iter().chain(quickest_known).fold(time, f64::min);
        let mut yardsticks = known.yardsticks(stage, best);
        if self.easy_silver {
            yardsticks.gold_bar = yardsticks.silver_bar.take();
        }
        let medals = yardsticks.medals();
        if json {
            let KnownRuns { brisk, steady, held, .. } = known;
            let mut line = json!({ "simulated": true, "time": time, "brisk": brisk, "steady": steady, "held": held });
            line["kept"] = kept.into();
            add_medals(&mut line, medals);
            return say(line);
        }
        say(format_args!("polished to {time:.3} s, by a simulated player"))?;
        if let (Some(path), Some(kept)) = (&self.output, kept) {
            say(format_args!("{} holds a quicker run, of {kept:.3} s, and was left as it is.", path.display()))?;
        }
        if let Some(held) = known.held {
            say(held_key_note(held, medals))?;
        }
        say(format_args!("Suggested: {}", medals_line(medals)))
    }
}

/// The time of the run in this file, if there is one and it wins the stage at a plain goal.
fn winning_time(path: &Path, stage: &Stage) -> Option<f64> {
    // Opening a pipe may never end.
    if !path.is_file() {
        return None;
    }
    let run = Replay::read(path).ok()?;
    (wins(&run, stage) && is_to_plain_goal(&run, stage)).then_some(run.header.time)
}

fn read_start(path: &Path, stage: &Stage) -> Result<Replay, Failure> {
    let run = read_replay(path)?;
    run.verify(stage).map_err(|mismatch| about(path, mismatch))?;
    if !is_to_plain_goal(&run, stage) {
        return Err(about(path, PolishError::NotToPlainGoal));
    }
    Ok(run)
}

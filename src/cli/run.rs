//! `tiltway run`.

use std::path::PathBuf;

use serde_json::json;
use tiltway::camera::Leash;
use tiltway::math::DVec2;
use tiltway::replay::{Marks, Recorder, read_script};
use tiltway::scene::TICK_RATE;
use tiltway::sim::{Input, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::console::warn;
use super::overwrite::spare_inputs;
use super::trace::Trace;
use super::{Done, about, say, seconds, write_replay};

/// Play a stage with no window, with a held stick or a script, and print how it ends
#[derive(clap::Args)]
pub struct RunCommand {
    stage: PathBuf,
    /// Stop after this long, with the outcome `running`
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "3600")]
    seconds: f64,
    /// Hold the stick here: right and forward, each from -1 to 1
    #[arg(long, value_name = "X,Y", value_parser = tilt, default_value = "0,0", allow_hyphen_values = true)]
    tilt: DVec2,
    /// Turn the held stick with the game's camera, as a player's is. Without this, its heading is 0
    #[arg(long)]
    camera: bool,
    /// Play a text file of moves first, each a line of `SECONDS X Y [HEADING]`
    #[arg(long, value_name = "SCRIPT")]
    inputs: Option<PathBuf>,
    /// First print a line of JSON for each tick
    #[arg(long)]
    trace: bool,
    /// Write the replay here, and not to `replays/last-run.replay` in the game's own folder
    #[arg(short, long, value_name = "REPLAY")]
    output: Option<PathBuf>,
}

impl RunCommand {
    pub fn run(&self, json: bool) -> Done {
        let stage = Stage::load(&Disk, &self.stage)?;
        let sources = || stage.sources.iter().chain(&self.inputs);
        if let Some(path) = &self.output {
            spare_inputs(path, sources())?;
        }
        let script = match &self.inputs {
            Some(path) => read_script(&Disk, path)?,
            None => Vec::new(),
        };
        let mut script = script.into_iter();
        let mut state = State::new(&stage);
        let mut leash = Leash::new(&state);
        let mut recorder = Recorder::new(&stage);
        recorder.marks.simulated = true;
        let mut trace = self.trace.then(Trace::new);
        if let Some(trace) = &mut trace {
            trace.print(&stage, &state);
        }
        for _ in 0..(self.seconds * f64::from(TICK_RATE)).round() as usize {
            let heading = if self.camera { leash.heading() } else { 0.0 };
            let input = script.next().unwrap_or_else(|| Input::new(self.tilt, heading));
            step(&stage, &mut state, input);
            leash.follow(&state);
            recorder.record(input, &state);
            if let Some(trace) = &mut trace {
                trace.print(&stage, &state);
            }
            if state.ending().is_some() {
                break;
            }
        }
        let traced = trace.map_or(Ok(()), Trace::finish);
        let replay = recorder.replay(&state);
        if let Some(path) = &self.output {
            write_replay(&replay, path)?;
        } else {
            let path = tiltway::home::folder().join("replays/last-run.replay");
            if let Err(failure) = spare_inputs(&path, sources()).and_then(|()| write_replay(&replay, &path)) {
                warn(failure);
            }
        }
        traced?;
        within_limits(&stage, &state)?;
        print_result(&state, replay.header.marks, json)
    }
}

/// Fails if a limit on work has stopped a run.
pub fn within_limits(stage: &Stage, state: &State) -> Done {
    match state.passed_limit() {
        Some(limit) => Err(about(&stage.path, format!("at {:.3} s, {limit}", state.time()))),
        None => Ok(()),
    }
}

/// Prints how a run stands.
pub fn print_result(state: &State, marks: Marks, json: bool) -> Done {
    let outcome = state.ending().map_or("running", |ending| ending.outcome.name());
    let time = state.time();
    let ticks = state.tick();
    let score = state.score();
    let hash = format!("{:016x}", state.hash());
    if json {
        return say(
            json!({ "outcome": outcome, "time": time, "ticks": ticks, "score": score, "hash": hash, "marks": marks }),
        );
    }
    say(format_args!("{outcome} at {time:.3} s ({ticks} ticks), score {score}, hash {hash}{}", marks_in_words(marks)))
}

/// Each mark that is set, after a comma.
fn marks_in_words(Marks { practice, assisted, more_time, simulated }: Marks) -> String {
    let words = [(practice, "practice"), (assisted, "assisted"), (more_time, "more time"), (simulated, "simulated")];
    words.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| format!(", {word}")).collect()
}

fn tilt(text: &str) -> Result<DVec2, &'static str> {
    let axis = |text: &str| text.trim().parse().ok().filter(|axis| (-1.0..=1.0).contains(axis));
    let both = text.split_once(',').and_then(|(x, y)| axis(x).zip(axis(y)));
    both.map(DVec2::from).ok_or("expected two numbers from -1 to 1, such as 0,1")
}

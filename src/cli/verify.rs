//! `tiltway verify`.

use std::path::PathBuf;

use tiltway::replay::Replay;
use tiltway::sim::step;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::print_result;
use super::trace::Trace;
use super::{Done, about, read_replay, stage_of};

/// Simulate a replay's inputs again, and fail if the run is not as it claims
#[derive(clap::Args)]
pub struct VerifyCommand {
    /// A replay, or a tester's report
    replay: PathBuf,
    /// Its stage, if that is not beside it, where it was recorded, or one of the game's own
    #[arg(long)]
    stage: Option<PathBuf>,
    /// First print a line of JSON for each tick
    #[arg(long)]
    trace: bool,
}

impl VerifyCommand {
    pub fn run(&self, json: bool) -> Done {
        let replay = read_replay(&self.replay)?;
        let stage = match &self.stage {
            Some(path) => Stage::load(&Disk, path)?,
            None => stage_of(&replay, &self.replay)?,
        };
        if self.trace {
            trace(&stage, &replay)?;
        }
        let end = replay.verify(&stage).map_err(|mismatch| about(&self.replay, mismatch))?;
        print_result(&end, replay.header.marks, json)
    }
}

/// Prints the run that the inputs give, true or not.
fn trace(stage: &Stage, replay: &Replay) -> Done {
    let mut state = replay.header.marks.start(stage);
    let mut trace = Trace::begin(stage, &state);
    for &input in &replay.inputs {
        if state.ending().is_some() {
            break;
        }
        step(stage, &mut state, input);
        trace.print(&state);
    }
    trace.finish()
}

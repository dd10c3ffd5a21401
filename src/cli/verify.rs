//! `tiltway verify`.

use std::path::PathBuf;

use tiltway::replay::Replay;
use tiltway::sim::step;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::print_result;
use super::trace::Trace;
use super::{Done, about, party, read_replay, stage_of};
use crate::runs;

/// Simulate the inputs of a replay or a match again, and fail if it is not as it claims
#[derive(clap::Args)]
pub struct VerifyCommand {
    /// A replay, a match, or a tester's report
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
        match runs::read_match(&self.replay).map_err(|error| about(&self.replay, error))? {
            Some(replay) => party::verify(&replay, &self.replay, self.stage.as_deref(), self.trace, json),
            None => self.verify_run(json),
        }
    }

    fn verify_run(&self, json: bool) -> Done {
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
    let mut trace = Trace::new();
    trace.print(stage, &state);
    for &input in &replay.inputs {
        if state.ending().is_some() {
            break;
        }
        step(stage, &mut state, input);
        trace.print(stage, &state);
    }
    trace.finish()
}

//! `tiltway verify`.

use std::path::PathBuf;

use tiltway::sim::step;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::{print_result, trace_line};
use super::{Done, about, read_replay, say, stage_of};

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
            let mut state = replay.header.marks.start(&stage);
            say(trace_line(&stage, &state))?;
            for &input in &replay.inputs {
                step(&stage, &mut state, input);
                say(trace_line(&stage, &state))?;
            }
        }
        let end = replay.verify(&stage).map_err(|mismatch| about(&self.replay, mismatch))?;
        print_result(&end, json)
    }
}

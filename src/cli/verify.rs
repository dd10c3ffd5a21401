//! `tiltway verify`.

use std::path::PathBuf;

use tiltway::party::MatchReplay;
use tiltway::replay::{ReadError, Replay};
use tiltway::sim::step;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::print_result;
use super::trace::Trace;
use super::{Done, about, party, read_replay, stage_of};

/// Simulate a replay's inputs again, and fail if the run is not as it claims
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
        match MatchReplay::read(&self.replay) {
            Ok(replay) => party::verify(&replay, &self.replay, self.stage.as_deref(), self.trace, json),
            Err(ReadError::NotAReplay) => self.verify_run(json),
            Err(error) => Err(about(&self.replay, error)),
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

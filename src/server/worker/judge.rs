//! Simulates a submitted run. Of the replay, only the inputs and the marks are used: the time and the ghost are made here.

use serde::{Deserialize, Serialize};
use sha2::Digest as _;
use tiltway::camera::Leash;
use tiltway::replay::{Marks, Recorder, Replay};
use tiltway::scene::TICK_RATE;
use tiltway::sim::{Input, Outcome, PHYSICS_VERSION, step};
use tiltway::stage::Stage;

use super::stages::LoadedStage;
use super::steering::{self, MOST_SAMPLES};
use crate::online::api::Class;

const MOST_TICKS: usize = 3600 * TICK_RATE as usize;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Scrutiny {
    Submitted,
    /// It was taken under older physics, whose camera may have turned a little differently. It need only verify.
    CarriedOver,
}

/// What comes of a run that is not refused.
#[derive(Serialize, Deserialize)]
pub enum Judgement {
    Counts(JudgedRun),
    /// The worker does not have the stage, and needs its pack.
    NoStage,
    /// It may count once the server has been upgraded.
    NewerPhysics,
}

#[derive(Serialize, Deserialize)]
pub struct JudgedRun {
    pub milliseconds: i64,
    /// How many stages its goal advances.
    pub warp: u32,
    pub class: Class,
    pub ghost: Vec<u8>,
    /// A hash of its stage and its inputs.
    pub inputs: [u8; 32],
    pub samples: Vec<i64>,
    /// Why a person may not have played it.
    pub doubt: Option<String>,
}

pub fn judge(loaded: &LoadedStage, bytes: &[u8], scrutiny: Scrutiny) -> Result<Judgement, String> {
    let stage = &loaded.stage;
    let sent = Replay::from_bytes(bytes).map_err(|error| format!("the replay is refused: {error}"))?;
    if sent.header.physics > PHYSICS_VERSION {
        return Ok(Judgement::NewerPhysics);
    }
    let marks = sent.header.marks;
    let mut ghost = match scrutiny {
        Scrutiny::Submitted => {
            check_claims(stage, &sent)?;
            simulate_through_camera(stage, &sent.inputs, marks)?
        }
        Scrutiny::CarriedOver => {
            sent.verify(stage).map_err(|mismatch| mismatch.to_string())?;
            // A goal with the same time may now be in the next tick.
            Replay::of_inputs(stage, sent.inputs.iter().copied().chain([Input::default()]), marks)
        }
    };
    if ghost.header.outcome != Some(Outcome::Goal) || ghost.header.time != sent.header.time {
        return Err("the replay's inputs do not reach a goal in the time that it claims".into());
    }
    ghost.header.stage_path.clear();
    let class = Class::of(marks);
    let samples: Vec<_> = steering::samples(loaded.digest(), &ghost.inputs).into_iter().take(MOST_SAMPLES).collect();
    Ok(Judgement::Counts(JudgedRun {
        milliseconds: (ghost.header.time * 1000.0).round() as i64,
        warp: ghost.header.warp,
        class,
        inputs: steering::hash_sticks(loaded.digest(), &ghost.inputs).finalize().into(),
        doubt: if class == Class::Simulated { None } else { doubt(loaded, &ghost.inputs, &samples) },
        samples,
        ghost: ghost.to_bytes(),
    }))
}

/// Refuses, before any work, a run that does not even claim to count.
fn check_claims(stage: &Stage, replay: &Replay) -> Result<(), &'static str> {
    let header = &replay.header;
    if !replay.is_of(stage) {
        Err("the run is of another stage")
    } else if header.outcome != Some(Outcome::Goal) {
        Err("only a run that reaches a goal counts")
    } else if header.marks.practice {
        Err("a practice run does not count")
    } else if replay.inputs.len() > MOST_TICKS {
        Err("the run is past the limit of an hour")
    } else {
        Ok(())
    }
}

fn simulate_through_camera(stage: &Stage, inputs: &[Input], marks: Marks) -> Result<Replay, String> {
    let mut state = marks.start(stage);
    let mut leash = Leash::new(&state);
    let mut recorder = Recorder::new(stage);
    recorder.marks = marks;
    for &input in inputs {
        if input != Input::new(input.stick(), leash.heading()) {
            return Err(format!(
                "at {:.3} s, the run's heading is not the one that the game's camera gives",
                state.time()
            ));
        }
        step(stage, &mut state, input);
        leash.follow(&state);
        recorder.record(input, &state);
        if state.ending().is_some() {
            break;
        }
    }
    match state.passed_limit() {
        Some(limit) => Err(limit.to_string()),
        None => Ok(recorder.replay(&state)),
    }
}

fn doubt(loaded: &LoadedStage, inputs: &[Input], samples: &[i64]) -> Option<String> {
    let in_proofs = samples.iter().filter(|sample| loaded.proof_samples.contains(sample)).count();
    if steering::is_copied(in_proofs, samples.len()) {
        return Some("it copies a simulated run that comes with its stage".into());
    }
    let second = steering::second_too_quick_for_a_hand(inputs)?;
    Some(format!("at {second} s, its stick swings faster than a hand can move it"))
}

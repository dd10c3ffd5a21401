//! `tiltway bench`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;
use tiltway::math::Random;
use tiltway::party::{MOST_PLAYERS, Match, PartyInput, Setup};
use tiltway::sim::{Input, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::within_limits;
use super::{Done, Failure, about, party, say};

const TICKS_A_MOVE: u64 = 60;
const TICKS_A_RUN: u32 = 1200;

/// Time the physics on one thread, with the full stick in a new seeded direction every half second
#[derive(clap::Args)]
pub struct BenchCommand {
    stage: PathBuf,
    /// How many ticks to time. The run restarts every 1,200, and whenever it ends
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// Time a match of this many balls, each with a stick of its own, in the stage's first mode or else as a race
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MOST_PLAYERS as i64))]
    balls: Option<u8>,
}

impl BenchCommand {
    pub fn run(&self, json: bool) -> Done {
        let stage = Stage::load(&Disk, &self.stage)?;
        let elapsed = match self.balls {
            None => self.time_lone_ball(&stage)?,
            Some(balls) => self.time_match(&stage, balls.into())?,
        };
        let micros = elapsed.as_secs_f64() * 1e6 / self.ticks as f64;
        if json {
            return say(json!({ "ticks": self.ticks, "us_per_tick": micros }));
        }
        say(format_args!("{micros:.3} µs a tick, over {} ticks", self.ticks))
    }

    fn time_lone_ball(&self, stage: &Stage) -> Result<Duration, Failure> {
        let fresh = State::new(stage);
        let mut state = State::new(stage);
        let mut random = Random::new(1);
        let mut input = Input::default();
        let began = Instant::now();
        for tick in 0..self.ticks {
            if tick.is_multiple_of(TICKS_A_MOVE) {
                input = Input::new(random.direction(), 0.0);
            }
            step(stage, &mut state, input);
            if state.ending().is_some() || state.tick() == TICKS_A_RUN {
                within_limits(stage, &state)?;
                state.clone_from(&fresh);
            }
        }
        Ok(began.elapsed())
    }

    fn time_match(&self, stage: &Stage, balls: usize) -> Result<Duration, Failure> {
        let setup = Setup::new(party::usual_mode(stage), balls, 1);
        let fresh = Match::new(stage, setup).map_err(|cause| about(&self.stage, cause))?;
        let mut round = fresh.clone();
        let mut random = Random::new(1);
        let mut inputs = vec![PartyInput::default(); balls];
        let began = Instant::now();
        for tick in 0..self.ticks {
            if tick.is_multiple_of(TICKS_A_MOVE) {
                inputs.fill_with(|| PartyInput { input: Input::new(random.direction(), 0.0), button: false });
            }
            round.step(stage, &inputs);
            if round.is_over() || round.tick() == TICKS_A_RUN {
                party::within_limits(stage, &round)?;
                round.clone_from(&fresh);
            }
        }
        Ok(began.elapsed())
    }
}

//! `tiltway bench`.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;
use tiltway::math::Random;
use tiltway::sim::{Input, State, step};
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::run::within_limits;
use super::{Done, say};

const TICKS_A_MOVE: u64 = 60;
const TICKS_A_RUN: u32 = 1200;

/// Time the physics on one thread, with the full stick in a new seeded direction every half second
#[derive(clap::Args)]
pub struct BenchCommand {
    stage: PathBuf,
    /// How many ticks to time. The run restarts every 1,200, and whenever it ends
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
}

impl BenchCommand {
    pub fn run(&self, json: bool) -> Done {
        let stage = Stage::load(&Disk, &self.stage)?;
        let fresh = State::new(&stage);
        let mut state = State::new(&stage);
        let mut random = Random::new(1);
        let mut input = Input::default();
        let began = Instant::now();
        for tick in 0..self.ticks {
            if tick.is_multiple_of(TICKS_A_MOVE) {
                input = Input::new(random.direction(), 0.0);
            }
            step(&stage, &mut state, input);
            if state.ending().is_some() || state.tick() == TICKS_A_RUN {
                within_limits(&stage, &state)?;
                state.clone_from(&fresh);
            }
        }
        let micros = began.elapsed().as_secs_f64() * 1e6 / self.ticks as f64;
        if json {
            return say(json!({ "ticks": self.ticks, "us_per_tick": micros }));
        }
        say(format_args!("{micros:.3} µs a tick, over {} ticks", self.ticks))
    }
}

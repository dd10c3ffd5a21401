//! `tiltway match`, and `verify` for what it records.

mod round;
mod series;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use round::{HeadlessRound, PlayerKind};
use serde_json::json;
use tiltway::party::{Match, MatchReplay, Mode, Setup};
use tiltway::scene::TICK_RATE;
use tiltway::source::Disk;
use tiltway::stage::Stage;

use super::overwrite::spare_inputs;
use super::trace::Trace;
use super::{Done, about, find_stage, say, seconds, write_file};
use crate::runs::StageClues;

/// Play a round of a party mode with no window, and print who won
#[derive(clap::Args)]
pub struct MatchCommand {
    stage: PathBuf,
    /// [default: the first of the stage's `party.modes`, or else race]
    #[arg(long, value_parser = mode_parser())]
    mode: Option<Mode>,
    /// Who plays each ball, up to eight. A `bot` is a regular one, and an `idle` player never touches the stick
    #[arg(long, value_name = "WHO,...", value_delimiter = ',', default_value = "bot,bot,bot,bot")]
    players: Vec<PlayerKind>,
    /// Stop after this long, if the round has not ended
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// The same seed gives the same round
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// First print a line of JSON for each tick
    #[arg(long)]
    trace: bool,
    /// Write the match here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Play this many seeds from the same starts, and print how often each player won
    #[arg(long, value_name = "N", conflicts_with_all = ["trace", "output", "seconds"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: Option<u32>,
}

pub fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(Mode::ALL.map(Mode::name)).try_map(|name| Mode::named(&name).ok_or("no such mode"))
}

/// The mode that a stage is played in if none is named.
pub fn usual_mode(stage: &Stage) -> Mode {
    stage.party.modes.first().copied().unwrap_or(Mode::Race)
}

impl MatchCommand {
    pub fn run(&self, json: bool) -> Done {
        let stage = Stage::load(&Disk, &self.stage)?;
        if let Some(path) = &self.output {
            spare_inputs(path, &stage.sources)?;
        }
        let setup = Setup::new(self.mode.unwrap_or_else(|| usual_mode(&stage)), self.players.len(), self.seed);
        let mut headless =
            HeadlessRound::new(&stage, setup, &self.players).map_err(|cause| about(&self.stage, cause))?;
        if let Some(rounds) = self.rounds {
            return series::play(&headless, rounds, json);
        }
        let last_tick = self.seconds.map_or(u32::MAX, |seconds| (seconds * f64::from(TICK_RATE)).round() as u32);
        let mut trace = self.trace.then(Trace::new);
        let mut inputs = Vec::new();
        loop {
            if let Some(trace) = &mut trace {
                trace.print_line(&trace_line(&headless.round));
            }
            if headless.round.is_over() || headless.round.tick() >= last_tick {
                break;
            }
            inputs.extend_from_slice(headless.step());
        }
        let traced = trace.map_or(Ok(()), Trace::finish);
        if let Some(path) = &self.output {
            write_file(path, &MatchReplay::new(&stage, &headless.round, headless.entrants(), inputs).to_bytes())?;
        }
        traced?;
        within_limits(&stage, &headless.round)?;
        print_result(&stage, &headless.round, json)
    }
}

/// Verifies the recorded match that was read from `path`, on the stage at `stage` or else on the one that it names.
pub fn verify(replay: &MatchReplay, path: &Path, stage: Option<&Path>, is_traced: bool, json: bool) -> Done {
    let stage = match stage {
        Some(stage) => Stage::load(&Disk, stage)?,
        None => find_stage(StageClues::from(&replay.header), path, |stage| replay.is_of(stage))?,
    };
    let mut trace = is_traced.then(Trace::new);
    let end = replay.verify_showing(&stage, |round| {
        if let Some(trace) = &mut trace {
            trace.print_line(&trace_line(round));
        }
    });
    trace.map_or(Ok(()), Trace::finish)?;
    print_result(&stage, &end.map_err(|mismatch| about(path, mismatch))?, json)
}

/// Fails if a limit on work has stopped a match.
pub fn within_limits(stage: &Stage, round: &Match) -> Done {
    match round.passed_limit() {
        Some(limit) => Err(about(&stage.path, format!("at {:.3} s, {limit}", round.time()))),
        None => Ok(()),
    }
}

fn trace_line(round: &Match) -> serde_json::Value {
    let balls = (0..round.setup().players).map(|player| round.ball(player));
    let balls = balls.map(|ball| json!({ "position": ball.position(), "velocity": ball.velocity() }));
    json!({ "tick": round.tick(), "time": f64::from(round.tick()) / f64::from(TICK_RATE), "balls": Vec::from_iter(balls) })
}

fn print_result(stage: &Stage, round: &Match, json: bool) -> Done {
    let hash = format!("{:016x}", round.hash(stage));
    let mode = round.setup().mode.name();
    let standings: Vec<_> = (0..round.setup().players).map(|player| round.standing(player)).collect();
    if json {
        return say(json!({
            "mode": mode,
            "over": round.is_over(),
            "ranking": round.ranking(),
            "scores": round.scores(),
            "places": Vec::from_iter(standings.iter().map(|standing| standing.place)),
            "falls": Vec::from_iter(standings.iter().map(|standing| standing.falls)),
            "finishes": Vec::from_iter(standings.iter().map(|standing| standing.finish)),
            "time": round.time(),
            "ticks": round.tick(),
            "hash": hash,
        }));
    }
    let state = if round.is_over() { "over" } else { "running" };
    say(format_args!("{mode}: {state} at {:.3} s ({} ticks), hash {hash}", round.time(), round.tick()))?;
    for player in round.ranking() {
        let standing = standings[player];
        let finish = standing.finish.map_or(String::new(), |time| format!(", finished in {time:.3} s"));
        let place = standing.place + 1;
        say(format_args!("  {place}. player {player}: score {}, falls {}{finish}", standing.score, standing.falls))?;
    }
    Ok(())
}

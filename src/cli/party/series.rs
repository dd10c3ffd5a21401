//! `tiltway match --rounds`: many rounds from the same starts, to see whether an arena is fair.

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;
use tiltway::party::{Match, SetupError, Standing};

use super::round::HeadlessRound;
use super::within_limits;
use crate::cli::{Done, about, say};

/// What is kept of one round.
struct RoundResult {
    standings: Vec<Standing>,
    seconds: f64,
    /// The match, if a limit on work stopped it.
    stopped: Option<Match>,
}

/// One player's rounds together.
#[derive(serde::Serialize)]
struct PlayerSummary {
    player: &'static str,
    /// Players who tie for first share the win.
    wins: f64,
    /// In how many rounds it finished a race.
    finished: usize,
    /// These two are means.
    score: f64,
    falls: f64,
}

pub fn play(first: &HeadlessRound, rounds: u32, json: bool) -> Done {
    let first_seed = first.round.setup().seed;
    let bar = ProgressBar::new(rounds.into());
    let seeds = (0..rounds).into_par_iter().map(|round| first_seed.wrapping_add(round.into()));
    let results: Result<Vec<_>, _> = seeds.map(|seed| play_round(first, seed)).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let results = results.map_err(|cause| about(&first.stage.path, cause))?;
    if let Some(stopped) = results.iter().find_map(|result| result.stopped.as_ref()) {
        return within_limits(first.stage, stopped);
    }
    let players: Vec<_> = (0..first.kinds.len()).map(|player| summary_of(first, &results, player)).collect();
    let mean = results.iter().map(|result| result.seconds).sum::<f64>() / f64::from(rounds);
    let longest = results.iter().map(|result| result.seconds).fold(0.0, f64::max);
    if json {
        return say(json!({ "rounds": rounds, "mean_time": mean, "longest_time": longest, "players": players }));
    }
    say(format_args!("{rounds} simulated rounds, of {mean:.1} s on average and {longest:.1} s at most"))?;
    for (number, PlayerSummary { player, wins, finished, score, falls }) in players.iter().enumerate() {
        let finished = if *finished > 0 { format!(", finished {finished}") } else { String::new() };
        say(format_args!("  player {number} ({player}): won {wins:.1}{finished}, score {score:.1}, falls {falls:.1}"))?;
    }
    Ok(())
}

fn play_round(first: &HeadlessRound, seed: u64) -> Result<RoundResult, SetupError> {
    let mut headless = first.with_seed(seed)?;
    while !headless.round.is_over() {
        headless.step();
    }
    let round = headless.round;
    Ok(RoundResult {
        standings: (0..round.setup().players).map(|player| round.standing(player)).collect(),
        seconds: round.time(),
        stopped: round.passed_limit().map(|_| round),
    })
}

fn summary_of(headless: &HeadlessRound, results: &[RoundResult], player: usize) -> PlayerSummary {
    let own = || results.iter().map(|result| result.standings[player]);
    let won = results.iter().filter(|result| result.standings[player].place == 0);
    let winners = |result: &RoundResult| result.standings.iter().filter(|standing| standing.place == 0).count();
    let rounds = results.len() as f64;
    PlayerSummary {
        player: headless.kinds[player].name(),
        wins: won.fold(0.0, |wins, result| wins + 1.0 / winners(result) as f64),
        finished: own().filter(|standing| standing.finish.is_some()).count(),
        score: own().map(|standing| standing.score as f64).sum::<f64>() / rounds,
        falls: own().map(|standing| f64::from(standing.falls)).sum::<f64>() / rounds,
    }
}

//! An arena's proof: bots can play it.

use super::{Bots, Match, Mode, Setup, SetupError, Skill, ticks};
use crate::sim::WorkLimit;
use crate::stage::Stage;

const PLAYERS: usize = 4;
/// Bots that have not scored by then are taken to be unable to.
const LONGEST_TRY: u32 = ticks(360.0);

/// Why an arena is not fit to be shared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UnfitArena {
    #[error("it is not an arena, since `party.modes` names no mode")]
    NoModes,
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Limit(#[from] WorkLimit),
    #[error("four bots played a round of {}, and none {}", .0.name(), way_to_score(*.0))]
    NoScore(Mode),
}

fn way_to_score(mode: Mode) -> &'static str {
    match mode {
        Mode::Race => "finished a lap",
        Mode::Sumo => "knocked another off",
        Mode::Hunt => "collected a coin",
        Mode::Target => "came to rest on a target",
    }
}

/// Has bots play each of an arena's modes until one of them scores. The result is the same on every machine.
pub fn try_arena(stage: &Stage) -> Result<(), UnfitArena> {
    if !stage.is_arena() {
        return Err(UnfitArena::NoModes);
    }
    stage.party.modes.iter().try_for_each(|&mode| try_mode(stage, mode))
}

fn try_mode(stage: &Stage, mode: Mode) -> Result<(), UnfitArena> {
    let setup = Setup::new(mode, PLAYERS, 0);
    let mut round = Match::new(stage, setup)?;
    let mut bots = Bots::new(stage, setup, &[]);
    // Experts may all keep their feet for a whole round of Sumo.
    let skill = if mode == Mode::Sumo { Skill::Novice } else { Skill::Expert };
    while !round.is_over() && round.tick() < LONGEST_TRY {
        bots.play_tick(stage, &mut round, skill);
        if round.rules.players.iter().any(|player| player.score > 0) {
            return Ok(());
        }
    }
    Err(round.passed_limit().map_or(UnfitArena::NoScore(mode), UnfitArena::Limit))
}

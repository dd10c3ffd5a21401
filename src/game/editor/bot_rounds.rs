//! What bots can find out about an arena. Each function here is slow, and `jobs` runs it in the background.

use bevy::math::DVec3;
use tiltway::party::{Bots, Match, MatchEvent, Mode, Setup, SetupError, Skill, try_arena};
use tiltway::stage::Stage;

use super::findings::{Finding, NewProofs};
use crate::game::palette::{CORAL, GRAPE, MINT};
use crate::game::play::party::trial_players;

/// For each mode.
const ROUNDS: u32 = 24;
const MOST_FALLS: usize = 500;

/// An arena's proof, which leaves no file.
pub fn prove(stage: &Stage) -> Finding {
    match try_arena(stage) {
        Ok(()) => Finding {
            new_proofs: NewProofs { are_complete: true, ..NewProofs::default() },
            ..Finding::new(stage, MINT, "Proved: bots finish or score in each of its modes.".into())
        },
        Err(unfit) => Finding::new(stage, CORAL, format!("Not proved: {unfit}.")),
    }
}

/// Counts each start's wins in rounds of equal bots. It stops early if `on_progress` gives false.
pub fn rate(stage: &Stage, on_progress: &mut dyn FnMut(f64) -> bool) -> Finding {
    let modes = &stage.party.modes;
    let players = trial_players(stage);
    let mut sentences = Vec::new();
    let mut falls = Vec::new();
    for (index, &mode) in modes.iter().enumerate() {
        let mut wins = vec![0; players];
        let first_bots = Bots::new(stage, Setup::new(mode, players, 0), &[]);
        for seed in 0..ROUNDS {
            let setup = Setup::new(mode, players, seed.into());
            let round = match play_round(stage, setup, first_bots.for_round(stage, setup), &mut falls) {
                Ok(round) => round,
                Err(error) => return Finding::new(stage, CORAL, format!("Not rated: {error}.")),
            };
            for (player, wins) in wins.iter_mut().enumerate() {
                *wins += u32::from(round.standing(player).place == 0);
            }
            if !on_progress((index as f64 + f64::from(seed + 1) / f64::from(ROUNDS)) / modes.len() as f64) {
                return Finding::new(stage, CORAL, "Stopped.".into());
            }
        }
        sentences.push(wins_in_words(mode, &wins));
    }
    falls.truncate(MOST_FALLS);
    sentences.push("Crosses mark where they left the floor to fall.".into());
    Finding { falls, ..Finding::new(stage, GRAPE, sentences.join(" ")) }
}

/// In a first round, each player has the start of their own number.
fn play_round(stage: &Stage, setup: Setup, mut bots: Bots, falls: &mut Vec<DVec3>) -> Result<Match, SetupError> {
    let mut round = Match::new(stage, setup)?;
    let mut last_footing: Vec<_> = (0..setup.players).map(|player| round.ball(player).position()).collect();
    while !round.is_over() {
        bots.play_tick(stage, &mut round, Skill::Regular);
        for event in round.events() {
            if let MatchEvent::KnockOut { player, .. } = *event {
                falls.push(last_footing[player]);
            }
        }
        for (player, footing) in last_footing.iter_mut().enumerate() {
            if round.ball(player).contact().is_some() {
                *footing = round.ball(player).position();
            }
        }
    }
    Ok(round)
}

fn wins_in_words(mode: Mode, wins: &[u32]) -> String {
    let wins: Vec<_> = wins.iter().map(u32::to_string).collect();
    format!("In {ROUNDS} simulated rounds of {}, the starts in order won or tied {}.", mode.name(), wins.join(", "))
}

#[cfg(test)]
mod tests {
    use tiltway::source::Memory;

    use super::*;

    /// The second start is beside the goal, and the first is on an island of its own.
    const UNFAIR: &str = "format = 1\nname = 'A'\ntime_limit = 3\nstart.position = [0, 0.5, 0]\nparty.modes = ['race']
        party.start = [{ position = [40, 0.5, 0], velocity = [12, 0, 0] }, { position = [0, 0.5, 0] }]
        object = [
            { position = [0, -0.5, 0], shape.box = [9, 1, 20] },
            { position = [40, -0.5, 0], shape.box = [2, 1, 2] },
            { position = [0, 0, -4], goal = {} },
        ]";

    fn load(text: &str) -> Stage {
        Stage::load(&Memory([("a".into(), text.into())].into()), "a".as_ref()).unwrap()
    }

    #[test]
    fn a_rating_finds_the_start_that_always_wins_and_where_the_other_falls() {
        let finding = rate(&load(UNFAIR), &mut |_| true);
        assert!(finding.words.contains("won or tied 0, 24."), "{}", finding.words);
        assert!(!finding.falls.is_empty() && finding.falls.iter().all(|fall| (38.0..42.0).contains(&fall.x)));
        assert_eq!(rate(&load(UNFAIR), &mut |_| false).words, "Stopped.");
    }

    #[test]
    fn an_arena_is_proved_only_if_a_bot_can_finish() {
        assert!(prove(&load(UNFAIR)).new_proofs.are_complete);
        let unreachable = prove(&load(&UNFAIR.replace("[0, 0, -4]", "[0, 60, -4]")));
        assert!(!unreachable.new_proofs.are_complete && unreachable.words.starts_with("Not proved"));
    }
}

//! Several balls on one stage. This file has what its parts share.

mod arenas;
mod balls;
mod bots;
mod commands;
mod files;
mod modes;
mod shared_stage;

use tiltway::math::DVec2;
use tiltway::party::{Bots, Match, MatchEvent, Mode, PartyInput, Setup, Skill};
use tiltway::sim::Input;
use tiltway::stage::Stage;

use crate::common::{stage, ticks};

/// A ball's position and velocity.
type Throw = ([f64; 3], [f64; 3]);

/// The keys of a goal that no ball reaches.
const FAR_GOAL: &str = "position = [0, 0, -900], goal = {}";

/// The text of a stage, after its header. `keys` are top-level lines, and `objects` the keys of inline tables.
fn arena_text(keys: &str, throws: &[Throw], objects: &[&str]) -> String {
    let start = |(position, velocity): &Throw| format!("{{ position = {position:?}, velocity = {velocity:?} }}");
    let starts = Vec::from_iter(throws.iter().map(start)).join(", ");
    let objects = objects.join(" },\n{ ");
    format!("{keys}\nstart.position = [0, 0.5, 0]\nparty.start = [{starts}]\nobject = [{{ {objects} }}]")
}

#[track_caller]
fn arena(keys: &str, throws: &[Throw], objects: &[&str]) -> Stage {
    stage(&arena_text(keys, throws, objects))
}

/// A match with a ball at each of the stage's starts.
fn begin(stage: &Stage, mode: Mode) -> Match {
    Match::new(stage, Setup::new(mode, stage.party.starts.len(), 0)).unwrap()
}

/// The match after each tick, with the same inputs held.
fn play(stage: &Stage, round: &mut Match, inputs: &[PartyInput], seconds: f64) -> Vec<Match> {
    let step = |_| {
        round.step(stage, inputs);
        round.clone()
    };
    (0..ticks(seconds)).map(step).collect()
}

/// The same, from the start and with hands off. Sumo asks nothing of a stage.
fn idle(stage: &Stage, seconds: f64) -> Vec<Match> {
    play(stage, &mut begin(stage, Mode::Sumo), &[], seconds)
}

fn held(x: f64, y: f64, button: bool) -> PartyInput {
    PartyInput { input: Input::new(DVec2::new(x, y), 0.0), button }
}

fn events_of(rounds: &[Match]) -> Vec<MatchEvent> {
    rounds.iter().flat_map(Match::events).copied().collect()
}

/// Plays a whole round between bots, and gives its inputs too.
fn bots_play(stage: &Stage, mode: Mode, skills: &[Skill], seed: u64) -> (Match, Vec<PartyInput>) {
    let setup = Setup::new(mode, skills.len(), seed);
    let mut round = Match::new(stage, setup).unwrap();
    let mut bots = Bots::new(stage, setup, &[]);
    let mut inputs = Vec::new();
    while !round.is_over() {
        let first = inputs.len();
        inputs.extend(skills.iter().enumerate().map(|(player, &skill)| bots.input(stage, &round, player, skill)));
        round.step(stage, &inputs[first..]);
    }
    (round, inputs)
}

//! Random play that checks the physics' promises on every tick.

mod breach;
mod checker;
mod crowd;
mod crowd_checker;
mod down;
mod generate;
mod motion;
mod path;
mod tick;

use std::collections::BTreeMap;

pub use breach::{Breach, Broken};
pub use checker::PromiseChecker;
pub use crowd::{CrowdSoaked, soak_crowd};
pub use generate::generated_stage;

#[allow(deprecated)]
pub use crate::deprecated::Watch;
use crate::math::{DVec2, Random};
use crate::replay::{Marks, Replay};
use crate::sim::{Input, State, WorkLimit, step};
use crate::stage::Stage;

/// Metres. Play goes on from each cell of this size that the ball has rolled in, and so spreads over the stage.
const CELL: f64 = 2.0;
const MOST_CELLS: usize = 4096;
/// How many moves are played on from one cell, unless the run ends.
const MOVES: usize = 10;

/// What a soak found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Soaked {
    /// How many were played. A breach ends the soak.
    pub ticks: u64,
    /// The replay ends on the tick of the breach.
    pub breach: Option<(Breach, Replay)>,
    /// A limit on work that a run passed. It ends the soak too, since more such runs could take hours.
    pub passed_limit: Option<WorkLimit>,
}

/// A state, and the moves that lead to it from the start: each an input and the ticks for which it is held.
#[derive(Clone)]
struct Playthrough {
    state: State,
    moves: Vec<(Input, usize)>,
}

/// Plays a stage at random. The same seed gives the same play.
pub fn soak(stage: &Stage, ticks: u64, seed: u64) -> Soaked {
    let mut random = Random::new(seed);
    let mut played = 0;
    let mut current = Playthrough { state: State::new(stage), moves: Vec::new() };
    let mut kept = vec![current.clone()];
    let mut cells = BTreeMap::new();
    while played < ticks {
        // Taking the later of two random states favours recent ones, which are nearer to unexplored ground.
        let from = &kept[random.below(kept.len()).max(random.below(kept.len()))];
        current.state.clone_from(&from.state);
        current.moves.clone_from(&from.moves);
        let mut checker = PromiseChecker::new(stage, &current.state);
        for _ in 0..MOVES {
            let input = random_input(&mut random);
            let length = (5 + random.below(90)).min((ticks - played) as usize);
            let (held, breach) = current.hold(stage, input, length, &mut checker);
            played += held as u64;
            if let Some(breach) = breach {
                return Soaked { ticks: played, breach: Some((breach, current.replay(stage))), passed_limit: None };
            }
            if let Some(limit) = current.state.passed_limit() {
                return Soaked { ticks: played, breach: None, passed_limit: Some(limit) };
            }
            if current.state.ending().is_some() {
                break;
            }
            if current.state.contact().is_some() && kept.len() < MOST_CELLS {
                current.keep(&mut kept, &mut cells);
            }
        }
    }
    Soaked { ticks: played, breach: None, passed_limit: None }
}

/// Keys held down, a stick anywhere, or hands off.
fn random_input(random: &mut Random) -> Input {
    match random.below(8) {
        0 => Input::default(),
        1 | 2 => Input::new(DVec2::from([(); 2].map(|()| random.below(3) as f64 - 1.0)), 0.0),
        3 | 4 => Input::new(random.direction() * random.between(0.0, 1.0), 0.0),
        _ => Input::new(DVec2::ONE, random.between(0.0, 360.0)),
    }
}

impl Playthrough {
    /// Gives how many ticks the input was held for, which is fewer than `length` after an ending or a breach.
    fn hold(
        &mut self,
        stage: &Stage,
        input: Input,
        length: usize,
        checker: &mut PromiseChecker,
    ) -> (usize, Option<Breach>) {
        let mut held = 0;
        let mut breach = None;
        while held < length && breach.is_none() && self.state.ending().is_none() {
            step(stage, &mut self.state, input);
            held += 1;
            breach = checker.check(stage, &self.state).err();
        }
        self.moves.push((input, held));
        (held, breach)
    }

    /// Keeps the earliest arrival in each cell, which has the most time left.
    fn keep(&self, kept: &mut Vec<Self>, cells: &mut BTreeMap<[i32; 3], usize>) {
        let cell = (self.state.position() / CELL).floor().as_ivec3().to_array();
        let place = *cells.entry(cell).or_insert(kept.len());
        match kept.get_mut(place) {
            None => kept.push(self.clone()),
            Some(old) if old.state.tick() > self.state.tick() => *old = self.clone(),
            Some(_) => {}
        }
    }

    fn replay(&self, stage: &Stage) -> Replay {
        let inputs = self.moves.iter().flat_map(|&(input, ticks)| std::iter::repeat_n(input, ticks));
        Replay::of_inputs(stage, inputs, Marks { simulated: true, ..Marks::default() })
    }
}

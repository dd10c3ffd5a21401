//! Random play that checks the physics' promises on every tick.

mod watch;

use std::collections::BTreeMap;

pub use watch::{Breach, Broken, Watch};

use crate::math::{DVec2, Random};
use crate::replay::{Marks, Replay};
use crate::sim::{Input, State, step};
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
}

/// A state, and the moves that lead to it from the start: each an input and the ticks for which it is held.
#[derive(Clone)]
struct Attempt {
    state: State,
    moves: Vec<(Input, usize)>,
}

/// Plays a stage at random. The same seed gives the same play.
pub fn soak(stage: &Stage, ticks: u64, seed: u64) -> Soaked {
    let (mut random, mut played) = (Random::new(seed), 0);
    let mut now = Attempt { state: State::new(stage), moves: Vec::new() };
    let (mut kept, mut cells) = (vec![now.clone()], BTreeMap::new());
    while played < ticks {
        // The newer of two is the likelier to lead somewhere new.
        let from = &kept[random.below(kept.len()).max(random.below(kept.len()))];
        now.state.clone_from(&from.state);
        now.moves.clone_from(&from.moves);
        let mut watch = Watch::new(stage, &now.state);
        for _ in 0..MOVES {
            let input = random_input(&mut random);
            let length = (5 + random.below(90)).min((ticks - played) as usize);
            let (held, breach) = now.hold(stage, input, length, &mut watch);
            played += held as u64;
            if let Some(breach) = breach {
                return Soaked { ticks: played, breach: Some((breach, now.replay(stage))) };
            }
            if now.state.ending().is_some() {
                break;
            }
            if now.state.contact().is_some() && kept.len() < MOST_CELLS {
                now.keep(&mut kept, &mut cells);
            }
        }
    }
    Soaked { ticks: played, breach: None }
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

impl Attempt {
    /// Gives how many ticks the input was held for, which is fewer than `length` after an ending or a breach.
    fn hold(&mut self, stage: &Stage, input: Input, length: usize, watch: &mut Watch) -> (usize, Option<Breach>) {
        let (mut held, mut breach) = (0, None);
        while held < length && breach.is_none() && self.state.ending().is_none() {
            step(stage, &mut self.state, input);
            (held, breach) = (held + 1, watch.check(stage, &self.state).err());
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

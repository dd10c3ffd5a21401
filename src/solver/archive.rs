//! The states that the random search can go on from, as in Go-Explore.
//!
//! States are sorted into *cells* by position, velocity and time, and the archive keeps the earliest state of each.
//! Cells are grouped into larger *regions*. The search goes on from the regions that it has tried least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::cell::{KeyMap, narrowed_by_cell, narrowed_by_word};
use super::runner::{Objective, Runner, Trail};
use crate::math::Random;

/// Past this many states only those of new regions are kept, which holds a search to about a gigabyte.
const MOST_STATES: usize = 1_000_000;
/// How many of a region's states are drawn at random, for the best of them to be chosen.
const TOURNAMENT_SIZE: usize = 4;

pub(super) struct ArchivedState {
    pub runner: Runner,
    pub trail: Arc<Trail>,
    /// How many of the trail's own moves led here.
    pub moves: usize,
    /// How many times the search has gone on from it.
    tries: u32,
}

/// A state's cell, and its region in each of the archive's grids.
#[derive(Clone, Copy, Default)]
pub(super) struct CellKeys {
    cell: u64,
    regions: [u64; 2],
}

#[derive(Default)]
pub(super) struct CellArchive {
    pub states: Vec<ArchivedState>,
    cells: KeyMap<Occupant>,
    /// A fine grid by position alone, for mazes and narrow ways, and a coarse one by speed and time too.
    grids: [RegionGrid; 2],
}

/// The state that is kept for a cell.
struct Occupant {
    /// Its index in the archive's `states`.
    index: usize,
    tick: u32,
}

/// One way of dividing the states into regions.
#[derive(Default)]
struct RegionGrid {
    regions: Vec<Region>,
    indices: KeyMap<usize>,
    /// Every region's index, with the least tried on top.
    queue: BinaryHeap<(Reverse<u32>, usize)>,
}

struct Region {
    /// Indices in the archive's `states`.
    members: Vec<usize>,
    tries: u32,
    /// The tick of its first arrival, or of the latest arrival that was much earlier than the one before.
    earliest: u32,
}

/// Which of a region's states to go on from.
#[derive(Clone, Copy)]
enum Preference {
    Earliest,
    LeastTried,
    Fastest,
    Slowest,
}

impl Preference {
    /// One is drawn for each choice. Half go to the earliest state, so that the time limit is met.
    const WEIGHTED: [Self; 6] =
        [Self::Earliest, Self::Earliest, Self::Earliest, Self::LeastTried, Self::Fastest, Self::Slowest];

    /// The lowest is preferred.
    fn rank(self, archived: &ArchivedState) -> f64 {
        let state = &archived.runner.state;
        let tries = f64::from(archived.tries);
        match self {
            Self::Earliest => f64::from(state.tick()) + 10.0 * tries,
            Self::LeastTried => tries,
            Self::Fastest => tries - 2.0 * state.velocity().length(),
            Self::Slowest => tries + 2.0 * state.velocity().length(),
        }
    }
}

impl CellArchive {
    /// The keys of a state that is worth keeping: its cell is empty, or holds a later state.
    pub fn keys_if_novel(&self, objective: &Objective, runner: &Runner, situation: u64) -> Option<CellKeys> {
        let state = &runner.state;
        let position = state.position();
        let velocity = state.velocity();
        let fine = narrowed_by_cell(situation, position, 1.0);
        let mut cell = narrowed_by_cell(fine, velocity, 3.0);
        // A fast ball can go where a slow one cannot, so each band of speed is a region of its own.
        let mut coarse = narrowed_by_word(narrowed_by_cell(situation, position, 4.0), (velocity.length() / 6.0) as u64);
        if runner.is_timed(objective) {
            cell = narrowed_by_word(cell, u64::from(state.tick() / 60 % 64));
            coarse = narrowed_by_word(coarse, u64::from(state.tick() / 240 % 8));
        }
        let is_novel = self.cells.get(&cell).is_none_or(|occupant| state.tick() < occupant.tick);
        is_novel.then_some(CellKeys { cell, regions: [fine, coarse] })
    }

    pub fn insert(&mut self, keys: CellKeys, runner: Runner, trail: &Arc<Trail>, moves: usize) {
        let tick = runner.state.tick();
        let index = self.states.len();
        let archived = ArchivedState { runner, trail: trail.clone(), moves, tries: 0 };
        let opens_region = self.grids.iter().zip(keys.regions).any(|(grid, key)| !grid.indices.contains_key(&key));
        let added = match self.cells.get_mut(&keys.cell) {
            Some(occupant) if !opens_region => {
                if tick < occupant.tick {
                    self.states[occupant.index] = archived;
                    occupant.tick = tick;
                }
                None
            }
            _ if index >= MOST_STATES && !opens_region => None,
            _ => {
                self.cells.insert(keys.cell, Occupant { index, tick });
                self.states.push(archived);
                Some(index)
            }
        };
        for (grid, key) in self.grids.iter_mut().zip(keys.regions) {
            grid.record_arrival(key, tick, added);
        }
    }

    /// The index of a state to go on from, in a region that has been little tried.
    pub fn choose(&mut self, random: &mut Random) -> Option<usize> {
        let grid = &mut self.grids[random.below(2)];
        let (_, index) = grid.queue.pop()?;
        let region = &mut grid.regions[index];
        region.tries += 1;
        // The random factor keeps the regions from coming up in the same order every time.
        let priority = (f64::from(region.tries) * random.between(4.0, 16.0)) as u32;
        grid.queue.push((Reverse(priority), index));

        let preference = Preference::WEIGHTED[random.below(Preference::WEIGHTED.len())];
        let rank = |member: usize| preference.rank(&self.states[member]);
        let candidates = (0..TOURNAMENT_SIZE).map(|_| region.members[random.below(region.members.len())]);
        let chosen = candidates.min_by(|&a, &b| rank(a).total_cmp(&rank(b)))?;
        self.states[chosen].tries += 1;
        Some(chosen)
    }
}

impl RegionGrid {
    /// Notes that the ball was in a region at `tick`. `member` is its state, if that was added to the archive.
    fn record_arrival(&mut self, key: u64, tick: u32, member: Option<usize>) {
        let index = *self.indices.entry(key).or_insert(self.regions.len());
        if index == self.regions.len() {
            self.regions.push(Region { members: Vec::new(), tries: 0, earliest: tick });
            self.queue.push((Reverse(0), index));
        }
        let region = &mut self.regions[index];
        if let Some(member) = member {
            region.members.push(member);
        }
        // An arrival that saves a tenth of the time and a second more halves the region's count of tries. The region
        // is then tried more often, which carries the saving on to the regions that are reached from it.
        if f64::from(tick + 120) < 0.9 * f64::from(region.earliest) {
            region.earliest = tick;
            region.tries /= 2;
        }
    }
}

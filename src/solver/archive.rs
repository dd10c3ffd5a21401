//! The states that the random search can go on from, as in Go-Explore.
//!
//! States are sorted into *cells* by position, velocity and time, and the archive keeps the earliest state of each.
//! Cells are grouped into larger *regions*. The search goes on from the regions that it has tried least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cell::{KeyMap, narrowed_by_cell, narrowed_by_word};
use super::objective::Objective;
use super::runner::Runner;
use super::snapshot::Snapshot;
use crate::math::Random;

/// About what a state or a region takes in the archive's tables, with its share of the trails.
const ENTRY_BYTES: usize = 200;
/// How many of a region's states are drawn at random, for the best of them to be chosen.
const TOURNAMENT_SIZE: usize = 4;

struct ArchivedState {
    snapshot: Snapshot,
    tick: u32,
    speed: f64,
    /// How many times the search has gone on from it.
    tries: u32,
}

/// A state that is offered to the archive.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    cell: u64,
    /// Its region in each of the archive's grids.
    regions: [u64; 2],
    tick: u32,
    speed: f64,
    handicap: f64,
}

#[derive(Default)]
pub(super) struct CellArchive {
    states: Vec<ArchivedState>,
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
    /// The least of any arrival.
    handicap: f64,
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
        let tries = f64::from(archived.tries);
        match self {
            Self::Earliest => f64::from(archived.tick) + 10.0 * tries,
            Self::LeastTried => tries,
            Self::Fastest => tries - 2.0 * archived.speed,
            Self::Slowest => tries + 2.0 * archived.speed,
        }
    }
}

impl CellArchive {
    /// Gives `None` unless the state is worth keeping: its cell is empty, or holds a later state.
    pub fn arrival(&self, objective: &Objective, runner: &Runner, situation: u64) -> Option<Arrival> {
        let state = &runner.state;
        let position = state.position();
        let velocity = state.velocity();
        let fine = narrowed_by_cell(situation, position, 1.0);
        let mut cell = narrowed_by_cell(fine, velocity, 3.0);
        // A fast ball can go where a slow one cannot, so each band of speed is a region of its own.
        let mut coarse = narrowed_by_word(narrowed_by_cell(situation, position, 4.0), (velocity.length() / 6.0) as u64);
        if runner.is_timed(objective) {
            cell = narrowed_by_word(cell, u64::from(state.tick() / 60 % 256));
            coarse = narrowed_by_word(coarse, u64::from(state.tick() / 240 % 8));
        }
        let is_novel = self.cells.get(&cell).is_none_or(|occupant| state.tick() < occupant.tick);
        is_novel.then_some(Arrival {
            cell,
            regions: [fine, coarse],
            tick: state.tick(),
            speed: velocity.length(),
            handicap: runner.handicap(objective),
        })
    }

    pub fn bytes(&self) -> usize {
        ENTRY_BYTES * (self.states.len() + self.grids.iter().map(|grid| grid.regions.len()).sum::<usize>())
    }

    /// While `is_crowded`, the archive grows only by the states of new regions.
    pub fn insert(&mut self, arrival: Arrival, snapshot: Snapshot, is_crowded: bool, random: &mut Random) {
        let Arrival { tick, speed, .. } = arrival;
        let index = self.states.len();
        let archived = ArchivedState { snapshot, tick, speed, tries: 0 };
        let opens_region = self.grids.iter().zip(arrival.regions).any(|(grid, key)| !grid.indices.contains_key(&key));
        let added = match self.cells.get_mut(&arrival.cell) {
            Some(occupant) if !opens_region => {
                if tick < occupant.tick {
                    self.states[occupant.index] = archived;
                    occupant.tick = tick;
                }
                None
            }
            _ if is_crowded && !opens_region => None,
            _ => {
                self.cells.insert(arrival.cell, Occupant { index, tick });
                self.states.push(archived);
                Some(index)
            }
        };
        for (grid, key) in self.grids.iter_mut().zip(arrival.regions) {
            grid.record_arrival(key, &arrival, added, random);
        }
    }

    /// A state to go on from, in a region that has been little tried.
    pub fn choose(&mut self, random: &mut Random) -> Option<Snapshot> {
        let grid = &mut self.grids[random.below(2)];
        let (_, index) = grid.queue.pop()?;
        let region = &mut grid.regions[index];
        region.tries += 1;
        let priority = priority(region.tries, region.handicap, random);
        grid.queue.push((Reverse(priority), index));

        let preference = Preference::WEIGHTED[random.below(Preference::WEIGHTED.len())];
        let rank = |member: usize| preference.rank(&self.states[member]);
        let candidates = (0..TOURNAMENT_SIZE).map(|_| region.members[random.below(region.members.len())]);
        let chosen = candidates.min_by(|&a, &b| rank(a).total_cmp(&rank(b)))?;
        self.states[chosen].tries += 1;
        Some(self.states[chosen].snapshot.clone())
    }
}

/// Where something stands in a queue for tries. The lowest is first.
pub(super) fn priority(tries: u32, handicap: f64, random: &mut Random) -> u32 {
    // The random factor keeps things from coming up in the same order every time.
    (f64::from(tries) * random.between(4.0, 16.0) + 8.0 * handicap) as u32
}

impl RegionGrid {
    /// Notes that the ball was in a region. `member` is its state, if that was added to the archive.
    fn record_arrival(&mut self, key: u64, arrival: &Arrival, member: Option<usize>, random: &mut Random) {
        let Arrival { tick, handicap, .. } = *arrival;
        let index = *self.indices.entry(key).or_insert(self.regions.len());
        if index == self.regions.len() {
            self.regions.push(Region { members: Vec::new(), tries: 0, earliest: tick, handicap });
            self.queue.push((Reverse(priority(0, handicap, random)), index));
        }
        let region = &mut self.regions[index];
        region.handicap = region.handicap.min(handicap);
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

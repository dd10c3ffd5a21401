//! The states that a search can go on from: the earliest of each kind, found through the places least tried.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::cell::{ByKey, with, within};
use super::runner::{Runner, Task, Trail};
use crate::math::Random;

/// Past this many states only those of new regions are kept, which holds a search to about a gigabyte.
const MOST_STATES: usize = 1_000_000;

pub(super) struct Kept {
    pub runner: Runner,
    pub trail: Arc<Trail>,
    /// How many of the trail's own moves led here.
    pub moves: usize,
    tries: u32,
}

/// What kind a state is, and its region in each of the archive's sieves.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys {
    kind: u64,
    regions: [u64; 2],
}

#[derive(Default)]
pub(super) struct Archive {
    pub kept: Vec<Kept>,
    /// Each kind's place in `kept`, and its tick.
    kinds: ByKey<(usize, u32)>,
    /// A fine one by place alone, for mazes and narrow ways, and a coarse one by speed and time too.
    sieves: [Sieve; 2],
}

/// Regions, whose states share their tries.
#[derive(Default)]
struct Sieve {
    regions: Vec<Region>,
    indices: ByKey<usize>,
    due: BinaryHeap<(Reverse<u32>, usize)>,
}

struct Region {
    members: Vec<usize>,
    tries: u32,
    earliest: u32,
}

impl Archive {
    /// The keys of a state that is the first of its kind, or the earliest.
    pub fn news(&self, task: &Task, runner: &Runner, situation: u64) -> Option<Keys> {
        let state = &runner.state;
        let (position, velocity) = (state.position(), state.velocity());
        let place = within(situation, position, 1.0);
        let mut kind = within(place, velocity, 3.0);
        // A fast ball can go where a slow one cannot, so it is worth tries of its own.
        let mut coarse = with(within(situation, position, 4.0), (velocity.length() / 6.0) as u64);
        if runner.is_timed(task) {
            kind = with(kind, u64::from(state.tick() / 60 % 64));
            coarse = with(coarse, u64::from(state.tick() / 240 % 8));
        }
        self.kinds
            .get(&kind)
            .is_none_or(|&(_, tick)| state.tick() < tick)
            .then_some(Keys { kind, regions: [place, coarse] })
    }

    pub fn keep(&mut self, keys: Keys, runner: Runner, trail: &Arc<Trail>, moves: usize) {
        let (tick, slot) = (runner.state.tick(), self.kept.len());
        let kept = Kept { runner, trail: trail.clone(), moves, tries: 0 };
        let is_new_ground = self.sieves.iter().zip(keys.regions).any(|(sieve, key)| !sieve.indices.contains_key(&key));
        let added = match self.kinds.get_mut(&keys.kind) {
            Some((slot, old)) if !is_new_ground => {
                if tick < *old {
                    (self.kept[*slot], *old) = (kept, tick);
                }
                None
            }
            _ if slot >= MOST_STATES && !is_new_ground => None,
            _ => {
                self.kinds.insert(keys.kind, (slot, tick));
                self.kept.push(kept);
                Some(slot)
            }
        };
        self.sieves.iter_mut().zip(keys.regions).for_each(|(sieve, key)| sieve.note(key, tick, added));
    }

    /// A state to go on from.
    pub fn choose(&mut self, random: &mut Random) -> Option<usize> {
        let sieve = &mut self.sieves[random.below(2)];
        let (_, index) = sieve.due.pop()?;
        let region = &mut sieve.regions[index];
        region.tries += 1;
        sieve.due.push((Reverse((f64::from(region.tries) * random.between(4.0, 16.0)) as u32), index));
        // Of a few: the earliest so that the time limit is met, the least tried, the fastest or the slowest.
        let taste = random.below(6);
        let rank = |kept: &Kept| match (taste, &kept.runner.state) {
            (0..3, state) => f64::from(state.tick()) + 10.0 * f64::from(kept.tries),
            (3, _) => f64::from(kept.tries),
            (4, state) => f64::from(kept.tries) - 2.0 * state.velocity().length(),
            (_, state) => f64::from(kept.tries) + 2.0 * state.velocity().length(),
        };
        let few = (0..4).map(|_| region.members[random.below(region.members.len())]);
        let chosen = few.min_by(|&a, &b| rank(&self.kept[a]).total_cmp(&rank(&self.kept[b])))?;
        self.kept[chosen].tries += 1;
        Some(chosen)
    }
}

impl Sieve {
    fn note(&mut self, key: u64, tick: u32, member: Option<usize>) {
        let index = *self.indices.entry(key).or_insert(self.regions.len());
        if index == self.regions.len() {
            self.regions.push(Region { members: Vec::new(), tries: 0, earliest: tick });
            self.due.push((Reverse(0), index));
        }
        let region = &mut self.regions[index];
        region.members.extend(member);
        // Getting here much sooner is news that the regions beyond should hear.
        if f64::from(tick + 120) < 0.9 * f64::from(region.earliest) {
            (region.earliest, region.tries) = (tick, region.tries / 2);
        }
    }
}

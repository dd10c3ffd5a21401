//! The ground that the random search has covered, from which a search that fails says how far it got.
//!
//! It only watches the search, and never steers it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cell::{KeyMap, narrowed_by_cell, narrowed_by_word};
use super::objective::Objective;
use super::runner::Runner;
use super::trail::Trail;
use crate::math::DVec3;
use crate::mechanics::Sticky;
use crate::sim::{Layout, State};

/// Metres across the cube that one place stands for.
const PLACE_SIZE: f64 = 1.5;
/// These bound its memory, and the time that it takes to find the furthest place.
const MOST_PLACES: usize = 100_000;
const MOST_LINKS: usize = 600_000;
/// At most this many goals are looked at, to find the nearest.
const MOST_GOALS: usize = 64;
/// The cosine of the steepest slope that counts as ground. A ball that strikes the far wall of a gap has not got there.
const STEEPEST: f64 = 0.5;
/// What a metre nearer to the goal is worth, in metres from the start. It is under 1, so that a road which leads
/// straight away from the goal still gains.
const NEARNESS_WEIGHT: f64 = 0.95;
/// The ground is still growing if the second half of the search found this fraction of it, or got these metres further.
const GROWING_FRACTION: f64 = 0.03;
const GROWING_METRES: f64 = 3.0;
/// So many places may turn up late on any stage, as slivers along its edges.
const STRAGGLERS: usize = 10;

/// Where a ball was, and what it had done by then.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: DVec3,
    /// How many of the objective's objects it had passed.
    pub passed: usize,
    pub score: u32,
    key: u64,
    progress: u64,
    tick: u32,
}

/// A move that ended on the ground, and that the map lacked when its batch began.
pub(super) struct Visit {
    /// Where the rollout was last on the ground, or else where it began.
    pub from: Spot,
    pub to: Spot,
    /// How many of the rollout's moves led to it.
    pub moves: usize,
}

/// A spot, and the way there.
#[derive(Clone)]
pub(super) struct Reach {
    pub spot: Spot,
    pub trail: Trail,
}

struct Place {
    earliest: Reach,
    /// The ticks that the search had played when it found this.
    found_at: u64,
    /// The places that a ball has gone on to.
    onward: Vec<u32>,
}

pub(super) struct Ground {
    /// The start is the first.
    places: Vec<Place>,
    indices: KeyMap<usize>,
    links: KeyMap<()>,
    ticks: u64,
}

impl Spot {
    pub fn of(objective: &Objective, runner: &Runner) -> Self {
        let state = &runner.state;
        let position = state.position();
        let progress = runner.progress(objective);
        let key = narrowed_by_cell(progress, position, PLACE_SIZE);
        Self { position, passed: runner.passed(), score: state.score(), key, progress, tick: state.tick() }
    }

    fn link_to(self, other: Self) -> u64 {
        narrowed_by_word(self.key, other.key)
    }
}

/// Whether the ball is somewhere that it could go on from.
pub(super) fn is_grounded(objective: &Objective, runner: &Runner) -> bool {
    let stage = objective.stage;
    let state = &runner.state;
    let is_on_floor = state.contact().is_some_and(|contact| {
        -contact.normal.dot(state.down()) > STEEPEST || stage.objects[contact.object].has::<Sticky>()
    });
    is_on_floor || runner.is_blown() || stage.physics.gravity == 0.0
}

impl Ground {
    pub fn new(start: Spot) -> Self {
        let place = Place { earliest: Reach { spot: start, trail: Trail::default() }, found_at: 0, onward: Vec::new() };
        Self {
            places: vec![place],
            indices: [(start.key, 0)].into_iter().collect(),
            links: KeyMap::default(),
            ticks: 0,
        }
    }

    /// Whether a move reaches a new place, reaches one sooner, or joins two anew.
    pub fn lacks(&self, from: Spot, to: Spot) -> bool {
        let Some(&index) = self.indices.get(&to.key) else { return self.places.len() < MOST_PLACES };
        let is_new_link = from.key != to.key && !self.links.contains_key(&from.link_to(to));
        to.tick < self.places[index].earliest.spot.tick || is_new_link && self.links.len() < MOST_LINKS
    }

    /// Takes in what one rollout found in `ticks` of play.
    pub fn add(&mut self, visits: &[Visit], trail: &Trail, ticks: u64) {
        self.ticks += ticks;
        for visit in visits {
            let reach = Reach { spot: visit.to, trail: trail.cut_to(visit.moves) };
            let count = self.places.len();
            let index = match self.indices.get(&visit.to.key) {
                Some(&index) => index,
                None if count < MOST_PLACES => count,
                None => continue,
            };
            if index == count {
                self.indices.insert(visit.to.key, index);
                self.places.push(Place { earliest: reach, found_at: self.ticks, onward: Vec::new() });
            } else if visit.to.tick < self.places[index].earliest.spot.tick {
                self.places[index].earliest = reach;
            }
            // A new place is always linked, so that there is a way to it.
            if let Some(&from) = self.indices.get(&visit.from.key)
                && (index == count || self.links.len() < MOST_LINKS)
                && self.links.insert(visit.from.link_to(visit.to), ()).is_none()
            {
                self.places[from].onward.push(index as u32);
            }
        }
    }

    /// The furthest place, and whether the second half of the search still added to the ground.
    ///
    /// The ball that has passed and collected the most is the furthest. Among those, it is the one that is furthest
    /// from the start by the ways that were found, less its distance in a straight line from what it must reach next.
    pub fn furthest(&self, objective: &Objective) -> (Reach, bool) {
        let ranks = self.ranks(objective);
        let is_early = |index: &usize| self.places[*index].found_at <= self.ticks / 2;
        let order = |a: &usize, b: &usize| ranks[*a].0.cmp(&ranks[*b].0).then(ranks[*a].1.total_cmp(&ranks[*b].1));
        let all = 0..self.places.len();
        let best = all.clone().max_by(order).unwrap_or(0);
        let best_early = all.clone().filter(is_early).max_by(order).unwrap_or(0);
        let late = all.filter(|index| !is_early(index)).count();

        let has_advanced = ranks[best].0 > ranks[best_early].0 || ranks[best].1 > ranks[best_early].1 + GROWING_METRES;
        let has_grown = late > STRAGGLERS && late as f64 > GROWING_FRACTION * self.places.len() as f64;
        let is_unknown = self.ticks == 0 || self.places.len() == MOST_PLACES;
        (self.places[best].earliest.clone(), has_advanced || has_grown || is_unknown)
    }

    /// For each place: its progress, and then its metres.
    fn ranks(&self, objective: &Objective) -> Vec<(u64, f64)> {
        let stage = objective.stage;
        let state = State::new(stage);
        let mut layout = Layout::new(stage);
        let mut origin_of = |&object: &usize| layout.frame(stage, &state, object, 1.0).origin();
        let via: Vec<_> = objective.via.iter().map(&mut origin_of).collect();
        let stride = objective.goals.len().div_ceil(MOST_GOALS).max(1);
        let goals: Vec<_> = objective.goals.iter().step_by(stride).map(origin_of).collect();

        let rank = |(place, travelled): (&Place, Option<f64>)| {
            let spot = place.earliest.spot;
            let targets = via.get(spot.passed..=spot.passed).unwrap_or(&goals);
            // Height is left out, or a goal high above would be about as near to one place as to the next.
            let level_distance = |target: &DVec3| (*target - spot.position).with_y(0.0).length();
            let left = targets.iter().map(level_distance).fold(f64::INFINITY, f64::min);
            let travelled = travelled.unwrap_or_else(|| spot.position.distance(stage.start.position));
            (spot.progress, travelled - NEARNESS_WEIGHT * left)
        };
        self.places.iter().zip(self.distances_from_start()).map(rank).collect()
    }

    /// Dijkstra's search. A place that was reached only from off the ground has no distance.
    fn distances_from_start(&self) -> Vec<Option<f64>> {
        let position = |index: usize| self.places[index].earliest.spot.position;
        let mut distances = vec![None; self.places.len()];
        // An `f64` that is not negative sorts as its bits do.
        let mut open = BinaryHeap::from([Reverse((0.0_f64.to_bits(), 0))]);
        while let Some(Reverse((bits, index))) = open.pop() {
            if distances[index].is_some() {
                continue;
            }
            let distance = f64::from_bits(bits);
            distances[index] = Some(distance);
            for next in self.places[index].onward.iter().map(|&next| next as usize) {
                if distances[next].is_none() {
                    open.push(Reverse(((distance + position(index).distance(position(next))).to_bits(), next)));
                }
            }
        }
        distances
    }
}

//! All that the random search has found. Rollouts only read it, and it takes in their results between batches.

use super::archive::{Arrival, CellArchive};
use super::contest::Contest;
use super::field::{Passage, RouteGraph};
use super::ground::{Ground, Spot, Visit};
use super::objective::Objective;
use super::records::{Claim, RecordTable};
use super::runner::Runner;
use super::snapshot::{ByteTally, SavedPoint, Snapshot};
use super::trail::Trail;
use crate::math::Random;

/// Past this much memory, the archive takes in only the states of new regions.
const CROWDED_BYTES: usize = 250 << 20;
/// Past this much, no more states are saved, and snapshots are restored by playing their moves again.
const UNSAVED_BYTES: usize = 320 << 20;
/// Past this much, nothing more is kept.
const FULL_BYTES: usize = 400 << 20;

pub(super) struct Findings {
    pub archive: CellArchive,
    /// One for each contest.
    tables: [RecordTable; Contest::ALL.len()],
    /// It is filled in only for a careful run.
    pub graph: RouteGraph,
    pub ground: Ground,
    /// The first way to the goal.
    pub win: Option<Trail>,
    pub tally: ByteTally,
    /// The memory that was in use as the latest batch ended.
    bytes: usize,
}

/// What one rollout found.
#[derive(Default)]
pub(super) struct Report {
    /// From the start of the run to the rollout's end.
    pub trail: Trail,
    pub finds: Vec<Find>,
    pub passages: Vec<Passage>,
    pub visits: Vec<Visit>,
    pub ticks: u64,
    pub is_won: bool,
}

/// A state that the archive or a table of records lacked when the batch began.
pub(super) struct Find {
    pub arrival: Option<Arrival>,
    /// One for each contest.
    pub claims: [Option<Claim>; Contest::ALL.len()],
    /// How many of the rollout's moves led to it.
    pub moves: usize,
    pub saved: SavedPoint,
}

/// A state to go on from.
pub(super) struct Start {
    pub snapshot: Snapshot,
    /// The contest whose record it holds, unless it is from the archive.
    pub contest: Option<Contest>,
    pub only_wanders: bool,
    pub seed: u64,
}

impl Findings {
    pub fn new(objective: &Objective, random: &mut Random) -> Self {
        let start = &Runner::new(objective);
        let ground = Ground::new(Spot::of(objective, start));
        let tally = ByteTally::default();
        let mut archive = CellArchive::default();
        archive.insert(
            Arrival::default(),
            Snapshot { trail: Trail::default(), saved: tally.save(start) },
            false,
            random,
        );
        Self { archive, tables: Default::default(), graph: RouteGraph::default(), ground, win: None, tally, bytes: 0 }
    }

    pub fn records(&self, contest: Contest) -> &RecordTable {
        &self.tables[contest as usize]
    }

    pub fn may_save(&self) -> bool {
        self.bytes < UNSAVED_BYTES
    }

    /// A state to go on from. The archive stands in for a table that is empty.
    pub fn choose(&mut self, only_wanders: bool, random: &mut Random) -> Option<Start> {
        let contest = match random.below(10) {
            _ if only_wanders => None,
            0..2 => Some(Contest::Earliest),
            2..4 => Some(Contest::Fastest),
            4..6 => Some(Contest::Slow),
            6 => Some(Contest::Meeting),
            _ => None,
        };
        let seed = random.word();
        match contest.and_then(|contest| self.tables[contest as usize].choose(random)) {
            Some(snapshot) => Some(Start { snapshot, contest, only_wanders, seed }),
            None => Some(Start { snapshot: self.archive.choose(random)?, contest: None, only_wanders, seed }),
        }
    }

    /// Takes in the reports of a batch.
    pub fn absorb(&mut self, reports: Vec<Report>, random: &mut Random) {
        for report in reports {
            for passage in &report.passages {
                self.graph.add(passage);
            }
            self.ground.add(&report.visits, &report.trail, report.ticks);
            if self.bytes < FULL_BYTES {
                for find in report.finds {
                    self.keep(find, &report.trail, random);
                }
            }
            if report.is_won {
                self.win.get_or_insert(report.trail);
            }
        }
        let records: usize = self.tables.iter().map(RecordTable::bytes).sum();
        self.bytes = self.tally.bytes() + self.archive.bytes() + records;
    }

    fn keep(&mut self, find: Find, trail: &Trail, random: &mut Random) {
        let snapshot = Snapshot { trail: trail.cut_to(find.moves), saved: find.saved };
        for (table, claim) in self.tables.iter_mut().zip(find.claims) {
            if let Some(claim) = claim {
                table.offer(claim, &snapshot, random);
            }
        }
        if let Some(arrival) = find.arrival {
            self.archive.insert(arrival, snapshot, self.bytes >= CROWDED_BYTES, random);
        }
    }
}

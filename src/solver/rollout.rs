//! Some seconds of play from one kept state, with one tactic.

use super::aim::Aim;
use super::contest::{Contest, is_slow, slow_key};
use super::drive::Driver;
use super::field::{Passage, Waypoint};
use super::findings::{Find, Findings, Report, Start};
use super::ground::{Spot, Visit, is_grounded};
use super::objective::Objective;
use super::pool::Worker;
use super::risk::Risk;
use super::runner::{Move, MoveResult, RunStatus, Runner};
use super::snapshot::SavedPoint;
use super::steering::nearest_machine;
use super::walk::Walker;
use super::wander::Wanderer;
use crate::math::{DVec3, Random};

const MOVE_TICKS: u16 = 15;
/// A rollout that is in the air goes on until it lands, for at most this many moves.
const LONGEST_FLIGHT: usize = 80;
/// No rollout has more moves than this, which is 100 s.
const MOST_MOVES: usize = 800;
/// A rollout goes on for this many moves after it breaks a record of the kind that its tactic is for.
const PATIENCE: usize = 8;
/// A slow machine takes longer to reach the next place.
const PATIENCE_WHILE_WAITING: usize = 32;
/// A walk is not made longer after this many moves. It winds, and would use up the run's time.
const LONG_WALK: usize = 24;
/// A state claims no record if the ball left the floor for good within this many moves of it.
const MOVES_TO_SURVIVE: usize = 6;

enum Tactic {
    Wander(Wanderer),
    Drive(Driver),
    Walk(Walker),
}

struct Rollout<'a> {
    objective: &'a Objective<'a>,
    findings: &'a Findings,
    worker: &'a mut Worker,
    random: Random,
    tactic: Tactic,
    /// It takes over from the tactic while its object is within reach.
    aim: Option<Aim>,
    /// How many moves it means to play.
    length: usize,
    moves: Vec<Move>,
    moves_in_air: usize,
    situation: u64,
    /// The origin of the nearest one, while the ball is slow.
    machine: Option<DVec3>,
    /// The keys that it has claimed in the contests for slow balls.
    claimed: Vec<u64>,
    saved: SavedPoint,
    /// The last node of the graph that it was in, and the price of its flights and impacts since.
    waypoint: Waypoint,
    cost: f64,
    /// Where it was last on the ground, or else where it began.
    spot: Spot,
    report: Report,
}

pub(super) fn roll_out(objective: &Objective, findings: &Findings, worker: &mut Worker, start: &Start) -> Report {
    let ticks = start.snapshot.restore(objective, worker);
    let mut random = Random::new(start.seed);
    let Worker { runner, surveyor } = &mut *worker;
    let (tactic, length) = choose_tactic(objective, runner, start, &mut random);
    let is_aiming = !start.only_wanders && random.chance(0.5);
    let aim = if is_aiming { Aim::new(objective, runner, surveyor, &mut random) } else { None };
    let situation = runner.situation(objective);
    let mut rollout = Rollout {
        objective,
        findings,
        tactic,
        aim,
        random,
        length,
        moves: Vec::new(),
        moves_in_air: 0,
        situation,
        machine: None,
        claimed: Vec::new(),
        saved: start.snapshot.saved.clone(),
        waypoint: Waypoint::of(runner, situation),
        cost: 0.0,
        spot: Spot::of(objective, runner),
        report: Report { ticks, ..Report::default() },
        worker,
    };
    rollout.play();
    Report { trail: start.snapshot.trail.followed_by(rollout.moves), ..rollout.report }
}

/// A random tactic, and how many moves to play with it. The one that suits the state is the most likely.
fn choose_tactic(objective: &Objective, runner: &Runner, start: &Start, random: &mut Random) -> (Tactic, usize) {
    let state = &runner.state;
    let is_carried = state.contact().is_some_and(|contact| contact.surface_velocity != DVec3::ZERO);
    // The chances are tried in turn, and what is left goes to wandering.
    let (waiting, walking, driving) = match start.contest {
        _ if start.only_wanders => (0.0, 0.0, 0.0),
        None => (0.0, 0.15, 0.25),
        Some(Contest::Earliest | Contest::Fastest) => (0.0, 0.1, 0.8),
        Some(Contest::Slow) if is_carried => (0.3, 0.6, 0.25),
        Some(Contest::Slow) => (0.1, 0.6, 0.25),
        Some(Contest::Meeting) => (0.4, 0.3, 0.25),
    };
    let length = 4 + random.below(14);
    if random.chance(waiting) && runner.is_timed(objective) {
        // A wait is from 1 to 64 s, or up to 4 s for a machine that is already near.
        let doublings = if start.contest == Some(Contest::Meeting) { 3 } else { 7 };
        (Tactic::Walk(Walker::new(true, random)), 8 << random.below(doublings))
    } else if random.chance(walking) {
        (Tactic::Walk(Walker::new(false, random)), length)
    } else if random.chance(driving) {
        (Tactic::Drive(Driver::new(runner, random)), length)
    } else {
        (Tactic::Wander(Wanderer::new(state, random)), length)
    }
}

impl Rollout<'_> {
    fn play(&mut self) {
        let objective = self.objective;
        while self.moves.len() < self.length.min(MOST_MOVES) || (1..LONGEST_FLIGHT).contains(&self.moves_in_air) {
            let push = self.push();
            let Worker { runner, surveyor } = &mut *self.worker;
            let held = runner.move_towards(objective, push, MOVE_TICKS);
            let result = runner.play(objective, surveyor, held, |_, _| {});
            self.moves.push(held);
            self.saved.moves_since += 1;
            self.report.ticks += u64::from(result.ticks);
            let is_supported = result.touched
                || result.warped
                || runner.is_blown() && self.moves.len() <= self.length
                || objective.stage.physics.gravity == 0.0;
            self.moves_in_air = if is_supported { 0 } else { self.moves_in_air + 1 };
            self.situation = runner.situation(objective);
            self.machine = if is_slow(&runner.state) { nearest_machine(objective, runner, surveyor) } else { None };
            if objective.is_careful && result.status != RunStatus::Lost {
                self.note_passage(&result);
            }
            if result.status == RunStatus::Rolling {
                self.note_visit();
            }
            match result.status {
                RunStatus::Rolling if is_supported => self.note_state(),
                RunStatus::Rolling => {}
                RunStatus::Won => {
                    self.report.is_won = true;
                    break;
                }
                RunStatus::Lost => {
                    self.forget_doomed();
                    break;
                }
            }
        }
    }

    fn push(&mut self) -> DVec3 {
        let objective = self.objective;
        let Worker { runner, surveyor } = &mut *self.worker;
        if let Some(push) =
            self.aim.as_ref().and_then(|aim| aim.push(objective, runner, surveyor, self.moves_in_air > 0))
        {
            return push;
        }
        let is_flying = self.moves_in_air > 1;
        match &mut self.tactic {
            Tactic::Wander(wanderer) => wanderer.push(&runner.state, is_flying, &mut self.random),
            Tactic::Drive(driver) => driver.push(objective, runner, surveyor, is_flying),
            Tactic::Walk(walker) => {
                let is_new = |position| {
                    let key = slow_key(self.situation, position);
                    !self.findings.records(Contest::Slow).contains(key) && !self.claimed.contains(&key)
                };
                walker.push(objective, runner, surveyor, self.machine, is_new, &mut self.random)
            }
        }
    }

    /// Notes a passage for the graph, if the move ended in another node.
    fn note_passage(&mut self, result: &MoveResult) {
        let Worker { runner, surveyor } = &mut *self.worker;
        let is_won = result.status == RunStatus::Won;
        let from = self.waypoint;
        let to = if is_won { Waypoint::goal(runner) } else { Waypoint::of(runner, self.situation) };
        self.cost += Risk::of_flight(result);
        if (self.moves_in_air == 0 || is_won) && to.key != from.key {
            let exposure =
                (!self.findings.graph.contains(&to)).then(|| Risk::exposure(self.objective, surveyor, runner));
            self.report.passages.push(Passage { from, to, cost: self.cost, is_warp: result.warped, exposure });
            self.waypoint = to;
            self.cost = 0.0;
        }
    }

    /// Notes where the ball is, if the map of the ground lacks that.
    fn note_visit(&mut self) {
        let runner = &self.worker.runner;
        if !is_grounded(self.objective, runner) {
            return;
        }
        let to = Spot::of(self.objective, runner);
        let from = std::mem::replace(&mut self.spot, to);
        if self.findings.ground.lacks(from, to) {
            self.report.visits.push(Visit { from, to, moves: self.moves.len() });
        }
    }

    /// Notes the state if it is new or breaks a record.
    fn note_state(&mut self) {
        let runner = &self.worker.runner;
        let findings = self.findings;
        let arrival = findings.archive.arrival(self.objective, runner, self.situation);
        let claims = Contest::ALL.map(|contest| {
            let claim = contest.claim(self.objective, runner, self.situation, self.machine)?;
            (findings.records(contest).is_broken_by(&claim) && !self.claimed.contains(&claim.key)).then_some(claim)
        });
        let [earliest, fastest, slow, meeting] = claims;
        self.claimed.extend([slow, meeting].into_iter().flatten().map(|claim| claim.key));
        let patience = match &self.tactic {
            Tactic::Drive(_) if earliest.or(fastest).is_some() => PATIENCE,
            Tactic::Walk(walker) if walker.is_waiting() && slow.or(meeting).is_some() => PATIENCE_WHILE_WAITING,
            Tactic::Walk(_) if slow.is_some() && self.moves.len() < LONG_WALK => PATIENCE,
            _ => 0,
        };
        self.length = self.length.max(self.moves.len() + patience);
        if arrival.is_some() || claims.iter().any(Option::is_some) {
            if findings.may_save() && self.saved.is_worth_replacing_by(runner) {
                self.saved = findings.tally.save(runner);
            }
            self.report.finds.push(Find { arrival, claims, moves: self.moves.len(), saved: self.saved.clone() });
        }
    }

    /// The last states before a fall usually cannot avoid it. If they were kept, they could displace states that can.
    fn forget_doomed(&mut self) {
        if self.moves_in_air == 0 {
            return;
        }
        let last_supported = self.moves.len() - self.moves_in_air;
        self.report.finds.pop_if(|find| find.moves == last_supported);
        for find in self.report.finds.iter_mut().filter(|find| last_supported - find.moves < MOVES_TO_SURVIVE) {
            find.claims = Default::default();
        }
    }
}

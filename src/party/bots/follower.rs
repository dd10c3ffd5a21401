//! Racing along a run that is known to win, as the solver's simulated players do.

use crate::party::{Match, Skill, ticks};
use crate::replay::Replay;
use crate::sim::{EventKind, Input, Outcome, State};
use crate::solver::{Pilot, ReferenceLine};
use crate::stage::Stage;

/// A ball is stuck if it stays slower than this, in m/s, for so long while its line is faster than that.
const CRAWL: f64 = 1.0;
const STUCK_AFTER: u32 = ticks(0.75);
const UNDER_WAY: f64 = 3.0;
/// It then leaves the line for this long.
const DETOUR: u32 = ticks(4.0);

/// A line for each skill.
pub(super) struct KnownLines([ReferenceLine; 3]);

pub(super) struct Follower {
    pilot: Pilot,
    skill: Skill,
    state: State,
    /// The tick on which it last steered.
    steered_on: Option<u32>,
    /// For how many ticks it has crawled where the line does not.
    crawled: u32,
    /// The tick on which it takes up the line again.
    rejoins_on: u32,
}

impl KnownLines {
    /// The quicker half of a stage's proofs take risks that nobody could repeat in a crowd, so they are not used.
    pub fn of(stage: &Stage, runs: &[Replay]) -> Option<Self> {
        let wins = |run: &&Replay| run.header.outcome == Some(Outcome::Goal) && run.verify(stage).is_ok();
        let mut wins: Vec<_> = runs.iter().filter(|run| !run.inputs.is_empty()).filter(wins).collect();
        wins.sort_by_key(|run| std::cmp::Reverse(run.header.ticks));
        let last = wins.len().checked_sub(1)?;
        Some(Self([0, last.div_ceil(4), last.div_ceil(2)].map(|index| ReferenceLine::of(stage, wins[index]))))
    }
}

impl Follower {
    pub fn new(round: &Match, player: usize, skill: Skill, seed: u64) -> Self {
        Self {
            pilot: Pilot::new(skill, seed),
            skill,
            state: round.state_of(player),
            steered_on: None,
            crawled: 0,
            rejoins_on: 0,
        }
    }

    /// Gives `None` for a while after it has been stuck, as behind a goal's post.
    pub fn steer(&mut self, lines: &KnownLines, round: &Match, player: usize) -> Option<Input> {
        let line = &lines.0[self.skill as usize];
        let tick = round.tick();
        let is_crawling = round.ball(player).velocity().length() < CRAWL && self.pilot.planned_speed(line) > UNDER_WAY;
        self.crawled = if is_crawling && tick >= self.rejoins_on { self.crawled + 1 } else { 0 };
        if self.crawled > STUCK_AFTER {
            self.rejoins_on = tick + DETOUR;
        }
        if tick < self.rejoins_on {
            return None;
        }
        round.copy_state_of(player, &mut self.state);
        let has_returned = self.state.events().iter().any(|event| event.kind == EventKind::Return);
        let has_taken_over = self.steered_on.replace(tick) != tick.checked_sub(1);
        if has_returned || has_taken_over {
            self.pilot.rejoin(line, self.state.position());
        }
        Some(self.pilot.steer(line, &self.state))
    }
}

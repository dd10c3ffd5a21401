//! Racing along a run that is known to win, as the solver's simulated players do.

use crate::party::{Match, Skill};
use crate::replay::Replay;
use crate::sim::{EventKind, Input, Outcome, State};
use crate::solver::{Pilot, ReferenceLine};
use crate::stage::Stage;

/// A line for each skill.
pub(super) struct KnownLines([ReferenceLine; 3]);

pub(super) struct Follower {
    pilot: Pilot,
    skill: Skill,
    state: State,
    /// The tick on which it last steered.
    steered_on: Option<u32>,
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
        Self { pilot: Pilot::new(skill, seed), skill, state: round.state_of(player), steered_on: None }
    }

    /// Gives `None` once it has come to the line's end and missed the goal.
    pub fn steer(&mut self, lines: &KnownLines, round: &Match, player: usize) -> Option<Input> {
        let line = &lines.0[self.skill as usize];
        let tick = round.tick();
        round.copy_state_of(player, &mut self.state);
        let has_returned = self.state.events().iter().any(|event| event.kind == EventKind::Return);
        let has_taken_over = self.steered_on.replace(tick) != tick.checked_sub(1);
        if has_returned || has_taken_over {
            self.pilot.rejoin(line, self.state.position());
        }
        (!self.pilot.is_past_end(line)).then(|| self.pilot.steer(line, &self.state))
    }
}

//! A beam search along a guide. A [`Plan`] says how its balls steer, and which of them are the best.

use super::beam::{CHILDREN_BYTES, MOVE_TICKS};
use super::budget::Budget;
use super::cell::{KeyMap, narrowed_by_cell, narrowed_by_word};
use super::guide::{Guide, Place};
use super::objective::Objective;
use super::pool::{Worker, WorkerPool};
use super::runner::{Move, MoveResult, RunStatus, Runner};
use super::trail::Trail;
use crate::math::{DVec2, Random};
use crate::replay::Replay;

/// How many moves are tried from each ball.
pub(super) const CHILDREN: usize = 6;
/// The width of a band of speeds, in m/s.
const SPEED_BAND: f64 = 2.5;

pub(super) trait Plan: Sync {
    /// Where a ball's `child`th move takes the stick.
    fn stick(&self, ball: &Pursuer, child: usize, random: &mut Random) -> DVec2;

    /// The price, in seconds, of the move that has just taken the worker's runner on from `parent`.
    fn price(&self, parent: &Pursuer, worker: &mut Worker, result: &MoveResult) -> f64;

    /// In seconds, and lower for a better ball. All that are compared have played for the same time.
    fn rank(&self, ball: &Pursuer) -> f64;

    /// The same, for a ball that has won.
    fn final_rank(&self, ball: &Pursuer) -> f64;

    /// Whether there is no use in playing on from `time`, given the time of the best win so far.
    fn is_over(&self, time: f64, won_in: Option<f64>) -> bool;
}

/// One ball of the beam.
pub(super) struct Pursuer {
    pub runner: Runner,
    pub place: Place,
    /// The price of all its moves.
    pub price: f64,
    /// Whether it was in the air for the whole of its last move, at a place where the guide is not.
    pub has_left_floor: bool,
    trail: Trail,
    is_won: bool,
    /// Whether all its moves have been those of the run that is copied.
    is_copy: bool,
}

pub(super) struct Pursuit<'a> {
    pub objective: &'a Objective<'a>,
    pub pool: &'a WorkerPool,
    pub guide: &'a Guide,
    /// A run whose own moves always stay in the beam, so that the search can go on from any part of it.
    pub copied: Option<&'a Replay>,
    pub width: usize,
    /// Seconds by which a ball falls in rank if a whole beam of better ones has its speed. It keeps slow balls in the
    /// beam for when the leaders turn out to be too fast, and the reverse.
    pub crowding: f64,
}

impl Pursuit<'_> {
    /// The best run that wins.
    pub fn search(&self, plan: &impl Plan, random: &mut Random, budget: &mut Budget) -> Option<Replay> {
        let mut beam = vec![Pursuer {
            runner: Runner::new(self.objective),
            place: Place::default(),
            price: 0.0,
            has_left_floor: false,
            trail: Trail::default(),
            is_won: false,
            is_copy: true,
        }];
        let mut best: Option<Pursuer> = None;
        while let Some(leader) = beam.first() {
            let won_in = best.as_ref().map(|best| best.runner.state.time());
            if budget.is_spent() || plan.is_over(leader.runner.state.time(), won_in) {
                break;
            }
            let affordable = (CHILDREN_BYTES / (leader.runner.bytes() * CHILDREN)).max(1);
            let parents: Vec<_> = beam.iter().map(|ball| (ball, random.word())).collect();
            let families = self
                .pool
                .map(self.objective, &parents, |worker, &(ball, seed)| self.children(plan, ball, worker, seed));
            budget.spend((parents.len() * CHILDREN) as u64 * u64::from(MOVE_TICKS), true);
            let (winners, children): (Vec<_>, Vec<_>) = families.into_iter().flatten().partition(|child| child.is_won);
            best = best.into_iter().chain(winners).min_by(|a, b| plan.final_rank(a).total_cmp(&plan.final_rank(b)));
            beam = self.select(plan, children, self.width.min(affordable));
        }
        best?.trail.record(self.objective)
    }

    fn children(&self, plan: &impl Plan, parent: &Pursuer, worker: &mut Worker, seed: u64) -> Vec<Pursuer> {
        let mut random = Random::new(seed);
        let copied_stick = self.copied_stick(parent);
        let child = |index| {
            let copied_stick = copied_stick.filter(|_| index == 0);
            let stick = copied_stick.unwrap_or_else(|| plan.stick(parent, index, &mut random));
            let child = self.play(plan, parent, worker, stick)?;
            Some(Pursuer { is_copy: copied_stick.is_some(), ..child })
        };
        (0..CHILDREN).filter_map(child).collect()
    }

    /// Where the copied run has the stick at the end of this ball's next move.
    fn copied_stick(&self, ball: &Pursuer) -> Option<DVec2> {
        let run = self.copied.filter(|_| ball.is_copy)?;
        let coming = run.inputs.get(ball.runner.state.tick() as usize..)?;
        Some(coming.iter().take(MOVE_TICKS.into()).next_back()?.stick())
    }

    /// Gives `None` if the move loses.
    fn play(&self, plan: &impl Plan, parent: &Pursuer, worker: &mut Worker, stick: DVec2) -> Option<Pursuer> {
        let held = Move::new(stick, MOVE_TICKS);
        let mut before = parent.place;
        let mut travel = 0.0;
        worker.runner.clone_from(&parent.runner);
        let result = worker.runner.play(self.objective, &mut worker.surveyor, held, |_, state| {
            before.errands_done = self.guide.errands_done(before.errands_done, state);
            travel += state.position().distance(state.position_at(0.0));
        });
        if result.status == RunStatus::Lost {
            return None;
        }
        let place = self.guide.place(worker.runner.state.position(), before, travel);
        Some(Pursuer {
            price: parent.price + plan.price(parent, worker, &result),
            runner: worker.runner.clone(),
            place,
            has_left_floor: !result.touched && !self.guide.marks[place.mark].is_aloft,
            trail: parent.trail.followed_by(vec![held]),
            is_won: result.status == RunStatus::Won,
            is_copy: false,
        })
    }

    /// Keeps the copy, the best balls, and the best of those that keep closely to the guide. The last carry the
    /// lead past a place where the boldest all fall.
    fn select(&self, plan: &impl Plan, children: Vec<Pursuer>, width: usize) -> Vec<Pursuer> {
        let (mut kept, rest): (Vec<_>, Vec<_>) = children.into_iter().partition(|ball| ball.is_copy);
        let mut best = self.in_order(rest, |ball| plan.rank(ball));
        let rest = best.split_off((width * 3 / 5).min(best.len()));
        kept.extend(best);
        let loyal = self.in_order(rest, |ball| plan.rank(ball) + self.disloyalty(ball));
        kept.extend(loyal.into_iter().take(width.saturating_sub(kept.len())));
        kept
    }

    /// The seconds that a ball is charged for not moving as the guide does.
    fn disloyalty(&self, ball: &Pursuer) -> f64 {
        let guide_velocity = self.guide.marks[ball.place.mark].velocity;
        let metres = ball.runner.state.velocity().distance(guide_velocity) + 4.0 * ball.place.offset.length();
        metres / self.guide.mean_speed() + if ball.has_left_floor { 1.0 } else { 0.0 }
    }

    /// Sorts balls by rank, once each has fallen in rank for the better ones that are like it.
    fn in_order(&self, balls: Vec<Pursuer>, rank: impl Fn(&Pursuer) -> f64) -> Vec<Pursuer> {
        let mut ranks: Vec<_> = balls.iter().map(rank).zip(0..).collect();
        ranks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut counts = KeyMap::<f64>::default();
        let mut better_in = |cell: u64| {
            let count = counts.entry(cell).or_default();
            *count += 1.0;
            *count - 1.0
        };
        let step = self.crowding / self.width as f64;
        for (rank, index) in &mut ranks {
            let ball: &Pursuer = &balls[*index];
            let state = &ball.runner.state;
            let cell = |salt, metres, speed| {
                narrowed_by_cell(narrowed_by_cell(salt, state.position(), metres), state.velocity(), speed)
            };
            let band = narrowed_by_word(ball.has_left_floor.into(), (state.velocity().length() / SPEED_BAND) as u64);
            *rank += step * better_in(band);
            *rank += 2.0 * step * better_in(cell(2, 1.5, 3.0));
            *rank += 0.1 * self.crowding * better_in(cell(3, 0.3, 0.7));
        }
        ranks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut balls: Vec<_> = balls.into_iter().map(Some).collect();
        ranks.into_iter().filter_map(|(_, index)| balls[index].take()).collect()
    }
}

//! Making a run quicker, pass after pass. Each pass is a pursuit of the quickest run so far.

use super::Request;
use super::budget::{Budget, Deadline, Progress};
use super::guide::Guide;
use super::objective::Objective;
use super::pool::{Worker, WorkerPool};
use super::pursuit::{Plan, Pursuer, Pursuit};
use super::runner::MoveResult;
use crate::camera::Leash;
use crate::math::{DVec2, Random};
use crate::replay::Replay;
use crate::sim::{Input, step};
use crate::stage::Stage;

/// The beam begins at the first of these widths, and takes the next after each pass that gains little.
const WIDTHS: [usize; 10] = [24, 24, 32, 32, 48, 48, 64, 96, 128, 192];
/// A gain of less than this fraction of the time is little.
const LITTLE_GAIN: f64 = 0.005;
/// Metres from the guide within which a ball is not thought to be astray.
const LEEWAY: f64 = 1.2;

/// The plan of one pass. Its weights are drawn anew each time, since no one set suits every stage.
struct Hurry<'a> {
    objective: &'a Objective<'a>,
    guide: &'a Guide,
    /// The time to beat.
    seconds: f64,
    /// The metres that each m/s along the guide is worth.
    foresight: f64,
    /// The metres lost for each m/s by which the velocity is not the guide's.
    loyalty: f64,
    /// The metres lost for each metre astray.
    strictness: f64,
}

/// The quickest run that is found by polishing the quickest of `runs`, which must verify on this stage.
///
/// It is steered as a careful run is, and goes to the same goals, but it takes any risk and may leave the `route`.
/// It ends when the budget is spent or wider searches gain nothing.
///
/// It gives back one of `runs` if that was steered through the chase camera and nothing is quicker. Any other is only
/// a guide, and the result is `None` if none of them could be followed.
pub fn polish(
    stage: &Stage,
    runs: &[Replay],
    request: &Request,
    on_progress: &mut dyn FnMut(Progress) -> bool,
) -> Option<Replay> {
    let deadline = Deadline::after(request.seconds);
    let mut objective = Objective::new(stage, request, true, deadline)?;
    objective.via.clone_from(&request.via);
    let mut budget = Budget::new(request, deadline, on_progress);
    let pool = WorkerPool::new(stage);
    let mut random = Random::new(request.seed);
    let mut runs: Vec<_> = runs.iter().filter(|run| objective.may_be_won_by(run)).collect();
    runs.sort_by(|a, b| a.header.time.total_cmp(&b.header.time));
    let quickest = *runs.first()?;
    let mut best = runs.into_iter().find(|run| is_through_camera(stage, run)).cloned();
    let mut first_guide = Some(quickest);
    let mut widths = &WIDTHS[..];
    while let Some(&width) = widths.first().filter(|_| !budget.is_spent()) {
        let run = first_guide.take().or(best.as_ref()).unwrap_or(quickest);
        let Some(guide) = Guide::of(&objective, run) else { break };
        let guide = if best.is_some() && random.chance(0.2) { guide.without_errands() } else { guide };
        let seconds = best.as_ref().map_or(2.0 * guide.seconds + 5.0, |best| best.header.time);
        let plan = Hurry {
            objective: &objective,
            guide: &guide,
            seconds,
            foresight: random.between(0.25, 0.6),
            loyalty: random.between(0.0, 0.25),
            strictness: random.between(0.5, 2.5),
        };
        let crowding = random.between(0.8, 2.5);
        let pursuit = Pursuit { objective: &objective, pool: &pool, guide: &guide, copied: Some(run), width, crowding };
        let found = pursuit.search(&plan, &mut random, &mut budget).filter(|found| found.header.time < seconds);
        if found.as_ref().is_none_or(|found| found.header.time > seconds * (1.0 - LITTLE_GAIN)) {
            widths = &widths[1..];
        }
        best = found.or(best);
    }
    best
}

/// Whether each of a run's headings is the one that the chase camera had.
pub fn is_through_camera(stage: &Stage, run: &Replay) -> bool {
    let mut state = run.header.marks.start(stage);
    let mut leash = Leash::new(&state);
    run.inputs.iter().all(|&input| {
        let has_its_heading = input == Input::new(input.stick(), leash.heading());
        step(stage, &mut state, input);
        leash.follow(&state);
        has_its_heading
    })
}

impl Plan for Hurry<'_> {
    fn stick(&self, ball: &Pursuer, child: usize, random: &mut Random) -> DVec2 {
        let following = |tempo: f64| self.guide.stick(self.objective, &ball.runner, ball.place, tempo);
        let guide_speed = self.guide.marks[ball.place.mark].velocity.length();
        let own_tempo = ball.runner.state.velocity().length().max(1.0) / guide_speed.max(1.0);
        match child {
            0 => following(1.0),
            1 => following(own_tempo * random.between(1.0, 1.5)),
            2 => following(own_tempo * random.between(0.4, 1.0)),
            3 => DVec2::new(following(own_tempo).x + 0.5 * random.normal(), 1.0),
            // The stick leans furthest in its corners.
            4 => (following(own_tempo * 1.2) + random.direction() * 0.6) * 3.0,
            _ => ball.runner.stick + random.direction() * random.between(0.0, 1.0),
        }
    }

    /// Of two runs that are as quick, the one with fewer knocks and a calmer thumb is the better.
    fn price(&self, parent: &Pursuer, worker: &mut Worker, result: &MoveResult) -> f64 {
        0.002 * (result.impact + worker.runner.stick.distance(parent.runner.stick))
    }

    fn rank(&self, ball: &Pursuer) -> f64 {
        let guide_velocity = self.guide.marks[ball.place.mark].velocity;
        let velocity = ball.runner.state.velocity();
        let gained = ball.place.distance + self.foresight * velocity.dot(guide_velocity.normalize_or_zero());
        let astray = (ball.place.offset.length() - LEEWAY).max(0.0) + if ball.has_left_floor { 1.5 } else { 0.0 };
        let lost = self.strictness * astray + self.loyalty * velocity.distance(guide_velocity);
        (lost - gained) / self.guide.mean_speed() + ball.price
    }

    fn final_rank(&self, ball: &Pursuer) -> f64 {
        ball.runner.state.time()
    }

    fn is_over(&self, time: f64, won_in: Option<f64>) -> bool {
        won_in.is_some() || time > self.seconds
    }
}

//! Finding a calm run that takes a given time, to be raced as a medal's ghost.

use std::ops::RangeInclusive;

use super::Request;
use super::budget::{Budget, Deadline, Progress};
use super::guide::Guide;
use super::objective::Objective;
use super::pool::{Worker, WorkerPool};
use super::pursuit::{Plan, Pursuer, Pursuit};
use super::risk::Risk;
use super::runner::MoveResult;
use crate::math::{DVec2, Random};
use crate::replay::Replay;
use crate::stage::Stage;

/// A medal's ghost takes at least this fraction of the medal's time.
const CLOSE: f64 = 0.93;
/// The fraction of the time that is aimed at.
const AIM: f64 = 0.99;
/// How much risks count on the first try, and how much of that is left after a try that was late or found nothing.
const CAUTION: f64 = 0.25;
const CAUTION_KEPT: f64 = 0.4;
/// The beam's widths, tried in turn.
const WIDTHS: [usize; 12] = [16, 16, 24, 24, 32, 32, 48, 48, 64, 64, 96, 128];
/// Seconds before a jump, a steep slope or a machine in which a run needs the speed that its guide had.
const RUN_UP: f64 = 0.8;
/// Seconds off the easy floor that are only a bump.
const BUMP: f64 = 0.15;
/// How much of a change of pace falls on such a stretch, against one of easy floor.
const HARD_SHARE: f64 = 0.1;
/// The same, while a switch is counting down.
const CLOCK_SHARE: f64 = 0.0002;
/// A run that spends its last so many seconds within so many metres of its end has waited at the line.
const FINISH_SECONDS: u32 = 3;
const FINISH_METRES: f64 = 4.0;

/// The plan of keeping to a timetable.
struct Punctual<'a> {
    objective: &'a Objective<'a>,
    guide: &'a Guide,
    /// When the ball is due at each mark of the guide.
    timetable: Vec<f64>,
    /// The times that will do, and the one among them that is aimed at.
    window: RangeInclusive<f64>,
    aim: f64,
    risk: Risk,
}

/// The times that the ghost of a medal of `seconds` may take. It only just earns that medal, and does not earn the
/// `better` one, unless the two are too close to come between.
pub fn ghost_window(seconds: f64, better: Option<f64>) -> RangeInclusive<f64> {
    let past_better = better.map_or(0.0, |better| better + 0.0005);
    past_better.clamp(CLOSE * seconds, AIM * seconds)..=seconds
}

/// A calm run whose time is in `window`, along one of `runs`, which must verify on this stage.
///
/// If none is found, it gives the slowest that it found before the window's end.
pub fn pace(
    stage: &Stage,
    runs: &[Replay],
    window: RangeInclusive<f64>,
    request: &Request,
    on_progress: &mut dyn FnMut(Progress) -> bool,
) -> Option<Replay> {
    let seconds = *window.end();
    let aim = (AIM * seconds).max(window.start().midpoint(seconds));
    let deadline = Deadline::after(request.seconds);
    let mut objective = Objective::new(stage, request, true, deadline)?;
    objective.via.clone_from(&request.via);
    let mut budget = Budget::new(request, deadline, on_progress);
    let pool = WorkerPool::new(stage);
    let mut random = Random::new(request.seed);
    // Each run with its strain, which grows with every try that it guides.
    let usable = runs.iter().filter(|run| objective.may_be_won_by(run));
    let mut guides: Vec<_> = usable.map(|run| (strain(run, seconds), run.clone())).collect();
    let mut best: Option<Replay> = None;
    let mut caution = CAUTION;
    for (round, width) in WIDTHS.into_iter().enumerate() {
        let (own_strain, run) = guides.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0))?;
        *own_strain = 2.0 * *own_strain + 0.3;
        let run = &*run;
        let Some(guide) = Guide::of(&objective, run).filter(|_| !budget.is_spent()) else { break };
        // A machine may not be there when an even timetable is due, so later tries are uneven.
        let timetable = match round {
            0 => timetable(&guide, aim, |_| 1.0),
            _ => {
                let centre = random.between(0.0, 1.0);
                timetable(&guide, aim, |fraction| (1.0 - 2.5 * (fraction - centre).abs()).max(0.05))
            }
        };
        let risk = Risk::at_any_speed(caution);
        let plan = Punctual { objective: &objective, guide: &guide, timetable, window: window.clone(), aim, risk };
        let crowding = random.between(1.0, 4.0);
        // A ball that falls behind a very quick run cannot catch up, but one can always leave it later on.
        let copied = (round > 0 && guide.seconds <= seconds).then_some(run);
        let pursuit = Pursuit { objective: &objective, pool: &pool, guide: &guide, copied, width, crowding };
        let found = pursuit.search(&plan, &mut random, &mut budget);
        if found.as_ref().is_none_or(|found| found.header.time > seconds) {
            caution *= CAUTION_KEPT;
        }
        let Some(found) = found else { continue };
        let time = found.header.time;
        if window.contains(&time) && !waits_at_the_line(&found) {
            return Some(found);
        }
        if time <= seconds && best.as_ref().is_none_or(|best| best.header.time < time) {
            best = Some(found.clone());
        }
        if !waits_at_the_line(&found) {
            guides.push((strain(&found, seconds), found));
        }
    }
    best
}

fn waits_at_the_line(run: &Replay) -> bool {
    let end = run.header.time;
    let is_near = |before: u32| run.position_at(end - f64::from(before)).distance(run.position_at(end)) < FINISH_METRES;
    (1..=FINISH_SECONDS).all(is_near)
}

/// How far a run is from a time. A slow run's way is the safer, so it is rather hurried than a quick one is slowed.
fn strain(run: &Replay, seconds: f64) -> f64 {
    let time = run.header.time;
    if time > seconds { time / seconds - 1.0 } else { 2.0 * (seconds / time - 1.0) }
}

/// When a run of `seconds` is due at each mark. It makes up the difference from its guide where the floor is easy,
/// and most where `weight` is high. That is given a fraction of the guide's length.
fn timetable(guide: &Guide, seconds: f64, weight: impl Fn(f64) -> f64) -> Vec<f64> {
    let marks = &guide.marks;
    let mut shares = vec![0.0; marks.len()];
    let is_slowed = seconds > guide.seconds;
    let mut next_easy = guide.seconds;
    let mut next_hard = f64::INFINITY;
    for index in (1..marks.len()).rev() {
        let mark = &marks[index];
        if mark.is_on_easy_floor {
            next_easy = mark.time;
        } else if next_easy - mark.time > BUMP {
            next_hard = mark.time;
        }
        let is_hard = next_hard - mark.time < RUN_UP && is_slowed;
        let share = (mark.time - marks[index - 1].time) * weight(mark.distance / guide.length.max(1.0));
        shares[index] = match is_hard {
            _ if mark.is_against_the_clock && is_slowed => CLOCK_SHARE * share,
            true => HARD_SHARE * share,
            false => share,
        };
    }
    let before_goal = marks.iter().zip(&shares).filter(|(mark, _)| mark.distance <= guide.length);
    let whole: f64 = before_goal.map(|(_, share)| share).sum();
    let delay_a_share = (seconds - guide.seconds) / whole.max(1e-6);
    let mut delay = 0.0;
    let mut timetable = Vec::new();
    for (mark, share) in marks.iter().zip(shares) {
        delay += share * delay_a_share;
        timetable.push(mark.time + delay);
    }
    timetable
}

impl Punctual<'_> {
    /// Metres by which a ball is behind the timetable.
    fn lag(&self, ball: &Pursuer) -> f64 {
        let due = self.timetable.partition_point(|&time| time < ball.runner.state.time());
        self.guide.marks[due.min(self.timetable.len() - 1)].distance - ball.place.distance
    }

    /// The timetable's speed at a ball's place, as a fraction of the guide's.
    fn tempo(&self, ball: &Pursuer) -> f64 {
        let last = (ball.place.mark + 6).min(self.timetable.len() - 1);
        let first = ball.place.mark.min(last - 1);
        let marks = &self.guide.marks;
        (marks[last].time - marks[first].time) / (self.timetable[last] - self.timetable[first]).max(0.01)
    }
}

impl Plan for Punctual<'_> {
    fn stick(&self, ball: &Pursuer, child: usize, random: &mut Random) -> DVec2 {
        let following = |tempo: f64| self.guide.stick(self.objective, &ball.runner, ball.place, tempo);
        let tempo = self.tempo(ball) * (1.0 + 0.08 * self.lag(ball)).clamp(0.6, 1.5);
        match child {
            0 => following(tempo),
            1 if self.lag(ball) > 1.0 && random.chance(0.5) => {
                DVec2::new(following(tempo).x + 0.3 * random.normal(), 1.0)
            }
            1 => following(1.0),
            2 => following(tempo * random.between(0.0, 0.9)),
            3 => following(tempo * random.between(1.0, 1.5)),
            4 => following(tempo).midpoint(ball.runner.stick) + random.direction() * random.between(0.0, 0.2),
            _ => following(tempo) + random.direction() * random.between(0.2, 0.8),
        }
    }

    fn price(&self, parent: &Pursuer, worker: &mut Worker, result: &MoveResult) -> f64 {
        let Worker { runner, surveyor } = worker;
        let exposure = Risk::exposure(self.objective, surveyor, runner);
        let change = runner.stick.distance(parent.runner.stick);
        self.risk.of_move(result, &runner.state, exposure, runner.stick.length(), change)
    }

    fn rank(&self, ball: &Pursuer) -> f64 {
        let speed = self.guide.mean_speed() * self.guide.seconds / self.aim;
        let lateness = (self.lag(ball) / speed).max(0.0);
        let earliness = (self.timetable[ball.place.mark] - ball.runner.state.time()).max(0.0);
        // Time in hand can always be spent later, but lost time may not be made up.
        let unpunctual = 2.0 * lateness + 0.7 * earliness;
        let wanted = self.guide.marks[ball.place.mark].velocity * self.tempo(ball);
        let astray = (ball.place.offset.length() - 0.7).max(0.0) + if ball.has_left_floor { 2.0 } else { 0.0 };
        unpunctual + 0.5 * astray + 0.08 * ball.runner.state.velocity().distance(wanted) + ball.price
    }

    fn final_rank(&self, ball: &Pursuer) -> f64 {
        let time = ball.runner.state.time();
        let miss = if self.window.contains(&time) { 3.0 } else { 1000.0 };
        miss * (self.aim - time).abs() + ball.price
    }

    fn is_over(&self, time: f64, won_in: Option<f64>) -> bool {
        // A run that is late may still guide the next try.
        time >= if won_in.is_some() { *self.window.end() } else { 1.2 * self.aim }
    }
}

//! Random play of several balls, which makes them meet as often as it can.

use super::crowd_checker::CrowdChecker;
use super::{Breach, random_input};
use crate::math::{DVec2, Random};
use crate::physics::MOST_BALLS;
use crate::sim::{Crowd, Input, WorkLimit};
use crate::stage::Stage;

/// A crowd starts afresh after at most this many ticks.
const LONGEST_RUN: u64 = 7200;
/// The most ticks for which one way of playing is kept up.
const LONGEST_MOVE: usize = 240;
/// The chance that a move begins with one ball being shot at another, and the fastest shots, usual and rare, in m/s.
const SHOT_CHANCE: f64 = 0.4;
const SHOT_SPEED: f64 = 30.0;
const RARE_SHOT_SPEED: f64 = 600.0;
const RARE_CHANCE: f64 = 0.05;

/// What a soak of several balls found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CrowdSoaked {
    /// How many were played. A breach ends the soak, and so does a limit on work.
    pub ticks: u64,
    /// In how many of them two balls touched.
    pub ticks_of_contact: u64,
    /// Its tick counts from the crowd's latest start.
    pub breach: Option<Breach>,
    pub passed_limit: Option<WorkLimit>,
}

/// How the balls are steered for a while.
#[derive(Clone, Copy)]
enum Play {
    /// Each holds its own input.
    Apart([Input; MOST_BALLS]),
    /// All lean one way, and so pile up against whatever is there.
    Together(Input),
    /// All make for this ball, which keeps still.
    Mob(usize),
}

/// Plays a stage at random with from two to eight balls. The same seed gives the same play.
pub fn soak_crowd(stage: &Stage, balls: usize, ticks: u64, seed: u64) -> CrowdSoaked {
    let balls = balls.clamp(2, MOST_BALLS);
    let mut random = Random::new(seed);
    let mut soaked = CrowdSoaked::default();
    while soaked.ticks < ticks && soaked.breach.is_none() && soaked.passed_limit.is_none() {
        let until = ticks.min(soaked.ticks + LONGEST_RUN);
        play_run(stage, balls, until, &mut random, &mut soaked);
    }
    soaked
}

fn play_run(stage: &Stage, balls: usize, until: u64, random: &mut Random, soaked: &mut CrowdSoaked) {
    let mut crowd = Crowd::new(stage, balls);
    let mut checker = CrowdChecker::new(stage, &crowd);
    let mut play = Play::Mob(0);
    let mut move_ends = 0;
    while soaked.ticks < until {
        for ball in 0..balls {
            if !crowd.balls[ball].is_in_play() {
                crowd.put_back(stage, ball, stage.party.starts.get(ball).copied().unwrap_or(stage.start));
                checker.note_arrival(ball);
            }
        }
        if soaked.ticks >= move_ends {
            move_ends = soaked.ticks + 1 + random.below(LONGEST_MOVE) as u64;
            play = Play::draw(balls, random);
            if random.chance(SHOT_CHANCE) {
                shoot(&mut crowd, random);
            }
        }
        let inputs: [Input; MOST_BALLS] = std::array::from_fn(|ball| play.input(&crowd, ball % balls));
        checker.begin_tick(&crowd);
        crowd.step(stage, &inputs);
        soaked.ticks += 1;
        soaked.ticks_of_contact += u64::from(!crowd.contacts().is_empty());
        soaked.passed_limit = crowd.passed_limit();
        if soaked.passed_limit.is_some() {
            return;
        }
        soaked.breach = checker.check(stage, &crowd).err();
        if soaked.breach.is_some() {
            return;
        }
    }
}

fn shoot(crowd: &mut Crowd, random: &mut Random) {
    let shot = random.below(crowd.balls.len());
    let target = crowd.balls[random.below(crowd.balls.len())].position();
    let fastest = if random.chance(RARE_CHANCE) { RARE_SHOT_SPEED } else { SHOT_SPEED };
    let body = &mut crowd.balls[shot].state.body;
    body.velocity = (target - body.position).normalize_or_zero() * random.between(0.0, fastest);
}

impl Play {
    fn draw(balls: usize, random: &mut Random) -> Self {
        match random.below(3) {
            0 => Self::Apart(std::array::from_fn(|_| random_input(random))),
            1 => Self::Together(random_input(random)),
            _ => Self::Mob(random.below(balls)),
        }
    }

    fn input(self, crowd: &Crowd, ball: usize) -> Input {
        match self {
            Self::Apart(inputs) => inputs[ball],
            Self::Together(input) => input,
            Self::Mob(quarry) => {
                let own = &crowd.balls[ball].state;
                let way = (crowd.balls[quarry].position() - own.body.position).normalize_or_zero();
                let [right, forward] = Input::default().axes(own.down, own.forward);
                Input::new(DVec2::new(way.dot(right), way.dot(forward)), 0.0)
            }
        }
    }
}

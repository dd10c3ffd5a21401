//! Simulated players. They see what a player sees, and act only through a stick and a button.
//!
//! A bot *thinks* a few times a second, and holds its stick in between. No match depends on how it thinks, since a
//! recording keeps its inputs.

mod field;
mod flyer;
mod follower;
mod grid;
mod hunter;
mod landing_spots;
mod navigation;
mod racer;
mod waymark;
mod wrestler;

use std::sync::Arc;

use flyer::Flyer;
use follower::{Follower, KnownLines};
use landing_spots::LandingSpot;
use navigation::Navigation;

use super::{MOST_PLAYERS, Match, Mode, PartyInput, Setup, Skill, ticks};
use crate::math::{DVec2, DVec3, Random, sin_cos};
use crate::physics::{Meter, Space};
use crate::replay::Replay;
use crate::scene::Poses;
use crate::sim::{CrowdBall, Input};
use crate::stage::Stage;

/// It keeps the bots' random numbers apart from the match's own.
const SEED_OF_BOTS: u64 = 0xb075;
/// Per second: how quickly a bot means to take up the velocity that it wants.
const EAGERNESS: f64 = 5.0;
/// For each skill, the fastest that it means to roll, in m/s.
const RACING_SPEEDS: [f64; 3] = [16.0, 20.0, 32.0];
const HUNTING_SPEEDS: [f64; 3] = [4.5, 7.0, 11.0];
/// A bot's form lasts for a spell, and is then drawn again from this up to 1.
const WORST_FORM: f64 = 0.82;
const SPELL: u32 = ticks(6.0);
/// In m/s². It stands in for the stick on a stage where that does nothing.
const FEEBLEST_STICK: f64 = 0.1;

/// A bot for each player of one round. Any of them may be asked for an input, from any tick on. If the match
/// goes back to an earlier tick, they forget what they had in mind.
pub struct Bots {
    survey: Arc<Survey>,
    bots: Vec<Bot>,
    poses: Poses,
    /// The tick that an input was last asked for.
    asked_on: u32,
}

/// What the bots know of a stage before a round.
enum Survey {
    /// For a hunt, or a race with no known run.
    Ground(Navigation),
    /// The ground serves a bot that is stuck beside its line.
    Lines(KnownLines, Navigation),
    Targets(Vec<LandingSpot>),
    /// A sumo arena changes, so it is only looked at during the round.
    Nothing,
}

struct Bot {
    random: Random,
    thinks_on: u32,
    decision: Decision,
    /// The ball that it is after, or the coin.
    quarry: Option<Until<usize>>,
    /// Where it last made headway. It is stuck if it is still near there when that runs out.
    headway: Until<DVec3>,
    /// The fraction of its skill's pace that it has.
    form: Until<f64>,
    flyer: Flyer,
    follower: Option<Follower>,
}

/// Something that a bot keeps to until a tick.
#[derive(Clone, Copy)]
struct Until<T> {
    value: T,
    ends_on: u32,
}

/// What a bot holds until it thinks again.
#[derive(Clone, Copy, Default)]
struct Decision {
    /// The stick, at a heading of 0.
    stick: DVec2,
    button: bool,
}

/// What sets one skill apart from another.
#[derive(Clone, Copy)]
struct SkillSettings {
    /// Ticks from one thought to the next.
    interval: u32,
    /// The standard deviation of the noise on its stick, as a fraction of the full stick.
    tremor: f64,
    /// The fraction of the stick that it dares to use, at its best. Any over 1 is kept for when it is not.
    nerve: f64,
    /// The fastest that it means to roll, in m/s.
    top_speed: f64,
}

impl SkillSettings {
    fn of(skill: Skill, mode: Mode) -> Self {
        let top_speeds = if mode == Mode::Hunt { HUNTING_SPEEDS } else { RACING_SPEEDS };
        let top_speed = top_speeds[skill as usize];
        match skill {
            Skill::Novice => Self { interval: 22, tremor: 0.24, nerve: 0.85, top_speed },
            Skill::Regular => Self { interval: 14, tremor: 0.14, nerve: 0.97, top_speed },
            Skill::Expert => Self { interval: 8, tremor: 0.05, nerve: 1.15, top_speed },
        }
    }

    fn at_pace(self, fraction: f64) -> Self {
        Self { nerve: (self.nerve * fraction).min(1.0), top_speed: self.top_speed * fraction, ..self }
    }
}

/// All that one bot looks at as it thinks.
struct BotView<'a> {
    stage: &'a Stage,
    round: &'a Match,
    space: Space<'a>,
    player: usize,
    ball: &'a CrowdBall,
    skill: Skill,
    settings: SkillSettings,
    /// What the full stick gives on the level, in m/s².
    acceleration: f64,
}

impl BotView<'_> {
    /// The other balls that are in play.
    fn rivals(&self) -> impl Iterator<Item = (usize, &CrowdBall)> {
        let others = self.round.players().filter(|&other| other != self.player);
        others.map(|other| (other, self.round.ball(other))).filter(|(_, ball)| ball.is_in_play())
    }

    /// The push that takes up a level velocity, against the slope and the drag. At a length of 1 the stick is full.
    fn push_for(&self, wanted: DVec3) -> DVec3 {
        let velocity = level(self.ball.velocity());
        let downhill = self.ball.contact().map_or(DVec3::ZERO, |contact| level(contact.normal) * contact.normal.y);
        let physics = self.stage.physics;
        let needed = (wanted - velocity) * EAGERNESS + velocity * physics.rolling_drag - downhill * physics.gravity;
        (needed / self.acceleration).clamp_length_max(1.0)
    }

    /// The stick that leans the ball along a vector in the world.
    fn stick_for(&self, push: DVec3) -> DVec2 {
        let [right, forward] = Input::default().axes(self.ball.state.down, self.ball.state.forward);
        DVec2::new(push.dot(right), push.dot(forward))
    }
}

fn level(vector: DVec3) -> DVec3 {
    vector.with_y(0.0)
}

/// A level vector, turned to the left.
fn turned(vector: DVec3, degrees: f64) -> DVec3 {
    let (sin, cos) = sin_cos(degrees);
    vector * cos + DVec3::Y.cross(vector) * sin
}

impl Bots {
    /// Surveys the stage, which takes a moment. `known_runs` may be empty. In a race of one lap, bots follow those
    /// that win, and so get through what a survey of the ground cannot: springs, wormholes and turns of gravity.
    pub fn new(stage: &Stage, setup: Setup, known_runs: &[Replay]) -> Self {
        let lines = || KnownLines::of(stage, known_runs).filter(|_| stage.party.laps == 1);
        let survey = match setup.mode {
            Mode::Race => match lines() {
                Some(lines) => Survey::Lines(lines, Navigation::of(stage)),
                None => Survey::Ground(Navigation::of(stage)),
            },
            Mode::Sumo => Survey::Nothing,
            Mode::Hunt => Survey::Ground(Navigation::of(stage)),
            Mode::Target => Survey::Targets(LandingSpot::all_of(stage)),
        };
        Self::with_survey(stage, setup, Arc::new(survey))
    }

    /// Bots for another round of the same mode on the same stage, which need no new survey.
    pub fn for_round(&self, stage: &Stage, setup: Setup) -> Self {
        Self::with_survey(stage, setup, self.survey.clone())
    }

    fn with_survey(stage: &Stage, setup: Setup, survey: Arc<Survey>) -> Self {
        let mut seeds = Random::new(setup.seed ^ u64::from(setup.round) << 32 ^ SEED_OF_BOTS);
        let bots = (0..MOST_PLAYERS).map(|_| Bot::new(seeds.word())).collect();
        Self { survey, bots, poses: Poses::new(&stage.scene), asked_on: 0 }
    }

    /// Steps a match by a tick in which bots of one skill play every ball.
    pub fn play_tick(&mut self, stage: &Stage, round: &mut Match, skill: Skill) {
        let mut inputs = [PartyInput::default(); MOST_PLAYERS];
        for player in round.players() {
            inputs[player] = self.input(stage, round, player, skill);
        }
        round.step(stage, &inputs);
    }

    /// What a bot of this skill does with a player's ball in the match's next tick.
    pub fn input(&mut self, stage: &Stage, round: &Match, player: usize, skill: Skill) -> PartyInput {
        let tick = round.tick();
        if tick < std::mem::replace(&mut self.asked_on, tick) {
            for bot in &mut self.bots {
                *bot = Bot::new(bot.random.word());
            }
        }
        let bot = &mut self.bots[player];
        let ball = round.ball(player);
        if !ball.is_in_play() || round.is_over() {
            bot.rest();
            return PartyInput::default();
        }
        if let Survey::Lines(lines, _) = &*self.survey {
            let follower = bot.follower.get_or_insert_with(|| Follower::new(round, player, skill, bot.random.word()));
            if let Some(input) = follower.steer(lines, round, player) {
                return PartyInput { input, button: false };
            }
        }
        if tick >= bot.thinks_on {
            self.poses.invalidate();
            let mut meter = Meter::UNLIMITED;
            let space = stage.space(&round.crowd.world.timeline, &mut self.poses, &mut meter);
            let settings = SkillSettings::of(skill, round.setup().mode).at_pace(bot.form_at(tick));
            let acceleration = (stage.physics.gravity * sin_cos(stage.physics.max_tilt).0).max(FEEBLEST_STICK);
            bot.think(&self.survey, &mut BotView { stage, round, space, player, ball, skill, settings, acceleration });
        }
        PartyInput { input: Input::new(bot.decision.stick, 0.0), button: bot.decision.button }
    }
}

impl Bot {
    fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            thinks_on: 0,
            decision: Decision::default(),
            quarry: None,
            headway: Until { value: DVec3::INFINITY, ends_on: 0 },
            form: Until { value: 1.0, ends_on: 0 },
            flyer: Flyer::default(),
            follower: None,
        }
    }

    /// Equal bots that never varied would finish a race in the order in which they began it.
    fn form_at(&mut self, tick: u32) -> f64 {
        if tick >= self.form.ends_on {
            self.form = Until { value: self.random.between(WORST_FORM, 1.0), ends_on: tick + SPELL };
        }
        self.form.value
    }

    fn rest(&mut self) {
        self.decision = Decision::default();
        self.quarry = None;
        self.headway.value = DVec3::INFINITY;
    }

    fn think(&mut self, survey: &Survey, view: &mut BotView) {
        let settings = view.settings;
        // An uneven interval keeps the bots from all thinking in one tick.
        self.thinks_on = view.round.tick() + settings.interval - 1 + self.random.below(3) as u32;
        self.decision = match (survey, view.round.setup().mode) {
            (Survey::Ground(navigation), Mode::Hunt) => self.hunt(navigation, view),
            (Survey::Ground(navigation) | Survey::Lines(_, navigation), _) => self.race(navigation, view),
            (Survey::Targets(spots), _) => self.fly(spots, view),
            (Survey::Nothing, _) => self.wrestle(view),
        };
        self.decision.stick += DVec2::new(self.random.normal(), self.random.normal()) * settings.tremor;
    }
}

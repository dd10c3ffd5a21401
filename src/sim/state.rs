use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::checkpoint::Snapshot;
use super::work::WorkAccount;
use super::{Ending, Event, Input, WorkLimit};
use crate::math::{DVec3, Hasher};
use crate::mechanics::{ActionQueue, BallState, Effects, TickContext, World};
use crate::physics::{Meter, PlainStepper, Space, Stepper, Waypoint, Workspace};
use crate::scene::{Poses, TICK, TICK_RATE};
use crate::stage::{BodyKind, Stage};

/// Seconds after which a run with no time limit ends all the same, so that every replay has a bound.
pub(crate) const ENDLESS: f64 = 36_000.0;

/// All that changes in a run. A restart, a rewind and a ghost are each a clone of one.
#[derive(Debug)]
pub struct State {
    pub(crate) world: World,
    pub(crate) ball: BallState,
    /// The run as the last checkpoint left it. It is there from the start on a stage that has one.
    pub(super) at_checkpoint: Option<Box<Snapshot>>,
    /// The tick of the latest return to it.
    pub(super) returned_on: Option<u32>,
    /// The run's own clock, which a checkpoint does not turn back.
    pub(super) tick: u32,
    /// When time is up, in ticks.
    pub(super) last_tick: f64,
    pub(super) ending: Option<Ending>,
    pub(super) events: Vec<Event>,
    pub(super) contact: Option<Contact>,
    /// Where the ball was when the latest tick began. After a teleport, it is a tick's travel behind the new position.
    pub(super) previous_position: DVec3,
    pub(super) work: WorkAccount,
    pub(super) scratch: Option<Box<Scratch>>,
}

/// The hardest contact of the latest tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    pub object: usize,
    pub point: DVec3,
    pub normal: DVec3,
    /// How the body moves there. A belt is not in it.
    pub surface_velocity: DVec3,
}

/// Caches and buffers, which never affect a result and are not cloned.
#[derive(Debug)]
pub(super) struct Scratch {
    /// Which stage they were made for.
    pub stage_identity: Arc<()>,
    pub work: Workspace,
    pub poses: Poses,
    pub effects: Effects,
    /// For the latest tick.
    pub meter: Meter,
}

impl Scratch {
    pub fn new(stage: &Stage) -> Self {
        Self {
            stage_identity: stage.identity.clone(),
            work: Workspace::new(&stage.service),
            poses: Poses::new(&stage.scene),
            effects: Effects::new(),
            meter: Meter::UNLIMITED,
        }
    }

    /// The physics service, set to move a ball under gravity of this strength.
    #[inline]
    pub fn stepper<'a>(
        &'a mut self,
        stage: &'a Stage,
        world: &'a World,
        ball: &'a mut BallState,
        gravity: f64,
    ) -> Stepper<'a> {
        let forces = ball.forces(gravity);
        let space = Space {
            service: &stage.service,
            scene: &stage.scene,
            timeline: &world.timeline,
            poses: &mut self.poses,
            meter: &mut self.meter,
            sunk: ball.down * ball.sunk,
        };
        Stepper { space, work: &mut self.work, ball: &mut ball.body, forces }
    }

    /// The same, for a tick that may be plain.
    #[inline(always)]
    pub fn plain_stepper<'a>(&'a mut self, stage: &'a Stage, ball: &'a mut BallState) -> PlainStepper<'a> {
        let (leaning_down, acceleration) = ball.pull(stage.physics.gravity);
        let Self { work, meter, .. } = self;
        PlainStepper { service: &stage.service, work, meter, ball: &mut ball.body, acceleration, leaning_down }
    }

    pub fn context<'a>(
        &'a mut self,
        stage: &'a Stage,
        world: &'a mut World,
        ball: &'a mut BallState,
        events: &'a mut Vec<Event>,
    ) -> TickContext<'a> {
        TickContext {
            service: &stage.service,
            scene: &stage.scene,
            poses: &mut self.poses,
            meter: &mut self.meter,
            world,
            ball,
            effects: &mut self.effects,
            events,
            object: 0,
            fraction: 1.0,
        }
    }
}

/// The stage's part of a run, before its `start` rules.
pub(super) fn new_world(stage: &Stage) -> World {
    World {
        timeline: stage.timeline.clone(),
        score: 0,
        collected: vec![false; stage.installed.pickups.len()],
        queue: ActionQueue::with_capacity(stage.rules.queue_capacity()),
        rule_memory: stage.rules.new_memory(),
    }
}

impl State {
    /// The state before the first tick.
    pub fn new(stage: &Stage) -> Self {
        Self::with_ball(stage, stage.start.position, stage.start.velocity)
    }

    fn with_ball(stage: &Stage, position: DVec3, velocity: DVec3) -> Self {
        let new_ball = || BallState::new(position, velocity, stage.start.yaw);
        let mut world = new_world(stage);
        let mut ball = new_ball();
        let mut scratch = Box::new(Scratch::new(stage));
        stage.rules.start(&mut world);
        let work = WorkAccount::NEW;
        scratch.meter = work.meter(1);
        scratch.stepper(stage, &world, &mut ball, 0.0).arrive_at_start();
        // A clone would have no spare capacity, and so allocate at the first checkpoint.
        let at_checkpoint =
            stage.has_checkpoints.then(|| Box::new(Snapshot { world: new_world(stage), ball: new_ball() }));
        Self {
            previous_position: ball.body.position,
            world,
            ball,
            at_checkpoint,
            returned_on: None,
            tick: 0,
            last_tick: stage.time_limit.unwrap_or(ENDLESS) * f64::from(TICK_RATE),
            ending: None,
            events: Vec::with_capacity(64),
            contact: None,
            work,
            scratch: Some(scratch),
        }
    }

    /// The stage as it stands after `seconds` in which the ball has done nothing, with the ball at its start.
    pub fn at_time(stage: &Stage, seconds: f64) -> Self {
        let mut state = Self::new(stage);
        for _ in 0..(seconds.clamp(0.0, 3600.0) * f64::from(TICK_RATE)).round() as u32 {
            super::pose(stage, &mut state, stage.start.position, DVec3::NEG_Y, []);
        }
        state.events.clear();
        state
    }

    /// The state before the first tick, with the ball at rest somewhere else. No replay of it verifies.
    pub fn starting_at(stage: &Stage, position: DVec3) -> Self {
        Self::with_ball(stage, position, DVec3::ZERO)
    }

    /// The same state with twice the stage's time limit, as an assist.
    pub fn with_more_time(self) -> Self {
        Self { last_tick: (2.0 * self.last_tick).min(ENDLESS * f64::from(TICK_RATE)), ..self }
    }

    /// The seconds that this run has, if the stage has a limit.
    pub fn time_limit(&self, stage: &Stage) -> Option<f64> {
        stage.time_limit.map(|_| self.last_tick / f64::from(TICK_RATE))
    }

    /// How many ticks have been stepped, also after the end.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Seconds on the run's clock, which stops at the end.
    pub fn time(&self) -> f64 {
        self.ending.map_or(f64::from(self.tick) / f64::from(TICK_RATE), |ending| ending.time)
    }

    /// Seconds on the stage's own clock, which a return to a checkpoint turns back.
    pub fn stage_time(&self) -> f64 {
        f64::from(self.world.timeline.tick) * TICK
    }

    pub fn position(&self) -> DVec3 {
        self.ball.body.position
    }

    /// The ball's centre, `fraction` of the way through the latest tick. It never lies between a teleport's two ends.
    pub fn position_at(&self, fraction: f64) -> DVec3 {
        self.previous_position.lerp(self.position(), fraction)
    }

    pub fn velocity(&self) -> DVec3 {
        self.ball.body.velocity
    }

    pub fn down(&self) -> DVec3 {
        self.ball.down
    }

    /// Where a heading of 0 points.
    pub fn forward(&self) -> DVec3 {
        self.ball.forward
    }

    /// Gravity points along *down* + *lean*.
    pub fn lean(&self) -> DVec3 {
        self.ball.lean
    }

    /// The latest input's heading in degrees or, after a return, the one that the checkpoint was passed with.
    pub fn heading(&self) -> f64 {
        Input { stick: [0, 0], heading: self.ball.heading }.heading()
    }

    pub fn score(&self) -> u32 {
        self.world.score
    }

    /// Metres into quicksand.
    pub fn sunk(&self) -> f64 {
        self.ball.sunk
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The limit on work that stopped the run, if one did. Its [`ending`](Self::ending) is then a timeout, unless it
    /// had already ended, and nothing moves any more.
    pub fn passed_limit(&self) -> Option<WorkLimit> {
        self.work.passed
    }

    /// The legs of the centre's path through the latest tick. A clone does not have them.
    pub(crate) fn path(&self) -> Option<&[Waypoint]> {
        self.scratch.as_ref().map(|scratch| &scratch.work.path[..])
    }

    /// What happened in the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn contact(&self) -> Option<Contact> {
        self.contact
    }

    /// The checkpoint that a fall would return to.
    pub fn checkpoint(&self) -> Option<usize> {
        self.ball.checkpoint
    }

    /// Whether an object is there: neither hidden nor a pickup that has been collected.
    pub fn is_shown(&self, stage: &Stage, object: usize) -> bool {
        let is_collected =
            stage.installed.pickups.binary_search(&object).is_ok_and(|index| self.world.collected[index]);
        let is_solid = stage.objects[object].shape.is_some() && stage.objects[object].body == BodyKind::Hard;
        stage.scene.is_shown(object, &self.world.timeline) && (is_solid || !is_collected)
    }

    /// Whether the score is enough for a goal.
    pub fn is_open(&self, stage: &Stage, goal: usize) -> bool {
        stage.installed.locks.iter().all(|lock| lock.goal != goal || self.score() >= lock.score)
    }

    /// A hash of the simulation, which no label, look or prop changes.
    pub fn hash(&self) -> u64 {
        let Self { world, ball, .. } = self;
        let mut hasher = Hasher::default();
        for vector in
            [ball.body.position, ball.body.velocity, ball.down, ball.forward, ball.lean, ball.field_acceleration]
        {
            hasher.vector(vector);
        }
        hasher.number(ball.sunk);
        for word in [self.tick, world.timeline.tick, world.score] {
            hasher.word(word.into());
        }
        for &is_collected in &world.collected {
            hasher.word(is_collected.into());
        }
        for hinge in &world.timeline.hinges {
            hasher.number(hinge.angle);
        }
        world.rule_memory.hash(&mut hasher);
        hasher.word(self.ending.map_or(0, |ending| 1 + ending.outcome as u64));
        hasher.finish()
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            world: self.world.clone(),
            ball: self.ball.clone(),
            at_checkpoint: self.at_checkpoint.clone(),
            events: self.events.clone(),
            scratch: None,
            ..*self
        }
    }

    /// Keeps its memory and its caches, so that a restart allocates nothing.
    fn clone_from(&mut self, other: &Self) {
        self.world.copy_from(&other.world);
        self.ball.copy_from(&other.ball);
        match (&mut self.at_checkpoint, &other.at_checkpoint) {
            (Some(own), Some(theirs)) => own.copy_from(&theirs.world, &theirs.ball),
            (own, theirs) => own.clone_from(theirs),
        }
        self.events.clone_from(&other.events);
        self.last_tick = other.last_tick;
        self.tick = other.tick;
        self.ending = other.ending;
        self.work = other.work;
        self.returned_on = other.returned_on;
        self.contact = other.contact;
        self.previous_position = other.previous_position;
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.world == other.world
            && self.ball == other.ball
            && self.at_checkpoint == other.at_checkpoint
            && self.tick == other.tick
            && self.ending == other.ending
    }
}

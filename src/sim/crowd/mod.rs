//! Several balls on one stage. They share its [`World`], and each has a [`BallState`] of its own.

mod places;
mod soundness;
mod tick;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::state::new_world;
use super::work::WorkAccount;
use super::{Contact, Ending, Event, State, WorkLimit};
use crate::math::DVec3;
use crate::mechanics::{BallState, Effects, World};
use crate::physics::{Ball, BallContact, CrowdWorkspace, Forces, Meter, SolidSearch, Space, Sphere, Waypoint};
use crate::scene::{Poses, TICK_RATE};
use crate::stage::Stage;

/// A list of events has room for this many before it must grow.
const EVENTS: usize = 64;

/// All that changes when several balls share a stage.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub world: World,
    pub balls: Vec<CrowdBall>,
    work: WorkAccount,
    /// What the stage itself did in the latest tick.
    #[serde(skip)]
    events: Vec<Event>,
    #[serde(skip)]
    scratch: Option<Box<Scratch>>,
}

/// One ball of a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CrowdBall {
    pub(crate) state: BallState,
    /// What its own pickups add up to.
    pub(crate) score: u32,
    ending: Option<Ending>,
    contact: Option<Contact>,
    previous_position: DVec3,
    /// How it faced at its checkpoint.
    bearing_at_checkpoint: Bearing,
    #[serde(skip)]
    events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Bearing {
    down: DVec3,
    forward: DVec3,
    heading: u16,
}

/// Caches and buffers, which never affect a result and are not cloned.
#[derive(Debug)]
struct Scratch {
    /// Which stage they were made for.
    stage_identity: Arc<()>,
    work: CrowdWorkspace,
    poses: Poses,
    meter: Meter,
    solids: SolidSearch,
    /// For each ball.
    effects: Vec<Effects>,
    warps: Vec<u32>,
    /// These stand in for a ball's when the stage acts by itself.
    stage_effects: Effects,
    nobody: BallState,
}

impl Scratch {
    fn new(stage: &Stage, balls: usize) -> Self {
        Self {
            stage_identity: stage.identity.clone(),
            work: CrowdWorkspace::new(&stage.service, balls),
            poses: Poses::new(&stage.scene),
            meter: Meter::UNLIMITED,
            solids: SolidSearch::new(),
            effects: (0..balls).map(|_| Effects::new()).collect(),
            warps: vec![0; balls],
            stage_effects: Effects::new(),
            nobody: BallState::default(),
        }
    }
}

impl Crowd {
    /// Its balls are out of play until each is [put at a start](Self::put_at_start).
    pub fn new(stage: &Stage, count: usize) -> Self {
        let mut world = new_world(stage);
        stage.rules.start(&mut world);
        Self {
            world,
            balls: (0..count).map(|_| CrowdBall::waiting(stage)).collect(),
            work: WorkAccount::NEW,
            events: Vec::with_capacity(EVENTS),
            scratch: None,
        }
    }

    pub fn tick(&self) -> u32 {
        self.world.timeline.tick
    }

    pub fn passed_limit(&self) -> Option<WorkLimit> {
        self.work.passed
    }

    /// The pairs of balls that touched in the tick that has just been stepped. The latest touch comes last.
    pub fn contacts(&self) -> &[BallContact] {
        self.scratch.as_ref().map_or(&[], |scratch| &scratch.work.contacts)
    }

    /// The legs of a ball's way through the tick that has just been stepped.
    pub fn path_of(&self, ball: usize) -> &[Waypoint] {
        self.scratch.as_ref().map_or(&[], |scratch| scratch.work.path_of(ball))
    }

    /// Asks the physics service about the stage as it now stands. The work is not counted.
    pub fn survey<T>(&mut self, stage: &Stage, ask: impl FnOnce(&mut Space) -> T) -> T {
        let mut scratch = self.take_scratch(stage);
        scratch.meter = Meter::UNLIMITED;
        let answer = ask(&mut stage.space(&self.world.timeline, &mut scratch.poses, &mut scratch.meter));
        self.scratch = Some(scratch);
        answer
    }

    /// Makes `state` the stage with only this ball on it, for a camera or a picture. `last_tick` is when time is up.
    pub fn copy_state_of(&self, ball: usize, last_tick: u32, state: &mut State) {
        let ball = &self.balls[ball];
        state.world.copy_from(&self.world);
        state.ball.copy_from(&ball.state);
        state.tick = self.tick();
        state.last_tick = last_tick.into();
        state.ending = ball.ending;
        state.contact = ball.contact;
        state.previous_position = ball.previous_position;
        state.work = self.work;
        state.events.clone_from(&self.events);
        state.events.extend_from_slice(&ball.events);
    }

    /// The same, as a new state.
    pub fn state_of(&self, ball: usize, last_tick: u32) -> State {
        let mut state = State {
            world: World::default(),
            ball: BallState::default(),
            at_checkpoint: None,
            returned_on: None,
            tick: 0,
            last_tick: 0.0,
            ending: None,
            events: Vec::new(),
            contact: None,
            previous_position: DVec3::ZERO,
            work: self.work,
            scratch: None,
        };
        self.copy_state_of(ball, last_tick, &mut state);
        state
    }

    #[inline]
    fn take_scratch(&mut self, stage: &Stage) -> Box<Scratch> {
        let count = self.balls.len();
        let fits =
            |scratch: &Scratch| Arc::ptr_eq(&scratch.stage_identity, &stage.identity) && scratch.effects.len() == count;
        let kept = self.scratch.take().filter(|scratch| fits(scratch));
        kept.unwrap_or_else(|| Box::new(Scratch::new(stage, self.balls.len())))
    }

    fn time(&self) -> f64 {
        f64::from(self.tick()) / f64::from(TICK_RATE)
    }
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let Self { world, balls, work, events, scratch: _ } = self;
        Self { world: world.clone(), balls: balls.clone(), work: *work, events: events.clone(), scratch: None }
    }

    /// Keeps its memory and its caches, so that going back allocates nothing.
    fn clone_from(&mut self, other: &Self) {
        self.world.copy_from(&other.world);
        self.balls.truncate(other.balls.len());
        for (own, theirs) in self.balls.iter_mut().zip(&other.balls) {
            own.copy_from(theirs);
        }
        self.balls.extend_from_slice(&other.balls[self.balls.len()..]);
        self.work = other.work;
        self.events.clone_from(&other.events);
        if let Some(scratch) = &mut self.scratch {
            scratch.poses.invalidate();
        }
    }
}

impl CrowdBall {
    fn waiting(stage: &Stage) -> Self {
        let position = stage.start.position;
        Self {
            state: BallState::new(position, DVec3::ZERO, stage.start.yaw),
            score: 0,
            ending: Some(places::withdrawal(0.0)),
            contact: None,
            previous_position: position,
            bearing_at_checkpoint: Bearing::default(),
            events: Vec::with_capacity(EVENTS),
        }
    }

    pub fn position(&self) -> DVec3 {
        self.state.body.position
    }

    /// Its centre, `fraction` of the way through the latest tick. It never lies between a teleport's two ends.
    pub fn position_at(&self, fraction: f64) -> DVec3 {
        self.previous_position.lerp(self.position(), fraction)
    }

    pub fn velocity(&self) -> DVec3 {
        self.state.body.velocity
    }

    pub fn down(&self) -> DVec3 {
        self.state.down
    }

    /// Its hardest contact with a body in the latest tick. Other balls are not bodies.
    pub fn contact(&self) -> Option<Contact> {
        self.contact
    }

    /// What happened to it in the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Why it is out of play, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// A ball that has fallen or finished moves on for show, and meets no other.
    pub fn is_in_play(&self) -> bool {
        self.ending.is_none()
    }

    /// Undoes an ending of the latest tick, such as a goal that only ends a lap.
    pub(crate) fn carry_on(&mut self) {
        self.ending = None;
        self.events.retain(|event| event.kind != super::EventKind::Goal);
    }

    fn copy_from(&mut self, other: &Self) {
        let Self { state, score, ending, contact, previous_position, bearing_at_checkpoint, events } = other;
        self.state.copy_from(state);
        self.score = *score;
        self.ending = *ending;
        self.contact = *contact;
        self.previous_position = *previous_position;
        self.bearing_at_checkpoint = *bearing_at_checkpoint;
        self.events.clone_from(events);
    }
}

impl Sphere for CrowdBall {
    fn body(&self) -> &Ball {
        &self.state.body
    }

    fn body_mut(&mut self) -> &mut Ball {
        &mut self.state.body
    }

    #[inline]
    fn forces(&self, gravity: f64) -> Forces {
        self.state.forces(gravity)
    }

    fn sunk(&self) -> DVec3 {
        self.state.down * self.state.sunk
    }
}

//! The order of a crowd's tick.

use super::{Bearing, Crowd, CrowdBall, Scratch};
use crate::mechanics::{BallState, Effects, TickContext, World};
use crate::physics::{Arrival, CrowdStepper, Happened, MOST_BALLS, Meter, Notice, PlainTick, order_of_positions};
use crate::scene::{Poses, TICK};
use crate::sim::phases::{
    MAX_WARPS, advance_stage, announce_unlocks, call_tick_listeners, contact_with, deliver_notices, ending_in,
    is_below_stage, let_coast, source_of, steer,
};
use crate::sim::{Event, EventKind, Input, Outcome};
use crate::stage::Stage;

/// The parts of a [`TickContext`] that are the same for every ball.
struct SharedContext<'a> {
    stage: &'a Stage,
    world: &'a mut World,
    poses: &'a mut Poses,
    meter: &'a mut Meter,
}

impl SharedContext<'_> {
    #[inline]
    fn with<'a>(
        &'a mut self,
        ball: &'a mut BallState,
        effects: &'a mut Effects,
        events: &'a mut Vec<Event>,
    ) -> TickContext<'a> {
        TickContext {
            service: &self.stage.service,
            scene: &self.stage.scene,
            poses: self.poses,
            meter: self.meter,
            world: self.world,
            ball,
            effects,
            events,
            object: 0,
            fraction: 1.0,
        }
    }

    /// Has the mechanics answer a ball's notices, and credits it with what it collects.
    #[inline]
    fn answer(&mut self, ball: &mut CrowdBall, notices: &mut Vec<Notice>, effects: &mut Effects) {
        let stage = self.stage;
        let old_score = self.world.score;
        deliver_notices(stage, notices, &mut self.with(&mut ball.state, effects, &mut ball.events), &mut ball.contact);
        ball.score = ball.score.saturating_add(self.world.score - old_score);
    }

    /// Settles a ball's effects, sends the rules of its events, and sees whether it is out of play.
    #[inline]
    fn finish(&mut self, ball: &mut CrowdBall, effects: &mut Effects) {
        let stage = self.stage;
        let mut context = self.with(&mut ball.state, effects, &mut ball.events);
        context.settle();
        if !context.events.is_empty() {
            stage.rules.watches.note_presses(&mut context);
            stage.rules.send(&mut context);
        }
        if is_below_stage(stage, &ball.state) {
            effects.end_run(1.0, Outcome::Fall);
        }
        if effects.reached_checkpoint {
            let mut upright = BallState { body: Default::default(), ..ball.state };
            upright.turn_down_to(upright.level_down());
            ball.bearing_at_checkpoint =
                Bearing { down: upright.down, forward: upright.forward, heading: upright.heading };
        }
        let Some(end) = effects.end else { return };
        ball.ending = Some(ending_in(self.world.timeline.tick, end));
        if let Some(object) = end.goal {
            ball.events.push(Event { object, position: ball.position(), kind: EventKind::Goal });
        }
    }
}

impl Crowd {
    /// Advances by one tick, with an input for each ball. Nothing moves once a limit on work has been passed.
    pub fn step(&mut self, stage: &Stage, inputs: &[Input]) {
        self.events.clear();
        for ball in &mut self.balls {
            ball.events.clear();
            ball.previous_position = ball.position();
            ball.contact = None;
        }
        if self.work.passed.is_some() {
            self.scratch = None;
            return;
        }
        let count = self.balls.len() as u64;
        let old_score = self.world.score;
        let mut scratch = self.take_scratch(stage);
        scratch.meter = self.work.meter(count);
        self.begin_tick(stage, &mut scratch, inputs);
        self.move_balls(stage, &mut scratch);
        self.coast(stage, &mut scratch);
        self.finish_balls(stage, &mut scratch);
        self.finish_stage(stage, &mut scratch, old_score);
        self.work.pay(&scratch.meter, count, self.world.queue.len());
        self.scratch = Some(scratch);
    }

    fn begin_tick(&mut self, stage: &Stage, scratch: &mut Scratch, inputs: &[Input]) {
        let Scratch { poses, meter, stage_effects, nobody, .. } = scratch;
        stage_effects.clear();
        let mut shared = SharedContext { stage, world: &mut self.world, poses, meter };
        advance_stage(stage, &mut shared.with(nobody, stage_effects, &mut self.events));
        scratch.work.begin_tick(self.balls.iter().map(CrowdBall::is_in_play));
        scratch.warps.fill(0);
        for ((ball, &input), effects) in self.balls.iter_mut().zip(inputs).zip(&mut scratch.effects) {
            effects.clear();
            let input = if ball.is_in_play() { input } else { Input { stick: [0, 0], ..input } };
            steer(stage, &mut ball.state, input);
        }
    }

    #[inline]
    fn stepper<'a>(
        &'a mut self,
        stage: &'a Stage,
        scratch: &'a mut Scratch,
        gravity: f64,
    ) -> CrowdStepper<'a, CrowdBall> {
        let space = stage.space(&self.world.timeline, &mut scratch.poses, &mut scratch.meter);
        let restitution = stage.party.restitution;
        CrowdStepper { space, work: &mut scratch.work, spheres: &mut self.balls, gravity, restitution }
    }

    /// Moves the balls that are in play, and takes them through wormholes.
    fn move_balls(&mut self, stage: &Stage, scratch: &mut Scratch) {
        let gravity = stage.physics.gravity;
        while let Some((ball, fraction)) = self.stepper(stage, scratch, gravity).advance() {
            let Scratch { poses, meter, work, effects, warps, .. } = scratch;
            let mut shared = SharedContext { stage, world: &mut self.world, poses, meter };
            shared.answer(&mut self.balls[ball], &mut work.of_ball(ball).notices, &mut effects[ball]);
            warps[ball] += 1;
            // After its last wormhole the ball waits for the tick's end, so that is when it must have room.
            let until = if warps[ball] >= MAX_WARPS { 1.0 } else { fraction };
            work.resume(ball, until);
            self.stepper(stage, scratch, gravity).stepper(ball).arrive(until, Arrival::Flying);
        }
    }

    /// Moves the balls that are out of play, which nothing answers.
    fn coast(&mut self, stage: &Stage, scratch: &mut Scratch) {
        for index in 0..self.balls.len() {
            let ball = &mut self.balls[index];
            let Some(ending) = ball.ending.filter(|ending| ending.outcome != Outcome::Crushed) else { continue };
            let gravity = let_coast(stage, &mut ball.state, ending.outcome);
            self.stepper(stage, scratch, gravity).stepper(index).advance(0.0).ok();
            scratch.work.of_ball(index).notices.clear();
        }
    }

    /// The balls that have notices go in order of their first entry into a trigger, so that a coin goes to the one that
    /// reached it first. The order of the others changes nothing.
    fn finish_balls(&mut self, stage: &Stage, scratch: &mut Scratch) {
        let Scratch { poses, meter, work, effects, stage_effects, warps, .. } = scratch;
        let mut shared = SharedContext { stage, world: &mut self.world, poses, meter };
        let mut noticed = [(0, 0.0); MOST_BALLS];
        let mut count = 0;
        for (index, ball) in self.balls.iter_mut().enumerate().filter(|(_, ball)| ball.is_in_play()) {
            if let Some(PlainTick::Rolled { body, contact }) = work.plain_tick(index) {
                ball.contact = Some(contact_with(stage, *body, contact));
            }
            if let Some(fraction) = work.crushed_at(index) {
                effects[index].end_run(fraction, Outcome::Crushed);
            }
            let notices = &work.of_ball(index).notices;
            if notices.is_empty() && warps[index] == 0 {
                shared.finish(ball, &mut effects[index]);
                continue;
            }
            let entry = notices.iter().find(|notice| matches!(notice.what, Happened::Entered));
            noticed[count] = (index, entry.map_or(1.0, |notice| notice.fraction));
            count += 1;
        }
        let position_of = |index: usize| self.balls[index].position();
        noticed[..count].sort_unstable_by(|(a, a_entry), (b, b_entry)| {
            a_entry.total_cmp(b_entry).then_with(|| order_of_positions(position_of(*a), position_of(*b)))
        });
        for &(index, _) in &noticed[..count] {
            let ball = &mut self.balls[index];
            shared.answer(ball, &mut work.of_ball(index).notices, &mut effects[index]);
            if ball.events.iter().any(|event| event.kind == EventKind::Warp) {
                ball.previous_position = ball.position() - ball.velocity() * TICK;
            }
            stage_effects.take_hinge_loads(&mut effects[index]);
            shared.finish(ball, &mut effects[index]);
        }
    }

    /// Seesaws answer all their balls at once, and a switch is released when the last ball leaves it.
    fn finish_stage(&mut self, stage: &Stage, scratch: &mut Scratch, old_score: u32) {
        let Scratch { poses, meter, stage_effects, nobody, .. } = scratch;
        let mut shared = SharedContext { stage, world: &mut self.world, poses, meter };
        let mut context = shared.with(nobody, stage_effects, &mut self.events);
        call_tick_listeners(stage, &mut context);
        let in_play = self.balls.iter().filter(|ball| ball.is_in_play());
        let touched = in_play.flat_map(|ball| ball.state.body.touching());
        stage.rules.watches.announce_releases(&mut context, touched, |body| source_of(stage, body));
        for index in 0..context.events.len() {
            let Event { object, kind, .. } = context.events[index];
            if kind == EventKind::Release {
                context.events[index].position = context.space().frame(object, 1.0).origin();
            }
        }
        stage.rules.watches.announce_clocks(&mut context);
        if !context.events.is_empty() {
            stage.rules.send(&mut context);
        }
        announce_unlocks(stage, &mut context, old_score);
    }
}

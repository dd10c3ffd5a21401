//! Putting a ball on the stage, where no other is.

use super::{Bearing, Crowd, Scratch};
use crate::math::DVec3;
use crate::mechanics::forward_of;
use crate::physics::tolerances::{NEAREST_PLACES, START_SLACK};
use crate::physics::{Arrival, Space};
use crate::sim::checkpoint::stand_on;
use crate::sim::{Ending, Event, EventKind, Outcome};
use crate::stage::{Stage, Start};

/// Metres between the centres of balls that line up.
const SPACING: f64 = 1.2;
/// Balls line up abreast, and then in rows behind and ahead. Both are counted in spacings.
const COLUMNS: [f64; 7] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];
const ROWS: [f64; 11] = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0, 4.0, 5.0, 6.0, 7.0];
/// Metres below a place within which it has a floor.
const FLOOR_REACH: f64 = 30.0;
/// The cosine between two floors that count as one, and the metres by which one may be above the other's plane.
const SAME_SLOPE: f64 = 0.9;
const SAME_LEVEL: f64 = 0.45;

/// The ending of a ball that has been taken off the stage.
pub(super) fn withdrawal(time: f64) -> Ending {
    Ending { outcome: Outcome::Timeout, time, goal: None, warp: 0 }
}

impl Crowd {
    /// Takes every ball out of play, so that none is in the way of another's start.
    pub fn withdraw_all(&mut self) {
        let ending = withdrawal(self.time());
        for ball in &mut self.balls {
            ball.ending = Some(ending);
        }
    }

    /// Puts a ball in play at a start, or as near as there is room. It forgets its checkpoint.
    pub fn put_at_start(&mut self, stage: &Stage, ball: usize, start: Start) {
        self.balls[ball].state.checkpoint = None;
        let bearing = Bearing { down: DVec3::NEG_Y, forward: forward_of(start.yaw), heading: 0 };
        self.put(stage, ball, start.position, start.velocity, bearing);
    }

    /// Puts a ball back in play at its checkpoint, or else at `start`. The stage is not turned back.
    pub fn put_back(&mut self, stage: &Stage, ball: usize, start: Start) {
        let checkpoint = self.balls[ball].state.checkpoint;
        match checkpoint {
            Some(checkpoint) => {
                let (position, velocity) = self.survey(stage, |space| stand_on(space, checkpoint));
                self.put(stage, ball, position, velocity, self.balls[ball].bearing_at_checkpoint);
            }
            None => self.put_at_start(stage, ball, start),
        }
        let ball = &mut self.balls[ball];
        // An event must name an object, and a stage with none has nothing to show one with.
        if let Some(object) = checkpoint.or((!stage.objects.is_empty()).then_some(0)) {
            ball.events.push(Event { object, position: ball.position(), kind: EventKind::Return });
        }
    }

    fn put(&mut self, stage: &Stage, index: usize, wanted: DVec3, velocity: DVec3, bearing: Bearing) {
        let mut scratch = self.take_scratch(stage);
        let count = self.balls.len() as u64;
        scratch.meter = self.work.meter(count);
        let position = self.free_place(stage, &mut scratch, wanted, bearing);
        let state = &mut self.balls[index].state;
        state.stand_at(position, velocity);
        state.down = bearing.down;
        state.forward = bearing.forward;
        state.heading = bearing.heading;
        self.work.pay(&scratch.meter, count, self.world.queue.len());
        self.scratch = Some(scratch);
        let ball = &mut self.balls[index];
        ball.previous_position = ball.position();
        ball.contact = None;
        ball.ending = None;
    }

    /// The first place in the line-up round `wanted` that has room and the same floor, or else one above it.
    fn free_place(&self, stage: &Stage, scratch: &mut Scratch, wanted: DVec3, bearing: Bearing) -> DVec3 {
        let Bearing { down, forward, .. } = bearing;
        let Scratch { poses, meter, solids, .. } = scratch;
        let mut space = stage.space(&self.world.timeline, poses, meter);
        let is_buried = space.is_buried(wanted, solids);
        let wanted = if is_buried { space.room_for(1.0, wanted, -down, Arrival::Standing, solids) } else { wanted };
        let others = self.balls.iter().filter(|ball| ball.is_in_play());
        let is_free = |place: &DVec3| others.clone().all(|ball| ball.position().distance(*place) > NEAREST_PLACES);
        if is_free(&wanted) {
            return wanted;
        }
        let right = down.cross(forward);
        let floor = Floor::under(&mut space, wanted, down);
        let offsets = ROWS.into_iter().flat_map(|row| COLUMNS.map(|column| (right * column + forward * row) * SPACING));
        let mut beside = offsets.filter_map(|offset| place_beside(&mut space, wanted, offset, down, floor));
        if let Some(place) = beside.find(is_free) {
            return place;
        }
        let mut place = wanted;
        while !is_free(&place) {
            let Some(above) = space.room_above(1.0, place, -down, solids) else { break };
            place = above;
        }
        place
    }
}

#[derive(Clone, Copy)]
struct Floor {
    /// Metres from the place down to it.
    depth: f64,
    normal: DVec3,
}

impl Floor {
    fn under(space: &mut Space, place: DVec3, down: DVec3) -> Option<Self> {
        let hit = space.cast_ray(1.0, place, down * FLOOR_REACH, |_| true)?;
        Some(Self { depth: hit.along * FLOOR_REACH, normal: hit.normal })
    }
}

/// The place that is `offset` from `middle`, as high over the floor as that is, if a ball could roll there.
fn place_beside(space: &mut Space, middle: DVec3, offset: DVec3, down: DVec3, floor: Option<Floor>) -> Option<DVec3> {
    let mut place = middle + offset;
    if let Some(floor) = floor {
        place += down * (offset.dot(floor.normal) / -down.dot(floor.normal));
        let there = Floor::under(space, place, down)?;
        if there.normal.dot(floor.normal) < SAME_SLOPE || (there.depth - floor.depth).abs() > SAME_LEVEL {
            return None;
        }
        place += down * (there.depth - floor.depth);
    }
    let is_barred = space.cast_ray(1.0, middle, place - middle, |_| true).is_some();
    (!is_barred && !space.is_blocked(place, START_SLACK)).then_some(place)
}

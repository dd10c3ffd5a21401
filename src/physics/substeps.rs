//! Splitting a tick into substeps, over each of which every body within reach moves in a straight line.

use super::mover::blend;
use super::step::{Stepper, Workspace};
use super::tolerances::{MOST_SUBSTEPS, STRAY_AT_A_KEY, STRAY_PER_SUBSTEP, TURN_PER_SUBSTEP};
use super::{BALL_RADIUS, Ball, Collider};
use crate::math::Bounds;
use crate::scene::TICK;

/// A key this near to the end of a substep, as a fraction of the tick, is at it.
const SHORTEST_SUBSTEP: f64 = 1e-6;

/// At least how far the ball will go in a tick, in metres, and the region in which a body can matter to it.
#[inline]
pub(super) fn reach_of_tick(ball: &Ball) -> (f64, Bounds) {
    let travel = ball.velocity.abs().element_sum() * TICK;
    (travel, Bounds::around(ball.position, BALL_RADIUS + travel))
}

impl Stepper<'_> {
    /// Lists the end of each substep from `start`, a fraction of the tick, on.
    #[inline]
    pub(super) fn plan_substeps(&mut self, start: f64) {
        let work = &mut *self.work;
        work.substep_ends.clear();
        if !self.space.service.has_movers {
            return work.substep_ends.push(1.0);
        }
        let (travel, region) = reach_of_tick(self.ball);
        work.nearby.cover(self.space.service, region, self.ball.position, self.ball.velocity);
        let mut turn = 0.0_f64;
        let mut has_keys = false;
        for proxy in work.nearby.proxies.iter().filter(|proxy| proxy.reach.meets(region)) {
            self.space.meter.charge(1);
            turn = turn.max(proxy.turn_rate * TICK);
            has_keys |= proxy.is_keyed;
        }
        if turn > 0.0 {
            work.split_for_turn(start, turn, travel);
        }
        work.substep_ends.push(1.0);
        if has_keys {
            self.split_at_keys(start, region);
        }
    }

    /// Splits each substep in which a body in `region` turns back.
    fn split_at_keys(&mut self, start: f64, region: Bounds) {
        let scene = self.space.scene;
        let timeline = self.space.timeline;
        let even = self.work.substep_ends.len();
        for item in 0..self.work.nearby.proxies.len() {
            let proxy = self.work.nearby.proxies[item];
            if !proxy.is_keyed || !proxy.reach.meets(region) || self.space.meter.is_exhausted() {
                continue;
            }
            self.space.meter.charge(proxy.depth as usize);
            let chain = scene.chain(self.space.service.bodies[proxy.body].owner);
            for motion in chain.filter_map(|node| node.motion.as_deref()) {
                motion.turning_points(timeline, |fraction| {
                    let ends = &self.work.substep_ends[..even];
                    let next = ends.partition_point(|&end| end < fraction).min(even - 1);
                    let substep = [if next == 0 { start } else { ends[next - 1] }, ends[next]];
                    if self.strays_at(proxy.body, fraction, substep, region) {
                        self.work.substep_ends.push(fraction);
                    }
                });
            }
        }
        let ends = &mut self.work.substep_ends;
        if ends.len() > even {
            ends.sort_unstable_by(f64::total_cmp);
            ends.dedup_by(|later, earlier| *later - *earlier < SHORTEST_SUBSTEP / 2.0);
        }
    }

    /// Whether a body is far, at `fraction`, from its straight line over a substep, and can matter to `region` then.
    fn strays_at(&mut self, body: usize, fraction: f64, [first, last]: [f64; 2], region: Bounds) -> bool {
        self.space.meter.charge(1);
        let is_within = first + SHORTEST_SUBSTEP < fraction && fraction < last - SHORTEST_SUBSTEP;
        if !is_within || self.space.meter.is_exhausted() || !self.space.is_shown(body) {
            return false;
        }
        let body = &self.space.service.bodies[body];
        let places = [first, fraction, last].map(|fraction| self.space.frame(body.owner, fraction).place);
        let [start, middle, end] = places;
        let along = (fraction - first) / (last - first);
        let straight = blend(&start, 1.0 - along, &end, along);
        let error = blend(&straight, 1.0, &middle, -1.0);
        let bounds = body.collider.bounds();
        let stray = bounds.corners().map(|corner| error.transform_point3(corner).length());
        let passed = places.iter().fold(Bounds::EMPTY, |passed, place| passed.join(bounds.transformed(place)));
        let reach = if let Collider::Reach(radius) = body.collider { radius } else { 0.0 };
        stray.iter().any(|&stray| stray > STRAY_AT_A_KEY) && passed.grown(reach).meets(region)
    }
}

impl Workspace {
    /// Splits the tick evenly, for a body that turns by `turn` degrees in it and a ball that goes `travel` metres.
    fn split_for_turn(&mut self, start: f64, turn: f64, travel: f64) {
        let for_turn = turn / TURN_PER_SUBSTEP;
        let for_stray = (turn.to_radians() * travel / STRAY_PER_SUBSTEP).sqrt();
        let count = for_turn.max(for_stray).clamp(1.0, MOST_SUBSTEPS).ceil() as u32;
        let end = |substep: u32| start + (1.0 - start) * f64::from(substep) / f64::from(count);
        self.substep_ends.extend((1..count).map(end));
    }
}

//! When balls meet, and what the meeting does to them.

use super::constraints::Vectors;
use super::plan::{Plan, Progress};
use super::{BallContact, CrowdStepper, Group, Sphere};
use crate::geometry::line_through_sphere;
use crate::math::DVec3;
use crate::physics::tolerances::{BALL_REST_SPEED, BALL_SKIN, BALL_SLACK};
use crate::physics::{BALL_RADIUS, Halt, MOST_BALLS};
use crate::scene::TICK;

const DIAMETER: f64 = 2.0 * BALL_RADIUS;
/// A later meeting, as a fraction of the tick, is left to the next tick.
const LATEST: f64 = 1.0 - 1e-6;
/// How often a blow is passed between the balls and the bodies that they touch. What is left of it is then lost.
const MOST_EXCHANGES: usize = 8;
/// How many bounces between balls there are in each of those.
const MOST_BOUNCES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub fraction: f64,
    /// The balls of every pair that meets at that fraction.
    group: Group,
}

/// The first fraction of the tick at which two plans bring their balls together.
fn meeting_of(first: &Plan, second: &Plan, are_partners: bool) -> Option<f64> {
    let offset_at = |fraction: f64| first.position_at(fraction) - second.position_at(fraction);
    let until = first.until().min(second.until());
    let mut fraction = first.since.max(second.since);
    if fraction >= until {
        return None;
    }
    let mut offset = offset_at(fraction);
    if !are_partners && offset.length() <= DIAMETER + BALL_SKIN {
        return Some(fraction);
    }
    let mut reach = (offset.length() - BALL_SLACK).clamp(0.0, DIAMETER);
    while fraction < until {
        let end = first.leg_end(fraction).min(second.leg_end(fraction)).min(until);
        let end_offset = offset_at(end);
        if let Some([along, _]) = line_through_sphere(offset, end_offset - offset, reach)
            && (0.0..=1.0).contains(&along)
        {
            return Some(fraction + (end - fraction) * along);
        }
        fraction = end;
        offset = end_offset;
        reach = reach.max((offset.length() - BALL_SLACK).min(DIAMETER));
    }
    None
}

impl<S: Sphere> CrowdStepper<'_, S> {
    pub(super) fn first_meeting(&mut self) -> Option<Meeting> {
        let plans = &self.work.plans;
        let mut first = Meeting { fraction: LATEST, group: Group::default() };
        for (ball, plan) in plans.iter().enumerate() {
            for (other, other_plan) in plans[..ball].iter().enumerate() {
                if !plan.bounds.meets(other_plan.bounds) {
                    continue;
                }
                self.work.is_close = true;
                self.space.meter.charge(1 + (plan.work.path.len() + other_plan.work.path.len()) / 4);
                let are_partners = plan.partners >> other & 1 == 1 && other_plan.partners >> ball & 1 == 1;
                let Some(fraction) = meeting_of(plan, other_plan, are_partners) else { continue };
                if fraction < first.fraction {
                    first = Meeting { fraction, group: Group::default() };
                }
                if fraction == first.fraction {
                    first.group.add(ball);
                    first.group.add(other);
                }
            }
        }
        (first.group.count > 0).then_some(first)
    }

    /// Takes the balls to their meeting, resolves it, and leaves them to be planned again from there.
    pub(super) fn meet(&mut self, meeting: Meeting) {
        let fraction = meeting.fraction;
        self.work.meetings += 1;
        let pile = self.pile_round(meeting);
        for &ball in pile.balls() {
            self.work.plans[ball].take_back(self.spheres[ball].body_mut());
            self.pause(ball, fraction);
        }
        for _ in 0..MOST_EXCHANGES {
            self.constrain_pairs(&self.still_paused(&pile), |_| 0.0);
            let struck = self.bounce_pairs();
            if struck.count == 0 {
                break;
            }
            // A ball that has been driven into a body bounces off that too.
            for &ball in struck.balls() {
                self.pause(ball, fraction);
            }
        }
        let pile = self.still_paused(&pile);
        self.rest_on_each_other(&pile, fraction);
    }

    /// A meeting's balls, and all that touch them directly or through others.
    fn pile_round(&self, meeting: Meeting) -> Group {
        let Meeting { fraction, mut group } = meeting;
        let plans = &self.work.plans;
        let mut slot = 0;
        while slot < group.count {
            let centre = plans[group.balls[slot]].position_at(fraction);
            for (other, plan) in plans.iter().enumerate() {
                let is_there = (plan.since..plan.until()).contains(&fraction);
                if is_there && plan.position_at(fraction).distance(centre) <= DIAMETER + BALL_SKIN {
                    group.add(other);
                }
            }
            slot += 1;
        }
        group.sort_by_position(|ball| plans[ball].position_at(fraction));
        group
    }

    /// Steps a ball as far as a fraction of the tick, and has it meet the bodies that it touches there.
    fn pause(&mut self, ball: usize, fraction: f64) {
        let plan = &mut self.work.plans[ball];
        let since = plan.since;
        plan.mark(self.spheres[ball].body());
        plan.work.pause_at = fraction;
        let result = self.stepper(ball).advance(since);
        let plan = &mut self.work.plans[ball];
        plan.work.pause_at = f64::INFINITY;
        if result == Err(Halt::Paused) {
            plan.restart_at(fraction);
        } else {
            plan.finish(result);
        }
    }

    /// Those that no body has crushed or interrupted on the way.
    fn still_paused(&self, group: &Group) -> Group {
        let mut paused = Group::default();
        for &ball in group.balls().iter().filter(|&&ball| self.work.plans[ball].progress == Progress::Unplanned) {
            paused.add(ball);
        }
        paused
    }

    /// Bounces the pairs one at a time, the fastest first, so that no bounce can add energy. Gives the balls struck.
    fn bounce_pairs(&mut self) -> Group {
        let mut velocities = self.velocities();
        let mut struck = Group::default();
        for _ in 0..MOST_BOUNCES {
            let pairs = self.work.constraints.iter().map(|&pair| (pair, pair.shortfall(&velocities)));
            let Some((pair, speed)) = pairs.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let Some(other) = pair.other.filter(|_| speed > BALL_REST_SPEED) else { break };
            pair.apply(speed * (1.0 + self.restitution) / 2.0, &mut velocities);
            self.note_contact([pair.ball, other], speed);
            struck.add(pair.ball);
            struck.add(other);
        }
        self.set_velocities(&struck, &velocities);
        struck
    }

    /// Stops whatever still closes, and gives each ball the support that keeps it out of the others for the rest of
    /// the tick.
    fn rest_on_each_other(&mut self, pile: &Group, fraction: f64) {
        self.constrain_pairs(pile, |_| 0.0);
        self.constrain_surfaces(pile, |contact| contact.normal.dot(contact.velocity));
        let mut velocities = self.velocities();
        let constraints = &self.work.constraints;
        let is_closing = constraints.iter().any(|pair| pair.other.is_some() && pair.shortfall(&velocities) > 0.0);
        if is_closing && self.solve(&mut velocities) {
            self.set_velocities(pile, &velocities);
        }

        let seconds = (1.0 - fraction) * TICK;
        let mut aims = self.velocities();
        for &ball in pile.balls() {
            aims[ball] += self.spheres[ball].forces(self.gravity).acceleration * seconds;
        }
        // Balls that are being squeezed get no support. They sink into each other, and are crushed as the tick ends.
        let is_solved = self.solve(&mut aims);
        let mut supports = [DVec3::ZERO; MOST_BALLS];
        for index in 0..self.work.constraints.len() {
            let pair = self.work.constraints[index];
            let Some(other) = pair.other else { break };
            pair.apply(pair.push / seconds, &mut supports);
            self.note_contact([pair.ball, other], 0.0);
        }
        let partners = pile.balls().iter().fold(0, |bits, &ball| bits | 1 << ball);
        for &ball in pile.balls() {
            let plan = &mut self.work.plans[ball];
            plan.support = is_solved.then_some(supports[ball]);
            plan.partners = partners;
        }
    }

    fn velocities(&self) -> Vectors {
        std::array::from_fn(|ball| self.spheres.get(ball).map_or(DVec3::ZERO, |sphere| sphere.body().velocity))
    }

    fn set_velocities(&mut self, group: &Group, velocities: &Vectors) {
        for &ball in group.balls() {
            self.spheres[ball].body_mut().velocity = velocities[ball];
        }
    }

    fn note_contact(&mut self, [first, second]: [usize; 2], speed: f64) {
        let point = self.spheres[first].body().position.midpoint(self.spheres[second].body().position);
        let mut contact = BallContact { balls: [first.min(second), first.max(second)], point, speed };
        let contacts = &mut self.work.contacts;
        if let Some(index) = contacts.iter().position(|earlier| earlier.balls == contact.balls) {
            contact.speed = speed.max(contacts.remove(index).speed);
        }
        contacts.push(contact);
    }
}

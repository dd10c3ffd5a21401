//! The checks of the centre's path through a tick: it passes through nothing hard, and nothing on it goes unnoticed.

use super::Broken;
use super::tick::Tick;
use crate::math::{Bounds, DAffine3, DVec3};
use crate::physics::{BALL_RADIUS, BodyProxy, Collider, Leg, Role, Waypoint};
use crate::scene::TICK;
use crate::sim::EventKind;

/// Degrees that a body may turn between two samples of a leg. In the body's frame the leg is a curve, and a chord of
/// a longer arc can cut a blade that the ball has missed.
const TURN_PER_SAMPLE: f64 = 2.0;
const MOST_SAMPLES: f64 = 1024.0;
/// How many times in a tick a keyed body is sampled, to see it turn back.
const KEYED_SAMPLES: f64 = 4.0;
/// Metres between the samples of a leg that takes no time.
const PUSH_SAMPLE: f64 = 0.1;
/// Metres by which the ball must be in a hard body, or its centre in a trigger, for that to be certainly a meeting.
const CLEARLY_IN: f64 = 0.03;

impl Tick<'_> {
    pub fn broken_on_path(&mut self) -> Option<Broken> {
        // Quicksand is lowered between two steps, so the path lies where the tick before left it.
        let sunk = std::mem::replace(&mut self.space.sunk, self.last.sunk);
        let broken = self.broken_on_legs();
        self.space.sunk = sunk;
        broken
    }

    fn broken_on_legs(&mut self) -> Option<Broken> {
        let mut from = Waypoint { position: self.last.path_start, fraction: 0.0, leg: Leg::Ordinary };
        let end = self.state.ball.body.shifted_from.unwrap_or(self.state.position());
        let path = self.path;
        // The step's own account is not trusted to be whole: a straight leg always joins its end to the ball.
        let unexplained = if path.is_empty() && self.met_jump { Leg::Escape } else { Leg::Ordinary };
        let unexplained = if path.is_empty() && self.has(EventKind::Warp) { Leg::Teleport } else { unexplained };
        let last =
            Waypoint { position: end, fraction: path.last().map_or(1.0, |last| last.fraction), leg: unexplained };
        for &to in path.iter().chain([&last]) {
            if (to.position, to.fraction) != (from.position, from.fraction)
                && let Some(broken) = self.broken_on_leg(from, to)
            {
                return Some(broken);
            }
            from = to;
        }
        None
    }

    fn broken_on_leg(&mut self, from: Waypoint, to: Waypoint) -> Option<Broken> {
        let stage = self.stage;
        let may_escape = self.met_jump || self.last.path_start != self.last.position;
        if to.leg == Leg::Teleport && (may_escape || self.has(EventKind::Warp)) {
            return None;
        }
        let is_escape = to.leg == Leg::Escape && may_escape;
        let is_still = |body: usize| !stage.objects[stage.service.bodies[body].owner].moves;
        if !is_escape && let Some(hit) = self.space.cast_ray(1.0, from.position, to.position - from.position, is_still)
        {
            return Some(Broken::Through { object: self.owner(hit.body) });
        }
        let mut broken = None;
        stage.service.proxies_in(Bounds::of([from.position, to.position]).grown(BALL_RADIUS), |proxy| {
            let is_passed = proxy.hard && (is_escape || is_still(proxy.body));
            if broken.is_none() && !is_passed && self.space.is_shown(proxy.body) {
                broken = self.broken_by(proxy, from, to);
            }
        });
        broken
    }

    /// Follows a leg as one body sees it.
    fn broken_by(&mut self, proxy: &BodyProxy, from: Waypoint, to: Waypoint) -> Option<Broken> {
        let body = &self.stage.service.bodies[proxy.body];
        let is_opening = matches!(body.role, Role::Trigger(sensing) if sensing.interrupts);
        if !proxy.hard && !is_opening && !self.stage.installed.is_shape[proxy.body] {
            return None;
        }
        let span = to.fraction - from.fraction;
        let for_turn = proxy.turn_rate * TICK * span / TURN_PER_SAMPLE;
        let for_keys = if proxy.is_keyed { KEYED_SAMPLES * span } else { 0.0 };
        let for_push = if span == 0.0 { from.position.distance(to.position) / PUSH_SAMPLE } else { 0.0 };
        let count = for_turn.max(for_keys).max(for_push).clamp(1.0, MOST_SAMPLES).ceil() as u32;
        let mut before = self.sample(proxy, from, to, 0.0);
        for index in 1..=count {
            let now = self.sample(proxy, from, to, f64::from(index) / f64::from(count));
            if proxy.hard && self.passes_through(proxy.body, &before, &now) {
                return Some(Broken::Through { object: body.owner });
            }
            let is_missed = match (proxy.hard, is_opening) {
                (true, _) => span > 0.0 && index < count && self.is_unfelt(proxy.body, &now),
                (false, true) => self.crosses_opening(proxy.body, &before, &now),
                (false, false) => self.is_unsensed(proxy.body, &now),
            };
            if is_missed {
                return Some(Broken::Missed { object: body.owner });
            }
            before = now;
        }
        None
    }

    fn sample(&mut self, proxy: &BodyProxy, from: Waypoint, to: Waypoint, along: f64) -> Sample {
        let fraction = from.fraction + (to.fraction - from.fraction) * along;
        let centre = from.position.lerp(to.position, along);
        let owner = self.owner(proxy.body);
        let place = if proxy.hard {
            self.space.hard_transform(proxy.body, fraction)
        } else {
            self.space.frame(owner, fraction).place
        };
        Sample { fraction, centre, place, local: place.inverse().transform_point3(centre) }
    }

    fn passes_through(&mut self, body: usize, before: &Sample, now: &Sample) -> bool {
        let from = now.place.transform_point3(before.local);
        let bounds = self.stage.service.bodies[body].collider.bounds();
        Bounds::of([before.local, now.local]).meets(bounds)
            && self.space.cast_ray(now.fraction, from, now.centre - from, |other| other == body).is_some()
    }

    /// Whether a hard body is well into the ball, in a tick in which it was not touched.
    fn is_unfelt(&mut self, body: usize, sample: &Sample) -> bool {
        let collider = &self.stage.service.bodies[body].collider;
        self.state.ball.body.touching().all(|touched| touched != body)
            && self.is_near(collider, sample, BALL_RADIUS - CLEARLY_IN)
    }

    /// Whether the centre is well inside a trigger that neither holds it now nor has reported it in this tick.
    fn is_unsensed(&mut self, body: usize, sample: &Sample) -> bool {
        let trigger = &self.stage.service.bodies[body];
        let source = self.stage.event_sources[trigger.owner] as usize;
        let mut events = self.state.events().iter().filter(|event| event.object == source);
        // The notices after a run's end are dropped.
        self.state.ending().is_none()
            && trigger.collider.contains(sample.local, self.space.meter)
            && self.state.ball.body.inside().all(|holder| holder != body)
            && !events.any(|event| matches!(event.kind, EventKind::Enter | EventKind::Exit))
            && trigger.collider.mesh().is_none_or(|mesh| mesh.is_closed())
            && !self.is_near(&trigger.collider, sample, CLEARLY_IN)
    }

    /// Whether the centre went on through a wormhole, where its leg should have ended.
    fn crosses_opening(&self, body: usize, before: &Sample, now: &Sample) -> bool {
        let wormhole = &self.stage.service.bodies[body];
        let Collider::Opening { width, height } = wormhole.collider else { return false };
        let margin = if self.stage.objects[wormhole.owner].moves { CLEARLY_IN } else { 1e-5 };
        let inner = Collider::Opening { width: width - 2.0 * CLEARLY_IN, height: height - 2.0 * CLEARLY_IN };
        let [from, to] = [before.local, now.local].map(|local| local - DVec3::Y * CLEARLY_IN);
        from.z > margin && to.z < -margin && inner.passage(from, to).is_some()
    }

    fn is_near(&mut self, collider: &Collider, sample: &Sample, reach: f64) -> bool {
        let nearest = collider.nearest(&sample.place, sample.centre, reach, self.space.meter);
        nearest.is_some_and(|near| near.distance(sample.centre) < reach)
    }
}

/// The centre and a body, at one moment of a leg.
struct Sample {
    fraction: f64,
    centre: DVec3,
    place: DAffine3,
    /// The centre in the body's frame.
    local: DVec3,
}

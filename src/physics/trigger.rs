//! Triggers, which see only the ball's centre: a line test, with no contacts to solve.

use super::notice::{Happened, post};
use super::step::{Halt, Stepper};
use super::tolerances::{CONTINUITY, SHORTEST_TRACE};
use super::trailing_trace::TrailingTrace;
use super::{BALL_RADIUS, Collider, Leg, Role, Waypoint};
use crate::math::{Bounds, DVec3};

/// The work of following the centre through one trigger, besides that of its triangles.
const TRIGGER_WORK: usize = 4;

/// One straight segment of the centre's path, and when its ends were reached, as fractions of the tick.
#[derive(Clone, Copy)]
struct Segment {
    ends: [DVec3; 2],
    fractions: [f64; 2],
}

impl Segment {
    fn fraction_at(&self, along: f64) -> f64 {
        self.fractions[0] + (self.fractions[1] - self.fractions[0]) * along
    }
}

impl Stepper<'_> {
    /// Moves the ball in a straight line that takes no time.
    pub(super) fn push_to(&mut self, to: DVec3, fraction: f64, leg: Leg) -> Result<(), Halt> {
        let stop = self.pass_triggers(Segment { ends: [self.ball.position, to], fractions: [fraction; 2] });
        self.work.path.push(Waypoint { position: self.ball.position, fraction, leg });
        if stop.is_some() { Err(Halt::Interrupted(fraction)) } else { Ok(()) }
    }

    /// Moves the ball along a line that has just been swept, between two fractions of the tick. Gives the fraction of the way at which a
    /// trigger stopped it.
    #[inline]
    pub(super) fn move_to(&mut self, to: DVec3, start: f64, end: f64) -> Option<f64> {
        let segment = Segment { ends: [self.ball.position, to], fractions: [start, end] };
        // The sweep before this has filled the cache along the way.
        let is_clear = self.work.nearby.proxies.is_empty() && self.ball.traces.is_empty();
        let stop = if is_clear { None } else { self.pass_triggers(segment) };
        if is_clear {
            self.ball.position = to;
        }
        let fraction = stop.map_or(end, |along| segment.fraction_at(along));
        self.work.path.push(Waypoint { position: self.ball.position, fraction, leg: Leg::Ordinary });
        stop
    }

    fn pass_triggers(&mut self, segment: Segment) -> Option<f64> {
        let to = segment.ends[1];
        let region = Bounds::of(segment.ends).grown(CONTINUITY);
        self.work.nearby.cover(self.space.service, region, self.ball.position, self.ball.velocity);
        self.ball.position = to;
        self.work.triggers.clear();
        for proxy in self.work.nearby.proxies.iter().filter(|proxy| !proxy.hard && proxy.reach.meets(region)) {
            self.space.meter.charge(TRIGGER_WORK + proxy.work());
            self.work.triggers.push(proxy.body);
        }
        if self.space.meter.is_exhausted() {
            return None;
        }
        if self.work.triggers.is_empty() && self.ball.traces.is_empty() { None } else { self.update_triggers(segment) }
    }

    fn update_triggers(&mut self, mut segment: Segment) -> Option<f64> {
        let space = &self.space;
        let triggers = &mut self.work.triggers;
        triggers.extend(self.ball.inside());
        triggers.sort_unstable();
        triggers.dedup();
        triggers.retain(|&body| space.is_shown(body));
        self.ball.traces.retain(|trace| triggers.binary_search(&trace.body).is_ok());

        let stop = self.first_interruption(segment);
        if let Some((along, _)) = stop {
            segment = Segment {
                ends: [segment.ends[0], segment.ends[0].lerp(segment.ends[1], along)],
                fractions: [segment.fractions[0], segment.fraction_at(along)],
            };
            self.ball.position = segment.ends[1];
        }
        let traced = self.ball.traces.len();
        for slot in 0..self.work.triggers.len() {
            if self.space.meter.is_exhausted() {
                break;
            }
            self.extend_trace(self.work.triggers[slot], traced, segment);
        }
        if self.ball.traces.len() > traced {
            self.ball.traces.sort_unstable_by_key(|trace| trace.body);
        }
        let (along, body) = stop?;
        post(&mut self.work.notices, body, segment.fractions[1], Happened::Crossed { forwards: true });
        self.ball.traces.retain(|trace| trace.body != body);
        Some(along)
    }

    fn first_interruption(&mut self, segment: Segment) -> Option<(f64, usize)> {
        let mut first: Option<(f64, usize)> = None;
        for slot in 0..self.work.triggers.len() {
            let id = self.work.triggers[slot];
            let body = &self.space.service.bodies[id];
            if matches!(body.role, Role::Trigger(sensing) if sensing.interrupts) {
                let ([from, to], _) = self.in_frame_of(id, self.ball.trace_of(id, self.ball.traces.len()), segment);
                if let Some(along) = body.collider.passage(from, to).filter(|_| from.z > 0.0)
                    && first.is_none_or(|first| along < first.0)
                {
                    first = Some((along, id));
                }
            }
        }
        first
    }

    /// The segment's ends in a trigger's frame, each at its own time, and whether they carry on from its trace.
    fn in_frame_of(&mut self, id: usize, trace: Option<usize>, segment: Segment) -> ([DVec3; 2], bool) {
        let body = &self.space.service.bodies[id];
        let [from, to] = [0, 1].map(|end| {
            let place = self.space.frame(body.owner, segment.fractions[end]).place;
            match body.collider {
                Collider::Reach(_) => segment.ends[end] - place.translation,
                _ => place.matrix3.inverse() * (segment.ends[end] - place.translation),
            }
        });
        // Starting exactly at the trace's tip leaves no gap from rounding in which a crossing could be missed.
        match trace.map(|index| &self.ball.traces[index]).filter(|trace| trace.tip.distance(from) <= CONTINUITY) {
            Some(trace) => ([trace.tip, to], true),
            None => ([from, to], false),
        }
    }

    /// Extends one trigger's trace over a segment, and posts each change of state. The first `traced` of the ball's
    /// traces are in order, and a new one goes after them.
    fn extend_trace(&mut self, id: usize, traced: usize, segment: Segment) {
        let body = &self.space.service.bodies[id];
        let known = self.ball.trace_of(id, traced);
        let ([from, to], continues) = self.in_frame_of(id, known, segment);
        let traces = &mut self.ball.traces;
        let notices = &mut self.work.notices;
        let meter = &mut *self.space.meter;
        let index = known.unwrap_or(traces.len());
        if known.is_none() {
            traces.push(TrailingTrace::starting_at(id, from, false));
        }
        let trace = &mut traces[index];
        if let Some(along) = body.collider.passage(from, to)
            && matches!(body.role, Role::Trigger(sensing) if !sensing.interrupts)
        {
            post(notices, id, segment.fraction_at(along), Happened::Crossed { forwards: from.z > 0.0 });
        }
        let mut inside = trace.inside;
        let mut found = |now_inside: bool, along: f64| {
            if inside != now_inside {
                inside = now_inside;
                post(
                    notices,
                    id,
                    segment.fraction_at(along),
                    if now_inside { Happened::Entered } else { Happened::Left },
                );
            }
        };
        if !continues {
            *trace = TrailingTrace::starting_at(id, from, body.collider.contains(from, meter));
            found(trace.inside, 0.0);
        }
        let cuts = &mut self.work.cuts;
        let anchor = trace.anchor_for(to);
        cuts.clear();
        if from != to {
            // If no anchor is far enough away, the segment itself is extended backwards.
            let start = anchor.map_or_else(|| to + (from - to).normalize_or_zero() * SHORTEST_TRACE, |old| old.point);
            body.collider.cut(start, to, cuts, meter);
            match anchor {
                Some(anchor) if cuts.is_empty() => found(anchor.inside, 1.0),
                _ => body.collider.classify(start, [from, to], cuts, meter, found),
            }
        }
        trace.extend_to(to, inside);
    }

    /// Posts a notice for each trigger that the ball overlaps at the end of the tick.
    pub(super) fn post_overlaps(&mut self) {
        let centre = self.ball.position;
        for trace in &self.ball.traces {
            let body = &self.space.service.bodies[trace.body];
            let mut distance = BALL_RADIUS;
            if matches!(body.role, Role::Trigger(sensing) if sensing.depth) {
                let place = self.space.frame(body.owner, 1.0).place;
                let near = body.collider.nearest(&place, centre, BALL_RADIUS, self.space.meter);
                distance = near.map_or(distance, |near| near.distance(centre).min(distance));
            }
            if trace.inside || distance < BALL_RADIUS {
                let depth = if trace.inside { distance } else { -distance };
                post(&mut self.work.notices, trace.body, 1.0, Happened::Overlapping { depth });
            }
        }
    }
}
